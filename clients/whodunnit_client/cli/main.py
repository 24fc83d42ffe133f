"""The `whodunnit` command, less the parts that need server code."""

from collections.abc import Mapping

from whodunnit_client.cli.group import Lazy, LazyGroup

COMMANDS: dict[str, Lazy] = {}


def run(server_commands: Mapping[str, Lazy]) -> None:
    LazyGroup("whodunnit", lazy={**COMMANDS, **server_commands})(prog_name="whodunnit")
