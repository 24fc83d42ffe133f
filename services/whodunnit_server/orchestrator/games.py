"""Finding a game by its id, and reading it as one viewer."""

from collections import OrderedDict
from typing import NamedTuple
from weakref import WeakValueDictionary

from whodunnit import views
from whodunnit.play.v1.table_pb2 import Event, View
from whodunnit_server.engine.services import Services
from whodunnit_server.engine.text import quoted
from whodunnit_server.orchestrator import access
from whodunnit_server.orchestrator.cached_game import CachedGame
from whodunnit_server.store.games import GameStore, unknown_game
from whodunnit_server.store.keys import is_game_id, keys_of

CACHED_GAMES = 2048
"""How many games are kept in memory beyond those that somebody is watching."""


class Sight(NamedTuple):
    """All that one viewer knows of a game."""

    view: View
    events: list[Event]


class Games:
    def __init__(self, store: GameStore, services: Services) -> None:
        self.store = store
        self.services = services
        self._in_use: WeakValueDictionary[str, CachedGame] = WeakValueDictionary()
        self._recent: OrderedDict[str, CachedGame] = OrderedDict()

    def get(self, typed_id: str) -> CachedGame:
        """Return a game without asking Redis: it may be out of date, or not exist."""
        game_id = access.tidy(typed_id)
        game = self._in_use.get(game_id)
        if game is None:
            if not is_game_id(game_id):
                raise unknown_game(quoted(typed_id))
            game = self._in_use[game_id] = CachedGame(keys_of(game_id), self.store, self.services)
        self._recent[game_id] = game
        self._recent.move_to_end(game_id)
        if len(self._recent) > CACHED_GAMES:
            self._recent.popitem(last=False)
        return game

    async def visit(
        self, game_id: str, token: str, invitation: str = ""
    ) -> tuple[CachedGame, access.Viewer]:
        """Return a game that is up to date, if the caller may see it."""
        game = self.get(game_id)
        return game, access.viewer(await game.refresh(), token, invitation)

    async def sight(self, game_id: str, token: str) -> Sight:
        """Return what a seat knows."""
        game = self.get(game_id)
        return await sight_of(game, access.player(await game.refresh(), token).seat)


async def sight_of(game: CachedGame, seat: int) -> Sight:
    # Built from the viewer's events and not from the state, so it cannot hold more than they do.
    events = [views.seen_by(entry, seat) for entry in await game.entries()]
    return Sight(views.view_of(events, seat), events)
