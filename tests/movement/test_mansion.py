"""Cluedo's board, against known distances and a walker that tries every path."""

import json
from pathlib import Path
from random import Random

import pytest

from whodunnit.board.v1.board_pb2 import SquareKind
from whodunnit.movement.v1.movement_pb2 import GetMansionRequest, WalkMansionRequest
from whodunnit.views.cluedo import ROOMS
from whodunnit_server.movement.corridors import walk
from whodunnit_server.movement.handler import Movement
from whodunnit_server.movement.mansion import MANSION

KNOWN = json.loads(Path(__file__).with_name("distances.json").read_text())
SQUARES = {square.id: square for square in MANSION.geometry.squares}
CORRIDOR = [square for square in SQUARES if square not in ROOMS]
STARTS = {square.start_of: square.id for square in SQUARES.values() if square.start_of}
DISTANCES = [
    (STARTS.get(origin, origin), room, steps)
    for origin, rooms in (KNOWN["start_to_room"] | KNOWN["room_to_room"]).items()
    for room, steps in rooms.items()
]


async def test_c5_the_board_is_the_classic_one():
    board = (await Movement().get_mansion(GetMansionRequest())).board
    rooms = [square for square in board.squares if square.kind == SquareKind.SQUARE_KIND_ROOM]
    assert (board.width, board.height, len(board.squares) - len(rooms)) == (24, 25, 188)
    assert tuple(room.id for room in rooms) == ROOMS
    assert [len(room.doors) for room in rooms] == [1, 4, 1, 2, 2, 2, 1, 3, 1]
    assert all(door.inside in room.cells for room in rooms for door in room.doors)


def test_c5_the_centre_is_closed():
    assert not {f"{column}{row}" for column in "klmno" for row in range(11, 18)} & set(SQUARES)


def test_every_step_can_be_taken_back():
    for square in SQUARES.values():
        assert all(square.id in SQUARES[other].neighbours for other in square.neighbours)


def test_a_wall_beside_a_corridor_is_no_door():
    assert walk("d8", 1, [], revisits=True) == ["c8", "e8", "d9"]


@pytest.mark.parametrize("square", ["q25", "a8"])
def test_a_dead_end_is_no_start_square(square):
    assert (len(SQUARES[square].neighbours), SQUARES[square].start_of) == (1, "")


async def test_the_known_distances_are_published_and_walked():
    assert len(DISTANCES) == 6 * 9 + 9 * 8
    for start, room, steps in DISTANCES:
        assert SQUARES[start].distances[room] == steps
        for roll in (steps - 1, steps):
            walked = await Movement().walk_mansion(WalkMansionRequest(start=start, steps=roll))
            assert (room in walked.squares) == (roll == steps)


def steps_from(square):
    """Goes by the names of the squares and by the doors, not by the graph under test."""
    if square in ROOMS:
        return [door.square for door in SQUARES[square].doors]
    x, y = ord(square[0]), int(square[1:])
    beside = [f"{chr(x + dx)}{y + dy}" for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0)]]
    rooms = [room for room in ROOMS if square in steps_from(room)]
    return [each for each in beside if each in SQUARES] + rooms


STEPS = {square: steps_from(square) for square in SQUARES}


def brute_force(start, roll, pawns, revisits):
    def paths(path):
        yield path
        if len(path) <= roll and (len(path) == 1 or path[-1] not in ROOMS):
            for step in STEPS[path[-1]]:
                free = step != start if step in ROOMS else step not in pawns
                if free and (revisits or step not in path):
                    yield from paths([*path, step])

    moves = [path for path in paths([start]) if len(path) > 1]
    whole = {path[-1] for path in moves if len(path) > roll or path[-1] in ROOMS}
    if whole or revisits:
        return whole
    longest = max(map(len, moves), default=0)
    return {path[-1] for path in moves if len(path) == longest}


@pytest.mark.parametrize("revisits", [True, False])
def test_every_square_agrees_with_a_walker_that_tries_every_path(revisits):
    rng, stuck = Random(7), 0
    for start in [*SQUARES] * 3 + [*ROOMS] * 8:
        near = sorted({far for step in STEPS[start] for far in [step, *STEPS[step]]} - {start})
        pawns = rng.sample(near, min(len(near), rng.randrange(6)))
        roll = rng.randint(1, 6 if revisits else 10)
        found = walk(start, roll, pawns, revisits=revisits)
        assert sorted(found) == sorted(brute_force(start, roll, pawns, revisits)), (start, pawns)
        stuck += not found
    assert stuck > 10
