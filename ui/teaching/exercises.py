"""What each exercise asks. Every answer is worked out in a step of the lab's replay."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from algorithms.params import Settings
from algorithms.text import Phrase, _
from datasets import Prepared
from ui.charts.board import Table, number
from ui.page.navigation import labs
from ui.teaching.exercise_answers import Answer

VARIANTS = 2**32  # a link's `variant` and `data_seed` stay below this
Cell = str | Answer  # plain text is given to the student; an empty cell is not used


@dataclass(frozen=True)
class Grid:
    """A table to fill in."""

    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    marked: Sequence[tuple[int, int]] = ()  # shaded in the key
    title: str = ""
    any_order: bool = False  # the student may list the rows in another order

    @property
    def lines(self) -> list[Sequence[Cell]]:
        return [self.header, *self.rows]

    def key(self) -> Table:
        header, *rows = ([str(cell) for cell in line] for line in self.lines)
        return Table(header, rows, self.marked, self.title)


def grid_of(table: Table, cells: Callable[[int, Sequence[str]], Sequence[Cell]]) -> Grid:
    """A table of the replay, with `cells` making each row from its index and its text."""
    rows = [cells(index, row) for index, row in enumerate(table.rows)]
    return Grid(table.header, rows, table.marked, table.title)


@dataclass(frozen=True)
class Question:
    ask: str
    grids: Sequence[Grid]
    arithmetic: str = ""  # shown only in the answer key


def cell_name(question: int, grid: int, line: int, column: int) -> str:
    """All count from 0, and line 0 is the header."""
    return f"{question}.{grid}.{line}.{column}"


@dataclass(frozen=True)
class Sheet:
    task: str
    data: Table
    questions: Sequence[Question]
    points: Prepared | None = None  # drawn on squared paper

    def grids(self) -> Iterator[tuple[tuple[int, int], Grid]]:
        for index, question in enumerate(self.questions):
            yield from (((index, place), grid) for place, grid in enumerate(question.grids))

    def answers(self) -> dict[str, Answer]:
        """The cells to fill in, by name."""
        return {
            cell_name(*place, down, across): cell
            for place, grid in self.grids()
            for down, line in enumerate(grid.lines)
            for across, cell in enumerate(line)
            if isinstance(cell, Answer)
        }


@dataclass(frozen=True)
class Exercise:
    title: Phrase
    settings: Settings  # those of every variant: the sheet and its link are both made from these
    sheet: Callable[[Any], Sheet]  # given the lab's scene
    varied: Callable[[int], Settings] = lambda variant: {}  # those that change, besides the data


def data_table(data: Prepared) -> Table:
    frame = data.dataset.frame
    rows = [
        [name, *(each if isinstance(each, str) else number(each) for each in frame[name])]
        for name in frame
    ]
    return Table([_("Row"), *(str(row + 1) for row in frame.index)], rows)


def exercises() -> dict[str, tuple[Any, Exercise]]:
    """Every exercise with its lab, by the algorithm's name."""
    return {name: (lab, each) for lab in labs().values() for name, each in lab.exercises.items()}


def exercise_titles() -> dict[str, str]:
    return {name: str(each.title) for name, (__, each) in exercises().items()}


def lab_of(name: str) -> str:
    return str(exercises()[name][0].name)


def settings_of(name: str, variant: int) -> Settings:
    exercise = exercises()[name][1]
    return {
        "algorithm": name,
        **exercise.settings,
        **exercise.varied(variant),
        "data_seed": variant,
    }


def sheet_of(name: str, variant: int) -> Sheet:
    lab, exercise = exercises()[name]
    return exercise.sheet(lab.fit_link(settings_of(name, variant)))


def replay_query(name: str, variant: int, step: int = 0) -> dict[str, str]:
    settings = {**settings_of(name, variant), "step": step}
    return {setting: str(value) for setting, value in settings.items()}
