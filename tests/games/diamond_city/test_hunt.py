"""The robber on the board."""

import pytest

from tests.support.city import BANKNOTE, DUEL, EYES, HAIR, HIDEOUT, INNOCENT, MOUTH, scene
from whodunnit.views.diamond_city import tile_at


async def test_d21_two_parts_identify_nobody():
    s = await scene()
    for site in (HAIR, EYES, HIDEOUT):
        await s.go(1, site, "turn_tile")
    await s.go(1, HIDEOUT)
    assert (s.game.escort, tile_at(s.view, HIDEOUT).face_up) == (0, True)


async def test_d21_an_arrest_takes_a_weapon():
    s = await scene()
    await s.go(1, "pawn_shop", "pawn_weapon")
    await s.make_escort(1)
    await s.go(1, HIDEOUT)
    assert (s.game.escort, tile_at(s.view, HIDEOUT).face_up) == (0, True)


async def test_d22_turning_his_tile_arrests_him_and_nobody_else():
    s = await scene()
    await s.build_face(1)
    await s.go(1, INNOCENT, "turn_tile")
    assert s.game.escort == 0
    await s.go(1, HIDEOUT, "turn_tile")
    assert (s.game.escort, tile_at(s.view, HIDEOUT)) == (1, None)


async def test_d22_landing_on_his_face_down_tile_is_not_enough():
    s = await scene()
    await s.build_face(1)
    await s.go(1, HIDEOUT, "end_turn")
    assert s.game.escort == 0


async def test_d22_landing_on_his_face_up_tile_arrests_him_for_free():
    s = await scene()
    await s.go(1, HIDEOUT, "turn_tile")
    await s.build_face(1)
    await s.go(2, HIDEOUT)
    assert (s.game.escort, s.money(2), s.asked) == (2, 850, (3, ["roll"]))


async def test_d23_the_escort_alone_wins_at_the_police_station():
    s = await scene(2)
    await s.make_escort(1)
    await s.go(2, "police_station")
    await s.go(2, "a3")
    await s.wait_for(1)
    s.put(1, "b1")
    await s.do("roll", 5, 6)
    await s.do("move", square="police_station")
    assert s.outcome == (1, "delivered")


async def beside_the_escort():
    """Seat 1 has the robber, and seat 3, unarmed, has just landed next to him."""
    s = await scene(4)
    await s.go(3, "pawn_shop", "pawn_weapon")
    await s.make_escort(1)
    await s.go(3, 1)
    return s


@pytest.mark.parametrize(("dice", "winner"), [((5, 2), 3), ((2, 5), 1), ((4, 4, 6, 1), 3)])
async def test_d24_the_higher_roll_gets_the_robber_and_an_extra_turn(dice, winner):
    s = await beside_the_escort()
    await s.do("kidnap", *dice)
    assert (s.game.escort, s.asked) == (winner, (winner, ["roll"]))
    await s.go(winner, BANKNOTE if winner == 1 else MOUTH)
    if s.choices.end_turn:
        await s.do("end_turn")
    assert s.asked == (4, ["roll"])
    await s.go(winner, "police_station")
    assert s.outcome == (winner, "delivered")


async def test_d24_a_kidnapping_is_optional():
    s = await beside_the_escort()
    await s.do("end_turn")
    assert (s.game.escort, s.asked) == (1, (4, ["roll"]))


async def escort_on(square, rival):
    s = await scene()
    await s.make_escort(1)
    await s.wait_for(2)
    s.put(1, square)
    s.put(2, rival)
    s.put(3, "z3")
    return s


@pytest.mark.parametrize(("die", "asked"), [(2, (2, ["kidnap", "end_turn"])), (3, (3, ["roll"]))])
async def test_d24_takes_an_exact_count_even_at_a_place(die, asked):
    s = await escort_on("u1", rival="r1")
    await s.do("roll", die, die)
    await s.do("move", square="bank")
    assert s.asked == asked


async def test_d24_two_squares_away_is_not_next_to_him():
    s = await escort_on("u1", rival="r1")
    await s.go(2, "s1")
    assert s.asked == (3, ["roll"])


async def test_d24_the_winners_extra_turn_starts_no_contest():
    s = await escort_on("s1", rival="v1")
    await s.go(2, "bank", "kidnap", 6, 1)
    await s.go(2, "r1")
    assert s.asked == (3, ["roll"])


async def test_d24_a_duels_extra_turn_starts_no_contest():
    s = await escort_on("s1", rival=MOUTH)
    await s.go(2, DUEL, "turn_tile", 6)
    await s.go(2, "r1")
    assert s.asked == (3, ["roll"])


async def test_d24_a_contests_extra_turn_comes_before_a_duels():
    s = await escort_on(HIDEOUT, rival=MOUTH)
    await s.go(2, DUEL, "turn_tile", 6)
    await s.do("kidnap", 1, 6)
    assert s.asked == (1, ["roll"])
    await s.go(1, HAIR)
    assert s.asked == (2, ["roll"])
    await s.go(2, "r1")
    assert s.asked == (3, ["roll"])


async def test_d24_winning_at_the_police_station_delivers_the_robber():
    s = await escort_on("b1", rival="a3")
    await s.go(2, "police_station", "kidnap", 6, 1)
    assert s.outcome == (2, "delivered")


async def test_a_broke_player_can_still_win():
    s = await scene(2)
    await s.go(1, "cars", "buy_car")
    for column in "abcdefg":
        await s.go(1, f"{column}3", "turn_tile")
    assert s.money(1) == 0
    await s.go(1, HIDEOUT, "turn_tile", 3)
    await s.go(1, HIDEOUT, "turn_tile", 4)
    await s.go(1, HAIR, "turn_tile", 2)
    assert s.money(1) == 150
    for site in (EYES, MOUTH):
        await s.go(1, site, "turn_tile")
    await s.go(1, HIDEOUT)
    await s.go(1, "police_station")
    assert s.outcome == (1, "delivered")


async def test_a_game_ends_though_everybody_has_pawned_and_spent_the_loan():
    s = await scene(2)
    for seat in (1, 2):
        await s.go(seat, "pawn_shop", "pawn_weapon")
    await s.go(2, "cars", "buy_car")
    await s.turn_every_tile(1, but=[f"{column}3" for column in "abcdefghijklm"])
    await s.turn_every_tile(2)
    assert (s.money(2), s.game.escort) == (0, 0)
    await s.go(2, "pawn_shop", "redeem_weapon")
    await s.go(2, HIDEOUT)
    await s.go(2, "police_station")
    assert s.outcome == (2, "delivered")
