"""What the player is asked, as data. Each game builds these, and one widget asks them all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rich.text import Text

BACK = object()
"""The value of an option that leads back to the first question."""


@dataclass(frozen=True)
class Option:
    label: str | Text
    value: Any
    """The answer, or a function without arguments that returns the next Question."""
    key: str = ""
    note: str | Text = ""
    """A few words at the right of the label."""
    detail: str = ""
    """A sentence that shows while the option is highlighted."""
    square: str = ""
    """Where the option leads, for the board to point out."""
    cell: tuple[int, int] | None = None
    """With this, the arrow keys move across the board and not down a list."""


@dataclass(frozen=True)
class Question:
    title: str | Text
    options: Sequence[Option] = ()
    start: int = 0
    """Which option is highlighted at first."""
    squares: Mapping[str, Any] = field(default_factory=dict)
    """The answer that a click on each of these squares gives."""


def numbered(options: Iterable[Option]) -> list[Option]:
    """Give the first nine options the keys 1 to 9."""
    return [
        replace(option, key=str(number)) if number <= 9 else option
        for number, option in enumerate(options, 1)
    ]


def path_to(answer: object, question: Question, advice: str = "") -> list[Question]:
    """Return the questions that lead to an answer, each starting at the option to choose.

    Of several options with the same answer, it is the one that the advice names.
    """
    options = question.options
    ranks = [(callable(option.value), str(option.label) not in advice) for option in options]
    for index in sorted(range(len(options)), key=ranks.__getitem__):
        value = options[index].value
        rest = path_to(answer, value(), advice) if callable(value) else []
        if rest or value == answer:
            return [replace(question, start=index), *rest]
    return []
