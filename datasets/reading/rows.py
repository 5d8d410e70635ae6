"""Rows below the header that are no records: empty rows, repeated headers and notes."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from algorithms.work import Array
from datasets.reading.cleaning import spell
from datasets.reading.layout import Rows, is_missing, is_value
from datasets.reading.totals import SUMMARY

REMARK = re.compile(
    rf"[:：。©]|^(?:[#*†`]|\(.*\)$|[(\[]?\w[)\]] |\d[.、] ?\D|{SUMMARY.pattern}$)"
    r"|(?:\S+ ){4}.*\.$"
)
MOST_FOOTNOTES, MOST_TRIED = 30, 1000


def stray_rows(
    cells: pd.DataFrame, header: Rows, ending: Collection[str], stored: bool
) -> dict[int, str]:
    """The rows to skip, each with a token of SKIPS. `ending` has the last lines of a text file.

    `stored` is true for formats such as Parquet, which have no headings or notes among their rows.
    """
    columns = [column.array for __, column in cells.items()]
    present, rows = ~np.array([column.isna() for column in columns]), cells.index
    counts, used = present.sum(axis=0, dtype=np.int16), np.flatnonzero(present.any(axis=1))
    found = dict.fromkeys(rows[counts == 0].tolist(), "empty")
    if stored or not len(used):
        return found
    if len(used) > 1:
        found |= dict.fromkeys(ruled_rows(cells, present), "empty")
    first = columns[used[0]]
    for names in header if len(used) > 1 and first.dtype.kind == "O" else ():
        repeats = first == names[used[0]] if len(names) > used[0] else []
        for place in np.flatnonzero(repeats)[:MOST_TRIED]:
            if [text_of(column[place]) for column in columns[: len(names)]] == names:
                found[int(rows[place])] = "heading"
    # A note is a row with only its first cell, or one of the last rows if it does not fit the table.
    last = np.flatnonzero(counts)[::-1][:MOST_FOOTNOTES]
    records = (p for p in last if counts[p] > 1 and not is_note(columns, p, len(used), False))
    end = next(records, -1)
    lone = np.flatnonzero((counts == 1) & present[used[0]] & (len(used) > 1))[-MOST_TRIED:]
    for place in sorted({*last[last > end], *lone}):
        apart = place > end and (rows[place] - 1 in found or text_of(first[place]) in ending)
        if is_note(columns, place, len(used), apart and len(used) > 1):
            found.setdefault(int(rows[place]), "note")
    return found


def text_of(cell: object) -> str:
    return "" if pd.isna(cell) is True else spell(cell).strip()


def is_note(columns: list[Array], row: int, width: int, apart: bool) -> bool:
    """Whether a row does not fill the table's columns, and starts unlike the rows above it.

    It stands `apart` if it follows a skipped row below the table, or its line has no separator.
    """

    def usual(place: int) -> list[str]:
        top = columns[place][: min(50, (len(columns[place]) + 1) // 2)].tolist()
        return [text for n, cell in enumerate(top) if n != row and (text := text_of(cell))]

    def is_misplaced(place: int) -> bool:
        word = not (is_value(written[place]) or is_missing(written[place]))
        return word and all(map(is_value, usual(place) or [""]))

    written = {place: text for place, each in enumerate(columns) if (text := text_of(each[row]))}
    if not written:
        return False
    (start, text), *rest = written.items()
    if is_value(text) or is_missing(text) or any(is_value(cell) for __, cell in rest[1:]):
        return False
    if not rest and width > 1 and (apart or is_misplaced(start)):
        return True
    above = usual(start)
    long = len(text) > max(40, 2 * max(map(len, above), default=0))
    remark = (long and not rest) or (REMARK.search(text) and not any(map(REMARK.search, above)))
    sparse = len(written) <= max(width // 2, 2) and len(written) < width
    return bool(remark) and (sparse or any(map(is_misplaced, written)))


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
