"""How near the rivals are to winning, and how to slow them down."""

import math
from collections.abc import Sequence

import numpy as np

from whodunnit.play.v1.table_pb2 import View
from whodunnit.views.cluedo import ROOMS, SUSPECTS, pawn_of
from whodunnit_server.games.cluedo.bots.master.belief import Asked
from whodunnit_server.games.cluedo.bots.routes import turns_to
from whodunnit_server.referee.deduction.partitions import Numbers

DANGER = (-6.0, 0.1, 0.15, 0.5)
"""The log-odds that a rival wins on his next turn: a base, and what is added by each suggestion at
the table, each of his own, and each that nobody refuted."""
SUMMONS_WORTH = 0.03
"""In bits, of costing a rival one turn."""


def safe_for_a_round(view: View, asked: Sequence[Asked]) -> float:
    """The chance of getting another turn."""
    if view.turn.round >= view.options.round_limit:
        return 0
    base, each_heard, each_own, each_unrefuted = DANGER
    unrefuted = len({each.cards for each in asked if not each.refuter})
    shared = base + each_heard * len(asked) + each_unrefuted * unrefuted
    safe = 1.0
    for holder, seat in enumerate(view.seats, 1):
        if seat.number != view.you and not seat.out:
            own = sum(each.suggester == holder for each in asked)
            safe /= 1 + math.exp(min(shared + each_own * own, -1.5))
    return safe


def summons(view: View, room: str, room_odds: Numbers) -> Numbers:
    """For each suspect, the worth of pulling that pawn here, away from where the murder was."""
    turns = turns_to(view.options.cluedo.dice)
    from_here = np.array([turns[room][goal] for goal in ROOMS])
    worth = np.zeros(len(SUSPECTS))
    if view.options.cluedo.summoned_may_suggest:
        from_here[ROOMS.index(room)] = 1
    for seat in view.seats:
        square = pawn_of(view, seat.number).square
        if seat.number != view.you and not seat.out and square != room:
            delay = from_here - [turns[square][goal] for goal in ROOMS]
            worth[SUSPECTS.index(seat.pawn)] = SUMMONS_WORTH * delay @ room_odds
    return worth
