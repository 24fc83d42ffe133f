import pytest

from tests.support.stage import both_apis, replicated_stage


@pytest.fixture(scope="package")
def stage(tmp_path_factory):
    with replicated_stage(tmp_path_factory.mktemp("stage")) as stage:
        yield stage


@pytest.fixture
async def apis(stage):
    async with both_apis(stage.cluster) as apis:
        yield apis
