"""The baskets that belong to the rows of a study's table."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from algorithms.case.contrast import segments_of
from algorithms.rules import Baskets
from algorithms.source import embed
from algorithms.work import Array
from datasets import BUILT_IN, Dataset, Prepared
from datasets.baskets import from_long
from datasets.baskets.result import check_entries
from datasets.reshaping.reshaped import basket_lines
from ui.runtime.cache import cached


@dataclass(frozen=True, eq=False)
class Purchases:
    """The baskets of the table's rows."""

    key: str
    lines: pd.DataFrame  # with the columns "basket", "item" and `owner`
    baskets: Baskets
    owner: str
    table_column: str  # the column of the table that holds the owners
    write_code: Callable[[], str]  # defines `lines`


@cached
def grocer() -> Purchases:
    lines = BUILT_IN["baskets"].load()
    baskets = from_long(lines.frame, "basket", "item")
    return Purchases(
        lines.key,
        lines.frame,
        baskets,
        "household",
        "household",
        lambda: lines.code.replace("\nframe = ", "\nlines = "),
    )


@cached
def own_purchases(dataset: Dataset) -> Purchases | None:
    """The baskets in the rows that the dataset summarises, if there are any."""
    assert dataset.reshaping
    steps = dataset.reshaping.steps
    order, amount = list(steps.per_order or ()), list(steps.per_amount or ())
    columns = steps.per, order, steps.per_item or "", amount
    lines = basket_lines(dataset.reshaping.lines, *columns)
    if lines.empty:
        return None
    baskets = from_long(lines, "basket", "item")
    check_entries(baskets.holds.nnz, len(baskets.items))
    call = f"lines = basket_lines(lines, {', '.join(map(repr, columns))})\n"
    return Purchases(
        dataset.key, lines, baskets, "owner", steps.per, lambda: embed(basket_lines) + call
    )


@cached
def segment_of_each_basket(bought: Purchases, data: Prepared, labels: Array) -> Array:
    owners = data.dataset.frame[bought.table_column].iloc[data.rows]
    return segments_of(bought.baskets, bought.lines, pd.Series(labels, owners), bought.owner)
