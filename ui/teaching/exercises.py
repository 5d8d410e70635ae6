"""What each printable exercise asks. Every answer is a table or a formula of the lab's replay."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from algorithms.params import Settings
from algorithms.text import Phrase, _
from datasets import Prepared
from ui.charts.board import Table, number
from ui.page.navigation import labs


@dataclass(frozen=True)
class Question:
    ask: str
    tables: Sequence[Table]
    arithmetic: str = ""  # shown only in the answer key
    given: int = 1  # how many columns the student finds filled in
    secret_header: bool = False


@dataclass(frozen=True)
class Sheet:
    task: str
    data: Table
    questions: Sequence[Question]
    points: Prepared | None = None  # drawn on squared paper


@dataclass(frozen=True)
class Exercise:
    title: Phrase
    settings: Settings  # all but the seed: the sheet and its link are both made from these
    sheet: Callable[[Any], Sheet]  # given the lab's scene


def data_table(data: Prepared) -> Table:
    frame = data.dataset.frame
    rows = [[name, *map(number, frame[name])] for name in frame]
    return Table([_("Row"), *(str(row + 1) for row in frame.index)], rows)


def exercises() -> dict[str, tuple[Any, Exercise]]:
    """Every exercise with its lab, by the algorithm's name."""
    return {name: (lab, each) for lab in labs().values() for name, each in lab.exercises.items()}
