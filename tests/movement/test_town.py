import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.city import RING
from whodunnit.board.v1.board_pb2 import SquareKind
from whodunnit.play.v1.errors_pb2 import Reason
from whodunnit.views.diamond_city import PLACES
from whodunnit_server.movement import streets
from whodunnit_server.movement.board_file import BadBoard
from whodunnit_server.movement.town import STANDARD, town_of

TOWN = town_of("")


def test_d6_the_standard_town_has_37_sites_five_places_loops_and_no_dead_end():
    board = TOWN.geometry
    kinds = [square.kind for square in board.squares]
    assert kinds.count(SquareKind.SQUARE_KIND_SITE) == 37
    places = [square for square in board.squares if square.kind == SquareKind.SQUARE_KIND_PLACE]
    assert {square.id for square in places} == set(PLACES)
    degrees = [len(square.neighbours) for square in board.squares]
    assert min(degrees) == 2
    assert sum(degrees) // 2 - len(degrees) + 1 >= 10  # Its independent loops.
    assert TOWN.steps_to["airport"]["bank"] > 12  # No single roll makes it, even by car.


def test_the_standard_town_fits_a_terminal_and_draws_every_cell_once():
    board = TOWN.geometry
    assert board.width <= 26
    assert board.height <= 17
    cells = [(c.x, c.y) for part in (*board.squares, *board.scenery) for c in part.cells]
    assert len(cells) == len(set(cells)) == board.width * board.height
    assert {part.kind for part in board.scenery} == {"house", "park", "water", "runway", *PLACES}


def test_a_square_knows_its_way_to_every_place():
    square = next(each for each in town_of(RING).geometry.squares if each.id == "b3")
    assert (square.cells[0].x, square.cells[0].y, square.neighbours) == (1, 2, ["a3", "c3"])
    assert square.distances == dict(zip(PLACES, [3, 6, 8, 22, 26], strict=True))


@pytest.mark.parametrize("dice", [(1, 1), (2, 5), (6, 6)])
def test_d11_walks_agree_with_a_plain_search_from_every_square(dice):
    def paths(path, left):
        yield path
        for there in TOWN.graph[path[-1]] if left else ():
            if there not in path:
                yield from paths([*path, there], left - 1)

    for start in TOWN.graph:
        walked = [path for path in paths([start], sum(dice)) if len(path) > 1]
        exact = {path[-1] for path in walked if len(path) - 1 in (*dice, sum(dice))}
        spare = {path[-1] for path in walked if path[-1] in PLACES} - exact
        squares, inexact = streets.walk(TOWN, start, dice, [], car=True)
        assert (set(squares), set(inexact)) == (exact | spare, spare)


def with_map(change):
    head, drawing, tail = RING.split('"""')
    return '"""'.join([head, change(drawing), tail])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + RING,
        RING.replace("\n", "\r\n"),
        RING.replace("\n", "\r"),
        RING.upper(),
        RING.lower(),
        RING.replace("\n", " \t\n\n"),
        RING.replace("\n", "\n\t"),
        RING.replace(" ", "\u00a0"),
        RING.replace("...", "\u2026").replace('"pay $50"', "\u201cpay $50\u201d"),
        RING.replace("pay $100", "Pay  100"),
        RING.strip(),
        RING.replace("= 1", '= "1"'),
        "# My town\n" + RING,
        with_map("\t".join),
    ],
)
def test_reads_the_same_however_the_file_was_saved(text):
    assert town_of(text).plan.text == RING


MIDDLE = ".###TT~~==_______________."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RING.replace("S*", "S."), "has 36 sites (*), and needs 37. Add 1."),
        (RING.replace("P..", "P**"), "has 39 sites (*), and needs 37. Remove 2."),
        (RING.replace("A..", "..."), "has no Airport. Put A on a street."),
        (RING.replace("A..", "A.B"), "has Bank on both t1 and z1"),
        (
            with_map(lambda m: m.replace("S*", "S.") + "_" * 26 + "\n.*" + "_" * 24),
            "The site on b5 cannot be reached",
        ),
        (
            RING.replace("P..", "P_.").replace("\n.###", "\n_###"),
            "The Police Station on a1 is cut off",
        ),
        (RING.replace("A..", "A._"), "The street on y1 is a dead end"),
        (RING.replace("\n.###", "\n..##"), "from a1 to b2 is two squares wide"),
        (RING.replace("==_", "==+"), "The building on k2 touches no place"),
        (RING.replace("==_", "==?"), "Square k2 has the unknown sign '?'"),
        (RING.replace("==_", "==\\u001b"), r"Square k2 has the unknown sign '\x1b'"),
        (RING.replace("==_", "== "), "Row 2 of the map has 25 squares, and most have 26"),
        (RING.replace("==_", "==__"), "too large: 27 columns and 3 rows"),
        (RING.replace(MIDDLE, "\n".join([MIDDLE] * 39)), "too large: 26 columns and 41 rows"),
        (RING + "#" * 16_000, "too large"),
        (RING + "colour = 1", "unknown key 'colour'. Use format, duel or map."),
        (RING.replace("format = 1", "format = 2\nnew = 1"), "format '2', and this release reads"),
        (RING.replace("format = 1", "format = true"), "format 'True'"),
        (RING.replace("format = 1", ""), "has no format"),
        (RING.replace('"miss a turn", ', ""), "list of 6 lines"),
        (RING.replace("get $50", "sing"), "Line 4 of the duel card says 'sing'"),
        (RING.replace("get $50", "get $75"), "Line 4 of the duel card has $75"),
        (RING.replace("get $50", "get $1,050"), "Line 4 of the duel card has $1050"),
        (with_map(lambda _: "\n"), "The map must be a drawing"),
        (RING.replace("duel =", "duel"), "not valid TOML"),
        ("duel = " + "[\n" * 5000, "nests too deeply"),
        (RING + "a." * 7000 + "a = 1", "Line 8 is too long"),
        (" \n", "has no format"),
    ],
    ids=lambda value: value[:40],
)
def test_refuses_a_bad_file_with_the_square_and_the_reason(text, message):
    with pytest.raises(BadBoard, match=re.escape(message)) as refused:
        town_of(text)
    assert refused.value.reason == Reason.REASON_BAD_BOARD


def test_a_place_may_end_a_street():
    town = town_of(with_map(lambda m: m.replace("A..", "...") + "A" + "_" * 25))
    assert town.graph["airport"] == ["a3"]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.integers(0, len(STANDARD)), st.integers(0, 3), st.text('.*+#_PA"[]=\n\\ßİ1', max_size=3))
def test_any_edit_gives_a_refusal_or_a_town_that_reads_back_the_same(at, cut, typed):
    try:
        town = town_of(STANDARD[:at] + typed + STANDARD[at + cut :])
    except BadBoard:
        return
    assert town_of(town.plan.text).geometry == town.geometry


def test_the_manual_shows_the_standard_town():
    manual = (Path(__file__).parents[2] / "docs/boards.md").read_text(encoding="utf-8")
    assert town_of(manual.split("```toml\n")[1].split("```")[0]).plan == TOWN.plan
