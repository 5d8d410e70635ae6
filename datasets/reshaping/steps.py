"""The reshaping steps as one value, and the reading of their tokens.

A token is only ever matched against the table's column names and the fixed words below.
"""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from algorithms.text import N_, UserError

# Each sign, with the method of a pandas Series that it stands for.
COMPARISONS = {">=": "ge", "<=": "le", "!=": "ne", "=": "eq", ">": "gt", "<": "lt"}
PRESENCE = {"is missing": "isna", "is not missing": "notna"}
ARITHMETIC = {"*": "mul", "/": "div", "+": "add", "-": "sub"}
DATE_PARTS = ("month", "weekday", "days_since")
AGGREGATES = {
    "sum": "sum",
    "mean": "mean",
    "min": "min",
    "max": "max",
    "distinct": "nunique",
    "first": "first",
    "days_since": "min",
}
RFM = ("recency", "frequency", "spend")
CONDITION = re.compile(
    rf"(?s)\s*(?:({'|'.join(PRESENCE)})|(contains(?= )|==|{'|'.join(COMPARISONS)})\s*(\S.*))"
)
CALL = re.compile(r"(?s)(\w+)\((.+)\)")
MOST_STEPS = 30


@dataclass(frozen=True)
class Steps:
    """How a table is reshaped. The field names are the names in a link, and None asks for a guess."""

    compute: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    per: str = ""
    summary: tuple[str, ...] | None = None
    per_date: str | None = None
    per_order: tuple[str, ...] | None = None  # with no columns, each row is an order
    per_amount: tuple[str, ...] | None = None  # a row's amount is the product of these columns
    per_item: str | None = None
    date_order: str = ""  # "day" or "month": which comes first, where the dates allow both

    def __bool__(self) -> bool:
        return bool(self.compute or self.where or self.per)


@dataclass(frozen=True)
class Condition:
    column: str
    test: str  # "contains", or a key of COMPARISONS or PRESENCE
    value: str = ""


@dataclass(frozen=True)
class Formula:
    """A computed column or a summary."""

    name: str
    operation: str
    columns: tuple[str, ...] = ()
    number: float | None = None  # takes the place of a second column


def leading_columns(text: str, columns: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each column name that the text starts with, longest first, and the rest of the text."""
    for name in sorted(filter(text.startswith, columns), key=len, reverse=True):
        yield name, text[len(name) :]


def number_in(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    if not math.isfinite(value):
        return None
    # A long identifier would lose digits as a float.
    return int(text) if re.fullmatch(r"-?\d{1,18}", text) else value


def condition_of(token: str, columns: Collection[str]) -> Condition:
    for column, rest in leading_columns(token, columns):
        if found := CONDITION.fullmatch(rest):
            return Condition(column, found[1] or found[2].replace("==", "="), found[3] or "")
    raise UserError(
        N_(
            "The condition “{step}” does not fit this table. It needs a column, a comparison and "
            "a value, as in “Quantity > 0”. Remove it under “Reshape the table”.",
            step=token[:80],
        )
    )


def formula_of(token: str, columns: Collection[str]) -> Formula:
    """A computed column. Its name stands before "=", or else is the formula itself."""
    before, __, after = token.partition("=")
    for name, text in ((token, token), (before.strip(), after.strip())):
        if not name:
            continue
        if (call := CALL.fullmatch(text)) and call[1] in DATE_PARTS and call[2] in columns:
            return Formula(name, call[1], (call[2],))
        for column, rest in leading_columns(text, columns):
            sign, other = rest.strip()[:1], rest.strip()[1:].strip()
            if sign in ARITHMETIC and other in columns:
                return Formula(name, sign, (column, other))
            if sign in ARITHMETIC and (number := number_in(other)) is not None:
                return Formula(name, sign, (column,), number)
    raise UserError(
        N_(
            "The computed column “{step}” does not fit this table. It needs a formula such as "
            "“Quantity * Price” or “month(Date)”. Remove it under “Reshape the table”.",
            step=token[:80],
        )
    )


def summary_of(token: str, columns: Collection[str]) -> Formula:
    if token in (*RFM, "count"):
        return Formula(token, token)
    if (call := CALL.fullmatch(token)) and call[1] in AGGREGATES and call[2] in columns:
        return Formula(token, call[1], (call[2],))
    raise UserError(
        N_(
            "The summary “{step}” does not fit this table. It needs a form such as “sum(Price)”. "
            "Remove it under “Reshape the table”.",
            step=token[:80],
        )
    )
