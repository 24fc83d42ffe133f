import pytest

from tests.support.stage import apis, stage  # noqa: F401
from tests.support.topologies import program_of


@pytest.fixture(params=["redis", "valkey"])
def program(request):
    return program_of(request.param)
