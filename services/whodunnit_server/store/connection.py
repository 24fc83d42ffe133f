"""The connection to Redis, and what its failures mean to a caller."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from hashlib import sha1
from importlib.resources import files
from typing import Any, TypeAlias

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.client import PubSub
from redis.exceptions import NoScriptError, OutOfMemoryError, RedisError

from whodunnit.play.v1.errors_pb2 import Reason
from whodunnit_server.refusal import Refusal
from whodunnit_server.runtime.logs import log
from whodunnit_server.runtime.settings import Settings
from whodunnit_server.store.keys import Shard

TIMEOUT_SECONDS = 5.0
REPLICA_WAIT_MS = 2000

Command: TypeAlias = Sequence[str | bytes | int]

_SOURCES: dict[str, str] = {}


def script(name: str, keys: Sequence[str], *args: str | bytes | int) -> Command:
    """Return the command that runs one of the files in scripts/."""
    return ("EVALSHA", _digest(name), len(keys), *keys, *args)


@cache
def _digest(name: str) -> str:
    folder = files(__package__) / "scripts"
    source = "".join((folder / f"{part}.lua").read_text("utf-8") for part in ("time", name))
    digest = sha1(source.encode(), usedforsecurity=False).hexdigest()
    _SOURCES[digest] = source
    return digest


class Connection:
    """Sends nothing twice: after a lost reply, only the caller can tell what is safe."""

    publish = "PUBLISH"

    def __init__(self, settings: Settings) -> None:
        pool = BlockingConnectionPool.from_url(
            settings.redis_url,
            max_connections=64,
            timeout=TIMEOUT_SECONDS,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            protocol=2,
        )
        self._redis: Any = Redis.from_pool(pool)
        self._wait_replicas = settings.redis_wait_replicas

    async def run(self, command: Command) -> Any:
        with _refusals():
            try:
                return await self._redis.execute_command(*command)
            except NoScriptError:
                # A restart or a failover empties the script cache, and EVAL fills it again.
                return await self._redis.execute_command(*_with_source(command))

    async def run_all(self, commands: Sequence[Command]) -> list[Any]:
        """Run commands in one round trip, but not as one transaction."""
        with _refusals():
            pipeline = self._redis.pipeline(transaction=False)
            for command in commands:
                pipeline.execute_command(*command)
            replies: list[Any] = await pipeline.execute(raise_on_error=False)
            for index, reply in enumerate(replies):
                if isinstance(reply, NoScriptError):
                    replies[index] = await self.run(commands[index])
                elif isinstance(reply, Exception):
                    raise reply
            return replies

    async def settle(self, shard: Shard) -> None:
        """Wait until enough replicas have everything that was written to a shard so far."""
        if self._wait_replicas:
            # WAIT covers only the writes of its own connection, so give it one.
            wait = ("WAIT", self._wait_replicas, REPLICA_WAIT_MS)
            _, replicas = await self.run_all([("INCR", shard.barrier), wait])
            if replicas < self._wait_replicas:
                raise Refusal(Reason.REASON_UNAVAILABLE, "Redis lacks replicas. Try again shortly.")

    async def subscribers(self, channels: Sequence[str]) -> list[int]:
        with _refusals():
            return [count for _, count in await self._redis.pubsub_numsub(*channels)]

    def pubsub(self) -> PubSub:
        subscriber: PubSub = self._redis.pubsub()
        return subscriber

    async def close(self) -> None:
        await self._redis.aclose()


def _with_source(command: Command) -> Command:
    return ("EVAL", _SOURCES[str(command[1])], *command[2:])


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except OutOfMemoryError:
        raise Refusal(
            Reason.REASON_STORE_FULL, "Redis is out of memory. Try again shortly."
        ) from None
    except (RedisError, OSError) as error:
        log.warning("redis failed", error=type(error).__name__, cause=str(error)[:200])
        raise Refusal(Reason.REASON_UNAVAILABLE, "Redis is away. Try again shortly.") from None
