from itertools import product

from tests.support.tabletop import Cluedo
from whodunnit import views
from whodunnit.views.cluedo import SUSPECTS, WEAPONS


def test_c13_entering_a_room_obliges_to_suggest_any_suspect_and_weapon_there():
    game = Cluedo()
    game.enter("hall")
    named = [action.cluedo.suggest for action in views.legal_actions(game.view.prompt)]
    assert [(each.suspect, each.weapon) for each in named] == list(product(SUSPECTS, WEAPONS))
    assert game.refused("suggest", suspect="rope", weapon="plum")[0] == "ILLEGAL_ACTION"
    game.do("suggest", suspect="scarlet", weapon="lead_pipe")
    assert game.view.cluedo.suggestion.cards.room == "hall"


def test_c13_so_does_arriving_by_passage():
    game = Cluedo()
    game.place(mustard="lounge")
    game.idle_turns(1)
    game.do("take_passage")
    assert (game.offered, game.view.prompt.cluedo.suggest_in) == ({"suggest"}, "conservatory")


def test_c13_nobody_suggests_in_a_corridor():
    game = Cluedo()
    game.roll(1)
    game.do("move", square="h24")
    assert game.offered == {"end_turn", "accuse"}


def test_c14_the_named_pawn_and_weapon_come_and_stay():
    game = Cluedo()
    game.suggest("plum", "rope", "hall")
    game.finish_turn()
    game.idle_turns(3)
    seen = game.seen_by(0).cluedo
    assert seen.pawns[SUSPECTS.index("plum")].square == "hall"
    assert seen.weapons[WEAPONS.index("rope")].room == "hall"


def test_c15_a_player_must_leave_and_come_back_to_suggest_again():
    game = Cluedo(summoned_may_suggest=True)
    game.suggest("scarlet", "rope", "hall")
    game.do("show", card="rope")
    assert "suggest" not in game.offered
    game.do("end_turn")
    game.idle_turns(2)
    assert game.offered == {"roll", "accuse"}
    game.roll(1)
    game.do("move", square="l18")
    game.do("end_turn")
    game.idle_turns(2)
    game.roll(1)
    game.do("move", square="hall")
    assert game.offered == {"suggest"}


def test_c16_only_the_first_holder_clockwise_shows_one_card_of_his_choice():
    game = Cluedo()
    assert game.suggest("mustard", "revolver", "hall") == ["suggested", "prompt"]
    assert (game.asked, game.view.prompt.cluedo.cards) == ((2, "show"), ["mustard", "revolver"])
    for card in ("hall", "peacock", ""):
        assert game.refused("show", card=card)[0] == "ILLEGAL_ACTION"
    assert game.refused("show", seat=3, card="hall")[0] == "NOT_YOUR_TURN"
    assert game.refused("end_turn", seat=1)[0] == "NOT_YOUR_TURN"
    game.do("show", card="revolver")
    assert game.asked == (1, "finish")


def test_c16_clockwise_follows_the_pawns_and_wraps_round():
    game = Cluedo(pawns=["white", "mustard", "scarlet"])
    game.idle_turns(1)
    game.suggest("green", "wrench", "study")
    assert (game.view.cluedo.suggestion.passed, game.asked) == ([1], (3, "show"))


def test_c16_a_single_match_is_asked_for_and_looks_the_same_to_the_others():
    one, two = Cluedo(), Cluedo()
    one.suggest("mustard", "wrench", "study")
    two.suggest("mustard", "revolver", "study")
    assert one.view.prompt.cluedo.cards == ["mustard"]
    for viewer in (0, 1, 3):
        assert one.seen_by(viewer).prompt == two.seen_by(viewer).prompt


def test_c16_all_see_who_passed_and_showed_but_only_the_two_see_the_card():
    game = Cluedo()
    game.suggest("plum", "rope", "hall")
    game.do("show", card="rope")
    for viewer, card in {0: "", 1: "rope", 2: "", 3: "rope"}.items():
        seen = game.seen_by(viewer).cluedo.suggestion
        assert (seen.passed, seen.refuter, seen.shown) == ([2], 3, card)


def test_c16_the_suggester_does_not_refute_himself():
    game = Cluedo()
    events = game.suggest("green", "lead_pipe", "study")
    assert events == ["suggested", "passed", "passed", "unrefuted", "prompt"]
    assert game.asked == (1, "finish")


def mustard_summoned(**rules):
    game = Cluedo(**rules)
    game.suggest("mustard", "rope", "hall")
    game.finish_turn()
    return game


def test_c17_is_off_by_default():
    assert mustard_summoned().offered == {"roll", "accuse"}


def test_c17_a_summoned_player_may_suggest_instead_of_moving_once():
    game = mustard_summoned(summoned_may_suggest=True)
    assert game.offered == {"roll", "suggest", "accuse"}
    game.do("suggest", suspect="plum", weapon="wrench")
    game.do("show", card="hall")
    assert game.offered == {"end_turn", "accuse"}
    game.do("end_turn")
    game.idle_turns(2)
    assert (game.asked, game.offered) == ((2, "turn"), {"roll", "accuse"})


def test_c17_rolling_gives_up_the_right_even_if_the_doors_are_blocked():
    game = mustard_summoned(summoned_may_suggest=True)
    game.place(green="l18", peacock="m18", plum="p21")
    assert "stayed" in game.roll(3)
    assert "suggest" not in game.offered
    game.do("end_turn")
    game.idle_turns(1)
    game.place(scarlet="h25")
    game.idle_turns(1)
    assert (game.asked, game.offered) == ((2, "turn"), {"roll", "accuse"})


def test_c17_being_named_in_the_room_gives_no_right():
    game = Cluedo(summoned_may_suggest=True)
    game.place(mustard="hall")
    game.suggest("mustard", "rope", "hall")
    game.finish_turn()
    assert game.offered == {"roll", "accuse"}


def test_c17_being_named_there_again_does_not_take_the_right_away():
    game = Cluedo(summoned_may_suggest=True)
    for _ in range(2):
        game.suggest("white", "rope", "hall")
        game.finish_turn()
    assert (game.asked, "suggest" in game.offered) == ((3, "turn"), True)
