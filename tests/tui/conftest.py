import pytest

from whodunnit_client import AsyncClient, texts


@pytest.fixture(autouse=True)
def _fresh_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("WHODUNNIT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    texts.use_language("en")
    yield
    texts.use_language(None)


@pytest.fixture
async def client(cluster):
    async with AsyncClient(cluster.address) as client:
        yield client


@pytest.fixture(autouse=True)
def _fewer_frames(monkeypatch):
    """Drawing is most of what these tests cost."""
    monkeypatch.setattr("textual.screen.UPDATE_PERIOD", 0.15)
