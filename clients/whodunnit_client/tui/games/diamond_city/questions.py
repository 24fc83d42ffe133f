"""Diamond City's prompts as questions. What the player is after comes first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.text import Text

from whodunnit.board.v1.board_pb2 import Board
from whodunnit.play.v1.table_pb2 import View
from whodunnit.views import answer, menu
from whodunnit.views import diamond_city as city
from whodunnit_client.sdk.helpers import steps_to
from whodunnit_client.texts import listed, name, player, text, the, translator
from whodunnit_client.texts.diamond_city import face
from whodunnit_client.tui import palette
from whodunnit_client.tui.games.moves import move_question
from whodunnit_client.tui.question import Option, Question

_ = translator("tui")

MOST_TILES = 3


@dataclass
class Questions:
    view: View
    board: Board

    def first(self) -> Question:
        prompt = self.view.prompt
        if prompt.diamond_city.squares:
            return self._move()
        if prompt.diamond_city.roll:
            roll = Option(_("Roll"), answer(prompt, "roll"), "r", detail=self._mission()[1])
            return Question(_("Your turn."), [roll])
        options = [self._offer(kind) for kind in menu(prompt)]
        # Enter should never give the weapon away.
        start = len(options) - 1 if prompt.diamond_city.pawn_weapon else 0
        return Question(_("What do you do here?"), options, start)

    def _mission(self) -> tuple[str, str]:
        """Return the place that the player should make for, if there is one, and his task."""
        view, game = self.view, self.view.diamond_city
        me = city.player_of(view, view.you)
        if game.escort == view.you:
            return city.POLICE_STATION, text("diamond_city.escort.you")
        if game.diamond_holder == view.you:
            return city.AIRPORT, _("You have the diamond. Run for the Airport!")
        if city.is_wanted(view, me.suspect):
            return city.BANK * game.diamond_in_bank, text("diamond_city.you_are_wanted")
        if game.escort:
            return "", _("Land next to {name} to take the robber.", name=player(view, game.escort))
        if not city.is_complete(game.computer):
            return "", _("Turn tiles to find the three witnesses.")
        if not me.armed:
            return city.PAWN_SHOP, _("Buy your weapon back: an arrest takes one.")
        if game.unmasked:
            return "", _(
                "Land next to {name} to make the arrest.", name=player(view, game.unmasked)
            )
        return "", _("The face is complete. Land on the robber's tile to arrest him.")

    def _offer(self, kind: str) -> Option:
        view, choices = self.view, self.view.prompt.diamond_city
        cost = f"-${choices.price}" if choices.price else ""
        rival = player(view, choices.kidnap or choices.arrest)
        contest = _("You and {name} each roll a die, and the higher wins.", name=rival)
        tile = _("It may be a witness, a suspect, money, the diamond or a duel.")
        if not choices.price:
            tile = _("You have no money, so it takes an even roll.")
        label, key, note, detail = {
            "turn_tile": (_("Turn the tile"), "t", cost, tile),
            "buy_car": (
                _("Buy a car"),
                "b",
                cost,
                _("A car may also move by the sum of the dice."),
            ),
            "pawn_weapon": (
                _("Pawn your weapon"),
                "p",
                f"+${choices.price}",
                _("Without it you cannot make an arrest."),
            ),
            "redeem_weapon": (_("Buy your weapon back"), "b", cost, _("An arrest takes a weapon.")),
            "kidnap": (_("Kidnap the robber"), "a", "", contest),
            "arrest": (_("Arrest the robber"), "a", "", contest),
            "end_turn": (_("End your turn"), "e", "", ""),
        }[kind]
        return Option(label, answer(view.prompt, kind), key, note, detail)

    def _move(self) -> Question:
        view, (goal, _task) = self.view, self._mission()
        here = city.player_of(view, view.you).square or city.POLICE_STATION
        places = {
            place: self._toward(name(place), the(place), [place])
            for place in city.PLACES
            if place != here or place == goal
        }
        goals = [*([places.pop(goal)] if goal else []), *self._hunts(), *self._tiles(here)]
        title = _("You rolled {dice}. Toward where?", dice=listed(view.diamond_city.dice))
        return move_question(
            title, view.prompt, [*goals, *places.values()], self.board, self._square
        )

    def _hunts(self) -> Iterator[Option]:
        view, game = self.view, self.view.diamond_city
        if sites := [t.site for t in game.tiles if t.face_up and city.is_wanted(view, t.suspect)]:
            yield self._toward(_("The robber"), _("the robber"), sites)
        quarry = game.escort or game.unmasked
        if quarry and quarry != view.you:
            at, who = (
                city.player_of(view, quarry).square or city.POLICE_STATION,
                player(view, quarry),
            )
            beside = next(square.neighbours for square in self.board.squares if square.id == at)
            yield self._toward(_("Next to {name}", name=who), who, beside)

    def _tiles(self, here: str) -> Iterator[Option]:
        view = self.view
        hidden = [t.site for t in view.diamond_city.tiles if not t.face_up and t.site != here]
        in_reach = [site for site in hidden if site in view.prompt.diamond_city.squares]
        for site in in_reach[:MOST_TILES]:
            yield self._toward(_("Tile on {square}", square=site), _("a face-down tile"), [site])
        if hidden and not in_reach:
            yield self._toward(_("Nearest tile"), _("a face-down tile"), hidden)

    def _toward(self, label: str, goal: str, squares: Sequence[str]) -> Option:
        prompt = self.view.prompt
        far = steps_to(self.board, prompt.diamond_city.squares, squares)
        to = min(far, key=far.__getitem__)
        if steps := int(far[to]):
            note = Text(f"+{steps}", palette.QUIET)
            detail = _("Toward {goal}. Steps left: {steps}.", goal=goal, steps=steps)
        else:
            note, detail = Text(_("arrive"), palette.GOOD), _("You reach {goal}.", goal=goal)
        return Option(label, answer(prompt, "move", square=to), note=note, detail=detail, square=to)

    def _square(self, square: str) -> str:
        if (tile := city.tile_at(self.view, square)) is None:
            return name(square)
        return f"{square}: {face(tile.suspect) if tile.face_up else _('a face-down tile')}"
