"""Diamond City's draws against docs/fairness.md."""

from itertools import product

from whodunnit.dealer.v1.dealer_pb2 import DealTilesRequest, Draw, RollOffRequest
from whodunnit_server.dealer.chance import Chance, new_seed
from whodunnit_server.dealer.handler import Dealer

SEED = new_seed("1")


def digits(face):
    return f"{face.hair}{face.eyes}{face.mouth}"


async def deal(seats, seed=SEED):
    draw, sites = Draw(seed=seed, purpose="deal"), [str(n) for n in range(37)]
    return (await Dealer().deal_tiles(DealTilesRequest(draw=draw, seats=seats, sites=sites))).dealt


def names(tiles):
    return [digits(t.suspect) if t.kind == "suspect" else t.part or t.kind for t in tiles]


async def test_d2_d3_d4_are_drawn_as_the_page_says():
    dealt, chance = await deal([2, 3, 1]), Chance(Draw(seed=SEED, purpose="deal"))
    assert digits(dealt.robber) == "".join(str(chance.below(3) + 1) for _ in range(3))
    faces = chance.shuffled(map("".join, product("123", repeat=3)))
    assert [each.seat for each in dealt.identities] == [2, 3, 1]
    assert [digits(each.suspect) for each in dealt.identities] == faces[:3]
    others = ["duel"] * 6 + ["diamond", "hair", "eyes", "mouth"] + ["banknote"] * 3
    assert names(dealt.tiles) == chance.shuffled(faces[3:] + others)


async def test_the_published_deal():
    dealt = await deal([1, 2])
    faces = [digits(each.suspect) for each in dealt.identities]
    assert (digits(dealt.robber), faces) == ("132", ["211", "213"])
    assert names(dealt.tiles)[:6] == ["321", "banknote", "331", "232", "mouth", "222"]


async def test_d3_the_robber_is_one_of_six_players_in_6_of_27_games():
    deals = [await deal(range(1, 7), new_seed(str(n))) for n in range(540)]
    among = sum(any(each.suspect == d.robber for each in d.identities) for d in deals)
    assert abs(among - 120) < 32  # 3.3 standard deviations.


async def test_d24_ties_are_rolled_again():
    lengths = set()
    for index in range(60):
        draw = Draw(seed=SEED, purpose="contest", index=index)
        rolls, chance = await Dealer().roll_off(RollOffRequest(draw=draw)), Chance(draw)
        pairs = list(zip(rolls.challenger_dice, rolls.defender_dice, strict=True))
        assert pairs == [(chance.die(), chance.die()) for _ in pairs]
        assert [a == b for a, b in pairs] == [True] * (len(pairs) - 1) + [False]
        lengths.add(len(pairs))
    assert {1, 2} <= lengths
