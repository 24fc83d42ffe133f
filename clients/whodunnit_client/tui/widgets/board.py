"""A window on the board, which keeps one square in sight."""

from collections.abc import Mapping
from dataclasses import dataclass

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from whodunnit.board.v1.board_pb2 import Board
from whodunnit_client.tui.canvas import Canvas, Point, Scale


class BoardWindow(Widget):
    @dataclass
    class Clicked(Message):
        square: str

    def __init__(self, board: Board) -> None:
        super().__init__()
        self._squares = {(c.x, c.y): square.id for square in board.squares for c in square.cells}
        self._canvas, self._scale = Canvas(0, 0), Scale(2, 1)
        self._centre: Point = (0, 0)
        self._pawns: Mapping[Point, Text] = {}

    def show(
        self, canvas: Canvas, scale: Scale, centre: Point, pawns: Mapping[Point, Text]
    ) -> None:
        """The `pawns` are given so that one out of sight can be shown at the edge."""
        if (canvas.rows, centre) != (self._canvas.rows, self._centre):
            self._canvas, self._scale, self._centre, self._pawns = canvas, scale, centre, pawns
            self.refresh()

    @property
    def corner(self) -> Point:
        """The point of the canvas at the top left. It is negative where there is room to spare."""
        return (
            _scroll(self._canvas.width, self.size.width, self._centre[0]),
            _scroll(self._canvas.height, self.size.height, self._centre[1]),
        )

    def render_line(self, y: int) -> Strip:
        (left, top), (width, height), base = self.corner, self.size, self.rich_style
        if not 0 <= top + y < self._canvas.height:
            return Strip.blank(width, base)
        canvas = self._with_strays(top + y, y == 0) if y in (0, height - 1) else self._canvas
        segments = [Segment(" " * -left), *canvas.segments(top + y, max(0, left), left + width)]
        return Strip(segments).extend_cell_length(width).apply_style(base)

    def on_click(self, event: events.Click) -> None:
        left, top = self.corner
        cell = (left + event.x) // self._scale.columns, (top + event.y) // self._scale.rows
        if cell in self._squares:
            self.post_message(self.Clicked(self._squares[cell]))

    def _with_strays(self, row: int, at_top: bool) -> Canvas:
        canvas = self._canvas.copy()
        for (x, y), badge in self._pawns.items():
            if (y < row if at_top else y > row) and (x, row) not in self._pawns:
                words = badge.plain + ("↑" if at_top else "↓")
                canvas.write((x, row), words, badge.get_style_at_offset(self.app.console, 0))
        return canvas


def _scroll(length: int, window: int, centre: int) -> int:
    if length <= window:
        return -((window - length) // 2)
    return max(0, min(centre - window // 2, length - window))
