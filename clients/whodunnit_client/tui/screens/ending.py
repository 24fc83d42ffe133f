"""The ways out of a game: its ending, and leaving before that."""

import os
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.app import App

from whodunnit.play.v1.table_pb2 import Phase
from whodunnit.views import game_of, seat_of
from whodunnit_client import AsyncClient, AsyncTable
from whodunnit_client.record_file import RecordError, write_record
from whodunnit_client.texts import explain, harmless, outcome, translator
from whodunnit_client.tui import palette
from whodunnit_client.tui.games import GAMES
from whodunnit_client.tui.games.game import Game
from whodunnit_client.tui.question import Option
from whodunnit_client.tui.screens.dialog import Dialog, Entry, Report
from whodunnit_client.tui.screens.replay import ReplayScreen

_ = translator("tui")


class Next(Enum):
    LEAVE = auto()
    REMATCH = auto()
    ENDING = auto()
    GIVE_UP = auto()
    LOBBY = auto()


async def ending(app: App[Any], client: AsyncClient, table: AsyncTable, game: Game) -> Next | None:
    """Show the solution, and return where to go, or None to look at the board."""
    view = table.view
    result = Text(outcome(view.outcome, view), palette.ACCENT)
    options = [
        # The analysis comes first: an Enter that was meant for the game must not start another.
        Option(_("Analysis"), "analysis", "a"),
        *([Option(_("Rematch"), Next.REMATCH, "r")] if view.you else []),
        Option(_("Step through it, seeing everything"), "replay", "v"),
        Option(_("Save the record…"), "save", "s"),
        Option(_("Leave"), Next.LEAVE, "q"),
    ]
    while True:
        body = Text("\n").join([result, game.solution(view)])
        chosen: Next | str | None = await Dialog(_("The game is over"), body, options).visit(app)
        if not isinstance(chosen, str):
            return chosen
        if chosen == "analysis":
            await Report(_("Analysis"), partial(game.analysis, table)).visit(app)
        elif chosen == "replay":
            record = await client.export(table.ticket)
            await ReplayScreen(record, GAMES[game_of(view)](game.board)).visit(app)
        else:
            await _save(app, client, table)


async def _save(app: App[Any], client: AsyncClient, table: AsyncTable) -> None:
    typed: str | None = f"{game_of(table.view)}-{Path(table.view.game_id).name}.json"
    remark = _("`whodunnit replay` and `whodunnit verify` read this file.")
    while typed := await Entry(_("Save the record…"), remark, typed or "").visit(app):
        path = Path(os.path.expanduser(typed))  # noqa: PTH111 - Path raises for an unknown user
        if os.path.lexists(path):
            remark = _("That file exists. Choose another name.")
            continue
        try:
            write_record(await client.export(table.ticket), path)
        except RecordError as error:
            remark = explain(error)
        else:
            app.notify(_("Saved {path}.", path=harmless(str(path))), markup=False)
            return


async def leaving(app: App[Any], table: AsyncTable) -> bool:
    """Return whether the player goes. He is asked first if the table would miss him."""
    view = table.view
    if view.phase == Phase.PHASE_OVER or not view.you or seat_of(view, view.you).resigned:
        return True
    options = [
        Option(_("Leave for now"), "leave", "q", detail=_("Your seat is kept, for you to resume.")),
        Option(_("Resign"), "resign", "x", detail=_("The others play on without you.")),
        Option(_("Keep playing"), None),
    ]
    chosen = await Dialog(_("Leave the table?"), options=options).visit(app)
    if chosen == "resign":
        await table.resign()
    return bool(chosen == "leave")
