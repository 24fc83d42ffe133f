"""Cluedo's prompts as questions, with what the notebook knows beside each card."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from rich.text import Text

from whodunnit.board.v1.board_pb2 import Board
from whodunnit.play.v1.table_pb2 import Action, View
from whodunnit.views import answer
from whodunnit.views.cluedo import ROOMS, SUSPECTS, WEAPONS, cards_of, pawn_of
from whodunnit_client.sdk.helpers import steps_to
from whodunnit_client.texts import name, player, the, translator
from whodunnit_client.texts.notebook import crime, percent
from whodunnit_client.tui import palette
from whodunnit_client.tui.games.cluedo.knowledge import ENVELOPE, KINDS, Knowledge
from whodunnit_client.tui.games.moves import move_question
from whodunnit_client.tui.question import BACK, Option, Question, numbered

_ = translator("tui")


@dataclass
class Questions:
    view: View
    board: Board
    knowledge: Knowledge
    with_odds: bool

    def first(self) -> Question:
        choices = self.view.prompt.cluedo
        if choices.squares:
            return self._move()
        if choices.cards:
            return self._show()
        if self.view.prompt.topic == "suggest":
            return self._suggest()
        return self._turn()

    def _answer(self, kind: str, **fields: str) -> Action:
        return answer(self.view.prompt, kind, **fields)

    def _turn(self) -> Question:
        choices, options = self.view.prompt.cluedo, []
        if choices.roll:
            why = _("Walk to a room, and ask about three cards there.")
            options.append(Option(_("Roll"), self._answer("roll"), "r", detail=why))
        if room := choices.passage:
            why = _("Go straight to {room}, without rolling.", room=the(room))
            passage = self._answer("take_passage")
            options.append(Option(_("Secret passage"), passage, "p", detail=why, square=room))
        if choices.suggest_in:
            why = _("You were summoned here, so you may suggest without moving.")
            options.append(Option(_("Suggest…"), self._suggest, "s", detail=why))
        if choices.end_turn:
            options.append(Option(_("End your turn"), self._answer("end_turn"), "e"))
        if choices.accuse:
            why = _("Name what is in the envelope. If you are wrong, you are out.")
            options.append(Option(_("Accuse…"), self._accuse, "a", detail=why))
        if choices.accuse and self.knowledge.solved:
            return Question(_("Your notebook has the answer!"), options, len(options) - 1)
        # A suggestion in a useful room is worth more than a roll that may reach none.
        rooms = {"s": choices.suggest_in, "p": choices.passage}
        useful = [key for key, room in rooms.items() if room and self._of_use(room)]
        start = [option.key for option in options].index(useful[0]) if useful else 0
        return Question(_("Your turn.") if choices.roll else _("Anything else?"), options, start)

    def _move(self) -> Question:
        view, squares = self.view, self.view.prompt.cluedo.squares
        left, ranked = pawn_of(view, view.you).square, []
        for room in (room for room in ROOMS if room != left):
            far = steps_to(self.board, squares, [room])
            to = min(far, key=lambda square: (far[square], square in ROOMS))
            if to == room:
                where, why = _("enter"), _("Enter {room}.", room=the(room))
            else:
                where = f"+{far[to]:.0f}"
                why = _("Toward {goal}. Steps left: {steps}.", goal=the(room), steps=where[1:])
                if to in ROOMS:
                    why = _("Enter {room}, which is on the way.", room=the(to))
            known, about = self._known(room)
            note = Text.assemble((where, palette.GOOD if to == room else palette.QUIET), known)
            move = self._answer("move", square=to)
            option = Option(name(room), move, note=note, detail=f"{why} {about}", square=to)
            ranked.append(((not self._of_use(room), far[to]), option))
        return move_question(
            _("You rolled {dice}. Toward where?", dice=sum(view.cluedo.dice)),
            view.prompt,
            [option for _rank, option in sorted(ranked, key=lambda each: each[0])],
            self.board,
            name,
        )

    def _of_use(self, room: str) -> bool:
        """An open room can be ruled out. Once it is known, go where nobody can show the room."""
        if self.knowledge.in_envelope(ROOMS):
            return self.knowledge.holder(room) in (ENVELOPE, self.view.you)
        return self.knowledge.holds(room, ENVELOPE) is None

    def _suggest(self) -> Question:
        room = the(self.view.prompt.cluedo.suggest_in)

        def weapons(suspect: str) -> Question:
            title = _("{suspect}, in {room}. With what?", suspect=the(suspect), room=room)
            return self._pick(
                title,
                WEAPONS,
                lambda weapon: self._answer("suggest", suspect=suspect, weapon=weapon),
            )

        title = _("Suggest: who did it in {room}?", room=room)
        return self._pick(title, SUSPECTS, lambda suspect: partial(weapons, suspect))

    def _accuse(self, *named: str) -> Question:
        if len(named) == len(KINDS):
            return self._confirm(named)
        titles = _("Accuse: who did it?"), _("Accuse: with what?"), _("Accuse: where?")
        kind, last = KINDS[len(named)], cards_of(self.view.cluedo.suggestion.cards)[len(named)]
        start = self.knowledge.in_envelope(kind) or last
        return self._pick(
            titles[len(named)], kind, lambda card: partial(self._accuse, *named, card), start
        )

    def _confirm(self, named: Sequence[str]) -> Question:
        suspect, weapon, room = named
        ruled_out = [card for card in named if self.knowledge.holds(card, ENVELOPE) is False]
        if ruled_out:
            why = _("Your notebook rules out {card}.", card=the(ruled_out[0]))
        elif self.knowledge.solved:
            why = _("Your notebook agrees.")
        else:
            why = _("If you are wrong, you are out.")
        accusation = self._answer("accuse", suspect=suspect, weapon=weapon, room=room)
        options = [Option(_("Not yet"), BACK), Option(_("Yes, accuse"), accusation, "y")]
        return Question(_("Accuse {cards}?", cards=crime(named)) + f" {why}", options)

    def _show(self) -> Question:
        asker, options = self.view.cluedo.suggestion.seat, []
        for card in self.view.prompt.cluedo.cards:
            note = _("seen before") if (card, asker) in self.knowledge.shown_to else ""
            options.append(Option(name(card), self._answer("show", card=card), note=note))
        start = next((index for index, option in enumerate(options) if option.note), 0)
        title = _("Show {name} one of your cards.", name=player(self.view, asker))
        return Question(title, numbered(options), start)

    def _pick(
        self, title: str, cards: Sequence[str], then: Callable[[str], Any], start: str = ""
    ) -> Question:
        options = []
        for card in cards:
            known, about = self._known(card)
            options.append(Option(name(card), then(card), note=known, detail=about))
        unknown = (card for card in cards if self.knowledge.holds(card, ENVELOPE) is None)
        start = start or next(unknown, "") or self.knowledge.in_envelope(cards) or cards[0]
        return Question(title, numbered(options), cards.index(start))

    def _known(self, card: str) -> tuple[Text, str]:
        """Return what is known of a card, as a sign and as a sentence."""
        holder, odds = self.knowledge.holder(card), self.knowledge.odds(card, ENVELOPE)
        if holder == ENVELOPE:
            return Text("    ✓", palette.ACCENT), _("That card is in the envelope!")
        if holder == self.view.you:
            return Text(f"{_('you'):>5}", palette.QUIET), _("You hold that card.")
        if holder:
            pawn = next(seat.pawn for seat in self.view.seats if seat.number == holder)
            sentence = _("{name} holds that card.", name=player(self.view, holder))
            return Text.assemble("   ", palette.badge(self.view, pawn)), sentence
        if self.knowledge.holds(card, ENVELOPE) is False:
            return Text("    ✗", palette.QUIET), _("Somebody holds that card.")
        sign = f"{percent(odds)}%" if self.with_odds and odds is not None else "?"
        return Text(f"{sign:>5}"), _("That card may be in the envelope.")
