"""The rule services as a game sees them: over gRPC in a cluster, and called directly elsewhere."""

from dataclasses import dataclass
from typing import Protocol

from whodunnit.dealer.v1 import dealer_pb2 as dealer
from whodunnit.movement.v1 import movement_pb2 as movement
from whodunnit.referee.v1 import referee_pb2 as referee


class Dealer(Protocol):
    async def new_seed(self, request: dealer.NewSeedRequest) -> dealer.NewSeedResponse: ...

    async def roll(self, request: dealer.RollRequest) -> dealer.RollResponse: ...

    async def pick(self, request: dealer.PickRequest) -> dealer.PickResponse: ...

    async def deal_cards(self, request: dealer.DealCardsRequest) -> dealer.DealCardsResponse: ...


class Movement(Protocol):
    async def get_mansion(
        self, request: movement.GetMansionRequest
    ) -> movement.GetMansionResponse: ...

    async def walk_mansion(
        self, request: movement.WalkMansionRequest
    ) -> movement.WalkMansionResponse: ...

    async def find_nearest_room(
        self, request: movement.FindNearestRoomRequest
    ) -> movement.FindNearestRoomResponse: ...


class Referee(Protocol):
    async def judge_suggestion(
        self, request: referee.JudgeSuggestionRequest
    ) -> referee.JudgeSuggestionResponse: ...

    async def judge_accusation(
        self, request: referee.JudgeAccusationRequest
    ) -> referee.JudgeAccusationResponse: ...


@dataclass(frozen=True)
class Services:
    dealer: Dealer
    movement: Movement
    referee: Referee
