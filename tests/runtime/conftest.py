import pytest

from tests.runtime.echo import Echo, serving


@pytest.fixture
def echo():
    return Echo()


@pytest.fixture
async def ports(echo):
    async with serving(echo) as addresses:
        yield addresses
