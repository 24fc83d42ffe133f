// How events add up to a view. This is bookkeeping, not rules: every event states its result.

import { gameOf } from "../games/index.js";

/** @import { Town } from "../games/diamond-city/view.js" */
/** @typedef {Omit<Play.View, "diamondCity"> & { diamondCity?: Town }} View */

/** @param {number} you @returns {View} */
export function emptyView(you) {
  return {
    gameId: "",
    position: 0,
    you,
    phase: "PHASE_UNSPECIFIED",
    seats: [],
    host: 0,
    bank: 0,
    rulesVersion: 0,
    commitment: "",
    chosenSeed: false,
    seed: "",
    rematch: "",
  };
}

/** @param {View} view @param {Play.Event} told */
export function apply(view, told) {
  // The view takes parts of the event and changes them later, and the event is kept for replays.
  const event = structuredClone(told);
  const { created, prompt, turn, transfer, ended, rematchOffered } = event;
  view.position = event.position;
  if (created) Object.assign(view, created, { phase: "PHASE_LOBBY" });
  if (prompt) view.prompt = prompt;
  if (turn) view.turn = turn;
  if (transfer) {
    book(view, transfer.payer, transfer.payerBalance);
    book(view, transfer.payee, transfer.payeeBalance);
  }
  if (ended) Object.assign(view, ended, { phase: "PHASE_OVER", prompt: undefined });
  if (rematchOffered) view.rematch = rematchOffered.gameId;
  applyToSeats(view, event);
  gameOf(view)?.apply(view, event);
}

/** @param {View} view @param {Play.Event} event */
function applyToSeats(view, { joined, left, started, eliminated, resigned, timedOut, returned }) {
  if (joined) {
    view.seats = [...view.seats, joined].sort((a, b) => a.number - b.number);
    view.host ||= joined.number;
  }
  if (left) {
    view.seats = view.seats.filter((seat) => seat.number !== left.seat);
    view.host = left.host;
  }
  if (started) Object.assign(view, started, { phase: "PHASE_PLAYING" });
  for (const seat of view.seats) {
    if (seat.number === eliminated?.seat) seat.out = true;
    if (seat.number === resigned?.seat) seat.out = seat.resigned = true;
    if (seat.number === returned?.seat) Object.assign(seat, { timeOuts: 0, standIn: "" });
    if (seat.number === timedOut?.seat) {
      Object.assign(seat, { timeOuts: seat.timeOuts + 1, standIn: timedOut.standIn });
    }
  }
}

/** @param {View} view @param {number} account @param {number} balance */
function book(view, account, balance) {
  if (!account) view.bank = balance;
  for (const seat of view.seats) if (seat.number === account) seat.money = balance;
}
