// After a game: how each player's list of possible envelopes shrank.

import { deduce } from "../api/calls.js";
import { Latest } from "../api/latest.js";
import { playerName, seatOf } from "../table/players.js";
import { _ } from "../texts.js";
import { awaited } from "../ui/awaited.js";
import { h } from "../ui/dom.js";
import { coloured, pawnIcon } from "../ui/pieces.js";
import { verdict } from "./sentences.js";

/** @type {Latest<Notes.GetAnalysisResponse>} */
const latest = new Latest();

/** @param {import("../table/table.js").Table} table */
export function analysisView({ live: { view }, access }) {
  const pawnOf = (/** @type {number} */ seat) => seatOf(view, seat)?.pawn ?? "";
  latest.want(view.gameId, () => deduce("GetAnalysis", access));
  return awaited(latest, ({ investigations }) => {
    if (latest.busy) return "";
    const lastTurn = view.turn?.number || 1;
    const most = Math.max(2, ...investigations.map(({ progress }) => progress[0]?.envelopes ?? 0));
    const lines = investigations.map(({ seat, progress }) => {
      const steps = progress.map(({ turn, envelopes }) => {
        const height = Math.log(envelopes) / Math.log(most);
        return `${turn ? "H" : "M"}${(400 * turn) / lastTurn}${turn ? "V" : " "}${80 - 80 * height}`;
      });
      return h("path", { d: steps.join(""), style: coloured(pawnOf(seat)) });
    });
    const verdicts = investigations.map((found) => {
      const told = verdict(found, playerName(view, found.seat), found.seat === view.you);
      return h("li", pawnIcon(pawnOf(found.seat)), h("span", told));
    });
    return [
      h("h3.legend", _("Possible envelopes, turn by turn")),
      h("svg.race", { viewBox: "-6 -6 412 92", "aria-hidden": true }, lines),
      h("ul.verdicts", verdicts),
    ];
  });
}
