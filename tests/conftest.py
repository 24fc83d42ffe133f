import os
import signal

import pytest

from tests.support.cluster import Cluster
from tests.support.redis import RedisServer


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, and every child would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _away_from_home(tmp_path_factory):
    """No test sees the settings or the saved games of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("WHODUNNIT_")]:
            patch.delenv(name)
        patch.setenv("WHODUNNIT_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    """A Redis that no cluster uses."""
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server.url


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Shared by many tests. One that kills processes starts a `Cluster` of its own."""
    folder = tmp_path_factory.mktemp("cluster")
    with (
        RedisServer(folder / "redis", appendonly="yes") as redis,
        Cluster(folder, redis_url=redis.url, metrics=True) as cluster,
    ):
        yield cluster
