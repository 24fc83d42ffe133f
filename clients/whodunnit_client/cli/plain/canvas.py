"""A board as lines of text, three characters to a cell."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase

import click

from whodunnit.board.v1.board_pb2 import Board, Cell

CELL = 3
COLOURS = {
    "scarlet": "red",
    "mustard": "yellow",
    "peacock": "blue",
    "plum": "magenta",
    "purple": "magenta",
    "orange": "bright_red",
}


class Canvas:
    def __init__(self, board: Board) -> None:
        self._rows = [[" "] * (board.width * CELL) for _ in range(board.height)]
        self._width = board.width

    def fill(self, cells: Iterable[Cell], text: str, colour: str = "") -> None:
        for cell in cells:
            self._write(cell.y, cell.x * CELL, text.center(CELL), colour)

    def label(self, cells: Sequence[Cell], lines: Sequence[Sequence[tuple[str, str]]]) -> None:
        """Write lines of (text, colour) pieces across the middle of an area."""
        rows = sorted({cell.y for cell in cells})
        for y, pieces in zip(rows[max(0, (len(rows) - len(lines)) // 2) :], lines, strict=False):
            columns = [cell.x for cell in cells if cell.y == y]
            left, right = min(columns) * CELL, (max(columns) + 1) * CELL
            x = max(left, (left + right - sum(len(text) for text, _ in pieces)) // 2)
            for text, colour in pieces:
                self._write(y, x, text[: max(0, right - x)], colour)
                x += len(text)

    def lines(self) -> list[str]:
        letters = "  " + "".join(each.center(CELL) for each in ascii_lowercase[: self._width])
        rows = (f"{number:>2}{''.join(row)}" for number, row in enumerate(self._rows, 1))
        return [line.rstrip() for line in (letters, *rows, letters)]

    def _write(self, y: int, x: int, text: str, colour: str) -> None:
        row = self._rows[y]
        for column, letter in zip(range(x, len(row)), text, strict=False):
            row[column] = click.style(letter, fg=colour, bold=True) if colour else letter


def colour_of(pawn: str) -> str:
    return COLOURS.get(pawn, pawn)
