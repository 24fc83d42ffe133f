"""One viewer's stay at a table: its lobby, its game, and any rematch."""

from contextlib import suppress
from pathlib import Path

from whodunnit.play.v1.play_pb2 import Ticket
from whodunnit.play.v1.table_pb2 import Phase
from whodunnit.views import game_of
from whodunnit_client import AsyncClient, AsyncTable, Refused, WhodunnitError
from whodunnit_client.cli.browser import site_of
from whodunnit_client.cli.interface import seated, settle
from whodunnit_client.cli.invitations import invitation
from whodunnit_client.cli.seats import SavedSeat
from whodunnit_client.cli.server import PRIVATE, Server
from whodunnit_client.cli.tables import kind_of
from whodunnit_client.texts import outcome, translator
from whodunnit_client.tui.app import Whodunnit
from whodunnit_client.tui.games import GAMES
from whodunnit_client.tui.screens.dialog import Dialog
from whodunnit_client.tui.screens.ending import Next
from whodunnit_client.tui.screens.lobby import LobbyScreen
from whodunnit_client.tui.screens.play import PlayScreen

_ = translator("tui")


async def watch(app: Whodunnit, client: AsyncClient, server: Server, ticket: Ticket) -> None:
    async with client.open(ticket, linger=True) as table:
        await _attend(app, client, table, invitation(server, ticket))


async def sit(app: Whodunnit, client: AsyncClient, saved: SavedSeat, advice: str = "") -> None:
    """Play a saved seat. Any `advice` on reaching the server replaces the invitation's own."""
    while await _sit_once(app, client, saved, advice) is Next.REMATCH:
        state = "solo" if saved.address == PRIVATE else "open"
        ticket = await client.rematch(saved.ticket)
        saved = SavedSeat.of(ticket, saved.server, saved.game, saved.name, state)
        saved.save()


async def _sit_once(app: Whodunnit, client: AsyncClient, saved: SavedSeat, advice: str) -> Next:
    lines = invitation(saved.server, saved.ticket, await site_of(client))
    lines = [*lines[:2], advice] if advice else lines
    notes, chosen = saved.path.with_suffix(".marks"), Next.LEAVE
    app.farewell.clear()
    with seated(saved, app.farewell.append):
        async with client.open(saved.ticket, linger=True) as table:
            try:
                chosen = await _attend(app, client, table, lines, notes)
            finally:
                settle(saved, None if chosen is Next.GIVE_UP else table.view)
                if table.view.phase == Phase.PHASE_OVER:
                    app.farewell.append(outcome(table.view.outcome, table.view))
                    with suppress(OSError):
                        notes.unlink()
    return chosen


async def _attend(
    app: Whodunnit,
    client: AsyncClient,
    table: AsyncTable,
    lines: list[str],
    notes: Path | None = None,
) -> Next:
    app.notice.show("")
    game = game_of(table.view)
    if game not in GAMES:
        raise WhodunnitError(_("This release cannot show that game. Upgrade Whodunnit."))
    if table.view.phase == Phase.PHASE_LOBBY:
        lobby = LobbyScreen(client, table, await kind_of(client, game), lines)
        try:
            if await lobby.visit(app):
                return Next.GIVE_UP
        except Refused as refusal:
            if refusal.reason == "BAD_TOKEN":
                raise Refused(refusal.reason, _("The host has freed your seat.")) from None
            raise
    if table.view.turn.number:
        return await PlayScreen(client, table, GAMES[game](await table.board(), notes)).visit(app)
    if table.view.phase == Phase.PHASE_OVER:
        await Dialog(_("The game is over"), outcome(table.view.outcome, table.view)).visit(app)
    return Next.LEAVE
