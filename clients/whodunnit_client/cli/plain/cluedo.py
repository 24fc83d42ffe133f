"""Cluedo, line by line."""

from collections.abc import Sequence

from whodunnit.board.v1.board_pb2 import Square, SquareKind
from whodunnit.cluedo.v1.cluedo_pb2 import Triple
from whodunnit.play.v1.table_pb2 import Action, View
from whodunnit.views import answer, menu
from whodunnit.views.cluedo import ROOMS, SUSPECTS, WEAPONS, cards_of, pawn_of
from whodunnit_client.cli.names import Choice, thing
from whodunnit_client.cli.plain.canvas import Canvas, colour_of
from whodunnit_client.cli.plain.game import Scene
from whodunnit_client.cli.plain.moves import heading
from whodunnit_client.cli.plain.questions import Cancelled, Questions
from whodunnit_client.texts import listed, name, player, the, translator
from whodunnit_client.texts.cluedo import triple
from whodunnit_client.texts.words import about

_ = translator("cli")


def draw(scene: Scene) -> list[str]:
    view, canvas = scene.view, Canvas(scene.board)
    reachable = set(view.prompt.cluedo.squares)
    for scenery in scene.board.scenery:
        canvas.fill(scenery.cells, "===")
    for square in scene.board.squares:
        pawns = [
            (_mark(view, pawn.suspect), colour_of(pawn.suspect))
            for pawn in view.cluedo.pawns
            if pawn.square == square.id
        ]
        if square.kind == SquareKind.SQUARE_KIND_ROOM:
            _draw_room(canvas, square, pawns, square.id in reachable)
        elif pawns:
            canvas.fill(square.cells, *pawns[0])
        else:
            canvas.fill(square.cells, *(("*", "cyan") if square.id in reachable else ("·", "")))
    legend = [f"{_mark(view, each)} {name(each)}" for each in SUSPECTS]
    key = _("* you can move here   D door   ~ secret passage")
    return [*canvas.lines(), "   ".join(legend[:3]), "   ".join(legend[3:]), key]


def _mark(view: View, suspect: str) -> str:
    yours = any(seat.number == view.you and seat.pawn == suspect for seat in view.seats)
    return "@@" if yours else name(suspect).split()[-1][:2]


def _draw_room(canvas: Canvas, room: Square, pawns: list[tuple[str, str]], reachable: bool) -> None:
    canvas.fill(room.cells, "░░░")
    title = (f"*{name(room.id)}*", "cyan") if reachable else (f" {name(room.id)} ", "")
    passage = [(f" ~{name(room.passage)} ", "")] if room.passage else []
    door_rows = {door.inside.y for door in room.doors}
    floor = [cell for cell in room.cells if cell.y not in door_rows]
    canvas.label(floor, [[title], [(f"{mark} ", colour) for mark, colour in pawns], passage])
    for door in room.doors:
        canvas.fill([door.inside], "D")


def describe(scene: Scene) -> list[str]:
    view = scene.view
    lines = [
        _(
            "{player} is {suspect}, with {cards} cards: {place}",
            player=player(view, seat.number),
            suspect=name(seat.pawn),
            cards=size,
            place=name(pawn_of(view, seat.number).square),
        )
        + (f" ({_('out')})" if seat.out else "")
        for seat, size in zip(view.seats, view.cluedo.hand_sizes, strict=True)
    ]
    weapons = (f"{name(each.weapon)} ({name(each.room)})" for each in view.cluedo.weapons)
    return [
        *lines,
        _("Weapons: {weapons}.", weapons=listed(weapons)),
        *(
            about(view, hand.seat, "cluedo.hand", cards=listed(map(name, hand.cards)))
            for hand in view.cluedo.hands
        ),
    ]


def _seen(scene: Scene) -> dict[str, str]:
    """Return who holds each card that the player has seen with his own eyes."""
    view = scene.view
    holders = {card: hand.seat for hand in view.cluedo.hands for card in hand.cards}
    holders |= {shown.card: shown.seat for e in scene.events if (shown := e.cluedo.shown).card}
    return {
        card: _("yours") if seat == view.you else player(view, seat)
        for card, seat in holders.items()
    }


def notes(scene: Scene) -> list[str]:
    seen, lines = _seen(scene), []
    for kind in (SUSPECTS, WEAPONS, ROOMS):
        unseen = listed(name(card) for card in kind if card not in seen)
        known = listed(f"{name(card)} ({seen[card]})" for card in kind if card in seen)
        lines.append(_("Not seen: {cards}.", cards=unseen))
        lines += ["  " + _("Seen: {cards}.", cards=known)] if known else []
    return lines


async def ask(scene: Scene, questions: Questions) -> Action:
    prompt, seen = scene.view.prompt, _seen(scene)
    can = prompt.cluedo
    while True:
        try:
            match await _kind(scene, questions):
                case "move":
                    return answer(prompt, "move", square=await _square(scene, questions, seen))
                case "show":
                    question = _(
                        "Which card do you show {player}?",
                        player=player(scene.view, scene.view.cluedo.suggestion.seat),
                    )
                    only = can.cards[0] if len(can.cards) == 1 else ""
                    card = await questions.choose(question, _cards(can.cards, {}), default=only)
                    return answer(prompt, "show", card=card)
                case "suggest":
                    return await _suggestion(scene, questions, seen)
                case "accuse":
                    return await _accusation(scene, questions, seen)
                case kind:
                    return answer(prompt, kind)
        except Cancelled:
            questions.console.say(_("Cancelled. Nothing has changed."))


async def _kind(scene: Scene, questions: Questions) -> str:
    prompt = scene.view.prompt
    kinds = list(menu(prompt))
    if len(kinds) == 1 and kinds[0] in ("move", "suggest", "show"):
        return kinds[0]
    labels = {
        "roll": _("roll"),
        "take_passage": _("secret passage to {room}", room=the(prompt.cluedo.passage)),
        "suggest": _("suggest"),
        "end_turn": _("end turn"),
        "accuse": _("accuse"),
    }
    choices = [Choice(kind, labels[kind]) for kind in kinds]
    return await questions.choose(_("What do you do?"), choices, default=kinds[0], more=True)


def _cards(cards: Sequence[str], seen: dict[str, str]) -> list[Choice]:
    return [thing(card, seen.get(card, "")) for card in cards]


async def _square(scene: Scene, questions: Questions, seen: dict[str, str]) -> str:
    squares = scene.view.prompt.cluedo.squares
    rooms = _cards([room for room in ROOMS if room in squares], seen)
    here = pawn_of(scene.view, scene.view.you).square
    goals = {room: [room] for room in ROOMS if room not in squares and room != here}
    return await heading(scene, questions, squares, rooms, _cards(list(goals), seen), goals)


async def _suggestion(scene: Scene, questions: Questions, seen: dict[str, str]) -> Action:
    prompt = scene.view.prompt
    optional = prompt.cluedo.roll
    question = _("Whom do you suggest, in {room}?", room=the(prompt.cluedo.suggest_in))
    suspects, weapons = _cards(SUSPECTS, seen), _cards(WEAPONS, seen)
    suspect = await questions.choose(question, suspects, more=True, cancellable=optional)
    weapon = await questions.choose(_("With what?"), weapons, cancellable=True)
    return answer(prompt, "suggest", suspect=suspect, weapon=weapon)


async def _accusation(scene: Scene, questions: Questions, seen: dict[str, str]) -> Action:
    suggestions = (event.cluedo.suggested for event in reversed(scene.events))
    last = next((each.cards for each in suggestions if each.seat == scene.view.you), Triple())
    asked = _("Whom do you accuse?"), _("With what?"), _("Where?")
    suspect, weapon, room = [
        await questions.choose(
            question, _cards(kind, seen), default=default, more=kind != ROOMS, cancellable=True
        )
        for question, kind, default in zip(
            asked, (SUSPECTS, WEAPONS, ROOMS), cards_of(last), strict=True
        )
    ]
    cards = triple(Triple(suspect=suspect, weapon=weapon, room=room))
    if not await questions.confirm(
        _("Accuse {cards}? If that is wrong, you are out.", cards=cards)
    ):
        raise Cancelled
    return answer(scene.view.prompt, "accuse", suspect=suspect, weapon=weapon, room=room)
