"""What plain mode needs to know of a game."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from whodunnit.board.v1.board_pb2 import Board
from whodunnit.play.v1.table_pb2 import Action, Event, View
from whodunnit_client.cli.plain.questions import Questions


class Scene(NamedTuple):
    """The game as far as it has been told to the player."""

    view: View
    events: Sequence[Event]
    board: Board


class PlainGame(Protocol):
    """A module for each game."""

    def draw(self, scene: Scene, /) -> list[str]:
        """Draw the board, with the squares that the player can move to."""

    def describe(self, scene: Scene, /) -> list[str]:
        """Say in words where everybody is and what the player holds."""

    def notes(self, scene: Scene, /) -> list[str]:
        """List what the player has seen so far."""

    async def ask(self, scene: Scene, questions: Questions, /) -> Action:
        """Get the player's answer to the view's prompt."""
