// Line drawings on a grid of 24.

import { h } from "./dom.js";

/** @type {Record<string, string>} */
const DRAWINGS = {
  lens: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14zm5.2 12.2L21 21M6.5 9A4 4 0 0 1 9 6.5",
  menu: "M4 7h16M4 12h16M4 17h16",
  close: "M6 6l12 12M18 6 6 18",
  tick: "M5 12.5l4.5 4.5L19 7.5",
  board: "M4 4h16v16H4zM4 10h6V4M14 20v-6h6M14 4v6h6M4 14h6v6",
  notebook: "M6 3h13v18H6zM4 7h4M4 12h4M4 17h4M11 8h5M11 12h5",
  chat: "M4 5h16v11H11l-4 4v-4H4zM8 9h8M8 12.5h5",
  send: "M4 12h15M13 6l6 6-6 6",
  bot: "M5 8h14v11H5zM12 8V4M10 4h4M9 12v2M15 12v2M2 12v3M22 12v3",
  away: "M19 15A8 8 0 0 1 9 5a8 8 0 1 0 10 10z",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  zoom_in: "M10 4a6 6 0 1 0 0 12 6 6 0 0 0 0-12zm4.5 10.5L20 20M7.5 10h5M10 7.5v5",
  zoom_out: "M10 4a6 6 0 1 0 0 12 6 6 0 0 0 0-12zm4.5 10.5L20 20M7.5 10h5",
  first: "M6 5v14M18 5l-8 7 8 7z",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l8 7-8 7z",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  envelope: "M3 6h18v13H3zM3 6l9 8 9-8",
  passage: "M3 20h5v-5h5v-5h4V5h4",

  dagger: "M21 3c-1 5-5 9-9 12l-3-3c3-4 7-8 12-9zM6 10l8 8M10 14l-5 5M3.5 18.5l2 2",
  lead_pipe: "M3 18l9-9c2-2 4-3 8-3v4c-3 0-4 .5-5.5 2L6 21zM20 4.5v7M5 14l5 5",
  revolver: "M22 7v3h-8v3H9l-1 7H3l2-8-1-3 3-2zM9 7v4h5V7M13 13c0 3-2 3-4.3 3M20 7V5M6 7.5 4 5",
  rope: "M12 2v3M9.5 5h5v6h-5zM9.5 8h5M10.5 11C4 17 8 22 12 22s8-5 1.5-11",
  candlestick: "M12 2c2 2 1.5 4 0 4s-2-2 0-4zM10.5 8h3v6h-3zM7 14h10M12 14v5M7 22c0-4 10-4 10 0z",
  wrench:
    "M17 3a5.5 5.5 0 0 0-6 7.5l-7.5 7a2.1 2.1 0 0 0 3 3l7-7.5A5.5 5.5 0 0 0 21 7l-3.5 3L14 6.5z",

  kitchen:
    "M5 11h14v7a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2zM2 13h3M19 13h3M9 8c-2-2 2-3 0-5M15 8c-2-2 2-3 0-5",
  ballroom:
    "M9 18V5l11-2v13M9 9l11-2M9 18a3 2.5 0 1 1-3-2.5c2 0 3 1 3 2.5zM20 16a3 2.5 0 1 1-3-2.5c2 0 3 1 3 2.5z",
  conservatory:
    "M7 15h10l-1.5 7h-7zM12 15V8M12 12C7 12 5 9 5 6c4 0 7 2 7 6zM12 9c0-4 3-6 7-6 0 4-3 6-7 6z",
  dining_room: "M4 3v5a3 3 0 0 0 6 0V3M7 3v18M19 21V3c-4 2-4 8-4 11h4",
  billiard_room:
    "M2 19 21 3M15 13a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM15 16.5v1M6 4a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  library: "M3 4h5v16H3zM8 7h5v13H8zM13.5 7l4-1.2L21.5 19l-4 1.2zM3 8h5M8 16h5",
  lounge: "M5 11V8a3 3 0 0 1 3-3h8a3 3 0 0 1 3 3v3M3 11h4v3h10v-3h4v7H3zM6 18v2M18 18v2",
  hall: "M5 21V10a7 7 0 0 1 14 0v11M2 21h20M12 3v18M9.5 13v1.5M14.5 13v1.5",
  study: "M21 3C12 3 8 8 7 15c7-1 12-4 14-12zM4 19l11-11M3 22h11",

  police_station:
    "M12 2l8 3v7c0 5-4 8-8 10-4-2-8-5-8-10V5zM12 7l1.3 3h3.2L14 12.2l1 3.3-3-2-3 2 1-3.3L7.5 10h3.2z",
  cars: "M2 17v-4l3-1 2-5h9l3 5 3 1v4h-3M5 17H2M9 17h6M5 12h14M7 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM17 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  pawn_shop:
    "M3 3h18M6 3v5M18 3v5M12 3v12M6 8a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM18 8a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM12 15a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  bank: "M3 9l9-6 9 6zM6 12v6M12 12v6M18 12v6M3 21h18",
  airport: "M12 2c2 1 2 4 2 7l8 5v2l-8-2v4l3 2v2l-5-1-5 1v-2l3-2v-4l-8 2v-2l8-5c0-3 0-6 2-7z",
  diamond: "M7 4h10l5 6-10 11L2 10zM2 10h20M10 4l-2 6 4 11 4-11-2-6",
  banknote: "M2 6h20v12H2zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM5.5 12h.1M18.5 12h.1",
  witness: "M2 12c5-8 15-8 20 0-5 8-15 8-20 0zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  duel: "M4 4l16 16M20 4 4 20M13 19l6-6M5 13l6 6",
  handcuffs:
    "M6 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM18 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM6 12V9c0-6 12-6 12 0v3",
  mask: "M2 8c5-2 7 1 10 1s5-3 10-1c0 10-6 10-10 6C8 18 2 18 2 8zM6 11.5l2.5 1M18 11.5l-2.5 1",
};

/** An icon in the text. With a name it is announced, and otherwise it is decoration.
 * @param {string} id @param {string} [name] */
export function icon(id, name) {
  const meaning = name ? { role: "img", "aria-label": name } : { "aria-hidden": true };
  const path = h("path", { d: DRAWINGS[id] });
  return h("svg.icon", { viewBox: "0 0 24 24", ...meaning }, name && h("title", name), path);
}

/** An icon in a drawing. @param {string} id @param {{ x: number, y: number }} centre @param {number} size */
export function emblem(id, { x, y }, size) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 24})`;
  return h("path.emblem", { d: DRAWINGS[id], transform });
}
