"""When a game's streams are due a heartbeat."""

import asyncio
from collections.abc import Callable
from contextvars import Context

SPARED_BEATS = 2
"""A heartbeat also finds who left without a word, so even a lively game gets one now and then."""
STEPS = 100


class Pulse:
    """Beats once a period. Events are a sign of life too, and put the next beat off."""

    def __init__(self, period: float, beat: Callable[[], None]) -> None:
        self._period = period
        self._beat = beat
        self._loop = asyncio.get_running_loop()
        self._beaten = self._stirred = self._loop.time()
        self._wait()

    def stir(self) -> None:
        self._stirred = self._loop.time()

    def stop(self) -> None:
        self._timer.cancel()

    def _due(self) -> float:
        due = min(self._stirred, self._beaten + SPARED_BEATS * self._period) + self._period
        # A little early, so that many games share a wake-up and a batch for Redis.
        return due - due % (self._period / STEPS)

    def _wait(self) -> None:
        due = self._due()
        self._timer = self._loop.call_at(due, self._check, due, context=Context())

    def _check(self, awaited: float) -> None:
        if self._due() == awaited:
            self._beaten = self._stirred = self._loop.time()
            self._beat()
        self._wait()
