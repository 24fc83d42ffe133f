"""The dealer's RPCs."""

from hashlib import sha256

from whodunnit.dealer.v1 import dealer_pb2 as pb
from whodunnit_server.dealer import cards, tiles
from whodunnit_server.dealer.chance import Chance, new_seed


class Dealer:
    async def new_seed(self, request: pb.NewSeedRequest) -> pb.NewSeedResponse:
        seed = new_seed(request.chosen)
        return pb.NewSeedResponse(seed=seed, commitment=sha256(seed).hexdigest())

    async def roll(self, request: pb.RollRequest) -> pb.RollResponse:
        chance = Chance(request.draw)
        return pb.RollResponse(dice=[chance.die() for _ in range(request.dice)])

    async def pick(self, request: pb.PickRequest) -> pb.PickResponse:
        return pb.PickResponse(index=Chance(request.draw).below(request.options))

    async def deal_cards(self, request: pb.DealCardsRequest) -> pb.DealCardsResponse:
        envelope, hands = cards.deal(Chance(request.draw), request.seats)
        return pb.DealCardsResponse(envelope=envelope, hands=hands)

    async def deal_tiles(self, request: pb.DealTilesRequest) -> pb.DealTilesResponse:
        dealt = tiles.deal(Chance(request.draw), request.seats, request.sites)
        return pb.DealTilesResponse(dealt=dealt)

    async def roll_off(self, request: pb.RollOffRequest) -> pb.RollOffResponse:
        chance, rolls = Chance(request.draw), pb.RollOffResponse()
        while rolls.challenger_dice == rolls.defender_dice:  # D24
            rolls.challenger_dice.append(chance.die())
            rolls.defender_dice.append(chance.die())
        return rolls
