"""Guesses about an upload's columns: their kinds, the target and the features."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype, is_string_dtype

from algorithms.source import embed
from algorithms.text import N_, Phrase, UserError
from datasets.dataset import MOST_CODES, Dataset, digest, holds_codes
from datasets.dates import DATE
from datasets.reading.cleaning import to_numbers
from datasets.reading.table import Table

KINDS = {
    "number": N_("Number"),
    "category": N_("Category"),
    "identifier": N_("Identifier"),
    "date": N_("Date or time"),
    "text": N_("Text"),
    "constant": N_("Constant"),
    "row-number": N_("Row number"),
    "empty": N_("Empty"),
}
REASONS = {
    "identifier": N_("It identifies rows and does not describe them."),
    "date": N_("It holds dates or times."),
    "text": N_("It is text, and does not look like a category."),
    "constant": N_("It has only one value."),
    "row-number": N_("It only numbers the rows."),
    "empty": N_("It has no values."),
}
TARGET = N_("It is the target.")
TARGET_NAMES = (
    "target",
    "label",
    "class",
    "species",
    "outcome",
    "survived",
    "标签",
    "类别",
    "目标",
    "y",
)
IDENTIFIER = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|zip|zipcode|postcode|phone)$|^id[\W_]"
    r"|^(?:customer|user|order|invoice|product|patient|student|passenger)[\W_]?(?:id|no)$)"
    r"|[a-z](?:ID|Id|No)$|(?:编号|学号|工号|单号|代码|邮编|电话)$"
)
COUNTER = re.compile(r"(?i)(?:column |unnamed: )\d+|index|idx|row\w*|no\.?|nr\.?|#|序号")
NAMES_A_DATE = re.compile(r"(?i)(?:^|[\W_])(?:date|datum|timestamp)(?:$|[\W_])|日期")
DATE_NUMBERS = ((20_000, 70_000), (19e6, 21e6), (1e8, 5e12))  # Excel's days, 20240131, Unix time
MOST_CATEGORIES = 50


def kind_of(column: pd.Series, first: bool = False) -> str:
    name, values = str(column.name), column.dropna()
    if values.empty:
        return "empty"
    if len(column) > 1 and len(values) > 1 and (values == values.iloc[0]).all():
        return "constant"
    if is_bool_dtype(column):
        return "category"
    if is_numeric_dtype(column):
        counts_up = len(column) > 2 and values.iloc[0] in (0, 1) and column.diff()[1:].eq(1).all()
        if counts_up and (COUNTER.fullmatch(name) or (first and name.lower() not in ("x", "x1"))):
            return "row-number"
        if NAMES_A_DATE.search(name) and any(values.between(*span).all() for span in DATE_NUMBERS):
            return "date"
        return "identifier" if IDENTIFIER.search(name) and (values % 1 == 0).all() else "number"
    if not is_string_dtype(values) or all(DATE.fullmatch(cell) for cell in values[:200]):
        return "date"
    distinct = values.nunique()
    if IDENTIFIER.search(name):
        return "identifier"
    if mostly_numbers(values):
        padded = values.str.fullmatch(r"\d+").all()  # kept as text for its leading zeros
        if not padded or distinct > MOST_CODES:
            return "identifier" if padded else "text"
    if distinct == len(values) > 2:
        return "identifier" if values[:200].str.len().mean() <= 40 else "text"
    return "category" if distinct <= min(MOST_CATEGORIES, max(10, len(values) / 2)) else "text"


def mostly_numbers(values: pd.Series) -> bool:
    """Amounts with a few stray cells, and not a category such as 1, 2, 3+."""
    cells = pd.Series(values[:1000].unique())
    return len(cells) > 5 and cells.str.fullmatch(r"[-+]?[\d.,]+").mean() >= 0.8


def guess_target(frame: pd.DataFrame, kinds: Mapping[str, str]) -> str | None:
    usable = [name for name, kind in kinds.items() if kind in ("number", "category")]
    named = {name.lower(): name for name in usable}
    if "x" in named and "y" in named and kinds[named["y"]] == "number":
        y = frame[named["y"]]
        if not (holds_codes(y) and y.nunique() == 2):
            del named["y"]  # a coordinate
    # A table of measurements that ends in its only column of words, as iris.data does.
    words = [name for name in usable if kinds[name] == "category"]
    closing = words[0] if words == list(kinds)[-1:] and len(usable) > 2 else None
    return next(
        (named[name] for name in TARGET_NAMES if name in named and len(usable) > 1), closing
    )


def looks_like_codes(column: pd.Series) -> bool:
    """1, 2, 3 with no step missed, as labels are numbered. 0 and 1 work either way."""
    if column[:1000].nunique() > 10 or not holds_codes(column):
        return False
    values = np.sort(column.dropna().unique())
    return bool(values[0] in (0, 1) and values[-1] > 1 and (np.diff(values) == 1).all())


def from_table(table: Table, types: Mapping[str, str] | None = None) -> Dataset:
    """An upload as a dataset. `types` gives some columns another token of KINDS."""
    frame, notes = table.frame, []
    kinds = {name: kind_of(frame[name], index == 0) for index, name in enumerate(frame)}
    types = {name: kind for name, kind in (types or {}).items() if name in kinds and kind in KINDS}
    kinds |= types
    decimal = table.options.decimal or "."
    parsed = [n for n in types if types[n] == "number" and not is_numeric_dtype(frame[n])]
    if parsed:
        frame = to_numbers(frame, parsed, decimal)
        notes += [lost_cells(table.frame[name], frame[name]) for name in parsed]

    def write_code() -> str:
        if not parsed:
            return table.code
        line = f"frame = to_numbers(frame, {parsed}, {decimal!r})\n"
        return f"{table.code}\n{embed(to_numbers)}{line}"

    target = guess_target(frame, kinds)
    left_out = {name: REASONS[kind] for name, kind in kinds.items() if kind in REASONS}
    left_out |= {target: TARGET} if target else {}
    features = tuple(name for name in kinds if name not in left_out)
    numbers = [name for name in features if kinds[name] == "number" and name not in types]
    if codes := [name for name in numbers if looks_like_codes(frame[name])]:
        notes.append(
            N_(
                "These numbers may be codes: {columns}. If so, "
                "change their type to category or leave them out.",
                columns=", ".join(codes),
            )
        )
    naming = [name for name in kinds if kinds[name] == "identifier" and frame[name].is_unique]
    dataset = Dataset(
        name=table.name,
        key=digest(table.key, sorted(types.items())),
        frame=frame,
        kinds=kinds,
        features=features,
        write_code=write_code,
        target=target,
        scale="standard",
        row_names=min(naming, key=lambda name: is_numeric_dtype(frame[name]), default=None),
        left_out=left_out,
        notes=tuple(notes),
        read_as_written=table.as_written,
        uploaded=True,
    )
    if dataset.task == "classes" and 2 <= (count := frame[target].nunique()) <= MOST_CODES:
        return replace(dataset, clusters=count)
    return dataset


def lost_cells(before: pd.Series, after: pd.Series) -> Phrase:
    if after.isna().all():
        raise UserError(N_("“{column}” holds no numbers. Change its type.", column=before.name))
    return N_(
        "“{column}” was changed to numbers. Cells that became gaps: {count:,}.",
        column=before.name,
        count=int(after.isna().sum() - before.isna().sum()),
    )
