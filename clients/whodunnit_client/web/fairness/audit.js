// Holds what this browser was told during a game against the seed that was revealed after it.

import { Chance, commitmentTo, keyOf } from "./chance.js";

/** @typedef {(purpose: string) => Chance} Draw Draws in answer to the prompt that was open. */
/** @typedef {{ deal: boolean[], dice: boolean[] }} Findings One entry for each thing compared. */
/** @typedef {(event: Play.Event, draw: Draw, findings: Findings) => void} Auditor */

/**
 * @param {import("../table/story.js").Story} story
 * @param {import("../games/index.js").Game} game
 * @param {{ commitment?: string, entropy: string }} [kept] What the browser noted at the time.
 */
export function audit({ view, events }, game, kept) {
  const key = keyOf(view.seed, view.seats);
  const check = game.auditor(view);
  /** @type {Findings} */
  const findings = { deal: [], dice: [] };
  let prompt = 0;
  for (const event of events) {
    // Counted here, since a server that could pick the ids could pick its dice.
    if (event.prompt) prompt += 1;
    check(event, (purpose) => new Chance(key, purpose, prompt), findings);
  }
  const own = view.seats.find((seat) => seat.number === view.you);
  return {
    commitment: commitmentTo(view.seed) === (kept?.commitment ?? view.commitment),
    entropy: kept && !view.chosenSeed ? own?.entropy === kept.entropy : undefined,
    untouched: view.seats.every((seat) => seat.number === view.host || asJoined(seat, events)),
    deal: findings.deal.length > 0 && findings.deal.every(Boolean),
    dice: findings.dice.every(Boolean),
    rolls: findings.dice.length,
  };
}

/** Only the host may replace his entropy. @param {Play.Seat} seat @param {Play.Event[]} events */
function asJoined({ number, entropy }, events) {
  return events.findLast(({ joined }) => joined?.number === number)?.joined?.entropy === entropy;
}

/** @param {unknown[]} found @param {unknown[]} expected */
export function same(found, expected) {
  return found.length === expected.length && found.every((item, at) => item === expected[at]);
}
