import pytest

from tests.support.city import DUEL, EYES, HAIR, HIDEOUT, MOUTH, ROBBER, scene
from whodunnit.views.diamond_city import tile_at


def robber_sites(s):
    return [tile.site for tile in s.game.tiles if tile.face_up and tile.suspect == ROBBER]


async def test_d29_he_leaves_the_board_and_his_money_goes_to_the_bank():
    s = await scene()
    await s.go(1, HAIR)
    await s.resign(1)
    assert (s.player(1).square, s.money(1), s.view.bank) == ("", 0, 11_000 - 2 * 850)
    assert s.asked == (2, ["roll"])


async def test_d29_the_last_player_wins():
    s = await scene()
    await s.resign(3)
    assert (s.view.prompt.id, s.asked) == (1, (1, ["roll"]))
    await s.resign(2)
    assert s.outcome == (1, "last_player")


async def test_d29_his_square_opens_to_a_player_who_is_about_to_move():
    s = await scene(4)
    s.put(2, "b1")
    await s.do("roll", 1, 1)
    await s.resign(4)
    assert (s.view.prompt.id, s.choices.squares) == (2, ["a2"])
    await s.resign(2)
    assert (s.view.prompt.id, s.choices.squares) == (3, ["b1", "a2"])


async def test_d29_the_escort_leaves_the_robber_for_somebody_else_to_fetch():
    s = await scene()
    await s.make_escort(1)
    await s.resign(1)
    assert (s.game.escort, robber_sites(s)) == (0, [HIDEOUT])
    await s.go(2, HIDEOUT)
    await s.go(2, "police_station")
    assert s.outcome == (2, "delivered")


@pytest.mark.parametrize(("pawn", "site"), [("z3", MOUTH), (MOUTH, HIDEOUT)])
async def test_d29_on_the_nearest_site_without_tile_or_pawn_and_the_first_of_equals(pawn, site):
    s = await scene()
    await s.make_escort(1)
    s.put(1, "j1")
    s.put(2, pawn)
    await s.resign(1)
    assert robber_sites(s) == [site]


async def test_d29_with_no_site_free_on_the_first_to_become_so():
    s = await scene(5)
    await s.make_escort(1)
    for seat, square in enumerate(["r1", HAIR, EYES, MOUTH, HIDEOUT], 1):
        s.put(seat, square)
    await s.resign(1)
    assert (robber_sites(s), s.game.abandoned_by) == ([], 1)
    await s.go(2, "e1")
    assert (robber_sites(s), s.game.abandoned_by) == ([HAIR], 0)


async def test_d29_a_kidnapping_is_withdrawn_when_the_escort_resigns():
    s = await scene()
    await s.make_escort(1)
    await s.wait_for(2)
    s.put(1, "c1")
    s.put(2, "e1")
    s.put(3, "z3")
    await s.go(2, "b1")
    assert s.asked == (2, ["kidnap", "end_turn"])
    await s.resign(1)
    assert s.asked == (3, ["roll"])


async def test_d29_an_extra_turn_goes_with_its_owner():
    s = await scene()
    await s.make_escort(1)
    await s.wait_for(2)
    s.put(1, HIDEOUT)
    s.put(2, MOUTH)
    await s.go(2, DUEL, "turn_tile", 6)
    await s.do("kidnap", 1, 6)
    await s.resign(2)
    await s.go(1, HAIR)
    assert s.asked == (3, ["roll"])


async def test_d29_the_robber_leaves_his_card_and_the_diamond():
    s = await scene(robber=2)
    await s.steal_diamond(2)
    await s.resign(2)
    assert (robber_sites(s), s.game.diamond_in_bank, s.game.diamond_holder) == (["j1"], True, 0)


async def test_d29_his_card_comes_only_when_the_face_is_complete():
    s = await scene(robber=2)
    await s.resign(2)
    for site in (MOUTH, EYES, HAIR):
        assert (robber_sites(s), s.game.unmasked) == ([], 0)
        await s.go(1, site, "turn_tile")
    assert robber_sites(s) == [EYES]
    await s.go(1, EYES)
    assert (s.game.escort, tile_at(s.view, EYES)) == (1, None)


async def test_d29_a_robber_who_resigns_after_his_arrest_stays_with_his_escort():
    s = await scene(robber=2)
    await s.steal_diamond(2)
    await s.go(1, 2, "arrest", 6, 1)
    await s.resign(2)
    assert (s.game.escort, robber_sites(s), s.money(2), s.asked) == (1, [], 0, (1, ["roll"]))
