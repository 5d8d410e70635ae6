"""Rows below the header that are no records: empty rows, repeated headers and notes."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd

from algorithms.work import Array
from datasets.reading.cleaning import spell
from datasets.reading.layout import Layout
from datasets.reading.pattern import filled, is_label
from datasets.reading.spelling import is_value, is_word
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
    """The rows to skip, each with a token of SKIPS. `ending` has the last lines of a text file."""
    rows, places, pattern = cells.index, range(cells.shape[1]), layout.pattern
    used = [*islice((place for place in places if cells.iloc[:, place].count()), 2)]
    # In a single column, every cell stands alone and a dash is a missing value.
    several = len(used) > 1
    lone = blank_in(cells, places[used[1] :], ruled=True) if several else np.arange(len(rows))
    empty = blank_in(cells, used[:1], several, lone)
    found = dict.fromkeys(rows[empty].tolist(), "empty")

    @cache
    def remarks_in(column: int) -> set[int]:
        top = written(cells.iloc[: min(50, (len(cells) + 1) // 2), column])
        return {place for place, text in enumerate(top) if REMARK.search(text)}

    def is_note(place: int, row: list[str], apart: bool = False) -> bool:
        """A note starts with a word that does not belong there, and little else of it fits."""
        column = next((at for at, cell in enumerate(row) if cell), 0)
        if not is_word(text := row[column]):
            return False
        if several and filled(row) == 1 and apart:
            return True
        remark = REMARK.search(text) and remarks_in(column) <= {place}
        misplaced = remark or (several and column in pattern.values and not any(map(is_value, row)))
        rest = [""] * (column + 1) + row[column + 1 :]
        return bool(misplaced) and (pattern.fit(rest) < 0.5 or is_label(row))

    if several and (first := cells.iloc[:, used[0]].array).dtype.kind == "O":
        for names in (row for row in layout.above if len(row) > used[0]):
            for place in np.flatnonzero(first == names[used[0]])[:MOST_TRIED]:
                if written(cells.iloc[place, : len(names)]) == names:
                    found[int(rows[place])] = "heading"
        lone = np.setdiff1d(lone, empty, assume_unique=True)[-MOST_TRIED:]
        lone = blank_in(cells, places[used[1] :], rows=lone)
        for place, text in zip(lone, written(first[lone]), strict=True):
            if is_note(place, [""] * used[0] + [text]):
                found.setdefault(int(rows[place]), "note")
    closing = []
    for place in islice(
        (at for at in reversed(range(len(rows))) if rows[at] not in found), MOST_FOOTNOTES
    ):
        closing.append((place, row := written(cells.iloc[place])))
        if (filled(row) > 1 or not several) and not is_note(place, row):
            break
    for place, row in reversed(closing):
        if is_note(place, row, apart=rows[place] - 1 in found or "".join(row) in ending):
            found[int(rows[place])] = "note"
    return found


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
