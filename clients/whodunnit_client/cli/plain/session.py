"""One person at one table: tells what happens, and asks when it is his turn."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from typing import NoReturn

from whodunnit.play.v1.table_pb2 import Event, Phase, View
from whodunnit.views import apply, seat_of
from whodunnit_client import AsyncClient, AsyncTable, News, Refused, WhodunnitError, menu
from whodunnit_client.cli.plain import cluedo, diamond_city
from whodunnit_client.cli.plain.commands import command_in
from whodunnit_client.cli.plain.console import Console, Quit
from whodunnit_client.cli.plain.game import PlainGame, Scene
from whodunnit_client.cli.plain.questions import Questions
from whodunnit_client.texts import explain, narrate, player, text, translator, waiting_for

_ = translator("cli")

GAMES: Mapping[str, PlainGame] = {"cluedo": cluedo, "diamond_city": diamond_city}
RECAP_EVENTS = 40


class Session:
    def __init__(self, client: AsyncClient, table: AsyncTable) -> None:
        self.client, self.table = client, table
        self.console = Console()
        self.view = View(you=table.view.you)
        """The table's view can be ahead of what the player has read. This one never is."""
        self.brief = False
        self.leaving = False
        self._events: list[Event] = []
        self._away: set[int] = set()
        self._connected = True
        self._telling = asyncio.Event()
        if (game := table.view.options.WhichOneof("game") or "") not in GAMES:
            raise WhodunnitError(_("This release does not know that game. Upgrade Whodunnit."))
        self.game = GAMES[game]

    async def recount(self) -> None:
        """Print a game that bots play, with this seat's secrets but in the third person."""
        self.view.you = 0
        async for news in self.table.news():
            self._tell(news)

    async def run(self) -> None:
        """Go on until the game ends or the player quits."""
        if self.view.you or self.console.interactive:
            self.console.say(_("Type ? for help."))
        try:
            with suppress(Quit):
                await self._converse()
        except Refused as refusal:
            if not (self.leaving and refusal.reason == "BAD_TOKEN"):
                raise
        finally:
            self.console.end_line()
        if self.leaving:
            self.console.say(_("You have left the table."))

    async def scene(self) -> Scene:
        return Scene(self.view, self._events, await self.table.board())

    async def told(self, position: int) -> None:
        """Wait until the player has been told the events up to this one."""
        while self.view.position < position:
            await self._telling.wait()

    async def _converse(self) -> None:
        """Each new situation ends the dialogue about the last, whatever it was asking."""
        stream = self.table.news()
        await self._catch_up(await anext(stream))
        coming = asyncio.ensure_future(anext(stream, None))
        dialogue, situation = asyncio.create_task(self._talk()), self._situation()
        try:
            while self.view.phase != Phase.PHASE_OVER:
                await asyncio.wait([coming, dialogue], return_when=asyncio.FIRST_COMPLETED)
                if not coming.done():
                    await dialogue
                if (news := await coming) is None:
                    return
                self._tell(news)
                coming = asyncio.ensure_future(anext(stream, None))
                if (news.reset or situation != self._situation()) and not dialogue.done():
                    dialogue.cancel()
                    await asyncio.wait([dialogue])
                    dialogue, situation = asyncio.create_task(self._talk()), self._situation()
                self.console.show_marker()
        finally:
            for task in (coming, dialogue):
                task.cancel()
            await asyncio.gather(coming, dialogue, return_exceptions=True)

    def _situation(self) -> tuple[int, ...]:
        view = self.view
        return view.phase, view.prompt.id, view.host

    async def _catch_up(self, news: News) -> None:
        long_ago = news.events[:-RECAP_EVENTS] if self.view.you else []
        if len(long_ago) < RECAP_EVENTS:
            self._tell(news)
            return
        for event in long_ago:
            self._note(event)
        self.console.say(_("The latest moves:"))
        self._tell(News(news.events[len(long_ago) :], reset=False))
        self.console.say("\n".join(self.game.describe(await self.scene())))

    def _note(self, event: Event) -> None:
        apply(self.view, event)
        self._events.append(event)

    def _tell(self, news: News) -> None:
        say, known = self.console.say, []
        if news.reset:
            say(text("reason.HISTORY_CHANGED"), bold=True)
            self.view, known, self._events = View(you=self.view.you), self._events, []
        for event in news.events:
            self._note(event)
            is_old = len(self._events) <= len(known) and known[len(self._events) - 1] == event
            # Only the latest view can tell the player from somebody who had his seat before.
            names = self.table.view if event.HasField("joined") and self.view.you else self.view
            if not is_old and (told := narrate(event, names)):
                say(f"\n{told}" if event.HasField("turn") else told, bold=event.HasField("ended"))
        if self.view.phase != Phase.PHASE_OVER:
            self._tell_presence()
        self._telling.set()
        self._telling.clear()

    def _tell_presence(self) -> None:
        say, view = self.console.say, self.view
        if self._connected != self.table.connected:
            self._connected = self.table.connected
            say(_("Connected again.") if self._connected else _("Connection lost. Reconnecting..."))
        # Only an absence that holds up the game is worth a line.
        away = set(self.table.status.away)
        if (seat := view.prompt.seat) in away - self._away - {view.you}:
            say(_("{player} is away.", player=player(view, seat)))
            self._away.add(seat)
        for seat in sorted(self._away - away):
            say(text("event.returned", name=player(view, seat)))
        self._away &= away

    async def _talk(self) -> NoReturn:
        view = self.view
        if view.phase == Phase.PHASE_LOBBY:
            self._describe_lobby()
            await self._listen()
        elif view.you and view.prompt.seat == view.you:
            await self._ask()
        elif view.phase == Phase.PHASE_PLAYING:
            if not seat_of(view, view.prompt.seat).bot:
                if view.prompt.topic in ("turn", "show"):
                    self.console.say(waiting_for(view))
                await self._listen()
            elif self.console.interactive:
                await self._listen()
        while True:
            await asyncio.Future()

    def _describe_lobby(self) -> None:
        view = self.view
        if view.options.players:
            self.console.say(
                _("The game starts once {count} are seated.", count=view.options.players)
            )
        if view.host == view.you:
            self.console.say(_("You host. Type start to begin, or bot to seat a bot."))
        elif not view.options.players:
            self.console.say(_("Waiting for {player} to start.", player=player(view, view.host)))

    async def _ask(self) -> None:
        prompt, scene = copy(self.view.prompt), await self.scene()
        if "move" in menu(prompt) and not self.brief:
            self.console.draw(self.game.draw(scene))
        if (seconds := self.table.time_left) is not None:
            self.console.say(_("You have {seconds} seconds.", seconds=round(seconds)))
        while True:
            action = await self.game.ask(scene, Questions(self.console, self._obey))
            try:
                await self.table.act(prompt, action)
            except Refused as refusal:
                self.console.say(explain(refusal))
            else:
                return

    async def _listen(self) -> None:
        """Take commands while nothing is asked. A script's next answer waits for its question."""
        console = self.console
        while console.interactive or self.view.you:
            line = await console.read()
            if await self._obey(line, not console.interactive):
                continue
            if not console.interactive:
                console.put_back(line)
                return
            if line:
                waiting = waiting_for(self.view) + " " if self.view.prompt.seat else ""
                console.say(waiting + _("Type ? for help."))

    async def _obey(self, line: str, whole_word: bool) -> bool:
        if (found := command_in(line, self.view, whole_word)) is None:
            return False
        command, rest = found
        try:
            await command.run(self, rest)
        except WhodunnitError as error:
            self.leaving = False
            self.console.say(explain(error))
        return True
