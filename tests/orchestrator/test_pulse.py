from types import SimpleNamespace

import pytest

from whodunnit_server.orchestrator.pulse import CROWD, Pacemaker, Pulse


def beats_of(events, end, *, may_doze=False, crowd_until=-1):
    """Each beat's second, whether it is a heartbeat, and the period that it promises."""
    clock, beats = SimpleNamespace(now=0), []
    listeners = SimpleNamespace(
        beat=lambda silent: beats.append((clock.now, silent, pulse.period)),
        may_doze=lambda: may_doze,
    )
    pacemaker = Pacemaker(10, lambda: clock.now)
    pulse, due = Pulse(pacemaker, listeners), 0
    stranger = SimpleNamespace(beat=lambda silent: None, may_doze=lambda: True)
    crowd = [Pulse(pacemaker, stranger) for _ in range(CROWD if crowd_until >= 0 else 0)]
    for clock.now in range(end):
        if clock.now == crowd_until:
            crowd.pop().stop()
        if clock.now in events:
            pulse.stir()
        if clock.now >= due:
            due = pacemaker.tick()
    return beats


@pytest.mark.parametrize(
    ("events", "moments"), [([], [10, 20, 30, 40]), ([4, 13], [23, 33, 43])], ids=str
)
def test_events_put_a_heartbeat_off(events, moments):
    assert beats_of(events, 45) == [(moment, True, 10) for moment in moments]


def test_a_lively_game_has_roll_calls_that_do_not_pass_for_heartbeats():
    assert beats_of(range(1, 64), 75) == [(30, False, 10), (60, False, 10), (73, True, 10)]


def test_a_quiet_table_dozes_off_after_saying_so_and_an_event_wakes_it():
    beats = beats_of([175], 190, may_doze=True)
    assert all(silent for _, silent, _ in beats)
    assert [period for *_, period in beats] == [10] * 5 + [50] * 3 + [10] * 2
    assert [moment for moment, *_ in beats] == [10, 20, 30, 40, 50, 60, 110, 160, 175, 185]


def test_in_a_crowd_a_table_dozes_after_saying_so_and_until_the_crowd_has_gone():
    assert beats_of([25, 45, 105, 115], 130, may_doze=True, crowd_until=110) == [
        (10, True, 50),
        (45, False, 50),
        (95, True, 50),
        (115, True, 10),
        (125, True, 10),
    ]


def test_a_table_with_a_clock_stays_awake():
    assert {period for *_, period in beats_of([], 300, crowd_until=150)} == {10}


def test_a_stopped_pulse_beats_no_more_and_holds_up_no_other():
    clock, beats = SimpleNamespace(now=0), []
    pacemaker = Pacemaker(10, lambda: clock.now)
    pulses = [
        Pulse(pacemaker, SimpleNamespace(beat=lambda silent, name=name: beats.append(name)))
        for name in "abc"
    ]
    pulses[0].stop()
    clock.now = 4
    pulses[1].stir()
    clock.now = 10
    assert pacemaker.tick() == 14
    assert beats == ["c"]
