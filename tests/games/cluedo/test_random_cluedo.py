"""What holds after every command of any game of Cluedo."""

from itertools import product

import pytest

from tests.support.random_play import play_at_random
from whodunnit.play.v1.table_pb2 import Options
from whodunnit.views.cluedo import CARDS, ROOMS, WEAPONS, cards_of, hand_of, pawn_of
from whodunnit_server.movement.mansion import MANSION


def check(table):
    view, game = table.view, table.view.cluedo
    held = [card for hand in game.hands for card in hand.cards]
    assert sorted([*held, *cards_of(game.envelope)]) == sorted(CARDS)
    assert [len(hand.cards) for hand in game.hands] == game.hand_sizes
    assert tuple(each.weapon for each in game.weapons if each.room in ROOMS) == WEAPONS

    corridor = [pawn.square for pawn in game.pawns if pawn.square not in ROOMS]
    assert len(set(corridor)) == len(corridor)
    assert set(corridor) <= set(MANSION.graph)
    assert all(pawn_of(view, seat.number).square in ROOMS for seat in view.seats if seat.out)
    if view.prompt.seat and table.seat(view.prompt.seat).out:
        assert view.prompt.topic == "show"

    last = game.suggestion
    assert not any(set(cards_of(last.cards)) & set(hand_of(view, seat)) for seat in last.passed)
    if last.refuter:
        assert last.shown in set(cards_of(last.cards)) & set(hand_of(view, last.refuter))


@pytest.mark.parametrize(
    ("seed", "rules"), list(enumerate(product([1, 2], [False, True], [False, True])))
)
def test_cards_and_pieces_are_conserved_under_all_house_rules(seed, rules):
    named = dict(zip(["dice", "no_revisits", "summoned_may_suggest"], rules, strict=True))
    players = 2 + seed % 5
    options = Options(round_limit=50 // players, turn_seconds=30, cluedo=named)
    play_at_random(options, players, f"house {seed}", check)
