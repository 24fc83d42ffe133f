"""`whodunnit rules`"""

import click

from whodunnit_client.cli import tables
from whodunnit_client.cli.language import language_option
from whodunnit_client.cli.plain.console import Console
from whodunnit_client.texts import text


@click.command(epilog="Example: whodunnit rules cluedo --lang nl")
@tables.game_argument
@language_option
def rules(game: str) -> None:
    """Read how a game is played."""
    Console().say(text(f"rules.{game.replace('-', '_')}"), wrap=True)
