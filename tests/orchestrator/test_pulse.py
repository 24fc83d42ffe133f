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
        return SimpleNamespace(cancel=lambda: None)

    def run_until(self, end):
        while self.timer[0] <= end:
            self.now, callback, args = self.timer
            callback(*args)
        self.now = end


@pytest.fixture
def beats_of(monkeypatch):
    """Gives each beat's moment, whether it is a heartbeat, and the period that it promises."""

    def beats_of(events, end, *, may_doze=False):
        clock, beats = Clock(), []
        monkeypatch.setattr(asyncio, "get_running_loop", lambda: clock)
        patient = SimpleNamespace(
            beat=lambda silent: beats.append((round(clock.now), silent, pulse.period)),
            may_doze=lambda: may_doze,
        )
        pulse = Pulse(10, patient)
        for moment in events:
            clock.run_until(moment)
            pulse.stir()
        clock.run_until(end)
        return beats

    return beats_of


@pytest.mark.parametrize(
    ("events", "moments"), [([], [10, 20, 30, 40]), ([4, 13], [23, 33, 43])], ids=str
)
def test_events_put_a_heartbeat_off(beats_of, events, moments):
    assert beats_of(events, 45) == [(moment, True, 10) for moment in moments]


def test_a_lively_game_has_roll_calls_that_do_not_pass_for_heartbeats(beats_of):
    assert beats_of(range(1, 58), 70) == [(30, False, 10), (60, False, 10), (67, True, 10)]


def test_a_quiet_table_dozes_off_after_saying_so_and_an_event_wakes_it(beats_of):
    beats = beats_of([175], 190, may_doze=True)
    assert all(silent for _, silent, _ in beats)
    assert [period for *_, period in beats] == [10] * 5 + [50] * 3 + [10] * 2
    assert [moment for moment, *_ in beats] == pytest.approx(
        [10, 20, 30, 40, 50, 60, 110, 160, 175, 185], abs=2
    )


def test_a_table_with_a_running_clock_stays_awake(beats_of):
    assert {period for *_, period in beats_of([], 300)} == {10}
