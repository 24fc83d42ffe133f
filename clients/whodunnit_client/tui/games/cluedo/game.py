"""Ties Cluedo's board, notebook and questions together."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from rich.text import Text

from whodunnit.board.v1.board_pb2 import Board
from whodunnit.notebook.v1 import notebook_pb2 as pb
from whodunnit.play.v1.table_pb2 import Action, Event, Seat, View
from whodunnit.views.cluedo import SUSPECTS, cards_of, hand_of
from whodunnit_client import AsyncTable, WhodunnitError
from whodunnit_client.texts import name, pawn, player, text, translator
from whodunnit_client.texts.notebook import advice, crime, verdict
from whodunnit_client.tui import palette
from whodunnit_client.tui.arrangement import Needs
from whodunnit_client.tui.canvas import Canvas, Scale
from whodunnit_client.tui.games.cluedo.knowledge import Knowledge
from whodunnit_client.tui.games.cluedo.mansion import Mansion
from whodunnit_client.tui.games.cluedo.notebook import GUTTER, NARROWEST, Notebook
from whodunnit_client.tui.games.cluedo.pencil import Pencil
from whodunnit_client.tui.games.cluedo.questions import Questions
from whodunnit_client.tui.games.game import Game, HouseRule, Marks
from whodunnit_client.tui.question import Question

_ = translator("tui")

BARS = "▁▂▃▄▅▆▇█"


class Cluedo(Game):
    needs = Needs(below=(2 * NARROWEST + GUTTER + 2, 17), beside=NARROWEST + 2)
    gives_assistance = True
    sheet: Notebook

    def __init__(self, board: Board, notes: Path | None = None) -> None:
        super().__init__(board, notes)
        self.sheet = Notebook()
        self.sheet.pencil = Pencil(notes)
        self._mansion = cache(partial(Mansion, board))

    @staticmethod
    def house_rules() -> Sequence[HouseRule]:
        off_on: dict[object, str] = {False: _("no"), True: _("yes")}
        return (
            HouseRule("dice", _("Dice"), {1: "1", 2: "2"}, _("Two dice make a much quicker game.")),
            HouseRule(
                "no_revisits",
                _("No square twice"),
                off_on,
                _("A move may not visit a square twice."),
            ),
            HouseRule(
                "summoned_may_suggest",
                _("Suggest when summoned"),
                off_on,
                _("A player who is summoned to a room may suggest there without moving."),
            ),
        )

    def follow(self, view: View, events: Sequence[Event], *, afresh: bool) -> None:
        self.sheet.view = view
        if afresh:
            self.sheet.knowledge = Knowledge(view.you)
        for event in events:
            self.sheet.knowledge.note(event.cluedo)
        if afresh or self.sheet.knowledge.stale:
            self.sheet.refresh()

    def wants_to_consult(self) -> bool:
        knowledge = self.sheet.knowledge
        lacks_reasons = self.sheet.has_focus and not knowledge.explained
        return knowledge.stale or lacks_reasons

    async def consult(self, table: AsyncTable) -> None:
        knowledge = self.sheet.knowledge
        knowledge.stale, knowledge.explained = False, self.sheet.has_focus
        try:
            knowledge.take(await table.notebook(explain=knowledge.explained))
        except WhodunnitError:
            knowledge.stale = True
            raise
        self.sheet.refresh()

    async def hint(self, table: AsyncTable) -> tuple[Action, str]:
        hint = await table.hint()
        return hint.action, advice(hint)

    def toggle_odds(self) -> None:
        self.sheet.with_odds = not self.sheet.with_odds
        self.sheet.refresh()

    def paint(self, view: View, scale: Scale, marks: Marks) -> Canvas:
        return self._mansion(scale).paint(view, marks)

    def pawns(self, view: View) -> Mapping[str, str]:
        return {each.suspect: each.square for each in view.cluedo.pawns}

    def question(self, view: View) -> Question:
        return Questions(view, self.board, self.sheet.knowledge, self.sheet.with_odds).first()

    def holdings(self, view: View) -> Text:
        cards = ", ".join(map(name, hand_of(view, view.you)))
        return Text.assemble((_("Your cards:"), palette.QUIET), " ", cards) if cards else Text()

    def standing(self, view: View, seat: Seat) -> str:
        return pawn(view, seat.pawn)

    def sheet_name(self) -> str:
        return _("notebook")

    def sheet_keys(self, view: View) -> Mapping[str, str]:
        odds = {} if view.options.no_assistance else {"o": _("odds")}
        return {"↑↓←→": _("point"), "Space": _("mark"), **odds}

    def legend(self, view: View) -> Sequence[tuple[str | Text, str]]:
        return (
            *((palette.badge(view, suspect), name(suspect)) for suspect in SUSPECTS),
            ("▲ ►", _("a door, pointing into its room")),
            ("↖ ↘", _("a secret passage to the opposite corner")),
            ("†", _("a weapon")),
            ("✓ ✗", _("in the notebook: has the card, or does not")),
            ("+ - ?", _("your own marks: has it, does not, perhaps")),
        )

    def solution(self, view: View) -> Text:
        cards = crime(cards_of(view.cluedo.envelope))
        lines = [Text(text("cluedo.revealed", cards=cards), palette.STRONG), Text()]
        for seat in view.seats:
            hand = ", ".join(map(name, hand_of(view, seat.number)))
            who = f" {player(view, seat.number)}: "
            lines.append(Text.assemble(palette.badge(view, seat.pawn), who, (hand, palette.QUIET)))
        return Text("\n").join(lines)

    async def analysis(self, table: AsyncTable) -> Text:
        view, investigations = table.view, await table.analysis()
        caption = _(
            "The bars show the chance that a best guess was right, from first turn to last."
        )
        parts = [Text(caption, palette.QUIET)]
        for seat, found in zip(view.seats, investigations, strict=True):
            bars = (_bars(found, view.turn.number), palette.COLOURS.get(seat.pawn, ""))
            badge = palette.badge(view, seat.pawn)
            parts.append(Text.assemble(badge, " ", bars, "\n", verdict(found, view)))
        return Text("\n\n").join(parts)


def _bars(found: pb.Investigation, turns: int, width: int = 48) -> str:
    def chance(turn: float) -> float:
        return [step.chance for step in found.progress if step.turn <= turn][-1]

    moments = (turns * (column + 1) / width for column in range(width))
    return "".join(BARS[round(chance(turn) * (len(BARS) - 1))] for turn in moments)
