"""Columns of ticks and blanks, as a form saves its checkboxes."""

from collections.abc import Mapping

import pandas as pd

from datasets.reading.cleaning import TICKS, as_ticks
from datasets.reading.description import Column
from datasets.reading.values import Values, with_step


def with_checkboxes(
    read: Mapping[str, Values], cells: pd.DataFrame, chosen: Mapping[str, str]
) -> dict[str, Values]:
    """The columns, with checkbox columns as 1 and 0 if there are several."""
    ticked = [name for name, each in read.items() if holds_ticks(each)]
    return dict(read) | {
        name: with_step(Column(name, "yes-no", decimal="."), cells[name], as_ticks)
        for name in ticked
        if len(ticked) > 1 and chosen.get(name, "number") == "number"
    }


def holds_ticks(read: Values) -> bool:
    """Whether a column has blanks, and otherwise only one mark such as x or 1."""
    values = read.values
    if read.words is not None:
        return len(read.words) == 1 and read.words.first[0].lower() in TICKS and values.hasnans
    if values.dtype.kind != "f" or not all(x == 1 or x != x for x in values.to_numpy()[:20]):
        return False
    return values.hasnans and values.min() == values.max() == 1
