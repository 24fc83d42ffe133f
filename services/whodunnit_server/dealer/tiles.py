"""Dealing Diamond City (D2 to D4)."""

from collections.abc import Sequence
from itertools import product

from whodunnit.diamond_city.v1.diamond_city_pb2 import Dealt, Face, Identity, Tile
from whodunnit.views.diamond_city import PARTS
from whodunnit_server.dealer.chance import Chance

VARIANTS = (1, 2, 3)
SUSPECTS = [Face(hair=h, eyes=e, mouth=m) for h, e, m in product(VARIANTS, repeat=3)]
DUELS = 6


def deal(chance: Chance, seats: Sequence[int], sites: Sequence[str]) -> Dealt:
    robber = Face(**{part: VARIANTS[chance.below(len(VARIANTS))] for part in PARTS})
    suspects = chance.shuffled(SUSPECTS)
    drawn, rest = suspects[: len(seats)], suspects[len(seats) :]
    tiles = chance.shuffled(
        [
            *(Tile(kind="suspect", suspect=suspect) for suspect in rest),
            *(Tile(kind="duel") for _ in range(DUELS)),
            Tile(kind="diamond"),
            *(Tile(kind="witness", part=part) for part in PARTS),
            *(Tile(kind="banknote") for _ in seats),
        ]
    )
    for tile, site in zip(tiles, sites, strict=True):
        tile.site = site
    identities = [Identity(seat=s, suspect=face) for s, face in zip(seats, drawn, strict=True)]
    return Dealt(identities=identities, robber=robber, tiles=tiles)
