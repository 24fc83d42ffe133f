import pytest

from tests.support.city import (
    BANKNOTE,
    DIAMOND,
    DUEL,
    EYES,
    HAIR,
    INNOCENT,
    MOUTH,
    RING,
    scene,
)
from whodunnit import views
from whodunnit.diamond_city.v1.diamond_city_pb2 import Face
from whodunnit.views.diamond_city import tile_at


async def test_d12_turning_costs_50_dollars_and_everybody_sees_the_tile():
    s = await scene()
    await s.go(1, INNOCENT)
    assert s.choices.price == 50
    await s.do("turn_tile")
    assert s.money(1) == 800
    assert tile_at(views.view_of(s.seen_by(0)), INNOCENT) == tile_at(s.view, INNOCENT)


async def test_d12_turning_is_optional():
    s = await scene()
    await s.go(1, HAIR, "end_turn")
    assert (s.money(1), tile_at(s.view, HAIR).face_up, s.asked) == (850, False, (2, ["roll"]))


@pytest.mark.parametrize("die", range(1, 7))
async def test_d12_without_money_it_takes_an_even_roll(die):
    s = await scene()
    s.leave_with(1, 0)
    await s.go(1, INNOCENT, "turn_tile", die)
    assert tile_at(s.view, INNOCENT).face_up == (die in (2, 4, 6))
    assert (s.money(1), s.asked) == (0, (2, ["roll"]))


async def test_d13_a_suspect_stays_face_up_and_is_not_turned_again():
    s = await scene()
    await s.go(1, INNOCENT, "turn_tile")
    await s.go(1, "r1")
    await s.go(2, INNOCENT)
    assert tile_at(s.view, INNOCENT).face_up
    assert s.asked == (3, ["roll"])


@pytest.mark.parametrize(
    ("site", "face"), [(HAIR, Face(hair=1)), (EYES, Face(eyes=2)), (MOUTH, Face(mouth=3))]
)
async def test_d14_a_witness_pays_150_dollars_and_shows_her_part(site, face):
    s = await scene()
    await s.go(1, site, "turn_tile")
    assert (s.money(1), tile_at(s.view, site)) == (850 - 50 + 150, None)
    assert views.view_of(s.seen_by(0)).diamond_city.computer == face


async def test_d15_a_banknote_pays_300_dollars():
    s = await scene()
    await s.go(1, BANKNOTE, "turn_tile")
    assert (s.money(1), tile_at(s.view, BANKNOTE)) == (850 - 50 + 300, None)


async def test_d16_the_diamond_pays_1000_dollars_and_goes_to_the_bank():
    s = await scene(robber=2)
    await s.build_face(1)
    before = s.money(1)
    await s.go(1, DIAMOND, "turn_tile")
    assert (s.money(1), tile_at(s.view, DIAMOND)) == (before - 50 + 1000, None)
    assert (s.game.diamond_in_bank, s.game.diamond_holder, s.game.unmasked) == (True, 0, 0)


@pytest.mark.parametrize(
    ("die", "gain", "misses", "next_seat"),
    [(1, 0, 1, 2), (2, -100, 0, 2), (3, -50, 0, 2), (4, 50, 0, 2), (5, 100, 0, 2), (6, 0, 0, 1)],
)
async def test_d17_a_duel_follows_the_card(die, gain, misses, next_seat):
    s = await scene(board="")
    site = next(tile.site for tile in s.game.tiles if tile.kind == "duel")
    await s.go(1, site, "turn_tile", die)
    assert (s.money(1), s.player(1).turns_to_miss) == (800 + gain, misses)
    assert (tile_at(s.view, site), s.asked) == (None, (next_seat, ["roll"]))


async def test_d17_who_cannot_pay_in_full_pays_what_he_has():
    s = await scene()
    s.leave_with(1, 100)
    await s.go(1, DUEL, "turn_tile", 2)
    assert s.money(1) == 0


async def test_d17_the_card_is_the_board_files():
    s = await scene(board=RING.replace("miss a turn", "get $700"))
    await s.go(1, DUEL, "turn_tile", 1)
    assert (s.money(1), s.player(1).turns_to_miss) == (1500, 0)


async def test_d18_sells_one_car_to_a_player_for_500_dollars():
    s = await scene()
    s.leave_with(1, 1000)
    await s.go(1, "cars", "buy_car")
    assert (s.money(1), s.player(1).car) == (500, True)
    await s.go(1, "cars")
    assert s.asked == (2, ["roll"])


async def test_d18_gives_no_credit():
    s = await scene()
    s.leave_with(1, 450)
    await s.go(1, "cars")
    assert s.asked == (2, ["roll"])


async def test_d19_pawns_and_redeems_for_300_dollars_with_one_deal_a_visit():
    s = await scene()
    await s.go(1, "pawn_shop", "pawn_weapon")
    assert (s.money(1), s.player(1).armed, s.asked) == (1150, False, (2, ["roll"]))
    await s.go(1, "pawn_shop", "redeem_weapon")
    assert (s.money(1), s.player(1).armed, s.asked) == (850, True, (2, ["roll"]))


@pytest.mark.parametrize(("money", "left"), [(0, 0), (250, 0), (350, 50)])
async def test_d20_redeems_for_what_he_has_once_no_tile_is_face_down(money, left):
    s = await scene(2)
    await s.go(1, "pawn_shop", "pawn_weapon")
    await s.turn_every_tile(1, but=[INNOCENT])
    s.leave_with(1, money)
    await s.go(1, "pawn_shop")
    assert s.choices.redeem_weapon == (money >= 300)

    await s.turn_every_tile(1)
    s.leave_with(1, money)
    await s.go(1, "pawn_shop", "redeem_weapon")
    assert (s.money(1), s.player(1).armed) == (left, True)
