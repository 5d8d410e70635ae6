"""Which of a file's first rows give the names, and at which the data start."""

import re
from collections.abc import Collection
from itertools import pairwise, zip_longest

import numpy as np
import pandas as pd

from algorithms.text import N_, UserError
from algorithms.work import Array
from datasets.dates import DATE
from datasets.reading.names import joined, unique_names
from datasets.reading.options import ReadOptions
from datasets.reading.pattern import Pattern, Rows, cell_at, filled, is_label, reach
from datasets.reading.spelling import decimal_marks, find_decimal, is_missing, is_value

SCALE_COLUMNS = 30  # that are enough to tell
UNEVEN, LONG_SCALE = 0.25, 8  # so many rounded steps or more may differ by this share of a step


def header_rows(
    rows: Rows, pattern: Pattern, options: ReadOptions, known: Collection[str]
) -> range:
    first, count = options.header, options.header_rows or 1
    if first is not None and not 0 <= first <= len(rows) - count + 1:
        raise UserError(N_("There is no row {row} to take names from. Choose another.", row=first))
    if first is None and known:
        named = (n for n, row in enumerate(rows, 1) if sum(c in known for c in row) > len(row) / 2)
        first = next(named, 0 if list(known) == unique_names([""] * pattern.width) else None)
    if first is None and (first := find_header(rows, pattern)) and not options.header_rows:
        return whole_header(rows, pattern, first)
    return range(first, min(first + count, len(rows) + 1)) if first else range(0)


def start_of_data(rows: Rows, pattern: Pattern, header: range) -> int:
    """How many rows lie above the data."""
    if not header:
        return next((at for at, row in enumerate(rows) if not is_title(row, pattern)), 0)
    below = range(header[-1], len(rows))
    return next((at for at in below if not is_heading(rows[at:], pattern)), len(rows))


def is_title(row: list[str], pattern: Pattern) -> bool:
    return reach(row) <= pattern.width / 2 or is_label(row)


def is_heading(rows: Rows, pattern: Pattern) -> bool:
    """Whether the first row only describes the columns, as units do."""
    # One word alone may be a stray cell in a row of data, unless that row has nothing else.
    return is_new(rows) and pattern.misfits(rows[0]) >= min(2, filled(rows[0]) or 2)


def is_new(rows: Rows) -> bool:
    """Whether no cell of the first row comes again in its column. All numbers count as the same."""
    row, below = rows[0], [each for each in rows if each != rows[0]]
    for cell, *others in zip_longest(row, *below, fillvalue=""):
        recurs = any(map(is_value, others)) if is_value(cell) else cell in others
        if recurs and not is_missing(cell):
            return False
    return True


def is_series(rows: Rows, pattern: Pattern) -> bool:
    """Whether only the first row holds years, pandas' names 0, 1, 2, dates or a scale."""

    def counts(row: list[str]) -> bool:
        cells = [cell for column in pattern.values if (cell := cell_at(row, column))]
        if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
            return False
        steps = {int(b) - int(a) for a, b in pairwise(cells)}
        years = all(1800 <= int(cell) <= 2100 for cell in cells) and 0 not in steps
        if years or cells[0] != "0" or steps != {1}:
            return years
        return not row[0] or any("." in cell for each in rows[1:] for cell in each)

    counted = counts(rows[0]) and not any(map(counts, rows[1:4]))
    return counted or has_dates_over_numbers(rows) or is_scale(rows, pattern)


def has_dates_over_numbers(rows: Rows) -> bool:
    columns = zip_longest(*rows[:4], fillvalue="")
    dated = (below for top, *below in columns if DATE.fullmatch(top))
    return sum(any(map(decimal_marks, below)) for below in dated) > 1


def is_scale(rows: Rows, pattern: Pattern) -> bool:
    """Whether only the first row runs in even steps, as wavelengths do, and lies outside the others."""
    columns = pattern.values[:SCALE_COLUMNS]
    mark = find_decimal([cell_at(row, at) for row in rows[:3] for at in columns], None, ".")

    def numbers(row: list[str]) -> Array:
        cells = [
            re.sub(r"[\s,]" if mark == "." else r"[\s.]", "", cell_at(row, at)) for at in columns
        ]
        return np.asarray(
            pd.to_numeric([c.replace(",", ".") for c in cells], errors="coerce"), float
        )

    def even(x: Array) -> bool:
        steps = np.diff(x[np.isfinite(x)])
        slack = (
            UNEVEN if len(steps) >= LONG_SCALE else 1e-6
        )  # a few steps are nearly even by chance
        return len(steps) >= 3 and bool(np.ptp(steps) < slack * abs(steps.mean()))

    if len(rows) < 3 or not even(first := numbers(rows[0])):
        return False
    below = np.array([*map(numbers, rows[1:30])])
    inside = (below <= first).any(axis=0) & (below >= first).any(axis=0)
    return inside.mean() <= 0.5 and not any(map(even, below[:3]))


def find_header(rows: Rows, pattern: Pattern) -> int:
    """The header's row number, or 0 if there is none."""
    wide = [at for at, row in enumerate(rows) if not is_title(row, pattern)] or [0]
    # Metadata such as "Rows, 120" has fewer cells than the table.
    records = (
        at for at in wide if len(rows[at]) >= pattern.width and not pattern.misfits(rows[at])
    )
    start = next(records, len(rows))
    if above := [at for at in wide if at < start]:
        # The row that is most nearly as wide as the table. Of several, the top one of the last block.
        width = max(map(len, rows[start:]), default=pattern.width)
        blanks = {at: sum(not any(row) for row in rows[:at]) for at in above}
        return 1 + min(above, key=lambda at: (abs(reach(rows[at]) - width), -blanks[at], at))
    first = rows[start]
    if start and len(rows[start - 1]) == 1 and len(first) == 2 and "".join(first).isdecimal():
        return start  # may be one column with decimal commas, which `check_lengths` reports
    named = is_series(rows[start:], pattern) if pattern.values else is_new(rows[start:])
    return start + 1 if named else 0


def whole_header(rows: Rows, pattern: Pattern, found: int) -> range:
    """The row that was found, with the rows around it that tell more of the columns apart."""
    first = last = found
    used = [at for at, cells in enumerate(zip_longest(*rows[found:][:30])) if any(cells)]

    def helps(start: int, end: int) -> bool:
        joins = joined(rows[first - 1 : last]), joined(rows[start - 1 : end])
        before, after = ({cell_at(names, place) for place in used} - {""} for names in joins)
        return len(after) > len(before)

    while first > 1 and any((row := rows[first - 2])[min(used, default=0) + 1 :]):
        if is_label(row) or not (names_groups(row) or helps(first - 1, last)):
            break
        first -= 1
    while (below := rows[last:]) and (is_heading(below, pattern) or is_series(below, pattern)):
        if not helps(first, last + 1):
            break
        last += 1
    return range(first, last + 1)


def names_groups(row: list[str]) -> bool:
    """Whether a row holds names that span several columns, as merged cells do."""
    places = [place for place, cell in enumerate(row) if cell]
    return places[-1] - places[0] >= len({*row} - {""})
