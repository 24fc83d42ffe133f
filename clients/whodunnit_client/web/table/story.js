// A game so far: its events, the view that they add up to, and their telling.

import { narrate } from "./narration.js";
import { seatOf } from "./players.js";
import { apply, emptyView } from "./view.js";

/** @typedef {{ event: Play.Event, words: string, pawn: string }} Line */

export class Story {
  /** @type {Play.Event[]} */
  events = [];
  /** @type {Line[]} */
  lines = [];

  /** @param {number} you */
  constructor(you) {
    this.view = emptyView(you);
  }

  /** @param {Play.Event} event */
  add(event) {
    apply(this.view, event);
    this.events.push(event);
    const words = narrate(event, this.view);
    const seat = (event.said ?? event.turn)?.seat ?? 0;
    if (words) this.lines.push({ event, words, pawn: seatOf(this.view, seat)?.pawn ?? "" });
  }
}
