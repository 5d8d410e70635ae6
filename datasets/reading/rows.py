"""Rows below the header that are no records: empty rows, repeated headers and notes."""

import re
from collections.abc import Collection
from functools import cache

import numpy as np
import pandas as pd

from algorithms.work import Array
from datasets.reading.cleaning import spell
from datasets.reading.layout import Pattern, Rows, filled, is_missing, is_value
from datasets.reading.totals import SUMMARY

REMARK = re.compile(
    rf"[:：。©]|^(?:[#*†`]|\(.*\)$|[(\[]?\w[)\]] |\d[.、] ?\D|{SUMMARY.pattern}$)"
    r"|(?:\S+ ){4}.*\.$|.{50}"
)
MOST_FOOTNOTES, MOST_TRIED = 30, 1000


def stray_rows(
    cells: pd.DataFrame, header: Rows, ending: Collection[str], stored: bool
) -> dict[int, str]:
    """The rows to skip, each with a token of SKIPS. `ending` has the last lines of a text file.

    `stored` is true for formats such as Parquet, which have no headings or notes among their rows.
    """
    present, rows = np.ascontiguousarray(~cells.isna().to_numpy(bool).T), cells.index
    counts, used = present.sum(axis=0, dtype=np.int16), np.flatnonzero(present.any(axis=1))
    found = dict.fromkeys(rows[counts == 0].tolist(), "empty")
    if stored or not len(used):
        return found
    if len(used) > 1:
        found |= dict.fromkeys(ruled_rows(cells, present), "empty")
    first = cells.iloc[:, used[0]].array
    for names in header if len(used) > 1 and first.dtype.kind == "O" else ():
        repeats = first == names[used[0]] if len(names) > used[0] else []
        for place in np.flatnonzero(repeats)[:MOST_TRIED]:
            if [*map(text_of, cells.iloc[place, : len(names)])] == names:
                found[int(rows[place])] = "heading"
    return dict.fromkeys(notes_in(cells, present, found, ending), "note") | found


def text_of(cell: object) -> str:
    return "" if pd.isna(cell) is True else spell(cell).strip()


def notes_in(
    cells: pd.DataFrame, present: Array, skipped: Collection[int], ending: Collection[str]
) -> set[int]:
    """Notes close the table, or have only their first cell. They start unlike the rows above."""
    used = np.flatnonzero(present.any(axis=1))
    counts, rows, found = present.sum(axis=0, dtype=np.int16), cells.index, set[int]()

    @cache
    def typical() -> tuple[Rows, Pattern]:
        top = cells.iloc[: min(50, (len(cells) + 1) // 2), used].to_numpy(object)
        written = [[*map(text_of, row)] for row in top]
        return written, Pattern.of(written)

    def is_note(place: int, closing: bool) -> bool:
        start = int(present[used, place].argmax())
        text, alone = text_of(cells.iloc[place, used[start]]), counts[place] == 1 < len(used)
        if is_missing(text) or is_value(text) or not (alone or REMARK.search(text)):
            return False
        above, pattern = typical()
        # A lone cell may stand apart: below a skipped row, or on a line with no separator.
        apart = closing and (
            rows[place] - 1 in skipped or rows[place] - 1 in found or text in ending
        )
        if alone and (apart or start in pattern.values):
            return True
        others = (row[start] for at, row in enumerate(above) if at != place)
        if not REMARK.search(text) or any(map(REMARK.search, others)):
            return False
        rest = [""] * (start + 1) + [*map(text_of, cells.iloc[place, used[start + 1 :]])]
        fitting = filled(rest) - len(pattern.misfits(rest))
        return fitting < len(used) / 2 and sum(map(is_value, rest)) < 2

    last = np.flatnonzero(counts)[::-1][:MOST_FOOTNOTES]
    end = next((place for place in last if counts[place] > 1 and not is_note(place, False)), -1)
    lone = np.flatnonzero((counts == 1) & present[used[0]] & (len(used) > 1))[-MOST_TRIED:]
    for place in sorted({*last[last > end], *lone}):
        if is_note(place, place > end):
            found.add(int(rows[place]))
    return found


def ruled_rows(cells: pd.DataFrame, present: Array) -> list[int]:
    """Rows of nothing but spaces and dashes."""
    textual = np.array([dtype.kind == "O" for dtype in cells.dtypes])
    rows = np.flatnonzero(~present[~textual].any(axis=0))
    for place in np.flatnonzero(textual):
        if len(rows):
            column = cells.iloc[:, place]
            column = column if len(rows) == len(column) else column.iloc[rows]
            words = column.astype("str").str.strip(" \t\u00a0\u3000-–—") != ""
            rows = rows[~(words.to_numpy(bool) & present[place, rows])]
    return cells.index[rows].tolist()
