"""Ties Diamond City's town, faces and questions together."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from rich.text import Text

from whodunnit.board.v1.board_pb2 import Board
from whodunnit.play.v1.table_pb2 import Event, Seat, View
from whodunnit.views.diamond_city import POLICE_STATION, player_of
from whodunnit_client import AsyncTable
from whodunnit_client.texts import name, narrate, pawn, player, translator
from whodunnit_client.texts.diamond_city import face
from whodunnit_client.tui import palette
from whodunnit_client.tui.arrangement import Needs
from whodunnit_client.tui.canvas import Canvas, Scale
from whodunnit_client.tui.games.diamond_city import town
from whodunnit_client.tui.games.diamond_city.faces import (
    NARROWEST,
    WIDEST,
    Faces,
    duel_card,
    portrait,
)
from whodunnit_client.tui.games.diamond_city.questions import Questions
from whodunnit_client.tui.games.game import Game, Marks
from whodunnit_client.tui.question import Question

_ = translator("tui")

TURNING_POINTS = (
    "testified",
    "diamond_banked",
    "diamond_taken",
    "unmasked",
    "arrested",
    "contested",
)
CAR, WEAPON = "»", "†"


class DiamondCity(Game):
    needs = Needs(below=(2 * NARROWEST + 2, 7), beside=WIDEST)
    standing_matters = True
    sheet: Faces

    def __init__(self, board: Board, notes: Path | None = None) -> None:
        super().__init__(board, notes)
        self.sheet = Faces()
        self._town = cache(partial(town.Town, board))

    def follow(self, view: View, events: Sequence[Event], *, afresh: bool) -> None:
        self.sheet.view = view
        self.sheet.refresh()

    def paint(self, view: View, scale: Scale, marks: Marks) -> Canvas:
        return self._town(scale).paint(view, marks)

    def pawns(self, view: View) -> Mapping[str, str]:
        players = zip(view.seats, view.diamond_city.players, strict=False)
        return {seat.pawn: each.square or POLICE_STATION for seat, each in players if not seat.out}

    def question(self, view: View) -> Question:
        return Questions(view, self.board).first()

    def holdings(self, view: View) -> Text:
        seat = next((seat for seat in view.seats if seat.number == view.you), None)
        if seat is None or not view.diamond_city.players:
            return Text()
        things = [f"${seat.money}", *(name(thing) for _sign, thing in _belongings(view, seat))]
        return Text.assemble((_("You have:"), palette.QUIET), " ", ", ".join(things))

    def standing(self, view: View, seat: Seat) -> str:
        signs = "".join(sign for sign, _thing in _belongings(view, seat))
        return f"{signs} ${seat.money}"

    def sheet_name(self) -> str:
        return _("faces")

    def legend(self, view: View) -> Sequence[tuple[str | Text, str]]:
        def sign(char: str) -> Text:
            return Text.assemble((char, town.SIGNS[char]))

        return (
            *((palette.badge(view, seat.pawn), pawn(view, seat.pawn)) for seat in view.seats),
            (sign(town.FACE_DOWN), _("a face-down tile")),
            (sign(town.SUSPECT), _("a suspect, face up")),
            (sign(town.ROBBER), _("the robber, or whoever has him")),
            (sign(town.PLACE), _("the entrance of the building beside it")),
            (sign(town.DIAMOND), name("diamond")),
            (f"{WEAPON} {CAR}", f"{name('weapon')}, {name('car')}"),
            ("1-6", duel_card(view)),
        )

    def solution(self, view: View) -> Text:
        lines = [
            Text(_("The robber:"), palette.STRONG),
            *portrait(view.diamond_city.robber),
            Text(),
        ]
        for seat in view.seats:
            looks = (face(player_of(view, seat.number).suspect), palette.QUIET)
            who = f" {player(view, seat.number)}: "
            lines.append(Text.assemble(palette.badge(view, seat.pawn), who, looks))
        return Text("\n").join(lines)

    async def analysis(self, table: AsyncTable) -> Text:
        view, lines, round_number = table.view, [], 0
        tiles, earned, spent = Counter[int](), Counter[int](), Counter[int]()
        for event in table.events:
            round_number = event.turn.round or round_number
            tiles[event.diamond_city.tile_turned.seat] += 1
            if event.transfer.reason != "opening":
                earned[event.transfer.payee] += event.transfer.amount
                spent[event.transfer.payer] += event.transfer.amount
            if event.diamond_city.WhichOneof("kind") in TURNING_POINTS:
                when = (_("Round {round}", round=round_number) + ": ", palette.QUIET)
                lines.append(Text.assemble(when, narrate(event, view)))
        lines.append(Text())
        for seat in view.seats:
            sums = _(
                "{name}: tiles turned {tiles}, earned ${earned}, spent ${spent}",
                name=player(view, seat.number),
                tiles=tiles[seat.number],
                earned=earned[seat.number],
                spent=spent[seat.number],
            )
            lines.append(Text.assemble(palette.badge(view, seat.pawn), " ", sums))
        return Text("\n").join(lines)


def _belongings(view: View, seat: Seat) -> list[tuple[str, str]]:
    game = view.diamond_city
    mine = [each for each in game.players if each.seat == seat.number]
    things = {
        (town.ROBBER, "robber"): game.escort == seat.number,
        (town.DIAMOND, "diamond"): game.diamond_holder == seat.number,
        (CAR, "car"): any(each.car for each in mine),
        (WEAPON, "weapon"): any(each.armed for each in mine),
    }
    return [thing for thing, owned in things.items() if owned]
