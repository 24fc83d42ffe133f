"""When a game's streams are due a heartbeat."""

import asyncio
from contextvars import Context
from typing import Protocol

ROLL_CALL_PERIODS = 3
QUIET_PERIODS = 6
"""After so many without an event, a table that has no clock running dozes off."""
DOZING_PERIODS = 5
"""With the default period, that stays under the minute of silence that most proxies allow."""
STEPS = 100


class Patient(Protocol):
    def beat(self, *, silent: bool) -> None:
        """If `silent`, the streams have had nothing for a period."""

    def may_doze(self) -> bool: ...


class Pulse:
    """Beats once a period. Events are a sign of life too, and put the next beat off.

    A beat also finds who left without a word, so even a lively game gets one now and then.
    """

    def __init__(self, period: float, patient: Patient) -> None:
        self.period = self._waking_period = period
        self._patient = patient
        self._loop = asyncio.get_running_loop()
        self._beaten = self._heard = self._stirred = self._loop.time()
        self._wait()

    def stir(self) -> None:
        self._heard = self._stirred = self._loop.time()
        if self.period != self._waking_period:
            # At once, for the clients to learn the period.
            self._timer.cancel()
            self._beat(silent=True)

    def stop(self) -> None:
        self._timer.cancel()
        del self._patient  # or only the cycle collector could free the two

    def _due(self) -> float:
        due = min(self._heard + self.period, self._beaten + ROLL_CALL_PERIODS * self.period)
        # A little early, so that many games share a wake-up and a batch for Redis.
        return due - due % (self.period / STEPS)

    def _wait(self) -> None:
        due = self._due()
        self._timer = self._loop.call_at(due, self._check, due, context=Context())

    def _check(self, awaited: float) -> None:
        if self._due() == awaited:
            self._beat(silent=self._heard <= self._beaten + (ROLL_CALL_PERIODS - 1) * self.period)
        else:
            self._wait()

    def _beat(self, *, silent: bool) -> None:
        now = self._beaten = self._loop.time()
        if silent:
            self._heard = now
        quiet_periods = round((now - self._stirred) / self._waking_period)
        dozes = quiet_periods >= QUIET_PERIODS and self._patient.may_doze()
        self.period = self._waking_period * (DOZING_PERIODS if dozes else 1)
        self._wait()
        self._patient.beat(silent=silent)
