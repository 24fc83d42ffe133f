"""Where a roll takes a pawn in Cluedo (C7 to C10)."""

from collections.abc import Iterable

from whodunnit_server.movement.mansion import MANSION

_GRAPH = MANSION.graph
_ROOMS = frozenset(MANSION.rooms)
_ORDER = {square: index for index, square in enumerate(_GRAPH)}


def walk(start: str, steps: int, occupied: Iterable[str], *, revisits: bool) -> list[str]:
    """Return every square on which the move can end, the rooms first."""
    closed = set(occupied) - _ROOMS  # C8
    if start in _ROOMS or not revisits:  # C10
        closed.add(start)
    ends = (_wander if revisits else _stride)(start, steps, closed)
    return sorted(ends, key=_ORDER.__getitem__)


def _wander(start: str, steps: int, closed: set[str]) -> set[str]:
    entered: set[str] = set()
    front = {start}
    for _ in range(steps):
        front = {there for here in front for there in _GRAPH[here]} - closed
        entered |= front & _ROOMS  # C9
        front -= _ROOMS
    return entered | front


def _stride(start: str, steps: int, closed: set[str]) -> set[str]:
    """Visit no square twice. A pawn that cannot complete any move goes as far as it can."""
    entered: set[str] = set()
    after: list[set[str]] = [set() for _ in range(steps + 1)]

    def go_on(here: str, taken: int) -> None:
        for there in _GRAPH[here]:
            if there in closed:
                continue
            if there in _ROOMS:
                entered.add(there)
                continue
            after[taken + 1].add(there)
            if taken + 1 < steps:
                closed.add(there)
                go_on(there, taken + 1)
                closed.remove(there)

    go_on(start, 0)
    return (entered | after[steps]) or next(filter(None, reversed(after)), set())
