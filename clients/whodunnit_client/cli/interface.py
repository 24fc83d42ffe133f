"""Puts a person at a table, in the interface that suits where he is."""

import sys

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
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def full_screen(plain: bool) -> bool:
    return False


async def show(client: AsyncClient, server: Server, ticket: Ticket, *, plain: bool) -> View | None:
    """Let somebody play or watch. Return the last view, or None if he gave up his seat."""
    async with client.open(ticket) as table:
        session = Session(client, table)
        await session.run()
        return None if session.leaving else table.view


async def sit(client: AsyncClient, saved: SavedSeat, *, plain: bool) -> None:
    """Play a saved seat, and say how to come back to it if the game is not over."""
    try:
        with saved.occupied():
            view = await show(client, saved.server, saved.ticket, plain=plain)
    except Refused as refusal:
        if refusal.reason == "BAD_TOKEN":
            saved.forget()
        raise
    else:
        if view is None:
            saved.forget()
        elif view.phase == Phase.PHASE_OVER:
            saved.state = "over"
            saved.save()
    finally:
        if saved.state != "over" and saved.path.exists():
            command = f"whodunnit join {saved.game_id} --seat {saved.seat}"
            click.echo(_("Your seat is kept. To come back: {command}", command=command))
