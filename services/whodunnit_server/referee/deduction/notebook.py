"""From evidence to a notebook, or to the contradiction in it."""

from collections.abc import Iterator

import numpy as np

from whodunnit.notebook.v1.notebook_pb2 import Envelope, Fact, Notebook, Row, SolveResponse
from whodunnit.views.cluedo import CARDS
from whodunnit_server.referee.deduction.case import BIT, Case, triple_in
from whodunnit_server.referee.deduction.position import ENVELOPE
from whodunnit_server.referee.deduction.reasons import Explainer, contradiction
from whodunnit_server.referee.deduction.solver import solve

_LIKELIEST = 10


def deduce(case: Case, *, explain: bool = False) -> SolveResponse:
    solution = solve(case.position())
    if not solution:
        return SolveResponse(contradiction=contradiction(case))
    envelopes, deals = solution.hands[ENVELOPE]
    notebook = Notebook(
        deals=solution.deals,
        rows=[
            Row(card=card, deals=dict(zip(case.seats, counts, strict=True)))
            for card, counts in zip(CARDS, solution.counts().T.tolist(), strict=True)
        ],
        likeliest=[
            Envelope(cards=triple_in(int(envelopes[index])), deals=int(deals[index]))
            for index in np.lexsort((envelopes, -deals))[:_LIKELIEST]
        ],
        envelopes=len(envelopes),
    )
    if explain:
        notebook.facts.extend(_facts(case, notebook))
    return SolveResponse(notebook=notebook)


def _facts(case: Case, notebook: Notebook) -> list[Fact]:
    explainer, certain = Explainer(case), list(_certain(case, notebook))
    # Ticks go first, as they matter most if the work limit runs out.
    facts = {
        (holder, card, held): explainer.fact(holder, card, held=held)
        for holder, card, held in sorted(certain, key=lambda fact: not fact[2])
    }
    return [facts[fact] for fact in certain]


def _certain(case: Case, notebook: Notebook) -> Iterator[tuple[int, int, bool]]:
    for row in notebook.rows:
        counts = [row.deals[seat] for seat in case.seats]
        if notebook.deals in counts:
            yield counts.index(notebook.deals), BIT[row.card], True
        else:
            yield from ((holder, BIT[row.card], False) for holder, n in enumerate(counts) if not n)
