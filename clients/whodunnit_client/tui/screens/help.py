"""What `?` shows: the keys, the signs on the board, and the rules."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from whodunnit_client.texts import name, text, translator
from whodunnit_client.tui import palette
from whodunnit_client.tui.screens.dialog import Dialog

_ = translator("tui")

Rows = Sequence[tuple[str | Text, str]]


def rules(game: str) -> str:
    return text(f"rules.{game.replace('-', '_')}")


def help_dialog(game: str, keys: Rows, legend: Rows) -> Dialog:
    marks = [("○ ●", _("a square that you can reach, and the one that you point at")), *legend]
    sections = [
        Text(rules(game)),
        _section(_("On the board"), marks),
        _section(_("Keys"), keys),
    ]
    return Dialog(_("How to play {game}", game=name(game)), Text("\n\n").join(sections))


def _section(title: str, rows: Iterable[tuple[str | Text, str]]) -> Text:
    lines = (Text.assemble(sign, " " * max(1, 11 - len(sign)), meaning) for sign, meaning in rows)
    return Text("\n").join([Text(title, palette.ACCENT), *lines])
