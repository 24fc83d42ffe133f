"""Diamond City, line by line."""

from collections.abc import Sequence

from whodunnit.board.v1.board_pb2 import Square, SquareKind
from whodunnit.diamond_city.v1.diamond_city_pb2 import Player, Tile
from whodunnit.play.v1.table_pb2 import Action, View
from whodunnit.views import answer, menu, seat_of
from whodunnit.views.diamond_city import PARTS, PLACES, is_wanted, player_of, tile_at
from whodunnit_client.cli.names import Choice, thing
from whodunnit_client.cli.plain.canvas import Canvas, colour_of
from whodunnit_client.cli.plain.game import Scene
from whodunnit_client.cli.plain.moves import heading
from whodunnit_client.cli.plain.questions import Questions
from whodunnit_client.texts import listed, name, pawn, player, text, translator
from whodunnit_client.texts.diamond_city import duel_line, face, look
from whodunnit_client.texts.words import about

_ = translator("cli")

_SCENERY = {"park": " , ", "water": "~~~", "runway": "==="}


def draw(scene: Scene) -> list[str]:
    view, canvas = scene.view, Canvas(scene.board)
    for scenery in scene.board.scenery:
        canvas.fill(scenery.cells, _SCENERY.get(scenery.kind, "░░░"))
    for scenery in scene.board.scenery:
        if scenery.kind in PLACES:
            canvas.label(scenery.cells, [[(word, "")] for word in name(scenery.kind).split()])
    for square in scene.board.squares:
        mark, colour = _mark(view, square)
        if square.id in view.prompt.diamond_city.squares:
            letter = mark[1] if mark.startswith("[") else mark[0]
            mark, colour = "*" if mark == "·" else f"*{letter}*", "cyan"
        canvas.fill(square.cells, mark, colour)
    return [
        *canvas.lines(),
        "  ".join(f"{_sign(place)} {name(place)}" for place in PLACES),
        _("* within reach   (@) you   (2) the player in seat 2"),
        _("[?] face-down tile   [s] suspect   [!] the robber   [ ] empty site"),
        *_face(view),
    ]


def _sign(place: str) -> str:
    return name(place)[:3].upper()


def _mark(view: View, square: Square) -> tuple[str, str]:
    for each in view.diamond_city.players:
        if each.square == square.id:
            mark = "(@)" if each.seat == view.you else f"({each.seat})"
            return mark, colour_of(seat_of(view, each.seat).pawn)
    if square.kind == SquareKind.SQUARE_KIND_PLACE:
        return _sign(square.id), "green"
    if square.kind != SquareKind.SQUARE_KIND_SITE:
        return "·", ""
    tile = tile_at(view, square.id)
    sign = " " if not tile else "!" if _is_robber(view, tile) else "s" if tile.face_up else "?"
    return f"[{sign}]", ""


def _is_robber(view: View, tile: Tile) -> bool:
    return tile.face_up and is_wanted(view, tile.suspect)


def _face(view: View) -> list[str]:
    game = view.diamond_city
    parts = (
        look(part, variant) if (variant := getattr(game.computer, part)) else f"{name(part)} ?"
        for part in PARTS
    )
    lines = [_("The face on the computer: {parts}.", parts=", ".join(parts))]
    if view.you:
        own = player_of(view, view.you).suspect
        lines.append(about(view, view.you, "diamond_city.identity", face=face(own)))
        lines += [text("diamond_city.you_are_wanted")] if is_wanted(view, own) else []
    return lines + ([_("The diamond lies in the Bank.")] if game.diamond_in_bank else [])


def _standing(view: View, each: Player) -> str:
    game, seat = view.diamond_city, seat_of(view, each.seat)
    facts = {
        f"${seat.money}": True,
        _("armed") if each.armed else _("weapon pawned"): True,
        name("car"): each.car,
        name("diamond"): game.diamond_holder == each.seat,
        _("has the robber"): game.escort == each.seat,
        _("is the robber"): game.unmasked == each.seat,
        _("misses a turn"): each.turns_to_miss,
        name(each.square): each.square,
    }
    told = _("out") if seat.out else ", ".join(fact for fact, holds in facts.items() if holds)
    return f"{each.seat} {player(view, each.seat)} ({pawn(view, seat.pawn)}): {told}"


def describe(scene: Scene) -> list[str]:
    view = scene.view
    return [*(_standing(view, each) for each in view.diamond_city.players), *_face(view)]


def notes(scene: Scene) -> list[str]:
    game = scene.view.diamond_city
    hidden = " ".join(tile.site for tile in game.tiles if not tile.face_up)
    duels = (f"{die}: {duel_line(line)}" for die, line in enumerate(game.duel_card, 1))
    return [
        *(f"{tile.site}: {face(tile.suspect)}" for tile in game.tiles if tile.face_up),
        _("Face-down tiles: {squares}", squares=hidden or "-"),
        _("The duel card: {lines}.", lines=", ".join(duels)),
    ]


async def ask(scene: Scene, questions: Questions) -> Action:
    view, prompt = scene.view, scene.view.prompt
    can = prompt.diamond_city
    if can.squares:
        return answer(prompt, "move", square=await _square(scene, questions, can.squares))
    if can.roll:
        questions.console.say("\n".join(describe(scene)))
    labels = {
        "roll": _("roll"),
        "turn_tile": _("turn the tile"),
        "buy_car": _("buy a car"),
        "pawn_weapon": _("pawn your weapon"),
        "redeem_weapon": _("buy your weapon back"),
        "kidnap": _("kidnap the robber from {player}", player=player(view, can.kidnap)),
        "arrest": _("arrest {player}", player=player(view, can.arrest)),
        "end_turn": _("end turn"),
    }
    prices = dict.fromkeys(
        ["turn_tile", "buy_car", "pawn_weapon", "redeem_weapon"], f"${can.price}"
    )
    if not can.price:
        prices["turn_tile"] = _("on an even roll")
    choices = [Choice(kind, labels[kind], note=prices.get(kind, "")) for kind in menu(prompt)]
    default = "roll" if can.roll else "turn_tile" if can.turn_tile else ""
    return answer(prompt, await questions.choose(_("What do you do?"), choices, default=default))


async def _square(scene: Scene, questions: Questions, squares: Sequence[str]) -> str:
    view, game = scene.view, scene.view.diamond_city
    chased = [player_of(view, seat) for seat in {game.escort, game.unmasked} - {0, view.you}]
    beside = {
        neighbour: each.seat
        for square in scene.board.squares
        for each in chased
        if square.id == each.square
        for neighbour in square.neighbours
    }
    arrivals = []
    for square in squares:
        tile, remarks = tile_at(view, square), []
        if tile and not tile.face_up:
            remarks.append(_("a face-down tile"))
        elif tile and _is_robber(view, tile):
            remarks.append(_("the robber"))
        if square in beside and square not in view.prompt.diamond_city.inexact:
            remarks.append(_("next to {player}", player=player(view, beside[square])))
        if square in PLACES:
            arrivals.append(thing(square, listed(remarks)))
        elif remarks:
            arrivals.append(Choice(square, square, note=listed(remarks), exact=True))
    goals = {
        "tile": [tile.site for tile in game.tiles if not tile.face_up],
        "robber": [*beside, *(tile.site for tile in game.tiles if _is_robber(view, tile))],
        **{place: [place] for place in PLACES},
    }
    directions = [
        Choice("tile", _("a face-down tile"), [_("a face-down tile")]),
        Choice("robber", _("the robber"), [_("the robber")]),
        *map(thing, PLACES),
    ]
    return await heading(scene, questions, squares, arrivals, directions, goals)
