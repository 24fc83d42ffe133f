"""Accusing, resigning and running out of time."""

import pytest

from tests.support.tabletop import SOLUTION, WRONG, Cluedo
from whodunnit.cluedo.v1.cluedo_pb2 import Triple
from whodunnit.play.v1.table_pb2 import Phase

CLOCK = {"turn_seconds": 30}


def test_c18_a_player_may_accuse_at_the_start_or_the_end_of_his_turn_only():
    game = Cluedo()
    assert "accuse" in game.offered
    assert game.refused("accuse", seat=2, **SOLUTION)[0] == "NOT_YOUR_TURN"
    game.place(scarlet="l18")
    for step in (
        lambda: game.roll(1),
        lambda: game.do("move", square="hall"),
        lambda: game.do("suggest", suspect="plum", weapon="rope"),
    ):
        step()
        assert game.refused("accuse", **SOLUTION)[0] == "ILLEGAL_ACTION"
    game.do("show", card="rope")
    assert (game.asked, game.offered) == ((1, "finish"), {"accuse", "end_turn"})


def test_c18_an_accusation_names_three_real_cards():
    assert Cluedo().refused("accuse", suspect="plum", weapon="wrench")[0] == "ILLEGAL_ACTION"


def test_c19_a_right_accusation_from_anywhere_wins_and_opens_the_envelope():
    game = Cluedo()
    assert game.do("accuse", **SOLUTION) == ["accused", "revealed", "ended"]
    assert game.outcome == (1, "accusation")
    assert game.seen_by(0).cluedo.envelope == Triple(**SOLUTION)
    assert game.refused("roll", seat=2)[0] == "WRONG_PHASE"


@pytest.mark.parametrize("miss", [{"suspect": "green"}, {"weapon": "rope"}, {"room": "hall"}])
def test_c19_all_hear_a_wrong_accusation_and_only_the_accuser_sees_the_envelope(miss):
    game = Cluedo()
    game.do("accuse", **SOLUTION | miss)
    for viewer in (0, 1, 2, 3):
        (accused,) = (e.cluedo.accused for e in game.events(viewer) if e.cluedo.HasField("accused"))
        assert (accused.cards, accused.correct) == (Triple(**SOLUTION | miss), False)
        assert game.seen_by(viewer).cluedo.HasField("envelope") == (viewer == 1)


def test_c19_who_accused_wrongly_takes_no_turns_but_still_shows():
    game = Cluedo()
    game.do("accuse", **WRONG)
    game.idle_turns(2)
    assert game.asked == (2, "turn")
    game.suggest("green", "wrench", "study")
    assert game.asked == (1, "show")


@pytest.mark.parametrize(
    ("square", "room"),
    [("h25", "lounge"), ("e8", "kitchen"), ("r6", "ballroom"), ("study", "study")],
)
def test_c20_an_eliminated_pawn_goes_to_the_nearest_room(square, room):
    game = Cluedo()
    game.place(scarlet=square)  # r6 is two steps from both the ballroom and the conservatory.
    game.do("accuse", **WRONG)
    assert game.square_of("scarlet") == room


def test_c20_it_can_still_be_summoned():
    game = Cluedo()
    game.do("accuse", **WRONG)
    game.suggest("scarlet", "rope", "hall")
    assert game.square_of("scarlet") == "hall"


@pytest.mark.parametrize("players", [2, 6])
def test_c21_the_last_player_wins_but_not_by_accusation(players):
    game = Cluedo(players)
    for seat in range(1, players):
        assert game.asked == (seat, "turn")
        game.do("accuse", **WRONG)
    assert game.outcome == (players, "last_player")


def test_c22_resigning_out_of_turn_leaves_the_prompt_open_and_the_envelope_shut():
    game = Cluedo()
    assert game.resign(2) == ["resigned", "ushered"]
    assert (game.asked, game.view.prompt.id) == ((1, "turn"), 1)
    assert not game.seen_by(2).cluedo.HasField("envelope")
    assert game.resign(2) == []
    game.idle_turns(1)
    assert game.asked == (3, "turn")


@pytest.mark.parametrize("steps", range(3))
def test_c22_resigning_in_ones_turn_passes_it_on(steps):
    game = Cluedo()
    game.place(scarlet="l18")
    for step in (lambda: game.roll(1), lambda: game.do("move", square="hall"))[:steps]:
        step()
    game.resign(1)
    assert game.asked == (2, "turn")


def test_c22_his_cards_are_shown_for_him():
    game = Cluedo()
    game.resign(2)
    assert game.suggest("mustard", "wrench", "study") == ["suggested", "shown", "prompt"]
    assert game.seen_by(1).cluedo.suggestion.shown == "mustard"


def test_c22_a_pending_card_too_even_if_he_was_out_already():
    game = Cluedo()
    game.do("accuse", **WRONG)
    game.suggest("green", "wrench", "study")
    assert game.resign(1) == ["resigned", "shown", "prompt"]
    assert game.asked == (2, "finish")


def test_c22_the_suggester_may_resign_while_he_waits_for_a_card():
    game = Cluedo()
    game.suggest("plum", "rope", "hall")
    game.resign(1)
    game.do("show", card="rope")
    assert game.asked == (2, "turn")


def test_c22_a_pawn_that_leaves_the_corridor_opens_the_way_for_the_mover():
    game = Cluedo()
    game.place(scarlet="f8", mustard="e8")
    game.roll(2)
    assert "kitchen" not in game.squares
    game.resign(2)
    assert "kitchen" in game.squares


def test_c22_the_last_rival_may_resign_in_the_middle_of_a_suggestion():
    game = Cluedo(2)
    game.suggest("mustard", "rope", "hall")
    game.resign(2)
    assert (game.outcome, game.view.HasField("prompt")) == ((1, "last_player"), False)


def test_c22_the_game_is_drawn_after_the_round_limit():
    assert Cluedo().view.options.round_limit == 200
    game = Cluedo(table={"round_limit": 2})
    game.idle_turns(5)
    assert game.view.phase == Phase.PHASE_PLAYING
    game.idle_turns(1)
    assert game.outcome == (0, "round_limit")


def test_c23_a_time_out_rolls_moves_and_ends_the_turn():
    game = Cluedo(table=CLOCK)
    events = [kind for kind in game.time_out() if kind != "prompt"]
    assert (events, game.asked) == (["timed_out", "rolled", "moved", "turn"], (2, "turn"))


def test_c23_it_makes_an_owed_suggestion_and_leaves_the_answer_to_the_holder():
    game = Cluedo(table=CLOCK)
    game.enter("kitchen")
    assert "suggested" in game.time_out()
    assert game.asked == (2, "show")
    assert game.time_out() == ["timed_out", "shown", "prompt"]
    assert game.asked == (1, "finish")


def test_c23_it_takes_no_passage_and_makes_no_optional_suggestion():
    game = Cluedo(table=CLOCK, summoned_may_suggest=True)
    game.suggest("mustard", "rope", "kitchen")
    game.finish_turn()
    assert game.offered == {"roll", "take_passage", "suggest", "accuse"}
    assert game.time_out()[1] == "rolled"


def test_c23_it_never_accuses():
    game = Cluedo(table={**CLOCK, "round_limit": 25})
    while game.view.phase == Phase.PHASE_PLAYING:
        assert "accused" not in game.time_out()
    assert game.outcome == (0, "round_limit")


@pytest.mark.parametrize("absence", ["time-out", "resigns now", "resigned before"])
def test_c23_a_card_shown_for_a_player_is_drawn_from_the_seed(absence):
    def shown(seed):
        game = Cluedo(table=CLOCK, seed=str(seed))
        if absence == "resigned before":
            game.resign(2)
        game.suggest("mustard", "revolver", "kitchen")
        game.time_out() if absence == "time-out" else game.resign(2)
        return game.view.cluedo.suggestion.shown

    cards = [shown(seed) for seed in range(15)]
    assert set(cards) == {"mustard", "revolver", "kitchen"}
    assert cards == [shown(seed) for seed in range(15)]
