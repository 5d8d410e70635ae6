"""Whether a table lists purchases, and which columns say who, when, what and how much.

The values decide, and names only settle what they leave open.
"""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from datasets.baskets.orders import (
    BUYER_NAME,
    ITEM_NAME,
    QUANTITY_NAME,
    Groups,
    guess_long,
    guess_quantity,
    holds_fractions,
    holds_words,
)
from datasets.dataset import Dataset
from datasets.reshaping.days import as_days, possible_formats
from datasets.reshaping.steps import RFM, Steps

BLOCKS, BLOCK_ROWS, MOST_COLUMNS = 12, 500, 40
FEWEST_CUSTOMERS = 10
LAST_YEAR = 2100  # four digits up to this may be years
FIXED = 0.9  # the dependence above which one column's value fixes another's
CUSTOMER_NAME = re.compile(rf"{BUYER_NAME.pattern}|client|kund|buyer|客户")
MONEY_NAME = re.compile(r"(?i)amount|total|sales|revenue|betrag|umsatz|montant|importe|金额")
PRICE_NAME = re.compile(r"(?i)price|preis|prix|precio|价")
UNIT_NAME = re.compile(r"(?i)unit|einzel|单价")


@dataclass(frozen=True)
class Roles:
    customer: str = ""  # empty unless the table looks like transactions
    date: str = ""
    order: tuple[str, ...] = ()
    amount: tuple[str, ...] = ()
    item: str = ""


def excerpt(frame: pd.DataFrame) -> pd.DataFrame:
    """Runs of rows from all over a long table, so that most orders stay whole."""
    if len(frame) <= BLOCKS * BLOCK_ROWS:
        return frame
    starts = np.linspace(0, len(frame) - BLOCK_ROWS, BLOCKS).astype(int)
    return frame.iloc[np.add.outer(starts, np.arange(BLOCK_ROWS)).ravel()].reset_index(drop=True)


def groups_of(column: pd.Series) -> Groups:
    """The rows by value. Rows without one have nothing in common, so each stands alone."""
    codes = pd.factorize(column)[0]
    return Groups.of(np.where(codes < 0, -1 - np.arange(len(codes)), codes))


def date_columns(dataset: Dataset) -> list[str]:
    dates = (name for name, kind in dataset.kinds.items() if kind == "date")
    return [name for name in dates if possible_formats(dataset.frame[name])]


def holds_money(column: pd.Series) -> bool:
    """Mostly positive numbers of at most two decimals, which vary as prices do or are named so."""
    values = column[np.isfinite(column)].astype(float)
    paid = values[values > 0]
    if len(paid) < 0.6 * len(column) or paid.nunique() < 3:
        return False
    # Small whole numbers are more often counts or codes, such as a line's number, than prices.
    named = MONEY_NAME.search(str(column.name)) or PRICE_NAME.search(str(column.name))
    if not (named or holds_fractions(paid)) and (paid.median() < 100 or groups_of(paid).in_runs):
        return False
    cents = np.isclose(paid * 100, (paid * 100).round(), rtol=0, atol=1e-4).mean() > 0.9
    return bool(named or (cents and paid.std() > 0.3 * paid.mean()))


def is_code(column: pd.Series, kind: str) -> bool:
    """Does the column hold labels such as 17850 or K-0042, and not words or amounts?"""
    if kind != "number":
        return kind == "identifier" or not holds_words(column)
    low, high = column.min(), column.max()
    return bool(low >= 1000 and LAST_YEAR < high < 3 * low and (column % 10).any())


def guess_amount(numbers: pd.DataFrame, orders: Groups, items: Groups) -> tuple[str, ...]:
    """A line's total if there is one, and otherwise its quantity and its unit price."""
    quantity = guess_quantity(numbers, orders, items)
    money = [
        name
        for name in numbers
        if name != quantity
        and holds_money(numbers[name])
        # An order's total, repeated on each of its lines, would be counted many times.
        and groups_of(numbers[name]).dependence_on(orders) < FIXED
    ]
    money.sort(key=lambda name: (not MONEY_NAME.search(name), -numbers[name].sum()))
    if not money or not quantity:
        return tuple(money[:1])

    def fixed_by_item(values: pd.Series) -> float:
        return groups_of(values.abs().round(2)).dependence_on(items)

    def is_total(name: str) -> bool:
        whole, each = fixed_by_item(numbers[name]), fixed_by_item(numbers[name] / numbers[quantity])
        if max(whole, each) > 0.5:
            return each > whole
        both = numbers[[quantity, name]].astype(float)
        logs = np.log(both[(both > 0).all(axis=1) & np.isfinite(both).all(axis=1)]).cov()
        return bool(logs.iloc[0, 1] > 0.5 * logs.iloc[0, 0])  # it grows with the quantity

    if total := next(filter(is_total, money), None):
        return (total,)
    # A few small numbers may also be a rating, by which nothing should be multiplied.
    price = money[0]
    named = QUANTITY_NAME.search(quantity) or UNIT_NAME.search(price)
    return (quantity, price) if named or fixed_by_item(numbers[price]) > 0.5 else (price,)


def guess_roles(dataset: Dataset) -> Roles:
    kinds, frame = dataset.kinds, excerpt(dataset.frame.iloc[:, :MOST_COLUMNS])
    dates = [name for name in date_columns(dataset) if name in frame]
    numbers = [n for n in frame if kinds[n] == "number" and frame[n].dtype.kind in "iuf"]
    if not dates:
        lines, long = guess_long(frame) if frame.shape[1] > 1 else (None, False)
        if not (lines and long):
            return Roles()
        orders, items = groups_of(frame[lines.order[0]]), groups_of(frame[lines.item])
        amount = guess_amount(frame[[n for n in numbers if n not in lines.order]], orders, items)
        return Roles(order=lines.order, amount=amount, item=lines.item)

    labels = [n for n in frame if kinds[n] not in ("date", "constant", "empty")]
    groups = {n: groups_of(frame[n]) for n in labels if not holds_fractions(frame[n])}
    keys = {name: rows for name, rows in groups.items() if rows.pairs}
    # A date of birth or of joining belongs to the customer, and so has fewer different values.
    date = max(dates, key=lambda name: round(np.log2(1 + frame[name].nunique())))
    # Whether the day or the month comes first may be unclear, so take the format that reads most.
    readings = (as_days(frame[date], each) for each in possible_formats(dataset.frame[date]))
    days = groups_of(max(readings, key=pd.Series.count))

    within_a_day = [name for name, rows in keys.items() if days.dependence_on(rows) > FIXED]
    order = max(within_a_day, key=lambda name: keys[name].count, default="")
    if order and keys[order].count < days.count:
        order = ""
    orders = keys.pop(order) if order else Groups(np.arange(len(frame)))
    prices = [groups_of(frame[name]) for name in numbers if holds_money(frame[name])]

    def fixes_a_price(name: str) -> bool:
        return any(each.dependence_on(keys[name]) > 0.5 for each in prices)

    one_row_each = any(CUSTOMER_NAME.search(name) for name in groups if name not in keys)

    def may_be_customer(name: str) -> bool:
        rows, column = keys[name], frame[name]
        named, coded = CUSTOMER_NAME.search(name), is_code(column, kinds[name])
        if column.nunique() < FEWEST_CUSTOMERS or name in within_a_day:
            return False
        if order:
            return (rows & orders).pairs > 0.6 * orders.pairs
        # In a panel of measurements, every unit has a row on nearly every date.
        panel = (rows & days).count > 0.8 * rows.count * days.count
        coded = coded and not (one_row_each or ITEM_NAME.search(name) or fixes_a_price(name))
        return bool(named or coded) and not panel

    buyers = [name for name in keys if may_be_customer(name)]
    customer = max(
        buyers,
        key=lambda name: (
            kinds[name] != "number"
            or is_code(frame[name], "number")
            or bool(CUSTOMER_NAME.search(name)),
            bool(CUSTOMER_NAME.search(name)) and keys[name].count,
            keys[name].count,
        ),
        default="",
    )
    owners = keys[customer] if customer else orders
    in_visits = (owners & days).count < 0.7 * len(frame)
    goods = [
        name
        for name, rows in keys.items()
        if (kinds[name] != "number" or ITEM_NAME.search(name))
        and max(rows.dependence_on(owners), rows.dependence_on(orders)) < FIXED
        and (order or in_visits or ITEM_NAME.search(name) or fixes_a_price(name))
    ]
    item = max(
        goods,
        key=lambda n: (
            round(np.log(keys[n].count) / np.log(3)),
            holds_words(frame[n]),
            keys[n].count,
        ),
        default="",
    )
    items = keys[item] if item else Groups(np.arange(len(frame)))
    amounts = [name for name in numbers if name not in (customer, order, item)]
    amount = guess_amount(frame[amounts], orders, items)
    numbered = any(kinds[n] in ("identifier", "row-number") and n not in keys for n in groups)
    parts: tuple[str, ...] = (order,) if order else ()
    if item and not order:
        # What a customer buys at one time is one order, unless each row has a number of its own.
        parts = restarting_orders(frame, customer) or (() if numbered else (date,))
    return Roles(customer if amount or item else "", date, parts, amount, item)


def restarting_orders(frame: pd.DataFrame, customer: str) -> tuple[str, ...]:
    """The columns that name an order together, where its number restarts each day or at each till."""
    lines, long = guess_long(frame.drop(columns=customer) if customer else frame)
    return lines.order if long and len(lines.order) > 1 else ()


def with_guesses(steps: Steps, dataset: Dataset, roles: Roles | None = None) -> Steps:
    """The steps with everything filled in that `per` needs."""
    usual = (
        ("per_date", "date"),
        ("per_order", "order"),
        ("per_amount", "amount"),
        ("per_item", "item"),
    )
    for field, role in usual:
        if getattr(steps, field) is None:
            roles = roles or guess_roles(dataset)
            steps = replace(steps, **{field: getattr(roles, role)})
    if steps.summary is not None:
        return steps
    allowed = (
        steps.per_date,
        steps.per_date or steps.per_order or steps.per_amount,
        steps.per_amount,
    )
    summary = [name for name, possible in zip(RFM, allowed, strict=True) if possible]
    means = [
        f"mean({name})"
        for name in dataset.features[:20]
        if dataset.kinds[name] == "number" and name != steps.per
    ]
    return replace(steps, summary=tuple(n for n in summary or ["count", *means] if n != steps.per))
