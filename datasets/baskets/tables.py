"""Guesses about how a table holds baskets. The page shows each, and the visitor can change it."""

import pandas as pd
from pandas.api.types import is_numeric_dtype

from datasets.baskets.forms import COMMAS, spelled, split_list
from datasets.baskets.lines import FLAGS
from datasets.baskets.orders import guess_long, holds_dates, holds_words
from datasets.dataset import Dataset

LIST_MARKS = (";", "|", "┋", "\n", "/", COMMAS)
SAMPLE_ROWS = 2000
NEAR_CONSTANT_SHARE, MOST_NEAR_CONSTANT = 0.9, 5


def holds_flags(column: pd.Series) -> bool:
    values = column.dropna().unique()
    return len(values) <= len(FLAGS) and {each.lower() for each in spelled(values)} <= FLAGS


def holds_counts(column: pd.Series) -> bool:
    """Whether this may be a product in a pivot table: mostly whole numbers, with some 0 or blank."""
    if not is_numeric_dtype(column):
        return False
    values = column.astype(float).fillna(0)
    repeats = values.nunique() < len(values)
    return bool(repeats and (values == 0).any() and (values % 1 == 0).mean() > 0.5)


def flag_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that each stand for one item."""
    flags = {name for name in frame if holds_flags(frame[name])}
    counts = [name for name in frame if name not in flags and holds_counts(frame[name])]
    # Among many yes/no columns, a lone count is something else, such as the number of children.
    sparse = (frame[counts].fillna(0) == 0).to_numpy().sum() > len(frame) * len(counts) / 4
    pivoted = len(counts) > 1 and sparse
    return [name for name in frame if name in flags or (pivoted and name in counts)]


def holds_pivot(dataset: Dataset) -> bool:
    """Is there a column for each item, and otherwise only what names or sums the rows?"""
    frame, items = dataset.frame, flag_columns(dataset.frame)
    others = [name for name in frame if name not in items]
    if len(items) <= max(1, len(others)):
        return False
    totals = frame[items].select_dtypes("number").sum(axis=1)
    return all(
        name in dataset.left_out
        or name == frame.columns[0]
        or frame[name].is_unique
        or holds_dates(frame[name])
        or (frame[name] == totals).all()
        for name in others
    )


def list_marks(column: pd.Series) -> str:
    """The marks between the items of a cell, if cells are lists of differing length of few items."""
    if not holds_words(column):
        return ""
    cells, reuse = spelled(column.dropna().iloc[:SAMPLE_ROWS].unique()), {}
    for marks in LIST_MARKS:
        lists = [[part for part in split_list(cell, marks) if part] for cell in cells]
        parts = [part for each in lists for part in each]
        if len({*map(len, lists)}) > 1 and len(parts) > 1.25 * len(lists):
            reuse[marks] = len(parts) / len({*parts})
    best = max(reuse, key=reuse.__getitem__, default="")
    return best if reuse.get(best, 0) >= 2 else ""


def list_columns(frame: pd.DataFrame) -> dict[str, str]:
    """The columns whose cells are lists, each with its marks."""
    return {name: marks for name in frame if (marks := list_marks(frame[name]))}


def guess_table_form(dataset: Dataset) -> str:
    """A token of FORMS."""
    if holds_pivot(dataset):
        return "flags"
    (columns, long), lists = guess_long(dataset.frame), list_columns(dataset.frame)
    if long and columns.item not in lists:
        return "long"
    return "cells" if lists else "table"


def usual_columns(dataset: Dataset, form: str) -> tuple[str, ...]:
    """The columns that become items unless the visitor chooses others."""
    frame = dataset.frame
    if form == "flags":
        return tuple(flag_columns(frame))
    if form == "cells":
        return tuple(list_columns(frame))[:1] or (frame.columns[-1],)
    used = {*dataset.features, dataset.target}
    names = [name for name in frame if name in used or dataset.kinds[name] == "category"]
    near_constant = near_constant_columns(dataset)
    return tuple(name for name in names if name not in near_constant) or tuple(names)


def near_constant_columns(dataset: Dataset) -> list[str]:
    """Features with one value in nearly every row, if they are enough to crowd out all other rules."""
    frame = dataset.frame
    near_constant = [
        name
        for name in dataset.features
        if frame[name].value_counts().max() > NEAR_CONSTANT_SHARE * len(frame)
    ]
    return near_constant if len(near_constant) > MOST_NEAR_CONSTANT else []
