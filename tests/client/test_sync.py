"""The blocking twins."""

import pytest

from whodunnit_client import AsyncClient, AsyncTable, Client, Table


@pytest.mark.parametrize(("original", "twin"), [(AsyncClient, Client), (AsyncTable, Table)])
def test_a_twin_lacks_nothing(original, twin):
    assert {name for name in vars(original) if not name.startswith("_")} <= set(vars(twin))
