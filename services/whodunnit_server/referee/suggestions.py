"""Who must refute a suggestion in Cluedo (C16)."""

from collections.abc import Sequence

from whodunnit.cluedo.v1.cluedo_pb2 import Hand, Triple
from whodunnit.referee.v1.referee_pb2 import JudgeSuggestionResponse
from whodunnit.views.cluedo import cards_of


def ask_around(suggester: int, named: Triple, hands: Sequence[Hand]) -> JudgeSuggestionResponse:
    own = [hand.seat for hand in hands].index(suggester)
    passed: list[int] = []
    for hand in (*hands[own + 1 :], *hands[:own]):
        if held := [card for card in cards_of(named) if card in hand.cards]:
            return JudgeSuggestionResponse(passed=passed, refuter=hand.seat, cards=held)
        passed.append(hand.seat)
    return JudgeSuggestionResponse(passed=passed)
