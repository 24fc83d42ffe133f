"""Watch and Play: streams that catch up from any position, then follow."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import contextmanager
from functools import partial

from whodunnit.play.v1 import play_pb2 as pb
from whodunnit.play.v1.errors_pb2 import Reason
from whodunnit.play.v1.table_pb2 import PHASE_LOBBY, PHASE_OVER
from whodunnit_server.orchestrator import access
from whodunnit_server.orchestrator.acting import act
from whodunnit_server.orchestrator.answers import Answers
from whodunnit_server.orchestrator.audience import Audience, status_of
from whodunnit_server.orchestrator.cached_game import CachedGame
from whodunnit_server.orchestrator.games import Games
from whodunnit_server.orchestrator.pages import encode, encode_events
from whodunnit_server.orchestrator.watcher import Watcher
from whodunnit_server.refusal import Refusal
from whodunnit_server.runtime import metrics
from whodunnit_server.store.games import Version
from whodunnit_server.store.news import News

PAGE_LINES = 512

_MORE = encode(pb.Update(more=True))


class Streams:
    def __init__(self, games: Games, news: News, heartbeat_seconds: float) -> None:
        self._games = games
        self._news = news
        self._heartbeat = heartbeat_seconds
        self._audiences: dict[str, Audience] = {}
        self._draining = False

    def drain(self) -> None:
        self._draining = True
        for audience in self._audiences.values():
            for watcher in audience.watchers:
                watcher.dismiss(_stopping())

    async def follow(
        self, request: pb.WatchRequest, actions: AsyncIterator[pb.PlayRequest] | None = None
    ) -> AsyncGenerator[bytes]:
        game, viewer = await self._games.visit(request.game_id, request.token, request.invitation)
        cursor = Version(request.after, request.stamp if request.after else 0)
        watcher = Watcher(viewer, cursor, await status_of(game, self._games.store))
        limits, game_id = self._games.limits, game.keys.id
        places = limits.seat_streams if viewer.seat else limits.onlookers
        acting = partial(act, game, limits, request.token) if viewer.seat else _only_looking
        with limits.streams.take(limits.client()), watcher.place as place:
            place.enter_context(places.take((game_id, viewer)))
            audience = place.enter_context(self._seated(game, watcher))
            answers = place.enter_context(Answers(game_id, acting, actions, watcher.wake))
            for_good = not request.token
            while True:
                news, message = watcher.listen(), b""
                if watcher.cursor != game.version and watcher.cursor not in audience.pages:
                    message, watcher.cursor = await self._read(game, watcher.cursor, viewer.seat)
                while page := audience.pages.get(watcher.cursor):
                    message += page.private.get(viewer.seat, page.public)
                    watcher.cursor = page.end
                if watcher.dismissal:
                    raise watcher.dismissal
                caught_up, phase = watcher.cursor == game.version, game.state.view.phase
                if not for_good:
                    # A seat in a lobby can pass to somebody else, and a stand-in can be sent away.
                    access.player(game.state, request.token)
                    for_good = viewer.owner and caught_up and phase != PHASE_LOBBY
                if watcher.status_due:
                    message += _status(watcher, audience.pulse.period)
                    # Its clock is that of the open prompt, so it is sent again after a backlog.
                    watcher.status_due = not caught_up
                message += answers.take() if caught_up else _MORE
                if message:
                    yield message
                if caught_up and phase == PHASE_OVER and not request.linger and answers.idle:
                    return
                if caught_up:
                    await news

    @contextmanager
    def _seated(self, game: CachedGame, watcher: Watcher) -> Iterator[Audience]:
        if self._draining:
            raise _stopping()
        audience = self._audiences.get(game.keys.id)
        if audience is None:
            audience = Audience(game, self._games.store, self._news, self._heartbeat)
            self._audiences[game.keys.id] = audience
        audience.admit(watcher)
        metrics.WATCHERS.inc()
        try:
            yield audience
        finally:
            metrics.WATCHERS.dec()
            audience.see_off(watcher)
            if not audience.watchers:
                self._audiences.pop(game.keys.id).close()
                self._games.let_go(game)

    async def _read(self, game: CachedGame, cursor: Version, seat: int) -> tuple[bytes, Version]:
        """Return the next events from Redis, and where they end."""
        after = cursor.position
        if after >= game.version.position:
            await game.refresh()
        # Never past the cached version: only that much is known to be safely stored.
        last = min(game.version.position, after + PAGE_LINES)
        lines = await self._games.store.read(game.keys, max(after, 1), last)
        if after:
            if not lines or cursor.stamp not in (0, lines[0].stamp):
                raise Refusal(
                    Reason.REASON_HISTORY_CHANGED,
                    f"The server does not have the events up to {after} that you have. "
                    "Drop them, and watch again from position 0.",
                )
            cursor = Version(after, lines.pop(0).stamp)
        if after + len(lines) < last:
            await game.refresh()
        # End where a commit does, so that the page has a stamp to resume with.
        while lines and not lines[-1].stamp:
            lines.pop()
        end = Version(after + len(lines), lines[-1].stamp) if lines else cursor
        return encode_events([line.entry for line in lines], end, seat), end


def _status(watcher: Watcher, heartbeat_seconds: float) -> bytes:
    (seat, owner), shared = watcher.viewer, watcher.status
    status = pb.Status(
        you=seat,
        away=[other for other in shared.away if other != seat or not owner],
        time_left_ms=shared.time_left_ms,
        heartbeat_ms=round(heartbeat_seconds * 1000),
    )
    return encode(pb.Update(status=status))


async def _only_looking(_: pb.ActRequest) -> int:
    """An onlooker's actions do not queue with those of the players."""
    raise access.no_token()


def _stopping() -> Refusal:
    return Refusal(Reason.REASON_UNAVAILABLE, "This server is stopping. Reconnect to go on.")
