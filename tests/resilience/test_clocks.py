import asyncio

from tests.support.api import harmless_answer, onlooker, refused
from tests.support.stored import stored_log
from whodunnit import views
from whodunnit_client import AsyncClient


async def test_a_clock_runs_out_once_and_a_late_answer_is_refused(stage, apis):
    tickets = await apis[0].table(turn_seconds=1, round_limit=1)
    async with apis[1].watching(tickets[1]) as stream:
        await stream.until(lambda: stream.of_kind("timed_out"))
        first = stream.of_kind("prompt")[0]
        with refused("ABORTED", "STALE_PROMPT"):
            await apis[0].act(tickets[1], harmless_answer(first), first.id)
        await stream.until(lambda: stream.of_kind("ended"))
    log = stored_log(stage.redis, tickets[1].game_id)
    rung = [entry.command.time_out for entry in log if entry.command.time_out]
    assert rung == sorted(set(rung))
    assert {late.seat for late in stream.of_kind("timed_out")} == {1, 2}
    assert not any(event.cluedo.HasField("accused") for event in stream.events)


async def test_a_table_has_no_clock_unless_it_asks(stage, apis):
    async with apis[0].watching((await apis[0].table())[1]) as stream:
        await stream.until(lambda: stream.status)
    assert stream.status.time_left_ms == 0


async def test_the_table_sees_that_it_waits_for_somebody_away_and_goes_on_at_the_deadline(apis):
    tickets = await apis[0].table(3, seed="shown", cluedo={"dice": 2}, turn_seconds=3)
    shower, prompt = await apis[0].play_until(tickets, "show")
    async with apis[1].watching(onlooker(shower)) as table:
        await table.until(lambda: table.status)
        assert shower.seat in table.status.away
        await table.until(lambda: table.of_kind("prompt")[-1].id > prompt.id)
    asked = next(n for n, event in enumerate(table.events) if event.prompt.id == prompt.id)
    waiting, late, shown = table.events[asked : asked + 3]
    assert (waiting.prompt.seat, waiting.prompt.topic) == (shower.seat, "show")
    assert late.timed_out.seat == shown.cluedo.shown.seat == shower.seat


async def test_a_bot_covers_for_somebody_who_leaves_and_gives_the_seat_back(stage, apis):
    ann = await apis[0].create(players=4, bots=["easy"] * 2, turn_seconds=1, seed="cover")
    bob = await apis[1].join(ann)

    def last_of_bob():
        log = stored_log(stage.redis, ann.game_id)
        return [entry.command for entry in log if entry.command.seat == bob.seat][-1]

    async with AsyncClient(stage.cluster.address) as client, client.open(ann) as table:
        async for prompt in table.prompts():
            if views.seat_of(table.view, bob.seat).stand_in and last_of_bob().HasField("act"):
                break
            await table.act(prompt, harmless_answer(prompt))
        assert views.seat_of(table.view, bob.seat).time_outs >= 3

        async def play_on():
            async for prompt in table.prompts():
                await table.act(prompt, harmless_answer(prompt))

        async with client.open(bob) as back:
            assert not views.seat_of(back.view, bob.seat).stand_in
            returned, playing = back.view.position, asyncio.create_task(play_on())
            # He sits still again, so the next thing in his name is a time-out and no bot's move.
            await back.until(lambda view: views.seat_of(view, bob.seat).time_outs)
            playing.cancel()
    log = stored_log(stage.redis, ann.game_id)[returned:]
    assert next(e.command for e in log if e.command.seat == bob.seat).HasField("time_out")
