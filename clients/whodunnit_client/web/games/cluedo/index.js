// Cluedo in the browser.

import { analysisView } from "../../notebook/analysis.js";
import { notebookPanel } from "../../notebook/panel.js";
import { playerName } from "../../table/players.js";
import { _ } from "../../texts.js";
import { choice, toggle } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { auditor } from "./auditor.js";
import { pieces, scenery } from "./board.js";
import { card, cardRow } from "./cards.js";
import { cardsOf } from "./deck.js";
import { narrate } from "./narration.js";
import { ask } from "./questions.js";
import { apply, handOf } from "./view.js";

/** @type {import("../index.js").Game} */
export const cluedo = {
  id: "cluedo",
  field: "cluedo",
  apply,
  narrate,
  scenery,
  pieces,
  auditor,
  ask: (table) => ask(table, cluedo),
  caseTitle: () => _("Notebook"),
  caseFile: notebookPanel,
  tagline: () =>
    _("Dr. Swart has been murdered. Be the first to say by whom, with what, and where."),
  cover: () =>
    h(
      "div.cover.cluedo",
      { "aria-hidden": true },
      ["candlestick", "scarlet", "library"].map((id) => card(id)),
    ),
  defaults: () => ({ cluedo: { dice: 1 } }),
  destinations: (table) => table.prompt?.cluedo?.squares ?? [],
  move: (table, square) => table.answer({ cluedo: { move: { square } } }),
  rollIn: (event) => event.cluedo?.rolled?.dice,

  houseRules(options) {
    const rules = options.cluedo ?? {};
    /** @type {[number, string][]} */
    const dice = [
      [1, _("One")],
      [2, _("Two, for a quicker game")],
    ];
    return [
      choice(_("Dice"), dice, rules.dice, (dice) => Object.assign(rules, { dice })),
      toggle(_("No square twice in a move"), !!rules.noRevisits, (noRevisits) =>
        Object.assign(rules, { noRevisits }),
      ),
      toggle(_("A summoned pawn may suggest"), !!rules.summonedMaySuggest, (summonedMaySuggest) =>
        Object.assign(rules, { summonedMaySuggest }),
      ),
      toggle(_("No odds or hints"), !!options.noAssistance, (noAssistance) =>
        Object.assign(options, { noAssistance }),
      ),
    ];
  },

  terms: ({ cluedo: rules, noAssistance }) => [
    rules?.dice === 2 ? _("Two dice") : _("One die"),
    ...(rules?.noRevisits ? [_("No square twice in a move")] : []),
    ...(rules?.summonedMaySuggest ? [_("A summoned pawn may suggest")] : []),
    ...(noAssistance ? [_("No odds or hints")] : []),
  ],

  seatFacts(view, seat) {
    const count = view.cluedo?.handSizes[view.seats.indexOf(seat)] ?? 0;
    return h("span", _("{count} cards", { count }));
  },

  belongings({ view, replay }) {
    const seat = replay ? (view.prompt?.seat ?? view.you) : view.you;
    const name = playerName(view, seat);
    const title = seat === view.you ? _("Your cards") : _("The cards of {name}", { name });
    return seat > 0 && [h("h2.legend", title), cardRow(handOf(view, seat), title)];
  },

  solution: (table) =>
    h(
      "div.stack",
      h("div.solution", cardRow(cardsOf(table.view.cluedo?.envelope), _("Solution"))),
      analysisView(table),
    ),
};
