// The notebook's reasons, hints and analysis, in the player's language.

import { CARDS, cardsOf } from "../games/cluedo/deck.js";
import { listed, percent, say, the } from "../texts.js";

const DEALT = CARDS.length - 3;
const FILL_A_HAND = ["CLUE_KIND_SHOWN", "CLUE_KIND_REVEALED", "CLUE_KIND_REFUTED"];

/** @param {Cluedo.Triple | undefined} cards */
export function crime(cards) {
  const [suspect = "", weapon = "", room = ""] = cardsOf(cards).map(the);
  return say("crime", { suspect, weapon, room });
}

/** @param {Notes.Evidence} evidence @param {number} seat */
export function holderName({ players }, seat) {
  return players.find((player) => player.seat === seat)?.name ?? say("sheet.envelope");
}

/** A fact, and why it is certain. @param {Notes.Fact} fact @param {Notes.Evidence} evidence */
export function reason(fact, evidence) {
  const { holder, turn } = fact;
  const claim = about(evidence, holder, fact.held ? "holds" : "lacks", { card: the(fact.card) });
  if (fact.rule === "RULE_OWN_HAND") return say("fact.plain", { claim });
  const rule = String(fact.rule).replace("RULE_", "rule.");
  if (fact.rule === "RULE_NO_OTHER_DEAL" || !say(rule)) {
    const why = say("rule.NO_OTHER_DEAL", { clues: clues(fact.clues, evidence) });
    return say("fact", { claim, reason: why });
  }
  const why = about(evidence, holder, rule, { turn, ...named(fact.cards) });
  const others = fact.observations.filter((index) => turnOf(evidence, index) !== turn);
  const values = { claim, reason: why, turns: turns(evidence, others) };
  return say("fact", values, others.length ? "see" : "");
}

/** @param {Notes.Contradiction} contradiction @param {Notes.Evidence} evidence */
export function clash({ observation, clashesWith, clues: used }, evidence) {
  const values = {
    turn: turnOf(evidence, observation),
    turns: turns(evidence, clashesWith),
    clues: clues(used, evidence),
  };
  return say("contradiction", values, clashesWith.length ? "" : "alone");
}

/** @param {Notes.Hint} hint */
export function advice({ action, motive, room, cards, chance }) {
  const { roll, takePassage, move, suggest, show, accuse } = action?.cluedo ?? {};
  const told =
    (roll && say("advice.roll")) ??
    (takePassage && say("advice.take_passage")) ??
    (move && say("advice.move", { square: the(move.square) })) ??
    (suggest &&
      say("advice.suggest", { suspect: the(suggest.suspect), weapon: the(suggest.weapon) })) ??
    (show && say("advice.show", { card: the(show.card) })) ??
    (accuse && say("advice.accuse", { crime: crime(accuse) })) ??
    say("advice.end_turn");
  const values = { room: the(room), chance: `${percent(chance)}%`, ...named(cards) };
  const why = say(
    String(motive).replace("MOTIVE_", "motive."),
    values,
    cards.length ? "cards" : "",
  );
  return say("advice", { action: told, motive: why });
}

/** When a player could have known the answer. @param {Notes.Investigation} found @param {string} name @param {boolean} own */
export function verdict({ solvedOnTurn, turnsMissed, accusedOnTurn, progress }, name, own) {
  const { envelopes = 0, chance = 0 } = progress.at(-1) ?? {};
  const values = { name, turn: solvedOnTurn, envelopes, chance: `${percent(chance)}%` };
  return [
    say(solvedOnTurn ? "analysis.solved" : "analysis.unsolved", values, own ? "you" : ""),
    turnsMissed ? say("analysis.missed", { turns: turnsMissed }) : "",
    accusedOnTurn ? say("analysis.accused", { turn: accusedOnTurn }) : "",
  ].join(" ");
}

/** A clause for each clue, and one for each hand that they fill. @param {Notes.Clue[]} used @param {Notes.Evidence} evidence */
function clues(used, evidence) {
  const told = used.map(({ kind, holder, turn, cards }) =>
    about(evidence, holder, String(kind).replace("CLUE_KIND_", "clue."), { turn, ...named(cards) }),
  );
  for (const { seat, handSize } of evidence.players) {
    const size = handSize || DEALT / evidence.players.length;
    const shown = used.filter((clue) => clue.holder === seat && FILL_A_HAND.includes(clue.kind));
    if (seat !== evidence.me && shown.length >= size) {
      told.push(about(evidence, seat, "clue.hand_size", { size }));
    }
  }
  return told.filter(Boolean).join("; ") || say("clue.too_many");
}

/** @param {Notes.Evidence} evidence @param {number} seat @param {string} id @param {import("../texts.js").Values} values */
function about(evidence, seat, id, values) {
  const own = seat === evidence.me ? "you" : "";
  return say(id, { name: holderName(evidence, seat), ...values }, seat ? own : "envelope");
}

/** @param {string[]} cards */
function named(cards) {
  const names = cards.map(the);
  const [first = "", second = ""] = names;
  return { all: listed(names), any: listed(names, "or"), first, second };
}

/** @param {Notes.Evidence} evidence @param {number} index */
function turnOf(evidence, index) {
  return evidence.observations[index]?.turn || index + 1;
}

/** @param {Notes.Evidence} evidence @param {number[]} indexes */
function turns(evidence, indexes) {
  const numbers = [...new Set(indexes.map((index) => turnOf(evidence, index)))].sort(
    (a, b) => a - b,
  );
  return say(numbers.length > 1 ? "turns" : "turn", { numbers: listed(numbers) });
}
