"""Which columns of a table name the order, the item and the quantity, judged by how rows group."""

import re
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import and_

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_float_dtype

from algorithms.work import Array, cached_property
from datasets.baskets.forms import spelled
from datasets.dates import DATE

# Names only settle what the values leave open.
ORDER_NAME = re.compile(
    r"(?i)invoice|transaction|basket|order|receipt|bill|cart|^tid$|单号|订单|交易"
)
BUYER_NAME = re.compile(r"(?i)member|customer|user|session|会员|顾客|用户")
ITEM_NAME = re.compile(
    r"(?i)^(?!.*(categ|type|price|类)).*(item|product|desc|article|goods|sku|stock|商品|产品|品名)"
)
QUANTITY_NAME = re.compile(r"(?i)quantity|qty|^units|数量")
SMALLEST_ORDER = 1.1  # rows, on average
MOST_PARTS, MOST_TRIED = 3, 6  # the columns in an order's name, and those tried for it


@dataclass(frozen=True)
class Groups:
    """A table's rows, grouped by their values in one column or more."""

    codes: Array

    @classmethod
    def of(cls, values: pd.Series | Array) -> "Groups":
        return cls(pd.factorize(values, use_na_sentinel=False)[0])

    def __and__(self, other: "Groups") -> "Groups":
        return Groups.of(self.codes * other.count + other.codes)

    @cached_property
    def count(self) -> int:
        return int(self.codes.max()) + 1

    @cached_property
    def runs(self) -> int:
        return 1 + int(np.count_nonzero(np.diff(self.codes)))

    @cached_property
    def pairs(self) -> int:
        """The ordered pairs of rows that share a group."""
        sizes = np.bincount(self.codes)
        return int(sizes @ (sizes - 1))

    @property
    def chance(self) -> float:
        """The probability that two rows share a group."""
        return self.pairs / max(len(self.codes) * (len(self.codes) - 1), 1)

    @property
    def contiguity(self) -> float:
        """1 if the rows of each group stand together."""
        return self.count / self.runs

    @property
    def in_runs(self) -> bool:
        """Do neighbouring rows share a group clearly more often than by chance?"""
        return self.kappa(1 - (self.runs - 1) / max(len(self.codes) - 1, 1)) > 0.15

    def kappa(self, agreement: float) -> float:
        """Cohen's kappa: 0 if rows agree as often as by chance, and 1 if they always do."""
        return (agreement - self.chance) / (1 - self.chance) if self.chance < 1 else 0

    def agreement_within(self, other: "Groups") -> float:
        """The probability that two rows from one of the other's groups share a group here too."""
        return (self & other).pairs / max(other.pairs, 1)

    def dependence_on(self, other: "Groups") -> float:
        """1 if the other's value fixes this one's, as a product fixes its price."""
        return self.kappa(self.agreement_within(other))


@dataclass(frozen=True)
class OrderLines:
    """The arguments of `from_long`."""

    order: tuple[str, ...]
    item: str
    quantity: str = ""
    fill: bool = False


def first_values(column: pd.Series) -> list[str]:
    return spelled(column.dropna().iloc[:2000].unique()[:50])


def holds_dates(column: pd.Series) -> bool:
    values = first_values(column)
    return sum(bool(DATE.match(value)) for value in values) > 0.8 * len(values)


def holds_words(column: pd.Series) -> bool:
    """Whether the column holds names, and not numbers or codes."""
    text = "".join(first_values(column))
    return not is_bool_dtype(column) and sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))


def holds_fractions(column: pd.Series) -> bool:
    return is_float_dtype(column) and bool((column % 1 > 0).any())


def numbers_orders(column: pd.Series) -> bool:
    """Whether the column holds codes under a name such as InvoiceNo, and not dates or words."""
    named = ORDER_NAME.search(str(column.name))
    return bool(named) and not holds_words(column) and not holds_dates(column)


def merged_columns(frame: pd.DataFrame) -> list[str]:
    """Columns that give a value once and leave the cells below it empty, as merged cells do."""
    blank = frame.isna()
    with_blanks = [name for name in frame if blank[name].any() and not blank[name].iloc[0]]
    once = [name for name in with_blanks if not frame[name].eq(frame[name].shift()).any()]
    return [name for name in with_blanks if any(blank[name].equals(blank[each]) for each in once)]


def guess_item(frame: pd.DataFrame, groups: dict[str, Groups]) -> str:
    """The item column: words that recur in the table, but change from one row to the next."""

    def rank(name: str) -> tuple[float, ...]:
        column, rows = frame[name], groups[name]
        named, words = bool(ITEM_NAME.search(name)), holds_words(column)
        possible = rows.count > 1 and not holds_dates(column) and not holds_fractions(column)
        signs = [named, words, not rows.in_runs, rows.pairs > 0, column.count() > 0.9 * len(frame)]
        return possible, sum(signs), named, words, name != frame.columns[0], rows.count

    return max(frame.columns, key=rank)


def may_name_orders(column: pd.Series, rows: Groups, items: Groups) -> bool:
    """Whether the column's values repeat, are not amounts, and do not follow from the item."""
    return (
        1 < rows.count <= len(column) / SMALLEST_ORDER
        and not holds_fractions(column)
        and not QUANTITY_NAME.search(str(column.name))
        and not (column.dtype.kind in "if" and (column < 0).any())
        and rows.dependence_on(items) < 0.25
    )


def parts_of_names(frame: pd.DataFrame, groups: dict[str, Groups], dates: list[str]) -> list[str]:
    """The columns that may name an order together: dates, and those that come in runs."""
    parts = {*dates, *(name for name in groups if groups[name].in_runs)}
    others = [name for name in groups if name not in dates]
    if others and parts.isdisjoint(others):
        # The rows are shuffled, yet a number or a buyer may still need its date.
        best = max(others, key=lambda name: (numbers_orders(frame[name]), groups[name].count))
        by_day = max((groups[best].agreement_within(groups[date]) for date in dates), default=0)
        named = numbers_orders(frame[best]) or BUYER_NAME.search(best)
        parts |= {best} if named or by_day > 1.5 * groups[best].chance else set()
    finest = sorted((n for n in groups if n in parts), key=lambda name: -groups[name].count)
    return [name for name in groups if name in finest[:MOST_TRIED]]


def guess_order(frame: pd.DataFrame, groups: dict[str, Groups]) -> tuple[str, ...]:
    """The fewest of these columns that group the rows most finely."""
    dates = [name for name in groups if holds_dates(frame[name])]
    named = {name for name in groups if numbers_orders(frame[name])}
    steady = [rows for rows in groups.values() if rows.in_runs]

    def orders(key: tuple[str, ...]) -> int:
        """How many orders these columns name together, or 0 if they cut orders apart."""
        parts = [groups[name] for name in key]
        rows, in_runs = reduce(and_, parts), all(each.in_runs for each in parts)
        scattered = in_runs and rows.contiguity < 0.8 * max(each.contiguity for each in parts)
        if scattered or rows.count > len(frame) / SMALLEST_ORDER:
            return 0
        # A second column may separate the runs of one value, but not split a run. The exception
        # is a buyer's run of rows, which a date splits into visits.
        visits = named.isdisjoint(key) and any(name in dates for name in key)
        return rows.count if visits else min(rows.count, max(each.runs for each in parts))

    def rank(key: tuple[str, ...]) -> tuple[float, int, bool]:
        complete = min(frame[name].count() for name in key) / len(frame)
        bonus = 1 if named.isdisjoint(key) else 1.5
        return found[key] * complete * bonus, -len(key), key[0] not in dates

    # Where rows come in runs, a column that does not must at least lie within those runs.
    found: dict[tuple[str, ...], int] = {
        (name,): rows.count
        for name, rows in groups.items()
        if not steady or any(each.dependence_on(rows) > 0.9 for each in steady)
    }
    tried = parts_of_names(frame, groups, dates)
    for size in range(2, MOST_PARTS + 1):
        enough = 1.01 * max(found.values(), default=0)
        found |= {key: n for key in combinations(tried, size) if (n := orders(key)) > enough}
    return max(found, key=rank, default=())


def guess_quantity(frame: pd.DataFrame, orders: Groups, items: Groups) -> str:
    """The quantity column: a few whole numbers, mostly above 0, that neither order nor item fixes."""
    found = {}
    for name in frame:
        if holds_words(frame[name]) or holds_dates(frame[name]):
            continue
        values = pd.to_numeric(frame[name], errors="coerce")
        known, named = values.dropna().astype(float), bool(QUANTITY_NAME.search(name))
        if not (known > 0).mean() > 0.6 or not (named or (known % 1 == 0).mean() > 0.7):
            continue
        rows, returns = Groups.of(values), bool((known < 0).any())
        # Zeros are rare among quantities, and a line's number never repeats within its order.
        counts = rows.chance > 0.05 and (known == 0).mean() < 0.1 and (returns or known.max() > 1)
        free = max(rows.dependence_on(orders), rows.dependence_on(items)) < 0.8
        if named or (counts and free and (returns or rows.agreement_within(orders) > 0)):
            found[name] = named, returns, -known.abs().mean()
    return max(found, key=found.__getitem__, default="")


def guess_long(frame: pd.DataFrame) -> tuple[OrderLines, bool]:
    """The likeliest columns, and whether the table seems to have a row for each item of an order."""
    groups = {name: Groups.of(frame[name]) for name in frame}
    item = guess_item(frame, groups)
    items, others = groups.pop(item), frame.drop(columns=item)
    merged = merged_columns(frame.iloc[:, : frame.columns.get_loc(item)])
    for name in merged:
        others[name] = others[name].ffill()
        groups[name] = Groups.of(others[name])
    possible = [name for name, rows in groups.items() if may_name_orders(others[name], rows, items)]
    # A return may come days later under its order's number, so returns are ignored in grouping.
    returns = (others.select_dtypes("number") < 0).any(axis=1).to_numpy(bool)
    sales = ~returns if returns.mean() < 0.4 else slice(None)
    sold = {name: Groups.of(groups[name].codes[sales]) for name in possible}
    if not (order := guess_order(others.loc[sales, possible], sold)):
        return OrderLines(tuple(others.columns[:1]), item), False
    orders = reduce(and_, map(groups.pop, order))
    quantity = guess_quantity(others[list(groups)], orders, items)
    guess = OrderLines(order, item, quantity, any(name in merged for name in order))

    named = any(ORDER_NAME.search(name) or BUYER_NAME.search(name) for name in order)
    if named and ITEM_NAME.search(item):
        return guess, True
    # An order seldom lists an item twice, and unlike the years of a panel, orders differ.
    varied = 0.7 * len(frame) < (orders & items).count < 0.9 * orders.count * items.count
    numbered, words = not all(holds_words(frame[name]) for name in order), holds_words(frame[item])
    contiguity = Groups.of(orders.codes[sales]).contiguity
    together = contiguity > 0.8 and (numbered or len(frame) >= 2 * orders.count)
    unexplained = sum(
        rows.count > 1 and max(rows.dependence_on(orders), rows.dependence_on(items)) < 0.8
        for name, rows in groups.items()
        if name != quantity
    )
    likely = (together and (words or unexplained < 2)) or (numbered and not unexplained)
    plain = items.count < 0.9 * len(frame) and not holds_fractions(frame[item])
    return guess, varied and plain and likely
