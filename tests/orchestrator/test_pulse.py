import asyncio
from types import SimpleNamespace

import pytest

from whodunnit_server.orchestrator.pulse import Pulse


class Clock:
    """Stands in for the event loop, with room for one timer."""

    now = 0.0

    def time(self):
        return self.now

    def call_at(self, when, callback, *args, context):
        self.timer = (when, callback, args)
        return SimpleNamespace()

    def run_until(self, end):
        while self.timer[0] <= end:
            self.now, callback, args = self.timer
            callback(*args)
        self.now = end


@pytest.mark.parametrize(
    ("events", "beats"),
    [
        ([], [10, 20, 30, 40, 50, 60]),
        ([4, 13], [23, 33, 43, 53, 63]),
        (range(1, 65), [30, 60]),
    ],
)
def test_events_put_a_beat_off_but_not_for_ever(monkeypatch, events, beats):
    clock, heard = Clock(), []
    monkeypatch.setattr(asyncio, "get_running_loop", lambda: clock)
    pulse = Pulse(10, lambda: heard.append(clock.now))
    for moment in events:
        clock.run_until(moment)
        pulse.stir()
    clock.run_until(65)
    assert heard == pytest.approx(beats, abs=0.7)
    assert all(actual <= promised for actual, promised in zip(heard, beats, strict=True))
