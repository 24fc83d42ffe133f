"""The notebook and hints at the plain prompt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whodunnit.views.cluedo import CARDS
from whodunnit_client.cli.names import matching, thing
from whodunnit_client.errors import WhodunnitError
from whodunnit_client.texts import listed, name, translator
from whodunnit_client.texts.notebook import advice
from whodunnit_client.texts.sheet import sheet, why

if TYPE_CHECKING:
    from whodunnit_client.cli.plain.session import Session

_ = translator("cli")


async def show(session: Session, card: str) -> None:
    named = matching(card, map(thing, CARDS)) if card else []
    if card and len(named) != 1:
        cards = [each.label for each in named] or [name(each) for each in CARDS]
        raise WhodunnitError(_("Which card? Choose {cards}.", cards=listed(cards, "or")))
    found = await session.table.notebook(explain=True)
    if named:
        session.console.say("\n".join(why(named[0].value, found.notebook, found.evidence)))
    else:
        session.console.say("\n".join(sheet(found.notebook, found.evidence)))


async def hint(session: Session, rest: str) -> None:
    session.console.say(advice(await session.table.hint()))
