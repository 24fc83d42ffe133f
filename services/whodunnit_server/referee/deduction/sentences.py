"""Reasons in English."""

from collections import Counter
from collections.abc import Iterable, Sequence

from whodunnit.notebook.v1.notebook_pb2 import Clue, ClueKind, Contradiction, Fact, Rule
from whodunnit_server.referee.deduction.case import KINDS, Case

_TITLES = {
    "scarlet": "Miss",
    "mustard": "Colonel",
    "white": "Mrs.",
    "green": "Reverend",
    "peacock": "Mrs.",
    "plum": "Professor",
}
_RULES = {
    Rule.RULE_SHOWN: "{who} showed that card on turn {turn}",
    Rule.RULE_REVEALED: "that card was seen on turn {turn}",
    Rule.RULE_PASSED: "{who} passed on that card on turn {turn}",
    Rule.RULE_ONLY_MATCH: "{who} showed a card on turn {turn}, and {holds} neither {nor}",
    Rule.RULE_NOWHERE_ELSE: "that card can be nowhere else",
    Rule.RULE_HAND_FULL: "{whose} whole hand is {all}",
    Rule.RULE_HAND_NEEDS_IT: "only {all} are left to fill {whose} hand",
    Rule.RULE_LAST_OF_KIND: "every other {kind} is ruled out",
    Rule.RULE_KIND_SOLVED: "its {kind} is {all}",
    Rule.RULE_WRONG_ACCUSATION: "it holds {all}, and the accusation of turn {turn} was wrong",
}
_CLUES = {
    ClueKind.CLUE_KIND_OWN_HAND: "you hold {all}",
    ClueKind.CLUE_KIND_NOT_IN_OWN_HAND: "you do not hold {any}",
    ClueKind.CLUE_KIND_SHOWN: "{who} showed {all} on turn {turn}",
    ClueKind.CLUE_KIND_REVEALED: "{who} turned out to hold {all} on turn {turn}",
    ClueKind.CLUE_KIND_PASSED: "{who} passed on {all} on turn {turn}",
    ClueKind.CLUE_KIND_REFUTED: "{who} showed {any} on turn {turn}",
    ClueKind.CLUE_KIND_WRONG_ACCUSATION: "accusing {all} was wrong on turn {turn}",
}
_FILL_A_HAND = (ClueKind.CLUE_KIND_SHOWN, ClueKind.CLUE_KIND_REVEALED, ClueKind.CLUE_KIND_REFUTED)


def card_name(card: str) -> str:
    """As it stands in a sentence: "Mrs. White", "the lead pipe"."""
    if card in _TITLES:
        return f"{_TITLES[card]} {card.title()}"
    return f"the {card.replace('_', ' ')}"


def crime(cards: Iterable[str]) -> str:
    return "{} with {} in {}".format(*map(card_name, cards))


def listing(items: Iterable[object], last_word: str = "and") -> str:
    *others, last = [*map(str, items)] or [""]
    return f"{', '.join(others)} {last_word} {last}" if others else last


def turns(numbers: Sequence[int]) -> str:
    return f"turn{'s' * (len(numbers) > 1)} {listing(numbers)}"


class Narrator:
    def __init__(self, case: Case) -> None:
        self._case = case

    def fact(self, fact: Fact) -> str:
        words = self._words(fact.holder, fact.cards, fact.turn)
        verb = words["holds"] if fact.held else f"{words['does']} not hold"
        who = self._who(fact.holder)
        claim = f"{who if self._is_rival(fact.holder) else who.capitalize()} {verb}"
        claim += f" {card_name(fact.card)}"
        if fact.rule == Rule.RULE_OWN_HAND:
            return f"{claim}."
        if fact.rule not in _RULES:
            return f"{claim}: no other deal fits, since {self.clues(fact.clues)}."
        kind = next(kind for kind, cards in KINDS.items() if fact.card in cards)
        others = sorted({self._case.turn(index) for index in fact.observations} - {fact.turn})
        see = f" (see {turns(others)})" if others else ""
        return f"{claim}: {_RULES[fact.rule].format(kind=kind, **words)}{see}."

    def contradiction(self, found: Contradiction) -> str:
        earlier = [self._case.turn(index) for index in found.clashes_with]
        own = not all(clue.turn for clue in found.clues)
        against = [turns(earlier)] * bool(earlier) + ["your own cards"] * own
        return (
            f"Turn {self._case.turn(found.observation)} cannot be true. It clashes with "
            f"{', and with '.join(against) or 'the hand sizes'}: {self.clues(found.clues)}."
        )

    def clue(self, clue: Clue) -> str:
        return _CLUES[clue.kind].format(**self._words(clue.holder, clue.cards, clue.turn))

    def clues(self, clues: Sequence[Clue]) -> str:
        parts = [self.clue(clue) for clue in clues]
        shown = Counter(clue.holder for clue in clues if clue.kind in _FILL_A_HAND)
        for seat, size in zip(self._case.seats, self._case.table.sizes, strict=True):
            if self._is_rival(seat) and shown[seat] >= size:
                parts.append(f"{self._who(seat)} holds only {size} card{'s' * (size > 1)}")
        return "; ".join(parts) or "the hands have the sizes that they have"

    def _words(self, seat: int, cards: Sequence[str], turn: int) -> dict[str, object]:
        who, names = self._who(seat), [card_name(card) for card in cards]
        you = seat and not self._is_rival(seat)
        return {
            "who": who,
            "whose": "your" if you else f"{who}'s",
            "holds": "hold" if you else "holds",
            "does": "do" if you else "does",
            "turn": turn,
            "all": listing(names),
            "any": listing(names, "or"),
            "nor": listing(names, "nor"),
        }

    def _is_rival(self, seat: int) -> bool:
        return seat not in (0, self._case.evidence.me)

    def _who(self, seat: int) -> str:
        if self._is_rival(seat):
            return self._case.names[self._case.seats.index(seat)]
        return "you" if seat else "the envelope"
