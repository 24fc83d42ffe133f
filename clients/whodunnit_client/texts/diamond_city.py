"""Diamond City's events in plain sentences."""

from whodunnit.diamond_city.v1.diamond_city_pb2 import Contested, DuelLine, Event, Face, Tile
from whodunnit.play.v1.table_pb2 import View
from whodunnit.views.diamond_city import PARTS
from whodunnit_client.texts.catalogues import has_text, text
from whodunnit_client.texts.words import about, listed, name, player, the


def look(part: str, variant: int) -> str:
    """Describe one part of a face, such as "an eye patch"."""
    return text(f"look.{part}.{variant}")


def face(suspect: Face) -> str:
    """Describe as much of a face as is known."""
    return listed(look(part, variant) for part in PARTS if (variant := getattr(suspect, part)))


def tile(turned: Tile) -> str:
    text_id = f"tile.{turned.kind}"
    return text(text_id, face=face(turned.suspect)) if has_text(text_id) else name(turned.kind)


def duel_line(line: DuelLine) -> str:
    text_id = f"duel.{line.effect}"
    return text(text_id, amount=line.amount) if has_text(text_id) else name(line.effect)


def narrate(event: Event, view: View) -> str:
    kind = event.WhichOneof("kind")
    if kind is None or kind == "set_out":
        return ""
    body, text_id = getattr(event, kind), f"diamond_city.{kind}"
    match kind:
        case "rolled":
            return about(view, body.seat, text_id, dice=listed(body.dice))
        case "moved":
            return about(view, body.seat, text_id, square=the(body.square))
        case "rolled_for_tile":
            text_id += "" if body.success else "_in_vain"
            return about(view, body.seat, text_id, die=body.die)
        case "tile_turned":
            return about(view, body.seat, text_id, tile=tile(body.tile))
        case "testified":
            return text(text_id, look=look(body.part, body.variant))
        case "duelled":
            return about(view, body.seat, text_id, die=body.die, effect=duel_line(body.line))
        case "contested":
            return _contested(body, view)
        case "diamond_banked":
            return text(text_id)
        case "robber_placed":
            return text(text_id, square=name(body.site))
        case "dealt" | "revealed":
            identities = (
                about(view, each.seat, "diamond_city.identity", face=face(each.suspect))
                for each in body.identities
            )
            return "\n".join([text(text_id, face=face(body.robber)), *identities])
    return about(view, body.seat, text_id)


def _contested(contest: Contested, view: View) -> str:
    attempt = "diamond_city.tries_arrest" if contest.arrest else "diamond_city.tries_kidnap"
    rolls = ", ".join(
        f"{ours}-{theirs}"
        for ours, theirs in zip(contest.challenger_dice, contest.defender_dice, strict=True)
    )
    sentences = [
        about(view, contest.challenger, attempt, other=player(view, contest.defender)),
        about(view, contest.winner, "diamond_city.wins_contest", rolls=rolls),
    ]
    if contest.escort:
        sentences.append(about(view, contest.escort, "diamond_city.escort"))
    return " ".join(sentences)
