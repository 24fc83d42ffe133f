// Diamond City in the browser.

import { _ } from "../../texts.js";
import { h } from "../../ui/dom.js";
import { auditor } from "./auditor.js";
import { pieces, scenery } from "./board.js";
import { dossier, posters, seatFacts, solution } from "./dossier.js";
import { portrait } from "./face.js";
import { narrate } from "./narration.js";
import { ask } from "./questions.js";
import { apply } from "./view.js";

const COVER = [
  { hair: 1, eyes: 1, mouth: 3 },
  { hair: 2, eyes: 2, mouth: 1 },
  { hair: 3, eyes: 0, mouth: 2 },
];

/** @type {import("../index.js").Game} */
export const diamondCity = {
  id: "diamond-city",
  field: "diamondCity",
  apply,
  narrate,
  scenery,
  pieces,
  auditor,
  seatFacts,
  solution,
  ask: (table) => ask(table, diamondCity),
  belongings: posters,
  caseTitle: () => _("Dossier"),
  caseFile: dossier,
  tagline: () => _("A diamond has been stolen. Piece the robber's face together. It may be yours."),
  cover: () => h("div.cover.diamond-city", { "aria-hidden": true }, COVER.map(portrait)),
  defaults: () => ({ diamondCity: {} }),
  terms: () => [],
  destinations: (table) => table.prompt?.diamondCity?.squares ?? [],
  move: (table, square) => table.answer({ diamondCity: { move: { square } } }),
  rollIn: (event) => event.diamondCity?.rolled?.dice,

  houseRules(options) {
    const onchange = async (/** @type {{ target: HTMLInputElement }} */ { target }) => {
      options.diamondCity = { board: (await target.files?.[0]?.text()) ?? "" };
    };
    const file = h("input", { type: "file", accept: ".toml", onchange });
    return [h("label.field", h("span.legend", _("A board file of your own")), file)];
  },
};
