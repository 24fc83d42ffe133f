"""A grid of styled characters, on which the boards are drawn."""

import textwrap
from collections.abc import Iterable, Set
from itertools import groupby, product
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from whodunnit.board.v1.board_pb2 import Cell
from whodunnit_client.texts import translator
from whodunnit_client.tui.palette import PLAIN

_ = translator("tui")

Point = tuple[int, int]

# By the sum of the arms: 1 up, 2 right, 4 down, 8 left.
THIN = " │─╰││╭├─╯─┴╮┤┬┼"
HEAVY = " ┃━┗┃┃┏┣━┛━┻┓┫┳╋"
DOUBLE = " ║═╚║║╔╠═╝═╩╗╣╦╬"
ARMS = {(0, -1): 1, (1, 0): 2, (0, 1): 4, (-1, 0): 8}


class Scale(NamedTuple):
    """The characters that one cell of a board takes."""

    columns: int
    rows: int

    def points(self, cells: Iterable[Cell]) -> set[Point]:
        return {
            (cell.x * self.columns + dx, cell.y * self.rows + dy)
            for cell in cells
            for dx, dy in product(range(self.columns), range(self.rows))
        }

    def anchor(self, cell: Cell) -> Point:
        """Return where the two characters go that stand on a cell."""
        return cell.x * self.columns + (self.columns - 1) // 2, cell.y * self.rows


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.rows = [[(" ", PLAIN)] * width for _ in range(height)]

    def copy(self) -> "Canvas":
        copy = Canvas(self.width, 0)
        copy.height, copy.rows = self.height, [row.copy() for row in self.rows]
        return copy

    def fill(self, points: Iterable[Point], style: Style, char: str = " ") -> None:
        for x, y in points:
            self.rows[y][x] = char, style

    def tint(self, points: Iterable[Point], style: Style) -> None:
        for x, y in points:
            self.rows[y][x] = self.rows[y][x][0], style

    def write(self, at: Point, words: str, style: Style) -> None:
        """Write on top of what is there, which keeps its background unless the style has one."""
        left, y = at
        for x, char in enumerate(words, left):
            if 0 <= x < self.width and 0 <= y < self.height:
                self.rows[y][x] = char, self.rows[y][x][1] + style

    def segments(self, y: int, left: int, right: int) -> list[Segment]:
        runs = groupby(self.rows[y][left:right], key=lambda spot: spot[1])
        return [Segment("".join(char for char, _ in run), style) for style, run in runs]


def outline(area: Set[Point]) -> dict[Point, int]:
    """Return the points along the inside of an area's edge, each with its arms."""
    around = list(product((-1, 0, 1), repeat=2))
    edge = {(x, y) for x, y in area if any((x + dx, y + dy) not in area for dx, dy in around)}
    return {
        (x, y): sum(arm for (dx, dy), arm in ARMS.items() if (x + dx, y + dy) in edge)
        for x, y in edge
    }


def spans(area: Set[Point]) -> list[tuple[Point, int]]:
    """Return the start and the length of each of an area's rows, from the top."""
    rows = groupby(sorted(area, key=lambda point: point[::-1]), key=lambda point: point[1])
    return [(run[0], len(run)) for run in (list(points) for _, points in rows)]


def wrapped(words: str, width: int) -> list[str]:
    """Wrap a name. A long word is cut only where the catalogue allows, and may stick out."""
    # For translators: the long names of rooms and places, each with a hyphen where it may be cut.
    for word in _("conser-vatory air-port").split():
        if words.lower() == word.replace("-", "") and len(words) > width:
            cut = word.index("-")
            return [words[:cut] + "-" * (cut < width), words[cut:]]
    return textwrap.wrap(words, max(width, 1), break_long_words=False)
