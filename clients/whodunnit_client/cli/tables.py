"""The options with which a command opens a table, or takes a seat at one."""

import codecs
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from whodunnit.play.v1.play_pb2 import GameKind, Ticket
from whodunnit.play.v1.table_pb2 import Options, View
from whodunnit.views.games import GAMES
from whodunnit_client import AsyncClient, Refused, options_for
from whodunnit_client.cli.names import matching, thing
from whodunnit_client.foyer.tables import kind_of
from whodunnit_client.texts import harmless, listed, name, pawn, translator

_ = translator("cli")
F = TypeVar("F", bound=Callable[..., Any])

MAX_BOARD_BYTES = 16_000


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


class _Game(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).casefold().replace("_", "-").replace(" ", "-")


def _bots(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    if not typed.strip().lstrip("-").isdecimal():
        return [each.strip().lower() for each in typed.split(",") if each.strip()]
    count: click.ParamType[Any] = click.IntRange(0, 99)
    return [""] * int(count.convert(typed, param, ctx))


def _game_id(ctx: click.Context, param: click.Parameter, typed: str) -> str:
    return typed.strip().lower()


game_argument = click.argument("game", type=_Game([game.replace("_", "-") for game in GAMES]))
game_id_argument = click.argument("game_id", metavar="ID", callback=_game_id)
invitation_option = click.option(
    "--invitation", metavar="CODE", default="", help="The code of a private table."
)
seat_option = click.option(
    "--seat", type=click.IntRange(1), metavar="N", help="Which of the seats saved on this machine."
)
player_options = _together(
    click.option("--name", default="", envvar="WHODUNNIT_NAME", help="What the table calls you."),
    click.option("--suspect", "--pawn", "pawn", default="", help="Your suspect, or your colour."),
)
house_rule_options = _together(
    click.option("--dice", type=click.IntRange(1, 2), help="Cluedo: two make a much quicker game."),
    click.option("--no-revisits", is_flag=True, help="Cluedo: no square twice in one move."),
    click.option(
        "--summoned-may-suggest",
        is_flag=True,
        help="Cluedo: who is summoned to a room may suggest there.",
    ),
    click.option(
        "--board",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Diamond City: play on a board of your own.",
    ),
    click.option("--round-limit", type=click.IntRange(1, 10**6), metavar="N", help="Then a draw."),
)


def table_options(default_bots: int) -> Callable[[F], F]:
    return _together(
        click.option(
            "--bots",
            metavar="N|A,B,...",
            default=str(default_bots),
            show_default=True,
            callback=_bots,
            help="How many bots, or a level or name for each.",
        ),
        click.option("--level", default="", help="The bots' level: easy, normal or hard."),
        click.option(
            "--clock",
            "turn_seconds",
            type=click.IntRange(0, 10**6),
            metavar="SECONDS",
            help="The time for each decision.  [default: no clock]",
        ),
        click.option("--no-assistance", is_flag=True, help="Turn the notebook and hints off."),
        click.option("--seed", default="", help="Fix every card and die, if the server allows."),
        house_rule_options,
    )


def options_from(game: str, **flags: Any) -> Options:
    """Build a table's options from flags that are named like their fields."""
    given = {flag: value for flag, value in flags.items() if value}
    own = getattr(Options(), game.replace("-", "_")).DESCRIPTOR
    for flag in given:
        if flag not in Options.DESCRIPTOR.fields_by_name and flag not in own.fields_by_name:
            option = "--" + flag.replace("_", "-")
            raise click.UsageError(_("{game} has no {option}.", game=name(game), option=option))
    if "board" in given:
        given["board"] = _board_text(given["board"])
    return options_for(game, **given)


def _board_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BOARD_BYTES + 1)
    except OSError as error:
        problem = _("Cannot read it: {cause}.", cause=error.strerror)
    else:
        if len(data) > MAX_BOARD_BYTES:
            problem = _(
                "It is too large: a board has at most {bytes} bytes.", bytes=MAX_BOARD_BYTES
            )
        elif (text := _decoded(data)).strip():
            return text
        else:
            problem = _("It is empty.")
    raise Refused("BAD_BOARD", f"{path}: {problem}")


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def pawn_named(typed: str, kind: GameKind) -> str:
    """Return the pawn that a name or a prefix stands for."""
    if not typed.strip():
        return ""
    view = View(options=options_for(kind.id))
    choices = [thing(each)._replace(label=pawn(view, each)) for each in kind.pawns]
    found = matching(typed, choices)
    if len(found) != 1:
        names = listed((choice.label for choice in found or choices), "or")
        problem = _("Which pawn is “{typed}”? Choose {names}.", typed=harmless(typed), names=names)
        raise click.UsageError(problem)
    return found[0].value


def check_room(kind: GameKind, options: Options, bots: int) -> None:
    if bots > (most := (options.players or kind.max_players) - 1):
        raise click.UsageError(_("This table has room for at most {most} bots.", most=most))


async def host(
    client: AsyncClient,
    game: str,
    options: Options,
    *,
    bots: list[str],
    pawn: str,
    board: Path | None,
    **others: str,
) -> Ticket:
    """Open a table. The other arguments are those of AsyncClient.create."""
    kind = await kind_of(client, game)
    check_room(kind, options, len(bots))
    try:
        return await client.create(options, pawn=pawn_named(pawn, kind), bots=bots, **others)
    except Refused as refusal:
        if refusal.reason == "BAD_BOARD":
            raise Refused(refusal.reason, f"{board}: {refusal.message}") from None
        raise
