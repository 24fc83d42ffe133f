"""Cluedo's events in plain sentences."""

from whodunnit.cluedo.v1.cluedo_pb2 import Accused, Event, Moved, Shown, Triple
from whodunnit.play.v1.table_pb2 import View
from whodunnit.views.cluedo import ROOMS
from whodunnit_client.texts.catalogues import text
from whodunnit_client.texts.words import about, listed, name, player, the


def triple(cards: Triple) -> str:
    """Name three cards as in "Miss Scarlet, with the rope, in the hall"."""
    return text(
        "cluedo.triple", suspect=the(cards.suspect), weapon=the(cards.weapon), room=the(cards.room)
    )


def narrate(event: Event, view: View) -> str:
    kind = event.WhichOneof("kind")
    text_id = f"cluedo.{kind}"
    match kind:
        case "dealt":
            hands = (
                about(view, hand.seat, "cluedo.hand", cards=listed(map(name, hand.cards)))
                for hand in event.dealt.hands
            )
            return "\n".join([text(text_id), *hands])
        case "rolled":
            return about(view, event.rolled.seat, text_id, dice=listed(event.rolled.dice))
        case "moved":
            return _moved(event.moved, view)
        case "suggested":
            return about(view, event.suggested.seat, text_id, cards=triple(event.suggested.cards))
        case "stayed" | "passed" | "unrefuted":
            return about(view, getattr(event, kind).seat, text_id)
        case "shown":
            return _shown(event.shown, view)
        case "accused":
            return _accused(event.accused, view)
        case "ushered":
            return about(view, event.ushered.seat, text_id, room=the(event.ushered.room))
        case "revealed":
            return text(text_id, cards=triple(event.revealed.envelope))
    return ""


def _moved(moved: Moved, view: View) -> str:
    how = "took_passage" if moved.by_passage else "entered" if moved.square in ROOMS else "moved"
    return about(view, moved.seat, f"cluedo.{how}", square=the(moved.square))


def _shown(shown: Shown, view: View) -> str:
    card = the(shown.card) if shown.card else text("cluedo.a_card")
    text_id = "cluedo.shown_to_you" if shown.to_seat == view.you else "cluedo.shown"
    return about(view, shown.seat, text_id, other=player(view, shown.to_seat), card=card)


def _accused(accused: Accused, view: View) -> str:
    told = about(view, accused.seat, "cluedo.accused", cards=triple(accused.cards))
    told += " " + text("cluedo.right" if accused.correct else "cluedo.wrong")
    if accused.HasField("envelope") and not accused.correct:
        told += "\n" + about(view, accused.seat, "cluedo.peeked", cards=triple(accused.envelope))
    return told
