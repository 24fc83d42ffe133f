"""Each game's part of the interface, by the game's id."""

from collections.abc import Mapping

from whodunnit_client.tui.games.cluedo.game import Cluedo
from whodunnit_client.tui.games.diamond_city.game import DiamondCity
from whodunnit_client.tui.games.game import Game

GAMES: Mapping[str, type[Game]] = {"cluedo": Cluedo, "diamond-city": DiamondCity}
