"""`whodunnit replay`."""

import sys
from pathlib import Path

import click

from whodunnit.views import EVERYBODY
from whodunnit_client.cli.language import language_option
from whodunnit_client.record_file import read_record
from whodunnit_client.replay import step_through, turns_of


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--seat",
    type=click.IntRange(0, 99),
    metavar="N",
    help="See only what this seat saw, or with 0 an onlooker.  [default: see everything]",
)
@click.option(
    "--analyse",
    "--analyze",
    is_flag=True,
    help="Tell when each player could have known the answer.",
)
@language_option
def replay(file: Path, seat: int | None, analyse: bool) -> None:
    """Step through a game record, turn by turn. Into a pipe, it is printed whole."""
    record = read_record(file)
    turns = turns_of(record, EVERYBODY if seat is None else seat)
    if analyse:
        from whodunnit_server.records.hindsight import hindsight  # NumPy is slow to load.

        click.echo("\n".join(hindsight(record, seat or 0)))
        return
    if sys.stdin.isatty() and sys.stdout.isatty():
        step_through(turns)
    else:
        click.echo("\n\n".join(turns))
