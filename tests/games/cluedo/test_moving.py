import pytest

from tests.support.tabletop import SOLUTION, Cluedo


def after_roll(*dice, rules=None, **pawns):
    game = Cluedo(**rules or {})
    game.place(**pawns)
    game.roll(*dice)
    return game


def starting_in(square, **pawns):
    """Mustard's turn begins there."""
    game = Cluedo()
    game.place(mustard=square, **pawns)
    game.idle_turns(1)
    return game


def test_c6_a_turn_has_one_roll_of_one_die():
    game = Cluedo()
    assert game.offered == {"roll", "accuse"}
    game.do("roll")
    assert len(game.view.cluedo.dice) == 1
    assert game.refused("roll")[0] == "ILLEGAL_ACTION"


def test_c6_the_passage_is_taken_instead_of_a_roll():
    game = starting_in("kitchen")
    assert game.offered == {"roll", "take_passage", "accuse"}
    game.roll(3)
    assert game.refused("take_passage")[0] == "ILLEGAL_ACTION"


def test_c7_a_move_is_exactly_the_roll_along_rows_and_columns():
    assert after_roll(1, scarlet="h18").squares == {"h17", "g18", "i18", "h19"}
    assert after_roll(3).squares == {"h24", "h22", "i23"}


def test_c7_an_even_roll_may_end_where_it_began():
    game = after_roll(2)
    assert game.squares == {"h25", "h23", "i24"}
    game.do("move", square="h25")
    assert (game.square_of("scarlet"), game.asked) == ("h25", (1, "finish"))


def test_c7_a_pawn_that_can_move_must():
    assert after_roll(1).offered == {"move"}


def test_c8_another_pawn_cannot_be_landed_on_or_passed_played_or_not():
    game = after_roll(3, plum="h23")
    assert game.squares == {"h24", "i23"}
    assert game.refused("move", square="h22") == (
        "ILLEGAL_ACTION",
        "You cannot move with the square 'h22'. Choose i23 or h24.",
    )
    assert "h23" not in after_roll(2, mustard="h23").squares


def test_c8_a_pawn_outside_a_door_blocks_it_both_ways():
    assert "kitchen" in after_roll(4, scarlet="g8").squares
    assert "kitchen" not in after_roll(4, scarlet="g8", plum="e8").squares
    assert after_roll(1, scarlet="library", plum="u14").squares == {"q17"}


def test_c8_a_room_holds_any_number():
    crowd = dict.fromkeys(["mustard", "white", "green", "peacock", "plum"], "kitchen")
    assert "kitchen" in after_roll(1, scarlet="e8", **crowd).squares


def test_c9_the_doorway_is_one_step_and_the_rest_of_the_roll_is_dropped():
    assert "kitchen" not in after_roll(1, scarlet="f8").squares
    for die in range(2, 7):
        assert "kitchen" in after_roll(die, scarlet="f8").squares


def test_c9_no_move_leads_through_a_room():
    squares = after_roll(2, scarlet="h6").squares
    assert "ballroom" in squares
    assert not squares & {"q6", "j9", "o9"}


@pytest.mark.parametrize("room", ["hall", "ballroom", "kitchen"])
def test_c10_a_room_cannot_be_left_and_entered_in_one_turn(room):
    for die in range(1, 7):
        assert room not in after_roll(die, scarlet=room).squares


def test_c10_another_room_can():
    assert "conservatory" in after_roll(4, scarlet="ballroom").squares


@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("kitchen", "study"),
        ("study", "kitchen"),
        ("conservatory", "lounge"),
        ("lounge", "conservatory"),
    ],
)
def test_c11_passages_join_opposite_corners(here, there):
    game = starting_in(here)
    assert game.do("take_passage") == ["moved", "prompt"]
    assert game.square_of("mustard") == there


def test_c11_only_a_turn_that_starts_in_the_room_can_use_its_passage():
    for square in ("hall", "ballroom", "library", "dining_room", "billiard_room", "e8"):
        assert "take_passage" not in starting_in(square).offered
    game = Cluedo()
    game.enter("kitchen")
    assert game.refused("take_passage")[0] == "ILLEGAL_ACTION"


def test_c12_one_pawn_seals_a_corner_room_but_for_its_passage():
    game = starting_in("kitchen", plum="e8")
    assert "take_passage" in game.offered
    assert game.roll(4) == ["rolled", "stayed", "prompt"]
    assert game.offered == {"end_turn", "accuse"}
    game.do("accuse", **SOLUTION)
    assert game.outcome == (2, "accusation")


def test_c12_a_pawn_before_whites_start_leaves_her_no_move():
    game = Cluedo()
    game.place(plum="j2")
    game.idle_turns(2)
    assert "stayed" in game.roll(2)
    assert game.square_of("white") == "j1"


def test_two_dice_are_summed():
    game = after_roll(6, 2, rules={"dice": 2})
    assert game.view.cluedo.dice == [6, 2]
    assert "lounge" in game.squares
    assert "lounge" not in after_roll(6, 1, rules={"dice": 2}).squares


def test_without_revisits_no_square_is_used_twice():
    assert after_roll(2, rules={"no_revisits": True}).squares == {"h23", "i24"}


def test_without_revisits_a_hemmed_in_pawn_goes_as_far_as_it_can():
    assert after_roll(6, rules={"no_revisits": True}, scarlet="j1", white="h3").squares == {"h2"}
