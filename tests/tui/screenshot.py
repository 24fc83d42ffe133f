"""`make screenshot`: plays a real game for a while, and saves the screen as an SVG image.

Textual's own export loads a font from the web, which GitHub would block.
"""

import asyncio
import os
import sys
import tempfile
from html import escape
from pathlib import Path

from rich.style import Style

from tests.support.cluster import Cluster
from tests.support.terminal import seated, solo
from whodunnit_client import AsyncClient
from whodunnit_client.texts import use_language
from whodunnit_client.tui.palette import NIGHT, PAPER

WIDE, TALL, MARGIN = 9, 17, 12
FONTS = "Menlo, 'DejaVu Sans Mono', Consolas, 'Liberation Mono', monospace"
SIZE, ROUND = (136, 43), 5


def svg_of(rows):
    """Draw rows of Rich segments. Each character is placed, so any fixed-width font will do."""
    backs, fronts, columns = [], [], 0
    for row, segments in enumerate(rows):
        column, y = 0, row * TALL
        for text, style, _ in segments:
            style = style or Style()
            front, back = _hex(style.color, PAPER), _hex(style.bgcolor, NIGHT)
            front, back = (back, front) if style.reverse else (front, back)
            box = f'x="{column * WIDE}" width="{len(text) * WIDE}"'
            if back != NIGHT:
                backs.append(f'<rect {box} y="{y}" height="{TALL}" fill="{back}"/>')
            if style.underline:
                backs.append(f'<rect {box} y="{y + TALL - 1}" height="1" fill="{front}"/>')
            if inked := [(at, char) for at, char in enumerate(text, column) if char != " "]:
                xs = " ".join(str(at * WIDE) for at, _ in inked)
                bold = ' font-weight="bold"' if style.bold else ""
                chars = escape("".join(char for _, char in inked))
                fronts.append(f'<text x="{xs}" y="{y + 13}" fill="{front}"{bold}>{chars}</text>')
            column += len(text)
        columns = max(columns, column)
    width, height = columns * WIDE + 2 * MARGIN, len(rows) * TALL + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'width="{width}" height="{height}" font-family="{FONTS}" font-size="15">',
            f'<rect width="{width}" height="{height}" rx="8" fill="{NIGHT}"/>',
            f'<g transform="translate({MARGIN} {MARGIN})"><g shape-rendering="crispEdges">',
            *backs,
            "</g>",
            *fronts,
            "</g></svg>\n",
        ]
    )


def _hex(colour, default):
    return colour.get_truecolor().hex if colour and not colour.is_default else default


async def shoot(address):
    async with AsyncClient(address) as client:
        ticket = await solo(client, "cluedo", bots=["easy", "easy", "normal"], seed="3", dice=2)
        async with seated(client, ticket, SIZE) as terminal:
            await terminal.asked()
            await terminal.press("o")
            while await terminal.asked() != "move" or terminal.screen.view.turn.round < ROUND:
                await terminal.take_the_default()
            await terminal.pilot.pause(0.5)
            return svg_of(terminal.strips())


if __name__ == "__main__":
    use_language("en")
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        os.environ["WHODUNNIT_DATA_DIR"] = folder
        Path(sys.argv[1]).write_text(asyncio.run(shoot(cluster.address)), encoding="utf-8")
