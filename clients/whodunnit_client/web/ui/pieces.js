// What both games have in their box.

import { _, listed } from "../texts.js";
import { h } from "./dom.js";

/** A pawn, one unit high, around the origin. */
export const PAWN =
  "M-.34.46c0-.2.18-.22.21-.5h-.09v-.08h.08a.21.21 0 1 1 .28 0h.08v.08h-.09c.03.28.21.3.21.5z";

/** The pips of each side, as cells of a grid of three by three. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** Gives an element a pawn's colour as --pawn. @param {string} pawn */
export function coloured(pawn) {
  return { "--pawn": `var(--${/^\w+$/.test(pawn) ? pawn : "nobody"})` };
}

/** @param {string} pawn */
export function pawnIcon(pawn) {
  const attributes = { viewBox: "-.45 -.55 .9 1.1", "aria-hidden": true, style: coloured(pawn) };
  return h("svg.pawn-icon", attributes, h("path", { d: PAWN }));
}

/** @param {number[]} sides @param {unknown} throwKey Another key makes them tumble. */
export function dice(sides, throwKey) {
  const name = _("Dice: {dice}", { dice: listed(sides) });
  return h("div.dice", { key: throwKey, role: "img", "aria-label": name }, sides.map(die));
}

/** @param {number} side */
export function die(side) {
  const pips = (PIPS[side - 1] ?? []).map((cell) =>
    h("circle", { cx: 6.5 + (cell % 3) * 5.5, cy: 6.5 + Math.floor(cell / 3) * 5.5, r: 2.1 }),
  );
  const body = h("rect", { x: 0.5, y: 0.5, width: 23, height: 23, rx: 5 });
  return h("svg.die", { viewBox: "0 0 24 24", "aria-hidden": true }, body, pips);
}
