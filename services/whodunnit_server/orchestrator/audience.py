"""Everybody who watches one game on this replica, and the task that keeps them informed."""

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack
from contextvars import Context
from dataclasses import dataclass, field
from functools import partial

from whodunnit import views
from whodunnit.play.v1.errors_pb2 import Reason
from whodunnit.play.v1.play_pb2 import Status, Update, WatchResponse
from whodunnit.play.v1.record_pb2 import Entry
from whodunnit_server.orchestrator.access import Viewer
from whodunnit_server.orchestrator.cached_game import CachedGame
from whodunnit_server.orchestrator.pulse import Pulse
from whodunnit_server.refusal import Refusal
from whodunnit_server.store.games import GameStore, Version
from whodunnit_server.store.news import News

RECENT_PAGES = 4
MISSED_BEATS = 3
RETRY_SECONDS = 1.0
PRESENCE_DELAY_SECONDS = 0.5
"""A client that reconnects within this time is never shown as away."""


def encode(update: Update) -> bytes:
    """Serialise an update as a WatchResponse, which is a PlayResponse too.

    Protobuf merges messages that are joined end to end, so a stream can send several as one.
    """
    return WatchResponse(update=update).SerializeToString()


class Page:
    """A run of entries, serialised once for each seat and once for all onlookers."""

    def __init__(self, entries: Sequence[Entry], end: Version) -> None:
        self.end = end
        self._entries = entries
        self._insiders = {seat for e in entries for secret in e.secrets for seat in secret.seats}
        self._encoded: dict[int, bytes] = {}

    def seen_by(self, seat: int) -> bytes:
        viewer = seat if seat in self._insiders else views.ONLOOKER
        if viewer not in self._encoded:
            response = WatchResponse()
            update = response.update
            update.stamp = self.end.stamp
            update.events.extend([views.seen_by(entry, viewer) for entry in self._entries])
            self._encoded[viewer] = response.SerializeToString()
        return self._encoded[viewer]


@dataclass(eq=False)
class Watcher:
    """Has no queue: one who falls behind reads from Redis, so he costs no memory."""

    viewer: Viewer
    cursor: Version
    status: Status
    status_due: bool = True
    missed_beats: int = 0
    wake: asyncio.Event = field(default_factory=asyncio.Event)
    dismissal: Refusal | None = None
    place: ExitStack = field(default_factory=ExitStack)
    """All that he holds at the table. A stream that is stuck in a write cannot give it back."""

    def dismiss(self, refusal: Refusal) -> None:
        self.dismissal = refusal
        self.wake.set()

    def tell(self, status: Status | None, *, beat: bool) -> None:
        """Pass on a status if it is news, or if a heartbeat is due."""
        self.missed_beats += beat
        if self.missed_beats > MISSED_BEATS:
            message = "This stream was not read for too long. Resume from your last position."
            self.dismiss(Refusal(Reason.REASON_LIMIT_REACHED, message))
            self.place.close()
        elif beat or (status is not None and status.away != self.status.away):
            self.status, self.status_due = status or self.status, True
            self.wake.set()


async def status_of(game: CachedGame, store: GameStore) -> Status:
    view = game.state.view
    people = [seat.number for seat in view.seats if not seat.bot and not seat.resigned]
    status = Status(away=await store.absent(game.keys, people))
    if view.options.turn_seconds:
        status.time_left_ms = await store.time_left_ms(game.keys)
    return status


class Audience:
    def __init__(self, game: CachedGame, store: GameStore, news: News, heartbeat: float) -> None:
        self.game = game
        self.watchers: set[Watcher] = set()
        self.pages: dict[Version, Page] = {}
        """The latest changes, each under the version that it follows."""
        self._store = store
        self._news = news
        self._announced = 0
        self._look_again = False
        self._beat_due = False
        self._retrying = False
        self._nudge = asyncio.Event()
        self._later = partial(asyncio.get_running_loop().call_later, context=Context())
        self._pulse = Pulse(heartbeat, self._beat)
        # An empty context, or its logs would carry the id of the first watcher's request.
        self._keeper = asyncio.create_task(self._keep(), context=Context())
        game.on_change = self._changed
        news.follow(game.keys.channel, self._hear)

    def admit(self, watcher: Watcher) -> None:
        if watcher.viewer.owner and not self._has(watcher.viewer):
            keys = self.game.keys
            channel = keys.seat_channel(watcher.viewer.seat)
            self._news.follow(channel, lambda _: self._news.poke(keys.channel))
        self.watchers.add(watcher)

    def see_off(self, watcher: Watcher) -> None:
        self.watchers.remove(watcher)
        if watcher.viewer.owner and not self._has(watcher.viewer):
            self._news.unfollow(self.game.keys.seat_channel(watcher.viewer.seat))
            self._news.poke(self.game.keys.channel)

    def close(self) -> None:
        self._news.unfollow(self.game.keys.channel)
        self.game.on_change = None
        self._keeper.cancel()
        self._pulse.stop()

    def _has(self, viewer: Viewer) -> bool:
        return any(watcher.viewer == viewer for watcher in self.watchers)

    def _changed(self, left: Version, entries: Sequence[Entry]) -> None:
        if entries:
            self._pulse.stir()
            self.pages[left] = Page(entries, self.game.version)
            if len(self.pages) > RECENT_PAGES:
                del self.pages[next(iter(self.pages))]
        else:
            self.pages.clear()
        for watcher in self.watchers:
            watcher.wake.set()

    def _hear(self, message: bytes | None) -> None:
        """A message is a new version, or empty if somebody came or went."""
        if not message:
            self._later(0 if message is None else PRESENCE_DELAY_SECONDS, self._look)
        elif (position := Version.parse(message).position) > self.game.version.position:
            self._announced = position
            self._nudge.set()

    def _look(self) -> None:
        self._look_again = True
        self._nudge.set()

    def _retry(self) -> None:
        self._retrying = False
        self._look()

    def _beat(self) -> None:
        self._beat_due = True
        self._look()

    async def _keep(self) -> None:
        while await self._nudge.wait():
            self._nudge.clear()
            beat, self._beat_due = self._beat_due, False
            # Most news is the echo of this replica's own commit.
            if self._look_again or self._announced > self.game.version.position:
                status = await self._catch_up(thorough=self._look_again)
                for watcher in list(self.watchers):
                    watcher.tell(status, beat=beat)

    async def _catch_up(self, *, thorough: bool) -> Status | None:
        self._look_again = False
        try:
            await self.game.refresh(unless_at=None if thorough else self._announced)
            return await status_of(self.game, self._store) if thorough else None
        except Refusal as refusal:
            # Streams outlast an outage of Redis, with heartbeats, but not their game.
            if refusal.reason == Reason.REASON_UNKNOWN_GAME:
                for watcher in self.watchers:
                    watcher.dismiss(refusal)
            # News that could not be followed up does not come again.
            if not self._retrying:
                self._retrying = True
                self._later(RETRY_SECONDS, self._retry)
            return None
