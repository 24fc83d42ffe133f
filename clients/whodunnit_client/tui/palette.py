"""Colours, and the badge of a pawn. Whatever has a colour also has a sign or a word."""

from rich.style import Style
from rich.text import Text

from whodunnit.play.v1.table_pb2 import View
from whodunnit_client.texts import pawn

NIGHT = "#14161c"
PAPER = "#e4e0d5"
GOLD = "#f2c14e"

PLAIN = Style()
STRONG = Style(bold=True)
QUIET = Style(color="#9298a5")
FAINT = Style(color="#5c6270")
ACCENT = Style(color=GOLD, bold=True)
GOOD = Style(color="#7fd88f", bold=True)
BAD = Style(color="#ff7b72", bold=True)
PERSONAL = Style(color="#79c7ff")
CURSOR = Style(color=GOLD, bgcolor=NIGHT, bold=True, reverse=True)
REACHABLE = Style(color="#d6ffdc", bgcolor="#27753f", bold=True)

_RED, _YELLOW, _BLUE, _PURPLE = "#ff6b6b", "#ffd93d", "#6cb2ff", "#cf94ff"
COLOURS = {
    "scarlet": _RED,
    "mustard": _YELLOW,
    "white": "#ffffff",
    "green": "#6be585",
    "peacock": _BLUE,
    "plum": _PURPLE,
    "red": _RED,
    "blue": _BLUE,
    "yellow": _YELLOW,
    "purple": _PURPLE,
    "orange": "#ffa04d",
}


def initials(view: View, pawn_id: str) -> str:
    """Return two letters for a pawn: "Sc" for Miss Scarlet, "Ge" for Kolonel van Geelen."""
    first, *rest = pawn(view, pawn_id).split() or ["--"]
    return next((word for word in rest if word[0].isupper()), first)[:2].title()


def pawn_style(view: View, pawn_id: str) -> Style:
    """A played pawn is filled in, and the viewer's own is underlined too."""
    seat = next((seat.number for seat in view.seats if seat.pawn == pawn_id), 0)
    colour = COLOURS.get(pawn_id, PAPER)
    if not seat:
        return Style(color=colour)
    return Style(color=colour, bgcolor=NIGHT, bold=True, reverse=True, underline=seat == view.you)


def badge(view: View, pawn_id: str) -> Text:
    return Text.assemble((initials(view, pawn_id), pawn_style(view, pawn_id)))
