// The seats that this browser holds. A token is kept here and sent in request bodies alone.

import { recall, remember } from "../storage.js";

/**
 * A ticket, with what the fairness check will hold the server to.
 * @typedef {Play.Ticket & { entropy: string, commitment?: string, game?: string, over?: boolean, starting?: boolean }} Kept
 */

const MOST = 100;

/** The latest first. @returns {Kept[]} */
export function tickets() {
  return recall("tickets") ?? [];
}

/** @param {string} gameId */
export function ticketFor(gameId) {
  return tickets().find((ticket) => ticket.gameId === gameId);
}

/** @param {Kept} ticket */
export function keep(ticket) {
  remember("tickets", [ticket, ...others(ticket.gameId)].slice(0, MOST));
}

/** @param {string} gameId */
export function discard(gameId) {
  remember("tickets", others(gameId));
}

/** @param {string} gameId */
function others(gameId) {
  return tickets().filter((ticket) => ticket.gameId !== gameId);
}

/**
 * A table's address. It stands after the #, so that no server or proxy logs the invitation.
 * @param {{ gameId: string, invitation?: string }} table
 */
export function linkTo({ gameId, invitation }) {
  const query = invitation ? `?${new URLSearchParams({ invitation })}` : "";
  return `#/game/${encodeURIComponent(gameId)}${query}`;
}

/** Keeps a new seat and goes to it. @param {{ ticket?: Play.Ticket }} answer @param {string} entropy */
export function sitDown({ ticket }, entropy) {
  if (!ticket) return;
  keep({ ...ticket, entropy });
  location.replace(linkTo(ticket));
}
