"""A replica's one subscription to Redis. News only wakes a reader: losing some costs delay."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeAlias

from redis.exceptions import RedisError

from whodunnit_server.refusal import Refusal
from whodunnit_server.runtime.logs import log
from whodunnit_server.store.connection import Connection

RECONNECT_SECONDS = 0.5

Listener: TypeAlias = Callable[[bytes | None], None]
"""Gets each message, and None whenever the subscription begins anew and news may be missing."""


class News:
    def __init__(self, redis: Connection) -> None:
        self._redis = redis
        self._listeners: dict[str, Listener] = {}
        self._changed: set[str] = set()
        self._outbox: set[str] = set()
        self._work = asyncio.Event()

    def follow(self, channel: str, listener: Listener) -> None:
        self._listeners[channel] = listener
        self._note(channel)

    def unfollow(self, channel: str) -> None:
        del self._listeners[channel]
        self._note(channel)

    def poke(self, channel: str) -> None:
        """Publish an empty message soon, if Redis is there."""
        self._outbox.add(channel)
        self._work.set()

    async def run(self) -> None:
        while True:
            pubsub: Any = self._redis.pubsub()
            self._changed = set(self._listeners)
            self._work.set()
            try:
                await pubsub.connect()
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._send(pubsub))
                    tasks.create_task(self._receive(pubsub))
            except* (RedisError, OSError, Refusal) as failures:
                log.warning("subscription lost", error=type(failures.exceptions[0]).__name__)
            finally:
                await pubsub.aclose()
            await asyncio.sleep(RECONNECT_SECONDS)

    def _note(self, channel: str) -> None:
        self._changed.add(channel)
        self._work.set()

    async def _send(self, pubsub: Any) -> None:
        while await self._work.wait():
            self._work.clear()
            changed, self._changed = self._changed, set()
            pokes, self._outbox = self._outbox, set()
            wanted = changed & self._listeners.keys()
            if wanted:
                await pubsub.subscribe(*wanted)
            if unwanted := changed - wanted:
                await pubsub.unsubscribe(*unwanted)
            if pokes:
                await self._redis.run_all([(self._redis.publish, name, "") for name in pokes])

    async def _receive(self, pubsub: Any) -> None:
        while True:
            message = await pubsub.get_message(timeout=None)
            if not message or message["type"] not in ("message", "subscribe"):
                continue
            if listener := self._listeners.get(message["channel"].decode()):
                listener(message["data"] if message["type"] == "message" else None)
