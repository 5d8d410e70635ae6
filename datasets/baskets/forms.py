"""Each form of data as baskets. Exported code embeds the function that it needs."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from algorithms.rules.baskets import Baskets, from_codes, from_lists
from algorithms.sampling import sample_rows
from datasets.reading.cleaning import spell

YES = ("true", "t", "yes", "y", "x", "✓", "是", "wahr", "vrai")
NO = ("false", "f", "no", "n", "否", "falsch", "faux", "", "?", "-")
PADDING = ("", "NaN", "nan", "NA", "#N/A", "NULL")
COMMAS = ",，、；"  # Chinese lists are written with any of these, often mixed


def split_cells(text: str, separator: str) -> Iterator[list[str]]:
    text = text.replace("\t", " ") if separator == " " else text
    text = re.sub(f"[{COMMAS}]", ",", text) if separator == "，" else text
    delimiter = {"none": "\x1f", "，": ","}.get(separator, separator)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # StringIO takes 4 bytes a letter
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def split_list(cell: str, marks: str) -> list[str]:
    """The items that share a cell, without the brackets and quotes of a printed list."""
    return [part.strip(" []{}'\"") for part in re.split(f"[{re.escape(marks)}]", cell)]


def sampled(rows: Iterable[list[str]], skip: int, count: int, size: int) -> Iterator[list[str]]:
    """The first `skip` rows, and a seeded sample of `size` of the `count` rows below them."""
    wanted = {*range(skip), *(skip + sample_rows(count, size)).tolist()}
    return (row for number, row in enumerate(rows) if number in wanted)


def from_lines(rows: Iterable[list[str]], skip: int, numbered: bool, packed: bool) -> Baskets:
    """A basket a row, perhaps after its number. `packed` items share a cell, between commas."""

    def items_of(row: list[str]) -> list[str]:
        cells = row[numbered:]
        if packed:
            cells = [part for cell in cells for part in split_list(cell, COMMAS)]
        return [cell for cell in cells if cell.strip() not in PADDING]

    return from_lists(filter(None, map(items_of, islice(rows, skip, None))))


def spelled(values: Iterable[object]) -> list[str]:
    """The values as text, with 3.0 written as 3, since a missing value makes a column floats."""
    return [*map(spell, values)]


def from_long(
    frame: pd.DataFrame,
    order: str | Sequence[str],
    item: str,
    quantity: str = "",
    fill: bool = False,
) -> Baskets:
    """A row for each item of each order, which one column or several name.

    Quantities are summed for each order and item, with 1 for a blank, and must end above 0.
    With `fill`, an empty order cell repeats the one above, as merged cells do.
    """
    names = frame[[order] if isinstance(order, str) else list(order)]
    names = names.ffill() if fill else names
    known = (names.notna().all(axis=1) & frame[item].notna()).to_numpy()
    names, (codes, labels) = names[known], pd.factorize(frame[item][known])
    rows = names.groupby(list(names), sort=False, observed=True).ngroup().to_numpy()
    first = names.iloc[np.unique(rows, return_index=True)[1]]
    ids = map(" · ".join, zip(*(spelled(first[name]) for name in first), strict=True))
    if not quantity:
        return from_codes(rows, codes, spelled(labels), ids)
    amounts = pd.to_numeric(frame[quantity][known], errors="coerce").astype(float).fillna(1)
    return from_codes(rows, codes, spelled(labels), ids, amounts.to_numpy())


def from_cells(frame: pd.DataFrame, columns: Sequence[str], marks: str) -> Baskets:
    """A basket a row, whose items share a cell, as the ticked boxes of a survey do."""
    rows, labels = list[int](), list[str]()
    for name in columns:
        question = f"{name}=" if len(columns) > 1 else ""
        known = np.flatnonzero(frame[name].notna()).tolist()
        for row, cell in zip(known, spelled(frame[name].iloc[known]), strict=True):
            parts = [question + part for part in split_list(cell, marks) if part]
            rows += [row] * len(parts)
            labels += parts
    codes, items = pd.factorize(np.array(labels, dtype=object))
    return from_codes(np.array(rows, int), codes, items, range(1, len(frame) + 1))


def from_flags(frame: pd.DataFrame, columns: Sequence[str]) -> Baskets:
    """A column for each item: a yes, or a number above 0, puts it in the row's basket."""
    holders = []
    for name in columns:
        codes, values = pd.factorize(frame[name])
        words = pd.Series(spelled(values), dtype="str").str.lower()
        yes = words.isin(YES) | (pd.to_numeric(words, errors="coerce") > 0)
        holders.append(np.flatnonzero(np.append(yes, False)[codes]).astype(np.int32))
    codes = np.repeat(np.arange(len(columns), dtype=np.int32), [len(each) for each in holders])
    return from_codes(np.concatenate(holders), codes, columns, range(1, len(frame) + 1))


def binned(column: pd.Series, bins: int) -> tuple[np.ndarray, list[str]]:
    """Ranges with about equally many rows. Each includes its lower end, and starts at a real value."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    known = np.sort(values[~np.isnan(values)])
    above_lowest = known[known > known[0]][0]
    cuts = np.unique(np.maximum(known[len(known) * np.arange(1, bins) // bins], above_lowest))
    edges = [known[0], *cuts, known[-1]]

    def rows_below(ends: list[float]) -> list[int]:
        return [*known.searchsorted(ends[:-1]), int(known.searchsorted(ends[-1], "right"))]

    # The fewest digits with which each label still names exactly the rows of its range.
    rounded = ([float(f"{edge:.{digits}g}") for edge in edges] for digits in range(4, 18))
    shortest = next(each for each in rounded if rows_below(each) == rows_below(edges))
    ends = [np.format_float_positional(end, trim="-") for end in shortest]
    labels = [
        f"[{ends[i]}, {ends[i + 1]}{')' if i < len(cuts) else ']'}" for i in range(len(cuts) + 1)
    ]
    return np.where(np.isnan(values), -1, np.searchsorted(cuts, values, side="right")), labels


def from_values(
    frame: pd.DataFrame, columns: Sequence[str], bins: int, codes: Sequence[str]
) -> Baskets:
    """A basket a row, of column=value items. Numbers are binned, unless their column is in `codes`."""
    rows, items, labels = [], [], list[str]()
    for name in columns:
        column = frame[name]
        amounts = is_numeric_dtype(column) and not is_bool_dtype(column) and name not in codes
        found, values = (
            binned(column, bins) if amounts and column.nunique() > bins else pd.factorize(column)
        )
        rows.append(np.flatnonzero(found >= 0).astype(np.int32))
        items.append(found[found >= 0].astype(np.int32) + len(labels))
        labels += [f"{name}={value}" for value in spelled(values)]
    return from_codes(np.concatenate(rows), np.concatenate(items), labels, range(1, len(frame) + 1))
