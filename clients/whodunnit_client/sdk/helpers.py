"""Small conveniences for those who script games."""

from collections import deque
from collections.abc import Iterable, Mapping
from math import inf
from typing import Any

from whodunnit.board.v1.board_pb2 import Board, Square, SquareKind
from whodunnit.play.v1.table_pb2 import Options

_LANDMARKS = (SquareKind.SQUARE_KIND_ROOM, SquareKind.SQUARE_KIND_PLACE)
"""The squares to which the board lists every distance."""


def options_for(game: str, **options: Any) -> Options:
    """Build a table's options, house rules included: options_for("cluedo", players=3, dice=2)."""
    games = [field.name for field in Options.DESCRIPTOR.oneofs_by_name["game"].fields]
    if (name := game.replace("-", "_")) not in games:
        choices = ", ".join(games).replace("_", "-")
        raise ValueError(f"There is no game called {game!r}. Choose from: {choices}.")
    shared = {key: options.pop(key) for key in Options.DESCRIPTOR.fields_by_name if key in options}
    return Options(**{name: options, **shared})


def toward(board: Board, squares: Iterable[str], *goals: str) -> str:
    """Return the one of these squares that is nearest to any goal: a room, place or square."""
    steps = steps_to(board, squares, goals)
    if min(steps.values(), default=inf) == inf:
        raise ValueError(f"None of these squares leads to {' or '.join(goals)}.")
    return min(steps, key=steps.__getitem__)


def steps_to(board: Board, squares: Iterable[str], goals: Iterable[str]) -> dict[str, float]:
    """Return how far each square is from the nearest goal, on an empty board."""
    index = {square.id: square for square in board.squares}
    targets = {goal for goal in goals if goal in index}
    landmarks = {goal for goal in targets if index[goal].kind in _LANDMARKS}
    walked = _walk(index, targets - landmarks)
    return {
        square: min(
            [walked.get(square, inf)]
            + [
                0 if goal == square else index[square].distances.get(goal, inf)
                for goal in landmarks
            ]
        )
        for square in squares
    }


def _walk(index: Mapping[str, Square], starts: Iterable[str]) -> dict[str, int]:
    steps = dict.fromkeys(starts, 0)
    queue = deque(steps)
    while queue:
        here = queue.popleft()
        for there in index[here].neighbours:
            if there not in steps:
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps
