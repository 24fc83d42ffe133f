"""Puts a person at a table, in the interface that suits where he is."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

import click

from whodunnit.play.v1.play_pb2 import Ticket
from whodunnit.play.v1.table_pb2 import Phase, View
from whodunnit_client import AsyncClient, Refused
from whodunnit_client.cli.plain.session import Session
from whodunnit_client.cli.seats import SavedSeat
from whodunnit_client.cli.server import Server
from whodunnit_client.texts import translator

_ = translator("cli")

plain_option = click.option(
    "--plain", is_flag=True, envvar="WHODUNNIT_PLAIN", help="Line by line, as in any pipe."
)


def on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def full_screen(plain: bool) -> bool:
    """The full screen is drawn on standard error, in Unicode."""
    if plain or not on_terminal() or not sys.stderr.isatty():
        return False
    return os.environ.get("TERM") != "dumb" and "utf" in sys.stderr.encoding.lower()


def preload_full_screen() -> None:
    """Import it, with Textual, in the background, while a cluster starts."""
    threading.Thread(
        target=import_module, args=["whodunnit_client.tui.launch"], daemon=True
    ).start()


async def look_on(client: AsyncClient, server: Server, ticket: Ticket, *, plain: bool) -> None:
    if full_screen(plain):
        from whodunnit_client.tui import launch

        await launch.watch(client, server, ticket)
    else:
        await _line_by_line(client, ticket)


async def sit(client: AsyncClient, saved: SavedSeat, *, plain: bool) -> None:
    if full_screen(plain):
        from whodunnit_client.tui import launch

        await launch.sit(client, saved)
    else:
        with seated(saved, click.echo):
            settle(saved, await _line_by_line(client, saved.ticket))


@contextmanager
def seated(saved: SavedSeat, say: Callable[[str], None]) -> Iterator[None]:
    """Occupy a saved seat, and say how to come back to it if the game is not over."""
    try:
        with saved.occupied():
            yield
    except Refused as refusal:
        if refusal.reason == "BAD_TOKEN":
            saved.forget()
            # The host freed the seat. The server's words, about tokens, are for programmers.
            raise Refused(refusal.reason, "") from None
        raise
    finally:
        if saved.state != "over" and saved.path.exists():
            say(_("Your seat is kept. To come back: {command}", command=saved.way_back))


def settle(saved: SavedSeat, last: View | None) -> None:
    """Bring a saved seat up to date with its last view, which is None if it was given up."""
    if last is None:
        saved.forget()
    elif last.phase == Phase.PHASE_OVER:
        saved.state = "over"
        saved.save()


async def _line_by_line(client: AsyncClient, ticket: Ticket) -> View | None:
    async with client.open(ticket) as table:
        session = Session(client, table)
        await session.run()
        return None if session.leaving else table.view
