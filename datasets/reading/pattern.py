"""What a table's rows are like. Titles, headers, units and notes are the rows that do not fit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from datasets.reading.spelling import is_missing, is_value, is_word

Rows = list[list[str]]


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def cell_at(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def reach(row: list[str]) -> int:
    """How many columns a row fills. A header may leave the first one blank."""
    return any(row) + filled(row[1:])


def is_label(row: list[str]) -> bool:
    """Whether the row is a pair such as "Exported:" and a date."""
    return next(filter(None, row), "").endswith((":", "："))


@dataclass(frozen=True)
class Pattern:
    width: int = 0  # how many cells a row usually fills
    values: tuple[int, ...] = ()  # the columns that hold numbers or dates at least half of the time

    @classmethod
    def of(cls, rows: Rows) -> "Pattern":
        """The pattern of a dozen rows from the middle, where there are no titles or notes."""
        sizes = [*map(filled, rows)]
        counts = Counter(filter(None, sizes))
        width = max(counts, key=lambda size: (counts[size], size), default=0)
        body = [row for row, size in zip(rows, sizes, strict=True) if size > width / 2]
        body = body[len(body) // 2 :][:12]
        columns = enumerate(zip_longest(*body, fillvalue=""))
        return cls(width, tuple(place for place, cells in columns if hold_values(cells)))

    def misfits(self, row: list[str]) -> int:
        """How many words the row has where numbers or dates belong."""
        return sum(is_word(cell_at(row, column)) for column in self.values)

    def fit(self, row: list[str]) -> float:
        """The row's cells that are like their columns, as a share of a usual row's."""
        return (filled(row) - self.misfits(row)) / self.width


def hold_values(cells: Sequence[str]) -> bool:
    """Whether at least half of the cells that are not missing are numbers or dates."""
    values = words = 0
    for cell, count in Counter(cells).items():
        if is_value(cell):
            values += count
        elif not is_missing(cell):
            words += count
        if 2 * max(values, words) > len(cells):
            break
    return values >= max(words, 1)
