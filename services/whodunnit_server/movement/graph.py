"""What all boards share: squares with names, and distances between them."""

from collections import deque
from collections.abc import Container, Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import TypeAlias

Graph: TypeAlias = Mapping[str, Sequence[str]]
Point: TypeAlias = tuple[int, int]

COMPASS: Mapping[str, Point] = {"N": (0, -1), "W": (-1, 0), "E": (1, 0), "S": (0, 1)}


def square_at(x: int, y: int) -> str:
    return f"{ascii_lowercase[x]}{y + 1}"


def around(x: int, y: int) -> Iterator[Point]:
    return ((x + dx, y + dy) for dx, dy in COMPASS.values())


def distances(graph: Graph, start: str, stops: Container[str] = ()) -> dict[str, int]:
    """Return the fewest steps to every square, on ways that lead through none of the stops."""
    steps, queue = {start: 0}, deque([start])
    while queue:
        here = queue.popleft()
        for there in graph[here]:
            if there not in steps:
                steps[there] = steps[here] + 1
                if there not in stops:
                    queue.append(there)
    return steps
