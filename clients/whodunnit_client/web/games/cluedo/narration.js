// Cluedo's events in plain sentences.

import { about, playerName } from "../../table/players.js";
import { listed, name, text, the } from "../../texts.js";
import { cardsOf, ROOMS } from "./deck.js";

/** @import { View } from "../../table/view.js" */

/** As in "Miss Scarlet, with the rope, in the hall". @param {Cluedo.Triple | undefined} cards */
export function triple(cards) {
  const [suspect = "", weapon = "", room = ""] = cardsOf(cards).map(the);
  return text("cluedo.triple", { suspect, weapon, room });
}

/** @param {Play.Event} event @param {View} view */
export function narrate({ cluedo }, view) {
  const { dealt, rolled, moved, stayed, suggested, passed, shown, unrefuted } = cluedo ?? {};
  const { accused, ushered, revealed } = cluedo ?? {};
  /** @type {(who: { seat: number }, id: string, values?: Record<string, string>) => string} */
  const tell = ({ seat }, id, values) => about(view, seat, `cluedo.${id}`, values);
  if (dealt) {
    const hands = dealt.hands.map((hand) =>
      tell(hand, "hand", { cards: listed(hand.cards.map(name)) }),
    );
    return [text("cluedo.dealt"), ...hands].join("\n");
  }
  if (rolled) return tell(rolled, "rolled", { dice: listed(rolled.dice) });
  if (moved) return tell(moved, manner(moved), { square: the(moved.square) });
  if (stayed) return tell(stayed, "stayed");
  if (suggested) return tell(suggested, "suggested", { cards: triple(suggested.cards) });
  if (passed) return tell(passed, "passed");
  if (shown) return showing(view, shown);
  if (unrefuted) return tell(unrefuted, "unrefuted");
  if (accused) return accusation(view, accused);
  if (ushered) return tell(ushered, "ushered", { room: the(ushered.room) });
  return revealed ? text("cluedo.revealed", { cards: triple(revealed.envelope) }) : "";
}

/** @param {Cluedo.Moved} moved */
function manner({ byPassage, square }) {
  if (byPassage) return "took_passage";
  return ROOMS.includes(square) ? "entered" : "moved";
}

/** @param {View} view @param {Cluedo.Shown} shown */
export function showing(view, { seat, toSeat, card }) {
  const values = {
    other: playerName(view, toSeat),
    card: card ? the(card) : text("cluedo.a_card"),
  };
  return about(view, seat, toSeat === view.you ? "cluedo.shown_to_you" : "cluedo.shown", values);
}

/** @param {View} view @param {Cluedo.Accused} accused */
function accusation(view, { seat, cards, correct, envelope }) {
  const told = about(view, seat, "cluedo.accused", { cards: triple(cards) });
  const judged = `${told} ${text(correct ? "cluedo.right" : "cluedo.wrong")}`;
  if (correct || !envelope) return judged;
  return `${judged}\n${about(view, seat, "cluedo.peeked", { cards: triple(envelope) })}`;
}
