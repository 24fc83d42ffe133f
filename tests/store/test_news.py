import asyncio
from contextlib import asynccontextmanager

from tests.support.relay import Relay
from tests.support.stage import eventually
from whodunnit_server.store import news as news_module
from whodunnit_server.store.news import News


@asynccontextmanager
async def following(store, channel):
    news, heard = News(store.redis), []
    news.follow(channel, heard.append)
    running = asyncio.create_task(news.run())
    try:
        await eventually(lambda: heard)
        yield news, heard
    finally:
        running.cancel()
        await asyncio.wait([running])


async def test_a_commit_is_heard_also_after_a_restart(store, server):
    game = store.game()
    async with following(store, game.keys.channel) as (_, heard):
        server.restart()
        await eventually(lambda: heard == [None, None])
        version = await store.commit(game)
        await eventually(lambda: heard[2:] == [str(version).encode()])


async def test_a_half_open_subscription_is_replaced(open_store, server, monkeypatch):
    monkeypatch.setattr(news_module, "PING_SECONDS", 0.1)
    monkeypatch.setattr(news_module, "TIMEOUT_SECONDS", 0.5)
    async with Relay(server.port) as relay:
        store = await open_store(f"redis://{relay.address}")
        async with following(store, store.game().keys.channel) as (_, heard):
            relay.swallow_replies()
            await eventually(lambda: len(heard) > 1)


async def test_a_seat_is_present_while_it_is_followed(store):
    keys = store.game().keys
    async with following(store, keys.seat_channel(2)) as (news, _):
        assert await store.games.absent(keys, [1, 2]) == [1]
        news.unfollow(keys.seat_channel(2))

        async def both_away():
            return await store.games.absent(keys, [1, 2]) == [1, 2]

        await eventually(both_away)
