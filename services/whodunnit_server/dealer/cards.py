"""Dealing Cluedo (C1, C2)."""

from collections.abc import Sequence

from whodunnit.cluedo.v1.cluedo_pb2 import Hand, Triple
from whodunnit.views.cluedo import CARDS, ROOMS, SUSPECTS, WEAPONS
from whodunnit_server.dealer.chance import Chance


def deal(chance: Chance, seats: Sequence[int]) -> tuple[Triple, list[Hand]]:
    hidden = [kind[chance.below(len(kind))] for kind in (SUSPECTS, WEAPONS, ROOMS)]
    pile = chance.shuffled(card for card in CARDS if card not in hidden)
    hands = [
        Hand(seat=seat, cards=sorted(pile[first :: len(seats)], key=CARDS.index))
        for first, seat in enumerate(seats)
    ]
    return Triple(suspect=hidden[0], weapon=hidden[1], room=hidden[2]), hands
