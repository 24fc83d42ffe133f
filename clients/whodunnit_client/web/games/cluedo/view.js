// How Cluedo's events change a view.

import { seatOf } from "../../table/players.js";

/** @import { View } from "../../table/view.js" */

/** @param {View} view @param {number} seat */
export function pawnOf(view, seat) {
  return view.cluedo?.pawns.find((pawn) => pawn.suspect === seatOf(view, seat)?.pawn);
}

/** @param {View} view @param {number} seat */
export function handOf(view, seat) {
  return view.cluedo?.hands.find((hand) => hand.seat === seat)?.cards ?? [];
}

/** @param {View} view @param {Play.Event} event */
export function apply(view, { cluedo }) {
  if (cluedo?.setOut) view.cluedo = { ...cluedo.setOut, handSizes: [], hands: [], dice: [] };
  const game = view.cluedo;
  if (!cluedo || !game) return;
  const { dealt, rolled, moved, suggested, passed, shown, accused, ushered, revealed } = cluedo;
  Object.assign(game, dealt, revealed);
  if (rolled) game.dice = rolled.dice;
  if (moved) place(pawnOf(view, moved.seat), moved.square);
  if (ushered) place(pawnOf(view, ushered.seat), ushered.room);
  if (suggested?.cards) suggest(game, suggested.seat, suggested.cards);
  if (passed) game.suggestion?.passed.push(passed.seat);
  if (shown) Object.assign(game.suggestion ?? {}, { refuter: shown.seat, shown: shown.card });
  if (accused?.envelope) game.envelope = accused.envelope;
}

/** @param {Cluedo.View} game @param {number} seat @param {Cluedo.Triple} cards */
function suggest(game, seat, cards) {
  game.suggestion = { seat, cards, passed: [], refuter: 0, shown: "" };
  for (const pawn of game.pawns) if (pawn.suspect === cards.suspect) pawn.square = cards.room;
  for (const weapon of game.weapons) if (weapon.weapon === cards.weapon) weapon.room = cards.room;
}

/** @param {Cluedo.Pawn | undefined} pawn @param {string} square */
function place(pawn, square) {
  if (pawn) pawn.square = square;
}
