"""When a game's streams are due a heartbeat."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from time import monotonic
from typing import Protocol

ROLL_CALL_PERIODS = 3
"""A beat also finds who left without a word, so even a lively game gets one now and then."""
QUIET_PERIODS = 6
"""After so many without an event, a table without a clock dozes off."""
CROWD = 2000
"""With more watched games than this it dozes at once, or heartbeats would crowd out the moves."""
DOZING_PERIODS = 5
"""With the default period, that stays under the minute of silence that most proxies allow."""
EARLY = 0.02
"""The share of its period that a beat may be early, so that many share a wake-up."""


class Listeners(Protocol):
    def beat(self, *, silent: bool) -> None:
        """If `silent`, the streams are due a heartbeat."""

    def may_doze(self) -> bool: ...


class Pacemaker:
    """One timer for all games. Each period has a queue, with the longest silence first."""

    def __init__(self, period: float, clock: Callable[[], float] = monotonic) -> None:
        self.period = period
        self.clock = clock
        self.queues: dict[float, OrderedDict[Pulse, float]] = {
            each: OrderedDict() for each in (period, period * DOZING_PERIODS)
        }

    async def run(self) -> None:
        while True:
            await asyncio.sleep(self.tick() - self.clock())

    @property
    def crowded(self) -> bool:
        return sum(map(len, self.queues.values())) > CROWD

    def tick(self) -> float:
        """Beat where that is due, and return when to tick again."""
        now = self.clock()
        again = now + self.period
        for period, queue in self.queues.items():
            while queue:
                pulse, heard = next(iter(queue.items()))
                if heard + period * (1 - EARLY) > now:
                    again = min(again, heard + period)
                    break
                pulse.beat(now)
        return again


class Pulse:
    """One game's. Events are a sign of life too, and put the next heartbeat off."""

    def __init__(self, pacemaker: Pacemaker, listeners: Listeners) -> None:
        self.period = pacemaker.period
        self._pacemaker = pacemaker
        self._listeners = listeners
        self._stirred = self._beaten = pacemaker.queues[self.period][self] = pacemaker.clock()

    def stir(self) -> None:
        now = self._stirred = self._pacemaker.clock()
        if self.period > self._pacemaker.period and not self._dozes(now):
            self.beat(now)  # At once, for the clients to learn the period.
            return
        self._queue_up(self.period, now)
        if now >= self._beaten + ROLL_CALL_PERIODS * self._pacemaker.period:
            self._beaten = now
            self._listeners.beat(silent=False)

    def beat(self, now: float) -> None:
        self._queue_up(self._pacemaker.period * (DOZING_PERIODS if self._dozes(now) else 1), now)
        self._beaten = now
        self._listeners.beat(silent=True)

    def stop(self) -> None:
        del self._pacemaker.queues[self.period][self]
        del self._listeners  # or only the cycle collector could free the two

    def _dozes(self, now: float) -> bool:
        quiet = round((now - self._stirred) / self._pacemaker.period) >= QUIET_PERIODS
        return (quiet or self._pacemaker.crowded) and self._listeners.may_doze()

    def _queue_up(self, period: float, now: float) -> None:
        queues = self._pacemaker.queues
        del queues[self.period][self]
        self.period, queues[period][self] = period, now
