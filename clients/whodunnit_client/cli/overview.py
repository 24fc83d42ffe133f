"""The list of commands, and `whodunnit --help`.

Loading click would take most of the time that printing the help does, so this does without.
"""

from collections.abc import Mapping
from typing import NamedTuple

HELP_FLAGS = ("-h", "--help")


class Lazy(NamedTuple):
    module: str
    """Holds a click command that is named like the key of this entry, with _ for -."""
    summary: str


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

_HELP = """\
Usage: whodunnit [OPTIONS] [COMMAND] [ARGS]...

  Play, script and host Cluedo and Diamond City.

Options:
  --lang [en|nl|sv]  English, Dutch or Swedish.  [default: from the locale]
  --version          Show the version and exit.
  -h, --help         Show this message and exit. Each command has its own.

Commands:
{commands}

Examples:
  whodunnit                           the menu
  whodunnit play cluedo --bots 3      you against three bots
  whodunnit up                        a server for friends, and then:
  whodunnit new cluedo --players 3    a table on it"""


def overview(commands: Mapping[str, Lazy]) -> str:
    width = max(map(len, commands))
    rows = (f"  {name:<{width}}  {entry.summary}" for name, entry in commands.items())
    return _HELP.format(commands="\n".join(rows))
