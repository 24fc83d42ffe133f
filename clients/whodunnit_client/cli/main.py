"""The `whodunnit` command, less the parts that need server code."""

import io
import os
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Protocol

import click

from whodunnit import __version__
from whodunnit_client.cli.group import Lazy, LazyGroup
from whodunnit_client.cli.language import language_option

COMMANDS = {
    name: Lazy(f"whodunnit_client.cli.commands.{module}", summary)
    for name, module, summary in [
        ("play", "play", "Play against bots, at once."),
        ("new", "new", "Open a table for friends."),
        ("join", "join", "Take a seat at a table, or come back to yours."),
        ("start", "lobby", "Start the game at a table that you host."),
        ("add-bot", "lobby", "Seat a bot at a table that you host."),
        ("remove", "lobby", "Free a seat at a table that you host."),
        ("leave", "lobby", "Give up your seat before the game starts."),
        ("rematch", "join", "Play again with the same table."),
        ("watch", "watch", "Follow a game as an onlooker."),
        ("games", "games", "List a server's tables, or your own."),
        ("export", "export", "Save the record of a game."),
        ("rules", "rules", "Read how a game is played."),
        ("completion", "completion", "Print the script for shell completion."),
    ]
}
EXAMPLES = """\b
Examples:
  whodunnit                           the menu
  whodunnit play cluedo --bots 3      you against three bots
  whodunnit up                        a server for friends, and then:
  whodunnit new cluedo --players 3    a table on it
"""


class Cluster(Protocol):
    @property
    def address(self) -> str: ...

    @property
    def http_address(self) -> str: ...


class ClusterFactory(Protocol):
    """Runs a private cluster on this machine. Commands find it as their context's `obj`."""

    def __call__(
        self, *, web: bool = False, host: str | None = None
    ) -> AbstractContextManager[Cluster]:
        """With a `host` it is for friends too: it listens there, on the usual port if it can."""


def run(server_commands: Mapping[str, Lazy], private_cluster: ClusterFactory) -> None:
    @click.group(
        cls=LazyGroup,
        lazy={**COMMANDS, **server_commands},
        epilog=EXAMPLES,
        invoke_without_command=True,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    @click.version_option(__version__, message="whodunnit %(version)s")
    @language_option
    @click.pass_context
    def whodunnit(ctx: click.Context) -> None:
        """Play, script and host Cluedo and Diamond City."""
        if ctx.invoked_subcommand is None:
            from whodunnit_client.cli.commands.menu import menu

            with menu.make_context("whodunnit", [], parent=ctx) as bare:
                menu.invoke(bare)

    # gRPC's own log lines would repeat, less clearly, what the commands say.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    whodunnit(prog_name="whodunnit", obj=private_cluster)
