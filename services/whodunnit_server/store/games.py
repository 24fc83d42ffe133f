"""Reading and writing games."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from whodunnit import views
from whodunnit.play.v1.errors_pb2 import Reason
from whodunnit.play.v1.record_pb2 import Entry
from whodunnit.play.v1.table_pb2 import Phase, View
from whodunnit.store.v1.store_pb2 import Line, State
from whodunnit_server.refusal import Refusal
from whodunnit_server.runtime.settings import Settings
from whodunnit_server.store.connection import Connection, script
from whodunnit_server.store.keys import SHARDS, GameKeys, keys_of

FORMAT = b"1"
FEW_LINES = 64


class Version(NamedTuple):
    """A point in a log. The stamp tells it from the same position in a history that was lost."""

    position: int = 0
    stamp: int = 0

    def __str__(self) -> str:
        return f"{self.position}:{self.stamp}"

    @classmethod
    def parse(cls, text: bytes) -> Self:
        return cls(*map(int, text.split(b":")))


@dataclass
class Snapshot:
    version: Version
    state: State
    receipts: bytearray


class GameStore:
    def __init__(self, redis: Connection, settings: Settings) -> None:
        self._redis = redis
        self._settings = settings

    async def load(self, keys: GameKeys, known: Version) -> tuple[Snapshot, list[Entry]] | None:
        """Return a game unless it is still at the known version.

        The entries that lead there from the known version come along, if there are few.
        """
        names = (keys.head, keys.log, keys.receipts)
        reply = await self._redis.run(script("load", names, str(known), known.position, FEW_LINES))
        if not reply:
            raise unknown_game(keys.id)
        if len(reply) == 1:
            return None
        version, stored_format, state, receipts, raw = reply
        if stored_format != FORMAT:
            raise Refusal(Reason.REASON_UNAVAILABLE, "A newer release stored this game. Upgrade.")
        await self._redis.settle(keys.shard)
        lines = [Line.FromString(line) for line in raw]
        follows = lines and lines[0].stamp == known.stamp
        snapshot = Snapshot(Version.parse(version), State.FromString(state), bytearray(receipts))
        return snapshot, [line.entry for line in lines[1:]] if follows else []

    async def read(self, keys: GameKeys, first: int, last: int) -> list[Line]:
        """Return the lines from one position to another, both included."""
        raw = await self._redis.run(("LRANGE", keys.log, first - 1, last - 1))
        return [Line.FromString(line) for line in raw]

    async def commit(
        self, keys: GameKeys, base: Snapshot, state: State, entries: Sequence[Entry], receipt: bytes
    ) -> Version | None:
        """Store a change and return the new version, or None if the game has left its base.

        After a Refusal, the change may or may not be stored.
        """
        view, shard = state.view, keys.shard
        version = Version(view.position, secrets.randbelow(2**32 - 1) + 1)
        lines = [Line(entry=entry) for entry in entries]
        lines[-1].stamp = version.stamp
        shelves = (
            shard.shelf(phase, private=view.options.private)
            for phase in (view.phase, base.state.view.phase or view.phase)
        )
        timed = view.options.turn_seconds and view.prompt.id
        command = script(
            "commit",
            (keys.head, keys.log, keys.receipts, shard.time, shard.clocks, shard.leases, *shelves),
            keys.id,
            str(base.version),
            str(version),
            state.SerializeToString(),
            receipt,
            self._ttl_seconds(view) * 1000,
            f"{keys.id}:{view.prompt.id}" if timed else "",
            view.options.turn_seconds * 1000,
            _awaited_bot(view),
            self._redis.publish,
            keys.channel,
            shard.jobs_channel,
            *(line.SerializeToString() for line in lines),
        )
        if not await self._redis.run(command):
            return None
        await self._redis.settle(shard)
        return version

    async def time_left_ms(self, keys: GameKeys) -> int:
        return int(await self._redis.run(script("time_left", (keys.head, keys.shard.time))))

    async def absent(self, keys: GameKeys, seats: Sequence[int]) -> list[int]:
        """Return those of the seats that have no stream open on any replica."""
        if not seats:
            return []
        counts = await self._redis.subscribers([keys.seat_channel(seat) for seat in seats])
        return [seat for seat, count in zip(seats, counts, strict=True) if not count]

    async def public_games(self, phase: Phase.ValueType, limit: int) -> list[View]:
        """Return all-seeing views, the most recently active first."""
        shelves = await self._redis.run_all(
            [("ZREVRANGE", shard.shelf(phase), 0, limit - 1, "WITHSCORES") for shard in SHARDS]
        )
        by_expiry = sorted(
            (float(expiry), game_id.decode())
            for shelf in shelves
            for game_id, expiry in zip(shelf[::2], shelf[1::2], strict=True)
        )
        heads = (keys_of(game_id).head for _, game_id in reversed(by_expiry[-limit:]))
        stored = await self._redis.run_all([("HMGET", head, "format", "state") for head in heads])
        return [State.FromString(state).view for kind, state in stored if kind == FORMAT]

    def _ttl_seconds(self, view: View) -> int:
        if view.phase == Phase.PHASE_LOBBY:
            return self._settings.lobby_ttl_seconds
        return self._settings.game_ttl_seconds


def unknown_game(game_id: str) -> Refusal:
    return Refusal(
        Reason.REASON_UNKNOWN_GAME,
        f"There is no game {game_id}. Check the id; a game that nobody plays also expires.",
    )


def _awaited_bot(view: View) -> int:
    if not view.prompt.seat:
        return 0
    seat = views.seat_of(view, view.prompt.seat)
    return seat.number if seat.bot or seat.stand_in else 0
