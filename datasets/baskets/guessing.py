"""Guesses about the form of basket data. The page shows each, and the visitor can change it."""

import re
from collections import Counter
from itertools import pairwise

import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from datasets.baskets.forms import NO, PADDING, YES, spelled
from datasets.dataset import Dataset
from datasets.reading.layout import Rows, is_value

FLAGS = {*YES, *NO, "0", "1", "0.0", "1.0"}
HEADING = re.compile(
    r"(?i)(?:items?|item\(s\)|products?|baskets?|transactions?|orders?|tid|id|no\.?|v|col|column"
    r"|unnamed:|商品|项目|编号|序号|订单号?)[\s_.-]*(?:\d*|id|list)"
)
ROW_NUMBER = re.compile(r"(?:[A-Za-z]{1,3}|#)?(\d+)[.:]?")
# In order of preference.
ORDER_NAMES = (
    r"invoice|transaction|basket|order|receipt|bill|^tid$|订单|单号|交易",
    r"member|session|cart",
)
ITEM_NAMES = (
    r"desc|(?:item|product).?name|名称",
    r"item|product|article|goods|商品|产品",
    r"sku|stock",
)
NOT_A_NAME = re.compile(r"(?i)date|time|price|amount|count$|qty|quantity|total|type|日期|时间|数量")
QUANTITY = re.compile(r"(?i)quantity|qty|数量")


def guess_separator(text: str) -> str:
    """The mark on most lines. A sniffer looks for columns of equal length, which baskets lack."""
    lines = [line for line in re.sub(r'"[^"\n]*"', "x", text).splitlines() if line.strip()]
    found = {mark: sum(mark in line for line in lines) for mark in "\t;|,"}
    mark = max(found, key=found.__getitem__)
    spaced = sum(" " in line.strip() for line in lines)
    return mark if found[mark] > spaced / 10 else " "


def filled_cells(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip() not in PADDING]


def guess_skip(rows: Rows) -> int:
    """How many rows lie above the first basket: a header, or a title and a blank row."""
    cells = [filled_cells(row) for row in rows]
    seen = Counter(cell for row in cells for cell in set(row))
    skip = 0
    for index, row in enumerate(cells[: min(8, len(cells) - 1)]):
        counting = len(row) > 2 and row == [str(each) for each in range(len(row))]
        if counting and not any(map(str.isdecimal, cells[index + 1][1:])):
            return index + 1
        if any(seen[cell] > 1 for cell in row):
            break
        headings = sum(bool(HEADING.fullmatch(cell)) for cell in row)
        if not row or row[0].startswith(("# ", "sep=")) or headings > len(row) / 2:
            skip = index + 1
    return skip


def guess_numbered(rows: Rows) -> bool:
    """Does each row start with its number, or with how many items it has?"""
    cells = [row for row in map(filled_cells, rows) if row]
    found = [match for row in cells if (match := ROW_NUMBER.fullmatch(row[0]))]
    if len(cells) < 2 or len(found) < len(cells) or all(len(row) == 1 for row in cells):
        return False
    numbers = [int(match[1]) for match in found]
    if numbers == [len(row) - 1 for row in cells]:
        return True
    if all(ROW_NUMBER.fullmatch(cell) for row in cells[:50] for cell in row[1:]):
        steps = {after - before for before, after in pairwise(numbers)}
        return len(steps) == 1 and min(steps) > 0
    return len({row[0] for row in cells}) == len(cells)


def guess_packed(rows: Rows, numbered: bool) -> bool:
    cells = [row for row in (filled_cells(row[numbered:]) for row in rows) if row]
    return (
        all(len(row) == 1 for row in cells) and sum("," in row[0] for row in cells) > len(cells) / 4
    )


def holds_lines(rows: Rows, numbered: bool) -> bool:
    """Is each row a list of items, and not a record whose columns have their own meanings?"""
    rows = [[cell.strip() for cell in row[numbered:]] for row in rows if filled_cells(row)]
    cells = [filled_cells(row) for row in rows]
    every = [cell for row in cells[1:] for cell in row]
    if sum(cell.lower() in FLAGS for cell in every) > 0.6 * len(every):
        return False
    lengths = Counter(map(len, cells))
    if max(lengths, default=0) <= 1:
        return True
    # In a list an item seldom comes twice, and seldom follows a gap.
    if sum(len({*row}) == len(row) for row in cells) < 0.7 * len(rows):
        return False
    packed = sum(row[: len(each)] == each for row, each in zip(rows, cells, strict=True))
    ragged = max(lengths.values()) < 0.8 * len(rows) < packed
    if all(cell.isdecimal() for row in cells for cell in row):
        rising = all(int(a) < int(b) for row in cells for a, b in pairwise(row))
        return ragged or (rising and max(lengths) > 3)
    places = {(cell, place) for row in rows for place, cell in enumerate(row)}
    columns = Counter(cell for cell, __ in places)
    wandering = sum(columns[cell] > 1 and not is_value(cell) for cell in every[:2000])
    unequal = len({len(row) for row in rows}) > 1 and not any(map(is_value, every[:200]))
    return (ragged and (len(lengths) > 2 or unequal)) or wandering > 0.3 * len(every[:2000])


def flag_columns(frame: pd.DataFrame) -> list[str]:
    def only_flags(column: pd.Series) -> bool:
        values = column.dropna().unique()
        return len(values) <= len(FLAGS) and {each.lower() for each in spelled(values)} <= FLAGS

    return [name for name in frame if only_flags(frame[name])]


def named(frame: pd.DataFrame, patterns: tuple[str, ...], taken: str | None = None) -> str | None:
    names = [name for name in frame if name != taken and not NOT_A_NAME.search(name)]
    return next((n for p in patterns for n in names if re.search(p, n, re.IGNORECASE)), None)


def guess_long(frame: pd.DataFrame) -> tuple[str, str, bool]:
    """The likeliest order and item columns, and whether the table looks like long format."""
    order = named(frame, ORDER_NAMES)
    item = named(frame, ITEM_NAMES, order)
    by_name = bool(order and item)
    order = order or next((name for name in frame if name != item), frame.columns[0])
    others = [name for name in frame if name != order] or [order]
    item = item or max(
        others, key=lambda name: (not is_numeric_dtype(frame[name]), frame[name].nunique())
    )
    orders, distinct = frame[order].dropna(), frame[order].nunique()
    fractions = any(is_float_dtype(frame[n]) and (frame[n] % 1 > 0).any() for n in (order, item))
    in_runs = (orders != orders.shift()).sum() == distinct > 1
    varied = len(frame[[order, item]].drop_duplicates()) > 0.7 * len(frame)
    by_shape = frame.shape[1] <= 3 and varied and (in_runs or frame.shape[1] == 2) and not fractions
    return order, item, bool(distinct < len(orders) and item != order and (by_name or by_shape))


def guess_table_form(dataset: Dataset) -> str:
    flags = flag_columns(dataset.frame)
    others = [name for name in dataset.frame if name not in flags]
    if (
        len(flags) > 1
        and all(name in dataset.left_out or dataset.frame[name].is_unique for name in others)
        and len(others) < len(flags)
    ):
        return "flags"
    return "long" if guess_long(dataset.frame)[2] else "table"


def returns_column(frame: pd.DataFrame) -> str:
    """A column of quantities with some that are 0 or less, as in returns and cancellations."""
    numbers = frame.select_dtypes("number")
    return next((n for n in numbers if QUANTITY.search(n) and (numbers[n] <= 0).any()), "")
