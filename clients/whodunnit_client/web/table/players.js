// Who sits where, and sentences about them.

import { hasText, text } from "../texts.js";

/** @import { View } from "./view.js" */

/** @param {View} view @param {number} number */
export function seatOf(view, number) {
  return view.seats.find((seat) => seat.number === number);
}

/** @param {View} view @param {number} number */
export function playerName(view, number) {
  return seatOf(view, number)?.name ?? text("seat", { number });
}

/**
 * A sentence about a seat, in its ".you" form if that is the viewer's.
 * @param {View} view @param {number} seat @param {string} id @param {import("../texts.js").Values} values
 */
export function about(view, seat, id, values = {}) {
  const own = seat === view.you && hasText(`${id}.you`);
  return text(own ? `${id}.you` : id, { name: playerName(view, seat), ...values });
}
