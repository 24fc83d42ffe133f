"""The part of choosing a move that all games share."""

from collections.abc import Callable, Sequence

from whodunnit.board.v1.board_pb2 import Board, Square
from whodunnit.play.v1.table_pb2 import Prompt
from whodunnit.views import answer, menu
from whodunnit_client.texts import translator
from whodunnit_client.tui.question import Option, Question, numbered

_ = translator("tui")


def move_question(
    title: str,
    prompt: Prompt,
    goals: Sequence[Option],
    board: Board,
    describe: Callable[[str], str],
) -> Question:
    """Offer each goal as one step, and any reachable square by arrows or a click."""
    moves = {to: answer(prompt, "move", square=to) for to in menu(prompt)["move"]["square"]}

    def by_arrows() -> Question:
        squares = {square.id: square for square in board.squares}
        options = [
            Option(describe(to), move, square=to, cell=_middle(squares[to]))
            for to, move in moves.items()
        ]
        start = list(moves).index(goals[0].square) if goals else 0
        return Question(_("Point with the arrow keys, then press Enter."), options, start, moves)

    detail = _("Or click a marked square.")
    other = Option(_("Any square…"), by_arrows, "s", detail=detail)
    return Question(title, [*numbered(goals), other], squares=moves)


def _middle(square: Square) -> tuple[int, int]:
    cells = square.cells
    return sum(c.x for c in cells) // len(cells), sum(c.y for c in cells) // len(cells)
