"""The movement service's RPCs."""

from whodunnit.movement.v1 import movement_pb2 as pb
from whodunnit_server.movement import corridors
from whodunnit_server.movement.mansion import MANSION


class Movement:
    async def get_mansion(self, request: pb.GetMansionRequest) -> pb.GetMansionResponse:
        return pb.GetMansionResponse(board=MANSION.geometry)

    async def walk_mansion(self, request: pb.WalkMansionRequest) -> pb.WalkMansionResponse:
        squares = corridors.walk(
            request.start, request.steps, request.occupied, revisits=not request.no_revisits
        )
        return pb.WalkMansionResponse(squares=squares)

    async def find_nearest_room(
        self, request: pb.FindNearestRoomRequest
    ) -> pb.FindNearestRoomResponse:
        return pb.FindNearestRoomResponse(room=MANSION.nearest_room(request.square))
