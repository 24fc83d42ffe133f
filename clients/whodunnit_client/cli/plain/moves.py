"""The question "Where to?", which both games ask."""

from collections.abc import Mapping, Sequence
from math import inf

from whodunnit_client.cli.names import Choice
from whodunnit_client.cli.plain.game import Scene
from whodunnit_client.cli.plain.questions import Questions
from whodunnit_client.sdk.helpers import steps_to
from whodunnit_client.texts import translator

_ = translator("cli")


async def heading(
    scene: Scene,
    questions: Questions,
    squares: Sequence[str],
    arrivals: Sequence[Choice],
    directions: Sequence[Choice],
    goals: Mapping[str, Sequence[str]],
) -> str:
    """Offer squares of note, then directions, nearest first, and any other square by its name.

    `goals` has the squares that each direction leads to. Its first alias goes after "toward".
    """
    ways: list[tuple[float, str, Choice]] = []
    for direction in directions:
        steps = steps_to(scene.board, squares, goals[direction.value])
        best = min(steps, key=steps.__getitem__)
        if 0 < steps[best] < inf:
            label = _("toward {place}", place=direction.aliases[0])
            notes = [_("{steps} to go", steps=steps[best]), direction.note]
            aliases = [direction.label, *direction.aliases]
            note = ", ".join(filter(None, notes))
            ways.append((steps[best], best, Choice(direction.value, label, aliases, note)))
    ways.sort(key=lambda way: way[0])
    named = {choice.value for choice in arrivals}
    others = [Choice(each, each, exact=True) for each in squares if each not in named]
    if others:
        names = " ".join(choice.value for choice in others)
        questions.console.say(_("Squares within reach: {squares}", squares=names))
    chosen = await questions.choose(
        _("Where to?"),
        [*arrivals, *(choice for _steps, _square, choice in ways)],
        unlisted=others,
        default=squares[0] if len(squares) == 1 else "",
    )
    return next((square for _steps, square, way in ways if way.value == chosen), chosen)
