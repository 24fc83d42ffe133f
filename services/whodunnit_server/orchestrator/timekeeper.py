"""Runs the turn clocks. Every replica does, and the version check lets one of them win."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from whodunnit.play.v1.errors_pb2 import Reason
from whodunnit.play.v1.record_pb2 import Command
from whodunnit_server.engine.commands import execute
from whodunnit_server.orchestrator.draft import Draft
from whodunnit_server.orchestrator.games import Games
from whodunnit_server.orchestrator.leases import Leases
from whodunnit_server.refusal import Refusal
from whodunnit_server.runtime import metrics
from whodunnit_server.runtime.logs import log, request_context
from whodunnit_server.store.schedule import Alarm, Schedule

TICK_SECONDS = 0.5


class Timekeeper:
    def __init__(
        self, games: Games, schedule: Schedule, leases: Leases, can_play: Callable[[], bool]
    ) -> None:
        self._games = games
        self._schedule = schedule
        self._leases = leases
        self._can_play = can_play

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                with suppress(Refusal):
                    # While a rule service is away nobody can move, so nobody's time is used.
                    tick = await self._schedule.tick(clocks_run=self._can_play())
                    metrics.LIVE_GAMES.set(tick.games_playing)
                    for shard in tick.shards_with_jobs:
                        self._leases.hint(shard)
                    for alarm in tick.alarms:
                        tasks.create_task(self._ring(alarm))
                await asyncio.sleep(TICK_SECONDS)

    async def _ring(self, alarm: Alarm) -> None:
        with request_context(""):
            try:
                await self._time_out(alarm)
            except Refusal:
                pass  # The player was in time after all, or the clock will come due again.
            except Exception:
                # One game must not stop the clocks of all others.
                log.exception("time-out failed", game=alarm.game_id)

    async def _time_out(self, alarm: Alarm) -> None:
        async def decide(draft: Draft) -> None:
            seat = draft.table.view.prompt.seat
            await execute(draft.table, Command(seat=seat, time_out=alarm.prompt_id))

        try:
            await self._games.get(alarm.game_id).change(decide)
        except Refusal as refusal:
            if refusal.reason != Reason.REASON_UNKNOWN_GAME:
                raise
            await self._schedule.discard(alarm)
        else:
            metrics.TIMER_LAG.observe(alarm.lag_seconds)
            log.info("timed out", game=alarm.game_id, prompt=alarm.prompt_id)
