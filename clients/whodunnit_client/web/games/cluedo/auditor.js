// Cluedo's deal and dice, worked out anew.

import { same } from "../../fairness/audit.js";
import { CARDS, cardsOf, KINDS } from "./deck.js";

/** @param {import("../../table/view.js").View} view @returns {import("../../fairness/audit.js").Auditor} */
export function auditor({ seats, options }) {
  /** @type {string[]} */
  let envelope = [];
  /** @type {string[]} */
  let pile = [];
  const handOf = (/** @type {number} */ seat) => {
    const first = seats.findIndex(({ number }) => number === seat);
    return CARDS.filter(
      (card) => pile.includes(card) && pile.indexOf(card) % seats.length === first,
    );
  };
  return ({ cluedo }, draw, { deal, dice }) => {
    const { dealt, revealed, rolled, shown, accused } = cluedo ?? {};
    if (dealt) {
      const chance = draw("deal");
      envelope = KINDS.map(([, cards]) => chance.pick(cards));
      pile = chance.shuffled(CARDS.filter((card) => !envelope.includes(card)));
    }
    const hands = (dealt ?? revealed)?.hands ?? [];
    deal.push(...hands.map(({ seat, cards }) => same(cards, handOf(seat))));
    if (revealed) deal.push(same(cardsOf(revealed.envelope), envelope));
    if (shown?.card) deal.push(handOf(shown.seat).includes(shown.card));
    if (accused) deal.push(accused.correct === same(cardsOf(accused.cards), envelope));
    if (rolled) dice.push(same(rolled.dice, draw("dice").dice(options?.cluedo?.dice ?? 1)));
  };
}
