"""Rows below the header that are no records: empty rows, repeated headers and notes."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pandas as pd

from algorithms.work import Array
from datasets.reading.cleaning import spell
from datasets.reading.description import Dialect
from datasets.reading.dialect import split_rows
from datasets.reading.layout import Layout
from datasets.reading.pattern import Pattern, filled, is_label
from datasets.reading.spelling import is_word
from datasets.reading.totals import SUMMARY
from datasets.reading.words import made_of

REMARK = re.compile(
    rf"[:：。©]|^(?:[#*†`]|\(.*\)$|[(\[]?\w[)\]] |\d[.、] ?\D|{SUMMARY.pattern}$)"
    r"|(?:\S+ ){4}.*\.$|.{50}"
)
MOST_FOOTNOTES, MOST_TRIED = 30, 1000
RULE = " \t\u00a0\u3000-–—"  # what a ruled line is drawn with


def empty_rows(cells: pd.DataFrame) -> dict[int, str]:
    return dict.fromkeys(cells.index[blank_in(cells, range(cells.shape[1]))].tolist(), "empty")


def stray_rows(cells: pd.DataFrame, layout: Layout, ending: Collection[str]) -> dict[int, str]:
    """The rows to skip, each with a token of SKIPS. `ending` is the result of `short_lines`."""
    rows, places = cells.index, range(cells.shape[1])
    used = [*islice((place for place in places if cells.iloc[:, place].count()), 2)]
    notes = Notes(cells, layout.pattern, several=len(used) > 1)
    if not notes.several:  # then every cell stands alone, and a dash is a missing value
        return notes.with_closing(empty_rows(cells), ending)
    first, others = cells.iloc[:, used[0]].array, places[used[1] :]
    lone = blank_in(cells, others, ruled=True)
    empty = blank_in(cells, used[:1], ruled=True, rows=lone)
    found = dict.fromkeys(rows[empty].tolist(), "empty")
    if first.dtype.kind == "O":
        lone = blank_in(cells, others, rows=np.setdiff1d(lone, empty)[-MOST_TRIED:])
        for place, text in zip(lone.tolist(), written(first[lone]), strict=True):
            if notes.is_note(place, [""] * used[0] + [text]):
                found[int(rows[place])] = "note"
        for names in (row for row in layout.above if len(row) > used[0]):
            for place in np.flatnonzero(first == names[used[0]])[:MOST_TRIED].tolist():
                if written(cells.iloc[place, : len(names)]) == names:
                    found[int(rows[place])] = "heading"
    return notes.with_closing(found, ending)


@dataclass(frozen=True)
class Notes:
    """Tells a table's notes from its records."""

    cells: pd.DataFrame
    pattern: Pattern
    several: bool  # whether more than one column is used
    remarks: dict[int, set[int]] = field(default_factory=dict)  # their places, by column

    def is_note(self, place: int, row: list[str], apart: bool = False) -> bool:
        """Whether a row starts with a word that is out of place, and little else of it fits."""
        column = next((at for at, cell in enumerate(row) if cell), 0)
        if not is_word(text := row[column]):
            return False
        fit = self.pattern.fit([""] * (column + 1) + row[column + 1 :])
        if REMARK.search(text) and self.remarks_in(column) <= {place}:
            return fit < 0.5 or is_label(row)
        return self.several and not fit and (apart or column in self.pattern.values)

    def remarks_in(self, column: int) -> set[int]:
        if column not in self.remarks:
            top = written(self.cells.iloc[: min(50, (len(self.cells) + 1) // 2), column])
            self.remarks[column] = {place for place, text in enumerate(top) if REMARK.search(text)}
        return self.remarks[column]

    def with_closing(self, found: dict[int, str], ending: Collection[str]) -> dict[int, str]:
        """The skipped rows, with the notes below the last full record."""
        rows, closing, found = self.cells.index, [], dict(found)
        upwards = (place for place in reversed(range(len(rows))) if rows[place] not in found)
        for place in islice(upwards, MOST_FOOTNOTES):
            row = written(self.cells.iloc[place])
            lone = self.several and filled(row) == 1
            if not (lone or self.is_note(place, row, apart=row[0] in ending)):
                break
            closing.append((place, row))
        for place, row in reversed(closing):
            if self.is_note(place, row, apart=row[0] in ending or rows[place] - 1 in found):
                found[int(rows[place])] = "note"
        return found


def short_lines(content: bytes, dialect: Dialect, width: int) -> set[str]:
    """The first cells of those last lines of a text file that have fewer cells than the table."""
    if dialect.format != "text":
        return set()
    lines = content[-4096:].decode(dialect.encoding, "ignore").splitlines()[-MOST_FOOTNOTES:]
    rows = (row for line in lines for row in split_rows([line], dialect, 1))
    return {row[0].strip() for row in rows if 0 < len(row) < width} - {""}


def written(cells: Iterable[object]) -> list[str]:
    return ["" if pd.isna(cell) is True else spell(cell).strip() for cell in cells]


def blank_in(
    cells: pd.DataFrame, columns: Iterable[int], ruled: bool = False, rows: Array | None = None
) -> Array:
    """The places of the rows that have nothing in these columns, or if `ruled`, only dashes."""
    blank, dtypes = np.full(len(cells), rows is None), cells.dtypes.tolist()
    blank[[] if rows is None else rows] = True
    # Numbers are the quickest to check, and usually leave few rows.
    for place in sorted(columns, key=lambda place: dtypes[place].kind == "O"):
        if not blank.any():
            break
        column = cells.iloc[:, place].array
        if ruled and column.dtype.kind == "O":
            left = column if blank.all() else column[blank]
            blank[blank.copy()] = made_of(pd.Series(left, dtype="str", copy=False), RULE)
        else:
            blank &= column.isna()
    return np.flatnonzero(blank)
