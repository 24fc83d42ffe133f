"""A table's stream: what it offers, and how it comes back."""

import asyncio

import pytest
from grpc import StatusCode

from whodunnit.play.v1.play_pb2 import Answer, Ticket
from whodunnit.play.v1.table_pb2 import Event
from whodunnit_client import AsyncClient, Refused, WhodunnitError

OPENING = [
    Event(position=1, created={"game_id": "g", "options": {"cluedo": {}}}),
    Event(position=2, started={"seats": [{"number": 1}, {"number": 2}]}),
]


def asking(position, seat=1):
    return Event(position=position, prompt={"id": position, "seat": seat, "cluedo": {"roll": True}})


@pytest.fixture
async def sit(puppet):
    """Open a table on these events, and return it with the server's end of its stream."""
    async with AsyncClient(puppet.address) as client:
        tables = []

        async def sit(*events, reclaim=False, **update):
            tables.append(client.open(Ticket(game_id="g", token="t"), reclaim=reclaim))
            entering = asyncio.create_task(tables[-1].__aenter__())
            stream = await puppet.streams.get()
            await stream.send(*OPENING, *events, **update)
            if reclaim:
                assert (await stream.next_act()).action.HasField("reclaim")
                await stream.send(answers=[Answer(position=4)])
            return await entering, stream

        yield sit
        for table in tables:
            await table.__aexit__()


async def test_an_action_is_sent_again_with_its_id_after_a_restart(puppet, sit):
    table, stream = await sit(asking(3), stamp=77)
    acting = asyncio.create_task(table.answer(table.prompt, "roll"))
    first = await stream.next_act()
    await puppet.server.stop(None)
    async for _ in table.news():
        if not table.connected:
            break
    await puppet.start()
    stream = await puppet.streams.get()
    assert (stream.watch.after, stream.watch.stamp) == (3, 77)
    await stream.send()
    assert await stream.next_act() == first
    assert table.prompt is None
    await stream.send(asking(4, seat=2), answers=[Answer(position=4)])
    assert await acting == 4
    assert table.connected
    assert [event.position for event in table.events] == [1, 2, 3, 4]


async def test_an_unavailable_answer_is_retried(puppet, sit):
    table, stream = await sit(asking(3))
    acting = asyncio.create_task(table.answer(table.prompt, "roll"))
    first = await stream.next_act()
    await stream.send(answers=[Answer(reason="UNAVAILABLE")])
    stream = await puppet.streams.get()
    await stream.send()
    assert await stream.next_act() == first
    await stream.send(answers=[Answer(position=5)])
    assert await acting == 5


async def test_missed_heartbeats_cause_a_reconnect(puppet, sit):
    await sit(heartbeat_ms=20)
    assert (await puppet.streams.get()).watch.after == 2


async def test_an_action_does_not_wait_for_the_heartbeats_of_a_dozing_table(
    puppet, sit, monkeypatch
):
    table, stream = await sit(asking(3), heartbeat_ms=3_600_000)
    monkeypatch.setattr("whodunnit_client.sdk.stream.CALL_SECONDS", 0.05)
    acting = asyncio.create_task(table.answer(table.prompt, "roll"))
    unanswered = await stream.next_act()
    monkeypatch.undo()
    stream = await puppet.streams.get()
    await stream.send()
    assert await stream.next_act() == unanswered
    await stream.send(answers=[Answer(position=5)])
    assert await acting == 5


async def test_a_prompt_among_older_events_is_not_offered(sit):
    table, stream = await sit()
    offered = asyncio.ensure_future(anext(table.prompts()))
    await stream.send(asking(3), more=True)
    while table.view.position < 3:
        await asyncio.sleep(0)
    assert table.prompt is None
    await stream.send(asking(4))
    assert (await offered).id == 4


async def test_a_stale_answer_is_ordinary_and_a_refused_one_is_asked_again(sit):
    table, stream = await sit(asking(3))
    prompts = table.prompts()
    acting = asyncio.create_task(table.answer(await anext(prompts), "end_turn"))
    await stream.next_act()
    await stream.send(answers=[Answer(reason="ILLEGAL_ACTION", message="Roll.")])
    with pytest.raises(Refused, match="Roll"):
        await acting
    acting = asyncio.create_task(table.answer(await anext(prompts), "roll"))
    await stream.next_act()
    await stream.send(answers=[Answer(reason="STALE_PROMPT")])
    assert await acting == 0
    assert table.prompt is None


async def test_a_prompt_is_asked_again_when_a_cancelled_answer_is_refused(sit):
    table, stream = await sit(asking(3))
    prompts = table.prompts()
    acting = asyncio.create_task(table.answer(await anext(prompts), "end_turn"))
    await stream.next_act()
    acting.cancel()
    await asyncio.wait([acting])
    assert table.prompt is None
    await stream.send(answers=[Answer(reason="ILLEGAL_ACTION")])
    assert (await asyncio.wait_for(anext(prompts), 10)).id == 3


async def test_a_rollback_is_told_and_the_answer_to_a_lost_prompt_is_dropped(puppet, sit):
    table, stream = await sit(asking(3), asking(4))
    news = table.news()
    assert not (await anext(news)).reset
    acting = asyncio.create_task(table.answer(table.prompt, "roll"))
    await stream.next_act()
    stream.end(StatusCode.OUT_OF_RANGE, "HISTORY_CHANGED")
    stream = await puppet.streams.get()
    assert stream.watch.after == 0
    await stream.send(*OPENING, asking(3))
    assert await acting == 0
    assert await anext(news) == ([*OPENING, asking(3)], True)
    assert table.prompt.id == 3


async def test_an_event_of_an_unknown_kind_is_skipped(sit):
    table, _ = await sit(Event(position=3), Event(position=4, cluedo={}), asking(5))
    assert [event.position for event in table.events] == [1, 2, 5]


async def test_the_owner_takes_his_seat_back(sit):
    await sit(Event(position=3, timed_out={"seat": 1, "stand_in": "pencil"}), reclaim=True)


async def test_the_last_action_is_confirmed_even_if_the_stream_ends_first(puppet, sit):
    table, stream = await sit(asking(3))
    acting = asyncio.create_task(table.resign())
    sent = await stream.next_act()
    await stream.send(Event(position=4, ended={}))
    stream.end()
    assert await acting == 99
    assert puppet.requests[0].request_id == sent.request_id
    assert [prompt async for prompt in table.prompts()] == []


async def test_a_lost_seat_ends_the_table_with_the_reason(sit):
    table, stream = await sit()
    stream.end(StatusCode.UNAUTHENTICATED, "BAD_TOKEN")
    with pytest.raises(Refused, match="BAD_TOKEN"):
        await anext(table.prompts())


async def test_a_table_outside_its_block_says_so_instead_of_waiting_for_ever(puppet, sit):
    async with AsyncClient(puppet.address) as client:
        table = client.open(Ticket(game_id="g", token="t"))
        for attempt in (anext(table.prompts()), anext(table.news()), table.say("Hello")):
            with pytest.raises(WhodunnitError, match="in a `with` block"):
                await attempt
    table, _ = await sit()
    with pytest.raises(WhodunnitError, match="Open the ticket again"):
        await table.__aenter__()
