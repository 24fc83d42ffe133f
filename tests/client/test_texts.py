"""The catalogues of every domain, and the sentences made from them."""

import re

import polib
import pytest

from whodunnit.play.v1.errors_pb2 import Reason
from whodunnit.play.v1.table_pb2 import Event, View
from whodunnit.views.cluedo import CARDS
from whodunnit_client import Refused, texts
from whodunnit_client.texts.catalogues import LOCALE
from whodunnit_client.texts.update import extract

DOMAINS = sorted(path.stem for path in LOCALE.glob("*.pot"))
SEATS = [{"number": 1, "name": "Ada"}, {"number": 2, "name": "Bo"}, {"number": 3, "name": "Cy"}]


@pytest.fixture(autouse=True)
def english():
    texts.use_language("en")
    yield
    texts.use_language(None)


def placeholders(text):
    return set(re.findall(r"\{[^}]*\}", text))


def test_the_templates_hold_every_text_of_the_source():
    for domain, found in extract(LOCALE.parent).items():
        assert set(found) == set(texts.catalogue(domain, "en")), f"{domain}: run `make texts`"


@pytest.mark.parametrize("code", texts.LANGUAGES[1:])
@pytest.mark.parametrize("domain", DOMAINS)
def test_every_text_is_translated_with_the_same_placeholders(domain, code):
    found = {(e.msgctxt, e.msgid): e for e in polib.pofile(str(LOCALE / code / f"{domain}.po"))}
    for source in polib.pofile(str(LOCALE / f"{domain}.pot")):
        entry = found.get((source.msgctxt, source.msgid))
        assert entry, f"Run `make texts`: {source.msgid}"
        assert entry.translated(), f"Missing or fuzzy: {source.msgid}"
        assert placeholders(entry.msgstr) == placeholders(source.msgid), source.msgid


def test_every_reason_and_card_has_a_text():
    reasons = [f"reason.{name.removeprefix('REASON_')}" for name in Reason.keys()[1:]]
    assert {*reasons, *(f"name.{card}" for card in CARDS)} <= set(texts.catalogue("game", "en"))


def kinds_of_event():
    """Yield an event of every kind in the protos, so that a new kind cannot go untold."""
    for field in Event.DESCRIPTOR.oneofs_by_name["kind"].fields:
        inner = field.message_type.oneofs_by_name.get("kind")
        for body in [{each.name: {}} for each in inner.fields] if inner else [{}]:
            if "testified" in body:
                body["testified"] = {"part": "hair", "variant": 1}
            yield ".".join([field.name, *body]), Event(**{field.name: body})


@pytest.mark.parametrize("code", texts.LANGUAGES)
def test_every_kind_of_event_is_told(code):
    texts.use_language(code)
    for you in (0, 1):
        view = View(you=you, seats=SEATS)
        silent = {kind for kind, event in kinds_of_event() if not texts.narrate(event, view)}
        assert silent == {"prompt", "created", "cluedo.set_out", "diamond_city.set_out"}


def test_a_shown_card_is_told_to_each_viewer_in_his_own_words():
    def told(you, card):
        event = Event(cluedo={"shown": {"seat": 2, "to_seat": 1, "card": card}})
        return texts.narrate(event, View(you=you, seats=SEATS))

    assert told(1, "rope") == "Bo shows you the rope."
    assert told(2, "rope") == "You show Ada the rope."
    assert told(3, "") == "Bo shows Ada a card."
    texts.use_language("nl")
    assert told(1, "wrench") == "Bo laat je de Engelse sleutel zien."


def test_users_text_stays_text():
    view = View(seats=[{"number": 1, "name": "\x1b[2J{text}"}])
    told = texts.narrate(Event(said={"seat": 1, "text": "a\nb\u202e\x9b Åsa 李"}), view)
    assert told == r"\x1b[2J{text} says: a\nb\u202e\x9b Åsa 李"


def test_a_refusal_keeps_its_details_in_any_language():
    refusal = Refused("NOT_HOST", "Ask seat 1.")
    assert texts.explain(refusal) == "Ask seat 1."
    texts.use_language("sv")
    assert texts.explain(refusal) == "Det kan bara värden göra. (Ask seat 1.)"
    assert texts.explain(Refused("NEWER", "Upgrade.")) == "Upgrade."


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"LANG": "sv_SE.UTF-8"}, "sv"),
        ({"LANG": "sv_SE.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB", "LANGUAGE": "fy:nl_NL:en"}, "nl"),
        ({"LANG": "nl_BE", "WHODUNNIT_LANG": "SV"}, "sv"),
    ],
)
def test_the_locale_chooses_the_language(monkeypatch, settings, code):
    texts.use_language(None)
    monkeypatch.setattr("os.environ", settings)
    assert texts.language() == code
