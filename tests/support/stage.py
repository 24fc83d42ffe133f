"""Two orchestrators over one Redis, for tests that break things."""

import asyncio
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace

import grpc
import pytest

from tests.support.api import PATIENCE, connect
from tests.support.cluster import Cluster
from tests.support.redis import RedisServer
from tests.support.topologies import DURABLE, follow


@contextmanager
def two_orchestrators(folder, redis_url, **settings):
    settings = {"heartbeat_seconds": 1, "limit_reads_per_second": 0, **settings}
    with Cluster(folder, redis_url=redis_url, replicas={"orchestrator": 2}, **settings) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    """Commits wait for one replica. A test that breaks something mends it again."""
    folder = tmp_path_factory.mktemp("stage")
    with (
        RedisServer(folder / "primary", **DURABLE) as redis,
        RedisServer(folder / "replica") as replica,
    ):
        follow(replica, redis)
        with two_orchestrators(folder, redis.url, redis_wait_replicas=1) as cluster:
            yield SimpleNamespace(cluster=cluster, redis=redis, replica=replica)


@pytest.fixture
async def apis(stage):
    async with both_apis(stage.cluster) as apis:
        yield apis


@contextmanager
def redis_down(stage):
    stage.redis.kill()
    try:
        yield
    finally:
        stage.redis.start()


@asynccontextmanager
async def both_apis(cluster):
    """Waits until a game can be played through either orchestrator."""
    async with connect(cluster.addresses[0]) as one, connect(cluster.addresses[1]) as other:
        for api in (one, other):
            await patiently(api.table)
        yield one, other


async def patiently(call, *args, **kwargs):
    """Calls again for as long as the server says that it is unavailable."""
    async with asyncio.timeout(PATIENCE):
        while True:
            try:
                return await call(*args, **kwargs)
            except grpc.aio.AioRpcError as error:
                if error.code() != grpc.StatusCode.UNAVAILABLE:
                    raise
            await asyncio.sleep(0.05)


async def eventually(condition):
    """Like `wait_for`, while other tasks go on. The condition may be a coroutine function."""
    async with asyncio.timeout(PATIENCE):
        while not (result := await r if asyncio.iscoroutine(r := condition()) else r):
            await asyncio.sleep(0.02)
    return result
