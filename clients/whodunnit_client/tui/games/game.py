"""What the screens need of a game. A third game implements this, and joins the registry."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.widget import Widget

from whodunnit.board.v1.board_pb2 import Board
from whodunnit.play.v1.table_pb2 import Action, Event, Seat, View
from whodunnit_client import AsyncTable
from whodunnit_client.tui.arrangement import Needs
from whodunnit_client.tui.canvas import Canvas, Scale
from whodunnit_client.tui.question import Question


class Marks(NamedTuple):
    reachable: Collection[str] = ()
    target: str = ""
    """Where the highlighted option leads."""


class HouseRule(NamedTuple):
    field: str
    """Its name in the game's options."""
    label: str
    choices: Mapping[object, str]
    detail: str


class Game(ABC):
    """One viewer's display of one table."""

    needs: ClassVar[Needs]
    gives_assistance: ClassVar[bool] = False
    """The server has deductions, odds and hints for it."""
    standing_matters: ClassVar[bool] = False
    """The players' standings are shown even in a short terminal."""
    sheet: Widget
    """What lies beside the board."""

    def __init__(self, board: Board, notes: Path | None = None) -> None:
        """`notes` is a file for whatever the player writes down."""
        self.board = board
        self.squares = {square.id: square for square in board.squares}

    @staticmethod
    def house_rules() -> Sequence[HouseRule]:
        return ()

    @abstractmethod
    def follow(self, view: View, events: Sequence[Event], *, afresh: bool) -> None:
        """Take in new events, or with `afresh` all of them, and redraw the sheet."""

    def wants_to_consult(self) -> bool:
        return False

    async def consult(self, table: AsyncTable) -> None:  # noqa: B027
        """Fetch what only the server can work out."""

    async def hint(self, table: AsyncTable) -> tuple[Action, str]:
        """Return what to do, and why. Only a game that gives assistance is asked."""
        raise NotImplementedError

    def toggle_odds(self) -> None:  # noqa: B027
        """Show or hide the odds."""

    @abstractmethod
    def paint(self, view: View, scale: Scale, marks: Marks) -> Canvas: ...

    @abstractmethod
    def pawns(self, view: View) -> Mapping[str, str]:
        """Return the square of each pawn that is on the board."""

    @abstractmethod
    def question(self, view: View) -> Question:
        """Put the open prompt, which is the viewer's, into words."""

    @abstractmethod
    def holdings(self, view: View) -> Text:
        """Return the viewer's hand or wallet."""

    @abstractmethod
    def standing(self, view: View, seat: Seat) -> str:
        """Return a few words to go beside a player's name."""

    @abstractmethod
    def sheet_name(self) -> str: ...

    def sheet_keys(self, view: View) -> Mapping[str, str]:
        return {}

    @abstractmethod
    def legend(self, view: View) -> Sequence[tuple[str | Text, str]]:
        """Return the signs on the board and the sheet, each with its meaning."""

    @abstractmethod
    def solution(self, view: View) -> Text: ...

    @abstractmethod
    async def analysis(self, table: AsyncTable) -> Text: ...
