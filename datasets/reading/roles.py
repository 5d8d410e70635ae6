"""What each column is for. Its values decide, and its name only breaks a tie."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from algorithms.work import Array
from datasets.dataset import MOST_CODES, holds_codes
from datasets.dates import DATE
from datasets.reading.description import Column
from datasets.reading.values import Values
from datasets.reading.words import Words

TARGET_NAMES = (
    *("target", "label", "class", "species", "outcome", "survived", "churn", "churned"),
    *("标签", "类别", "目标", "y"),
)
# These name an identifier even where its values repeat, as a customer's does in a list of orders.
IDENTIFIER = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|zip|zipcode|postcode|phone)$|^id[\W_]"
    r"|^(?:customer|user|order|invoice|product|patient|student|passenger)[\W_]?(?:id|no)$)"
    r"|[a-z](?:ID|Id|No)$|(?:编号|学号|工号|单号|代码|邮编|电话)$"
)
NUMBERING = re.compile(
    r"(?i)(?:number|nummer|nr\.?|\bno\.?|code|index|idx|#|号|^row\w*|^column 1)$"
)
NAMES_A_DATE = re.compile(r"(?i)(?:^|[\W_])(?:date|datum|timestamp)(?:$|[\W_])|日期")
DATE_NUMBERS = ((20_000, 70_000), (19e6, 21e6), (1e8, 5e12))  # Excel's days, 20240131, Unix time
FEW_ROWS, FEW_CATEGORIES, MOST_CATEGORIES = 8, 50, 1000
is_digits = re.compile(r"[-+]?[\d.,]+").fullmatch
IDENTIFYING = ("identifier", "row-number", "like-a-code")


def with_role(read: Values, first: bool, chosen: str | None) -> Column:
    """The column with its type and role. `chosen` is the type that a link gives it."""
    column, values = read.column, read.values
    numeric = values.dtype.kind in "iuf"
    if column.type == "yes-no":
        return column
    if chosen and chosen != "identifier":
        kind, reason = chosen, chosen if chosen in ("date", "text") else ""
    elif numeric:
        kind, reason = number_kind(values, first)
    else:
        kind, reason = text_kind(values, read.words)
    reason = chosen if chosen == "identifier" else reason
    role = "identifier" if reason in IDENTIFYING else "ignored" if reason else "feature"
    return replace(column, type=kind, role=role, reason=reason, decimal=column.decimal * numeric)


def number_kind(column: pd.Series, first: bool) -> tuple[str, str]:
    """A token of TYPES, and one of REASONS if the column is no feature."""
    name, x = str(column.name), np.asarray(column.values)
    low, high = np.fmin.reduce(x).item(), np.fmax.reduce(x).item()
    if math.isnan(low):
        return "number", "empty"
    if low == high and column.count() > 1:
        return "number", "constant"
    if NAMES_A_DATE.search(name) and any(a <= low and high <= b for a, b in DATE_NUMBERS):
        return "date", "date"
    if not (float(low).is_integer() and float(high).is_integer() and all_whole(x)):
        return "number", ""
    if IDENTIFIER.search(name):
        return "number", "identifier"
    x = x[~np.isnan(x)] if x.dtype.kind == "f" else x
    unique = low >= 0 and 2 < len(x) <= float(high) - float(low) + 1 and pd.Index(x).is_unique
    return "number", identifier_reason(x.astype(float), name, first) if unique else ""


def all_whole(x: Array) -> bool:
    return x.dtype.kind != "f" or not (np.floor(x) < x).any()


def identifier_reason(x: Array, name: str, first: bool) -> str:
    """Why unique whole numbers are taken for an identifier, as a token of REASONS, or "" if not."""
    if name.lower() in ("x", "x1", *TARGET_NAMES):
        return ""
    steps = np.diff(x)
    counts = bool((steps == 1).all())
    # The birthday problem gives the chance that so many measurements in this range all differ.
    log_chance = np.log1p(-np.arange(len(x)) / (np.ptp(x) + 1)).sum()
    if log_chance < math.log(1 / 400) or NUMBERING.search(name) or (counts and first):
        return "row-number" if counts else "identifier"
    # Codes have one length, and are not round. This is a close call, so the labs ask.
    codes = x.min() >= 1000 and np.ptp(np.floor(np.log10(x))) == 0 and (x % 10).any()
    return "like-a-code" if codes and len(x) >= FEW_ROWS and (first or np.ptp(steps) == 0) else ""


def text_kind(column: pd.Series, values: Words | None) -> tuple[str, str]:
    """Like `number_kind`. Dates that a file stores as such have no `values`."""
    if values is None:
        return "date", "date"
    count, words = len(column) - pa.array(column.array).null_count, values.first
    if not count:
        return "text", "empty"
    if len(values) == 1 < count:
        # A value in some rows only still tells them from the others.
        return "category", "constant" if count > 0.9 * len(column) else ""
    if all(map(DATE.fullmatch, words)):
        return "date", "date"
    # Digits are text only for their leading zeros. Other numbers are amounts with a stray cell.
    codes = all(map(str.isdecimal, words))
    amounts = not codes and len(words) > 5 and len([*filter(is_digits, words)]) >= 0.8 * len(words)
    naming = len(values) == count > 2 and not amounts and np.mean([*map(len, words)]) <= 40
    if naming or IDENTIFIER.search(str(column.name)) or (codes and len(values) > MOST_CODES):
        return "text", "identifier"
    most = max(10, min(FEW_CATEGORIES, count / 2), min(MOST_CATEGORIES, count / 5))
    repeats = len(values) <= most and (len(values) < count or count <= 2)
    return ("category", "") if repeats and not amounts else ("text", "text")


def with_target(
    columns: Sequence[Column], frame: pd.DataFrame, class_is_last: bool
) -> tuple[Column, ...]:
    """The columns with the target marked. It is certain if its name or the format says so."""
    usable = {each.name.lower(): each for each in columns if each.role == "feature"}
    if len(usable) < 2:
        return tuple(columns)
    y = frame[usable["y"].name] if "y" in usable and usable["y"].type == "number" else None
    coordinate = y is not None and "x" in usable and not (holds_codes(y) and y.nunique() == 2)
    names = [name for name in TARGET_NAMES if name in usable and not (name == "y" and coordinate)]
    target = usable[names[0]] if names else columns[-1]
    sure = (names[0] != "y" or y is None or holds_codes(y)) if names else class_is_last
    if target.role != "feature" or not (names or sure or ends_with_classes(usable, frame)):
        return tuple(columns)
    # A likely target of numbers is as likely to be a feature, so it stays one.
    role = "target" if sure else "feature" if target.type == "number" else "ignored"
    marked = replace(target, role=role, reason="target" if sure else "likely-target")
    return tuple(marked if each is target else each for each in columns)


def ends_with_classes(usable: Mapping[str, Column], frame: pd.DataFrame) -> bool:
    """Is the last column the only one of words, or an answer of two values after other things?"""
    *others, last = usable.values()
    if len(others) < 2 or (classes := frame[last.name][:5000].nunique()) > MOST_CODES:
        return False
    if last.type == "category" and all(each.type != "category" for each in others):
        return True
    return classes == 2 and any(frame[each.name][:1000].nunique() > 10 for each in others)
