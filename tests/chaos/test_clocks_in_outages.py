"""An outage has to last for a while, so these tests sleep through theirs."""

import asyncio
import time
from contextlib import contextmanager

from tests.support.api import refused, viewer
from tests.support.stage import patiently, redis_down
from whodunnit.play.v1.play_pb2 import GetViewRequest

OUTAGE_SECONDS = 6
UNNOTICED_SECONDS = 2.5
"""What docs/storage.md says an outage can cost a player."""


@contextmanager
def replica_frozen(stage):
    stage.replica.freeze()
    yield
    stage.replica.thaw()


@contextmanager
def orchestrators_down(stage):
    for index in range(2):
        stage.cluster.kill("orchestrator", index)
    yield
    for index in range(2):
        stage.cluster.start("orchestrator", index)


@contextmanager
def dealer_down(stage):
    stage.cluster.kill("dealer")
    yield
    stage.cluster.start("dealer")


@contextmanager
def movement_frozen(stage):
    stage.cluster.freeze("movement")
    yield
    stage.cluster.thaw("movement")


async def time_left(api, ticket):
    request = GetViewRequest(**viewer(ticket))
    return (await patiently(api.GetView, request)).status.time_left_ms / 1000


async def test_no_outage_uses_up_a_clock(stage, apis):
    for outage in (redis_down, replica_frozen, orchestrators_down, dealer_down, movement_frozen):
        ticket = (await patiently(apis[0].table, turn_seconds=600))[1]
        while await time_left(apis[0], ticket) > 599:
            await asyncio.sleep(0.1)
        started, before = time.monotonic(), await time_left(apis[0], ticket)
        with outage(stage):
            await asyncio.sleep(OUTAGE_SECONDS)
        used = before - await time_left(apis[0], ticket)
        playable = time.monotonic() - started - OUTAGE_SECONDS
        assert used <= playable + UNNOTICED_SECONDS, outage.__name__


async def test_the_other_orchestrator_runs_the_clock_of_a_dead_one(stage, apis):
    tickets = await apis[0].table(turn_seconds=2)
    async with apis[0].watching(tickets[1]) as ann, apis[1].watching(tickets[2]) as bob:
        await ann.reach(1)
        await bob.until(lambda: bob.status and not bob.status.away)
        stage.cluster.kill("orchestrator", 0)
        rung = len(bob.of_kind("timed_out"))
        await bob.until(lambda: len(bob.of_kind("timed_out")) > rung and bob.status.away == [1])
    stage.cluster.start("orchestrator", 0)


async def test_a_frozen_redis_is_unavailable_and_its_late_commit_counts_once(stage, apis):
    ticket = (await apis[0].table())[1]
    line = (ticket, {"say": {"text": "Once"}}, 0, "frozen")
    stage.redis.freeze()
    with refused("UNAVAILABLE", "UNAVAILABLE", "Redis"):
        await apis[0].act(*line)
    stage.redis.thaw()
    position = await patiently(apis[1].act, *line)
    entries = (await apis[1].record(ticket)).entries
    assert [entry.event.position for entry in entries if entry.event.said.text] == [position]
