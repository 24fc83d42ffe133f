"""A notebook as lines of plain text."""

from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size

from whodunnit.notebook.v1.notebook_pb2 import Evidence, Notebook, Rule
from whodunnit.views.cluedo import ROOMS, WEAPONS, cards_of
from whodunnit_client.texts.notebook import clues, crime, holder_name, percent, reason, say
from whodunnit_client.texts.words import name, the

_WIDTH = 79
_LIKELIEST = 3
_SEEN = (Rule.RULE_OWN_HAND, Rule.RULE_SHOWN, Rule.RULE_REVEALED, Rule.RULE_PASSED)


def sheet(notebook: Notebook, evidence: Evidence) -> Iterator[str]:
    """The grid, the likeliest envelopes, and the reason for each tick that was not simply seen."""
    yield from _grid(notebook, evidence)
    yield ""
    yield say("sheet.legend")
    yield say("sheet.deals", deals=f"{notebook.deals:,}".replace(",", " "))
    deduced = [fact for fact in notebook.facts if fact.held and fact.rule not in _SEEN]
    if deduced:
        yield ""
        yield say("sheet.deduced")
        yield from (f"  {reason(fact, evidence)}" for fact in deduced)
    yield ""
    if notebook.envelopes == 1:
        yield say("sheet.solved", crime=crime(cards_of(notebook.likeliest[0].cards)))
        return
    yield say("sheet.open", envelopes=notebook.envelopes)
    for envelope in notebook.likeliest[:_LIKELIEST]:
        yield f"  {percent(envelope.deals / notebook.deals):>3}%  {crime(cards_of(envelope.cards))}"


def why(card: str, notebook: Notebook, evidence: Evidence) -> Iterator[str]:
    """Every certain fact about one card, with the clues that each rests on."""
    facts = [fact for fact in notebook.facts if fact.card == card]
    for fact in facts:
        yield reason(fact, evidence)
        if fact.rule not in (*_SEEN, Rule.RULE_NO_OTHER_DEAL):
            yield from (f"  - {clue}" for clue in clues(fact.clues, evidence))
    if not facts:
        yield say("sheet.nothing", card=the(card))


def _grid(notebook: Notebook, evidence: Evidence) -> Iterator[str]:
    seats = [*(player.seat for player in evidence.players), 0]
    margin = max(cell_len(name(row.card)) for row in notebook.rows)
    heads = [holder_name(evidence, seat) for seat in seats]
    widths = [max(cell_len(head), 3) for head in heads]
    while margin + sum(widths) + 2 * len(widths) > _WIDTH:
        widths[widths.index(max(widths))] -= 1

    def line(first: str, cells: list[str]) -> str:
        fitted = (
            " " * (width - cell_len(cell)) + set_cell_size(cell, min(width, cell_len(cell)))
            for cell, width in zip(cells, widths, strict=True)
        )
        return "  ".join([set_cell_size(first, margin), *fitted])

    yield line("", heads)
    marks = {0: "-", notebook.deals: say("sheet.yes")}
    for row in notebook.rows:
        if row.card in (WEAPONS[0], ROOMS[0]):
            yield ""
        counts = [row.deals[seat] for seat in seats]
        yield line(name(row.card), [marks.get(n) or percent(n / notebook.deals) for n in counts])
