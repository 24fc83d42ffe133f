"""Each game's bookkeeping, by the name of its field in Options, Event, Prompt, Action and View."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from whodunnit.play.v1.table_pb2 import View
from whodunnit.views import cluedo, diamond_city

Menu: TypeAlias = Mapping[str, Mapping[str, Sequence[Any]]]
"""For each kind of action on offer, the values that each of its fields may take."""


class Bookkeeping(Protocol):
    def apply(self, view: View, event: Any, /) -> None: ...

    def menu(self, choices: Any, /) -> Menu: ...


GAMES: Mapping[str, Bookkeeping] = {"cluedo": cluedo, "diamond_city": diamond_city}
