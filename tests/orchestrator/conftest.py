import pytest

from tests.support.api import connect


@pytest.fixture
async def api(cluster):
    async with connect(cluster.address) as api:
        yield api
