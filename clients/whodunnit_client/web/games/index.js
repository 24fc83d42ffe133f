// The games that the browser can show. The rest of the client knows none of them by name.

import { cluedo } from "./cluedo/index.js";
import { diamondCity } from "./diamond-city/index.js";

/** @import { Auditor } from "../fairness/audit.js" */
/** @import { Plan } from "../table/plan.js" */
/** @import { Table } from "../table/table.js" */
/** @import { View } from "../table/view.js" */
/** @import { Child, Leaf, Shape } from "../ui/dom.js" */

/**
 * @typedef {object} Game
 * @property {string} id As in the catalogue.
 * @property {keyof Play.Options} field Its field in Options, Event, Prompt and Action.
 * @property {() => Shape} cover
 * @property {() => string} tagline
 * @property {() => Sparse<Play.Options>} defaults
 * @property {(options: Sparse<Play.Options>) => Leaf[]} houseRules Fields that change the options.
 * @property {(options: Play.Options) => string[]} terms The house rules in force, in few words.
 * @property {(view: View, event: Play.Event) => void} apply
 * @property {(event: Play.Event, view: View) => string} narrate
 * @property {(plan: Plan) => Shape} scenery What never changes on the board.
 * @property {(view: View, plan: Plan) => Child} pieces
 * @property {(table: Table) => string[]} destinations
 * @property {(table: Table, square: string) => Promise<void>} move
 * @property {(event: Play.Event) => number[] | undefined} rollIn
 * @property {(table: Table) => { question: Child, answers: Child }} ask
 * @property {(view: View, seat: Play.Seat) => Child} seatFacts
 * @property {(table: Table) => Child} belongings What the player keeps before him.
 * @property {() => string} caseTitle
 * @property {(table: Table) => Child} caseFile What he knows about the crime.
 * @property {(table: Table) => Leaf} solution
 * @property {(view: View) => Auditor} auditor
 */

export const GAMES = [cluedo, diamondCity];

/** @param {View} view */
export function gameOf(view) {
  return GAMES.find((game) => view.options?.[game.field]);
}
