"""What a player can type at any time, whoever's turn it is."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, NamedTuple

from whodunnit.play.v1.table_pb2 import Phase, View
from whodunnit.views import seat_of
from whodunnit_client.cli.names import Choice, matching
from whodunnit_client.cli.plain import notebook
from whodunnit_client.cli.plain.console import Quit
from whodunnit_client.cli.plain.questions import Questions
from whodunnit_client.errors import WhodunnitError
from whodunnit_client.texts import harmless, listed, narrate, player, text, translator

if TYPE_CHECKING:
    from whodunnit_client.cli.plain.session import Session

_ = translator("cli")

_SYNONYMS = {"?": "help", "exit": "quit", "map": "board"}


class Command(NamedTuple):
    word: str
    """In English, which always works."""
    label: str
    summary: str
    run: Callable[[Session, str], Awaitable[object]]
    """Takes the rest of the line."""


def commands_for(view: View) -> list[Command]:
    lobby, seated = view.phase == Phase.PHASE_LOBBY, bool(view.you)
    hosting = lobby and seated and view.host == view.you
    playing = seated and not lobby
    may_resign = playing and not seat_of(view, view.you).resigned
    money = playing and bool(view.bank or any(seat.money for seat in view.seats))
    assisted = not lobby and view.options.HasField("cluedo") and not view.options.no_assistance
    offered = [
        (hosting, Command("start", _("start"), _("start the game"), _start)),
        (hosting, Command("bot", _("bot"), _("seat a bot: easy, normal or hard"), _bot)),
        (hosting, Command("remove", _("remove"), _("free a seat, by name or number"), _remove)),
        (lobby and seated, Command("leave", _("leave"), _("give up your seat"), _leave)),
        (not lobby, Command("board", _("board"), _("draw the board"), _board)),
        (True, Command("table", _("table"), _("who is where, and what you hold"), _table)),
        (not lobby, Command("notes", _("notes"), _("what you have seen so far"), _notes)),
        (
            assisted,
            Command("notebook", _("notebook"), _("the odds; add a card to ask why"), notebook.show),
        ),
        (
            assisted and seated,
            Command("hint", _("hint"), _("what the best bot would do"), notebook.hint),
        ),
        (money, Command("statement", _("statement"), _("your statement of account"), _statement)),
        (seated, Command("say", _("say"), _("talk to the table"), _say)),
        (playing, Command("brief", _("brief"), _("turn the board at each move off or on"), _brief)),
        (True, Command("rules", _("rules"), _("how the game is played"), _rules)),
        (may_resign, Command("resign", _("resign"), _("give up the game"), _resign)),
        (True, Command("quit", _("quit"), _("go, and come back later"), _quit)),
        (True, Command("help", _("help"), _("this list"), _help)),
    ]
    return [command for available, command in offered if available]


def command_in(line: str, view: View, whole_word: bool) -> tuple[Command, str] | None:
    word, _space, rest = _SYNONYMS.get(line.lower(), line).partition(" ")
    commands = {command.word: command for command in commands_for(view)}
    choices = [Choice(each.word, each.label, exact=whole_word) for each in commands.values()]
    found = matching(word, choices)
    return (commands[found[0].value], rest.strip()) if len(found) == 1 else None


def seat_named(view: View, typed: str) -> int:
    choices = [Choice(str(seat.number), seat.name) for seat in view.seats]
    found = [each for each in choices if each.value == typed] or matching(typed, choices)
    if len(found) != 1:
        names = listed((f"{each.value} ({harmless(each.label)})" for each in choices), "or")
        raise WhodunnitError(_("Which seat? Choose {names}.", names=names))
    return int(found[0].value)


async def _start(session: Session, rest: str) -> None:
    await session.client.start(session.table.ticket)
    await session.table.until(lambda view: view.phase != Phase.PHASE_LOBBY)


async def _bot(session: Session, level: str) -> None:
    levels = [Choice("easy", _("easy")), Choice("normal", _("normal")), Choice("hard", _("hard"))]
    found = matching(level, levels)
    await session.client.add_bot(session.table.ticket, found[0].value if found else level)


async def _remove(session: Session, who: str) -> None:
    await session.client.remove_player(session.table.ticket, seat_named(session.table.view, who))


async def _leave(session: Session, rest: str) -> None:
    session.leaving = True
    await session.client.leave(session.table.ticket)
    raise Quit


async def _board(session: Session, rest: str) -> None:
    session.console.draw(session.game.draw(await session.scene()))


async def _table(session: Session, rest: str) -> None:
    view = session.view
    if view.phase == Phase.PHASE_LOBBY:
        lines = [f"{seat.number} {player(view, seat.number)}" for seat in view.seats]
    else:
        lines = session.game.describe(await session.scene())
    away = (_("{player} is away.", player=player(view, seat)) for seat in session.table.status.away)
    session.console.say("\n".join([*lines, *away]))


async def _notes(session: Session, rest: str) -> None:
    session.console.say("\n".join(session.game.notes(await session.scene())))


async def _statement(session: Session, rest: str) -> None:
    statement = await session.client.statement(session.table.ticket)
    for event in statement.events:
        session.console.say(narrate(event, session.view))
    session.console.say(_("Balance: ${balance}", balance=statement.balance))


async def _say(session: Session, words: str) -> None:
    if words:
        position = await session.table.say(words)
        await session.told(position)
    else:
        session.console.say(_("Put your words after it, as in: say good luck"))


async def _brief(session: Session, rest: str) -> None:
    session.brief = not session.brief
    off, on = _("The board is drawn only when you ask."), _("The board is drawn at each move.")
    session.console.say(off if session.brief else on)


async def _rules(session: Session, rest: str) -> None:
    session.console.say(text(f"rules.{session.view.options.WhichOneof('game')}"), wrap=True)


async def _resign(session: Session, rest: str) -> None:
    if await Questions(session.console).confirm(_("Give up this game for good?")):
        await session.told(await session.table.resign())


async def _quit(session: Session, rest: str) -> None:
    raise Quit


async def _help(session: Session, rest: str) -> None:
    say = session.console.say
    if session.view.you and session.view.phase != Phase.PHASE_LOBBY:
        say(_("Answer with a number, a name or its first letters. At any time you can type:"))
    commands = commands_for(session.view)
    width = max(len(command.label) for command in commands)
    say("\n".join(f"  {command.label:<{width}}  {command.summary}" for command in commands))
