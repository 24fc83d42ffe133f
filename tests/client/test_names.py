"""What a typed name stands for."""

import pytest

from whodunnit.views.cluedo import CARDS
from whodunnit_client import texts
from whodunnit_client.cli.names import Choice, matching, thing


@pytest.fixture(autouse=True)
def _language_is_put_back():
    yield
    texts.use_language(None)


def meant(typed, code="en"):
    texts.use_language(code)
    return [choice.value for choice in matching(typed, map(thing, CARDS))]


@pytest.mark.parametrize(
    ("typed", "code", "cards"),
    [
        ("  LEAD   Pipe ", "en", ["lead_pipe"]),
        ("pipe", "en", ["lead_pipe"]),
        ("mrs p", "en", ["peacock"]),
        ("the rope", "en", ["rope"]),
        ("lib", "en", ["library"]),
        ("b", "en", ["ballroom", "billiard_room"]),
        ("", "en", []),
        ("ropes", "en", []),
        ("engelse", "nl", ["wrench"]),
        ("wrench", "nl", ["wrench"]),
        ("hal", "nl", ["hall"]),
        ("KÖK", "sv", ["kitchen"]),
        ("pafagel", "sv", ["peacock"]),
    ],
)
def test_a_name_is_taken_in_any_case_or_by_prefix(typed, code, cards):
    assert meant(typed, code) == cards


@pytest.mark.parametrize("code", texts.LANGUAGES)
def test_every_card_can_be_named_as_it_is_shown(code):
    for card in CARDS:
        texts.use_language(code)
        assert meant(texts.name(card), code) == [card]


def test_a_square_takes_no_prefix():
    assert matching("h1", [Choice("h12", "h12", exact=True)]) == []
