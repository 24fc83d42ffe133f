"""What Enter does at the start of a turn of Cluedo."""

import pytest

from whodunnit.board.v1.board_pb2 import Board
from whodunnit.cluedo.v1.cluedo_pb2 import Event
from whodunnit.play.v1.table_pb2 import View
from whodunnit_client.tui.games.cluedo.knowledge import Knowledge
from whodunnit_client.tui.games.cluedo.questions import Questions


@pytest.mark.parametrize(
    ("offered", "ruled_out", "key"),
    [
        ({}, "hall", "r"),
        ({"passage": "study"}, "hall", "p"),
        ({"passage": "study"}, "study", "r"),
        ({"passage": "study", "suggest_in": "kitchen"}, "hall", "s"),
        ({"passage": "study", "suggest_in": "kitchen"}, "kitchen", "p"),
    ],
)
def test_a_sure_way_to_an_open_room_comes_before_a_roll(offered, ruled_out, key):
    view = View(you=1, prompt={"seat": 1, "topic": "turn", "cluedo": {"roll": True, **offered}})
    knowledge = Knowledge(1)
    knowledge.note(Event(shown={"seat": 2, "to_seat": 1, "card": ruled_out}))
    question = Questions(view, Board(), knowledge, with_odds=False).first()
    assert question.options[question.start].key == key
