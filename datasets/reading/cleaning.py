"""From cells to values. Exported code embeds the steps that a file needs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

SIGNS = r"US\$|R\$|[$€£¥￥₹%元]"
CURRENCIES = r"\b(?:USD|EUR|GBP|CHF|CNY|RMB)\b"
UNITS = f"{SIGNS}|{CURRENCIES}"
FLAGS = r"(?: [bcdefnprsuz]{1,3}| ?\*+)$"  # as in 12.5 p, for provisional
MYRIADS = {"万": "e4", "亿": "e8"}  # as in 5.8万, which is 58,000
TO_ASCII = str.maketrans("０１２３４５６７８９．，－＋％−", "0123456789.,-+%-")
# Spelled out, since pandas leaves a pattern with \s to Python, which is slower than Arrow.
SPACES = "[\t-\r \u00a0\u2000-\u200a\u202f\u3000]"
ZERO = rf"^(?:[$€£¥]{SPACES}*-|-{SPACES}*€)$"  # as accountants write it
TRUTHS = {"TRUE": "True", "true": "True", "FALSE": "False", "false": "False"}
TICKS = ("1", "1.0", "x", "y", "yes", "true", "✓", "✔", "√", "是")


def number_pattern(decimal: str) -> str:
    """A number with this decimal mark, and thousands grouped in the Western or Indian way."""
    group = "[ '’,]" if decimal == "." else "[ '’.]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}})"
    return rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


def without_units(cells: pd.Series) -> pd.Series:
    """Cells without flags, percent and currency signs, and with (5), 5- and −5 written as -5."""
    cells = cells.astype("str")
    if cells.str.contains(f"[{''.join(map(chr, TO_ASCII))}]").any():
        cells = cells.str.translate(TO_ASCII)
    cells = cells.str.replace(ZERO, "0", regex=True).str.replace(SIGNS, "", regex=True).str.strip()
    if cells.str.contains("[^0-9.,]").any():
        cells = cells.str.replace(CURRENCIES, "", regex=True)
        for sign, power in MYRIADS.items():
            cells = cells.str.replace(f"{sign}$", power, regex=True)
        cells = cells.str.replace(SPACES + "+", " ", regex=True).str.strip()
        cells = cells.str.replace(FLAGS, "", regex=True)
        cells = cells.str.replace(r"^(?:\( ?(.*\d) ?\)|(.*\d)-|- (.*))$", r"-\1\2\3", regex=True)
    return cells


def spell(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float | np.floating) else str(cell)


def as_text(cells: pd.Series, missing: Sequence[str] = ()) -> pd.Series:
    """Text without padding, and with one spelling of True and of False."""
    codes, distinct = pd.factorize(cells)
    words = pd.Series(distinct if cells.dtype == "str" else [*map(spell, distinct)], dtype="str")
    words = words.str.strip()
    words = words.mask(words.isin(["", *missing])).replace(TRUTHS)
    return pd.Series(words.array.take(codes, allow_fill=True), cells.index, name=cells.name)


def as_numbers(cells: pd.Series, decimal: str, missing: Sequence[str] = ()) -> pd.Series:
    """Read text such as $1,200.50 as numbers. What is not a number becomes a missing value."""
    if not is_numeric_dtype(cells) or cells.dtype == bool:
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        stored = pd.Series(distinct, dtype="str" if cells.dtype == "str" else object)
        plain = without_units(as_text(stored, missing).replace({"True": "1", "False": "0"}))
        plain = plain.where(plain.str.fullmatch(number_pattern(decimal), na=False), "nan")
        plain = plain.str.replace(rf"[^-+\deE{decimal}]", "", regex=True).str.replace(",", ".")
        if stored.dtype == object:  # a workbook's numbers must not be parsed with the decimal mark
            plain = plain.mask(stored.map(type).isin([float]), stored.astype("str"))
        cells = pd.Series(pd.to_numeric(plain, errors="coerce").to_numpy()[codes], cells.index)
    markers = pd.to_numeric(np.array([each.replace(",", ".") for each in missing]), errors="coerce")
    return cells.mask(cells.isin(markers))


def as_ticks(cells: pd.Series) -> pd.Series:
    """1 for a tick, and 0 for a blank."""
    return as_text(cells).isin([*TICKS, *map(str.upper, TICKS), "Yes", "True"]).astype(int)


def without(
    frame: pd.DataFrame, rows: list[int], kept: list[int], columns: list[str]
) -> pd.DataFrame:
    """Leave out these rows and columns, and every empty row that is not `kept`."""
    empty, left = np.ones((2, len(frame)), bool)
    for name in frame:
        empty = empty & frame[name].isna().to_numpy() if empty.any() else empty
    left[frame.index.get_indexer([*rows, *frame.index[empty].difference(kept)])] = False
    places = np.flatnonzero(left)
    together = len(places) and places[-1] - places[0] < len(places)  # then nothing need be copied
    frame = frame.iloc[slice(places[0], places[-1] + 1) if together else left]
    frame = frame.drop(columns=columns)
    # An empty row has turned whole numbers into floats.
    for name in frame.select_dtypes(float):
        x = frame[name].to_numpy()
        if all((part == np.floor(part)).all() for part in (x[:9], x)) and (abs(x) < 1e15).all():
            frame[name] = x.astype("int64")
    return frame
