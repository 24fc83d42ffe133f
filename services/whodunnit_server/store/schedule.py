"""Work that waits in Redis for whichever replica is alive: turn clocks and bot seats."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from whodunnit.lease.v1.lease_pb2 import Lease
from whodunnit.play.v1.table_pb2 import Phase
from whodunnit_server.store.connection import Connection, script
from whodunnit_server.store.keys import SHARDS, Shard, keys_of

CLOCK_RETRY_MS = 3000


class Alarm(NamedTuple):
    """A clock that ran out."""

    game_id: str
    prompt_id: int
    lag_seconds: float


class Tick(NamedTuple):
    alarms: list[Alarm]
    shards_with_jobs: list[Shard]
    games_playing: int


class Schedule:
    def __init__(self, redis: Connection, lease_seconds: float) -> None:
        self._redis = redis
        self._lease_ms = round(lease_seconds * 1000)
        self._ticks = {
            running: [
                script("tick", _tick_keys(shard), int(running), CLOCK_RETRY_MS) for shard in SHARDS
            ]
            for running in (False, True)
        }

    async def tick(self, *, clocks_run: bool) -> Tick:
        replies = await self._redis.run_all(self._ticks[clocks_run])
        alarms = [
            Alarm(*_split(clock), lag_ms / 1000)
            for due, _, _ in replies
            for clock, lag_ms in zip(due[::2], due[1::2], strict=True)
        ]
        with_jobs = [shard for shard, (_, jobs, _) in zip(SHARDS, replies, strict=True) if jobs]
        return Tick(alarms, with_jobs, sum(playing for _, _, playing in replies))

    async def discard(self, alarm: Alarm) -> None:
        """Remove the clock of a game that has expired."""
        clocks = keys_of(alarm.game_id).shard.clocks
        await self._redis.run(("ZREM", clocks, f"{alarm.game_id}:{alarm.prompt_id}"))

    async def claim(self, shard: Shard, limit: int) -> list[Lease]:
        reply = await self._redis.run(script("claim", [shard.leases], self._lease_ms, limit))
        return _leases(*reply)

    async def renew(self, leases: Iterable[Lease]) -> list[Lease]:
        by_shard: defaultdict[Shard, list[str | int]] = defaultdict(list)
        for lease in leases:
            by_shard[keys_of(lease.game_id).shard] += _member(lease), lease.expiry
        replies = await self._redis.run_all(
            [
                script("renew", [shard.leases], self._lease_ms, *pairs)
                for shard, pairs in by_shard.items()
            ]
        )
        return [lease for reply in replies for lease in _leases(*reply)]

    async def release(self, lease: Lease) -> None:
        keys = keys_of(lease.game_id)
        args = (lease.seat, lease.expiry, self._redis.publish, keys.shard.jobs_channel)
        await self._redis.run(
            script("release", (keys.shard.leases, keys.head), _member(lease), *args)
        )


def _tick_keys(shard: Shard) -> list[str]:
    playing = (shard.shelf(Phase.PHASE_PLAYING, private=private) for private in (False, True))
    return [shard.time, shard.clocks, shard.leases, *playing]


def _member(lease: Lease) -> str:
    return f"{lease.game_id}:{lease.seat}"


def _split(member: bytes) -> tuple[str, int]:
    game_id, number = member.decode().split(":")
    return game_id, int(number)


def _leases(expiry: int, members: list[bytes]) -> list[Lease]:
    return [Lease(game_id=game, seat=seat, expiry=expiry) for game, seat in map(_split, members)]
