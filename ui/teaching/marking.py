"""Marks what a student typed into an exercise's cells."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment

from ui.teaching.exercise_answers import Answer, Verdict
from ui.teaching.exercises import Grid, Sheet, cell_name

LONGEST = 60  # characters in a cell
SIGNS = str.maketrans("−–—。⁄÷", "---.//")


@dataclass(frozen=True)
class Mark:
    verdict: Verdict | None  # None while the cell is blank
    step: int  # of the replay, where the cell is worked out


def mark_sheet(sheet: Sheet, typed: Mapping[str, str]) -> dict[str, Mark]:
    """A mark for every cell to fill in. Cells go by `cell_name`, and other names are ignored."""
    marks = {}
    for place, grid in sheet.grids():
        names = [
            [cell_name(*place, down, across) for across in range(len(line))]
            for down, line in enumerate(grid.lines)
        ]
        texts = [[typed.get(name, "") for name in line] for line in names]
        for down, meant in enumerate(lines_meant(grid, texts)):
            for name, text, cell in zip(names[down], texts[down], grid.lines[meant], strict=True):
                if isinstance(cell, Answer):
                    marks[name] = Mark(verdict_on(cell, text), cell.step)
    return marks


def verdict_on(answer: Answer, typed: str) -> Verdict | None:
    if len(typed) > LONGEST:
        return "unreadable"
    # A Chinese keyboard types full-width digits and punctuation.
    words = unicodedata.normalize("NFKC", typed).translate(SIGNS).lower().split()
    return answer.judge(" ".join(words)) if words else None


def lines_meant(grid: Grid, texts: list[list[str]]) -> list[int]:
    """For each typed line, the line of the key that it is compared with."""
    count = len(grid.rows)
    if not grid.any_order:
        return list(range(count + 1))
    # Of equally good matchings, the key's own order wins.
    agreement = np.eye(count) / (count + 1)
    for down, meant in product(range(count), repeat=2):
        pairs = zip(grid.rows[meant], texts[down + 1], strict=True)
        first, *rest = (
            verdict_on(a, text) == "right" for a, text in pairs if isinstance(a, Answer)
        )
        # The first cell says which row is meant, so it outweighs all the other cells.
        agreement[down, meant] += first * count * len(grid.header) + sum(rest)
    return [0, *(linear_sum_assignment(agreement, maximize=True)[1] + 1).tolist()]
