"""A complete Cluedo bot, which takes on two of the server's. WHODUNNIT_SERVER says where."""

from whodunnit.views.cluedo import ROOMS, SUSPECTS, WEAPONS, hand_of
from whodunnit_client import Client, legal_actions, options_for, toward

with Client() as client:
    ticket = client.create(options_for("cluedo", players=3), name="Ada", bots=["easy", "easy"])
    with client.open(ticket) as table:
        for prompt in table.prompts():
            shown = (event.cluedo.shown.card for event in table.events)
            seen = {*hand_of(table.view, ticket.seat), *shown}
            who, what, where = (sorted({*kind} - seen) for kind in (SUSPECTS, WEAPONS, ROOMS))
            can = prompt.cluedo
            if can.accuse and len(who) == len(what) == len(where) == 1:
                table.answer(prompt, "accuse", suspect=who[0], weapon=what[0], room=where[0])
            elif can.squares:
                table.answer(prompt, "move", square=toward(table.board(), can.squares, *where))
            elif can.suggest_in:
                turn = table.view.turn.round
                suspect, weapon = who[turn % len(who)], what[turn % len(what)]
                table.answer(prompt, "suggest", suspect=suspect, weapon=weapon)
            else:  # Roll, show a card or end the turn.
                table.act(prompt, next(legal_actions(prompt)))
        print("I won." if table.view.outcome.winner == ticket.seat else "I lost.")
