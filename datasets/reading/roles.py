"""What each column is for. Its values decide, and its name only breaks a tie."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from algorithms.work import Array
from datasets.dataset import MOST_CODES, holds_codes
from datasets.dates import DATE
from datasets.reading.cells import all_whole
from datasets.reading.description import Column
from datasets.reading.values import Values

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
FEW_CATEGORIES, MOST_CATEGORIES = 50, 1000
ROLE_OF = {"identifier": "identifier", "row-number": "identifier", "like-a-code": "identifier"}


def with_role(read: Values, place: int, width: int, chosen: str | None) -> Column:
    """The column with its type and role. `chosen` is the type that a link gives it."""
    column, values = read.column, read.values
    numeric = values.dtype.kind in "iuf"
    if column.type == "yes-no":
        return column
    if chosen and chosen != "identifier":
        kind, reason = chosen, chosen if chosen in ("date", "text") else ""
    elif numeric:
        kind, reason = number_kind(values, place, width)
    else:
        kind, reason = text_kind(values, read.distinct)
    reason = chosen if chosen == "identifier" else reason
    role = ROLE_OF.get(reason, "ignored") if reason else "feature"
    return replace(column, type=kind, role=role, reason=reason, decimal=column.decimal * numeric)


def number_kind(column: pd.Series, place: int, width: int) -> tuple[str, str]:
    name, x = str(column.name), column.to_numpy()
    head = x[:100][np.isfinite(x[:100])]
    if (
        len(head)
        and head.min() < head.max()
        and not all_whole(head)
        and not NAMES_A_DATE.search(name)
    ):
        return "number", ""
    x = x[~np.isnan(x)]
    if not len(x):
        return "number", "empty"
    if len(x) > 1 and x.min() == x.max():
        return "number", "constant"
    if NAMES_A_DATE.search(name) and any(a <= x.min() and x.max() <= b for a, b in DATE_NUMBERS):
        return "date", "date"
    if not all_whole(x) or not np.isfinite(x).all():
        return "number", ""
    if IDENTIFIER.search(name):
        return "number", "identifier"
    unique = len(x) > 2 and x.min() >= 0 and len(set(head)) == len(head) and pd.Index(x).is_unique
    return "number", identifier_reason(x.astype(float), name, place, width) if unique else ""


def identifier_reason(x: Array, name: str, place: int, width: int) -> str:
    """Why unique whole numbers are taken for an identifier, as a token of REASONS, or "" if not."""
    steps = np.diff(x)
    counts = bool((steps == 1).all())
    if NUMBERING.search(name):
        return "row-number" if counts else "identifier"
    if name.lower() in ("x", "x1", *TARGET_NAMES) or (width < 3 and place):
        return ""  # a toy table's coordinate
    if counts and (len(x) >= 8 or (place == 0 and x[0] <= 1)):
        return "row-number"
    # By the birthday problem, this many measurements in this range would include a repeat.
    if len(x) ** 2 / (2 * np.ptp(x)) > 7:
        return "identifier"
    # Codes have one length, and are not round.
    codes = (
        len(x) >= 8 and x.min() >= 1000 and np.ptp(np.floor(np.log10(x))) == 0 and (x % 10).any()
    )
    if codes and np.ptp(steps) == 0:
        return "identifier"
    return "like-a-code" if codes and place == 0 else ""


def text_kind(column: pd.Series, distinct: pd.Series | None) -> tuple[str, str]:
    if column.dtype.kind in "mM":
        return "date", "date"
    values = pd.Series(column.unique()).dropna() if distinct is None else distinct
    values, count = values.reset_index(drop=True), int(column.count())
    if not count:
        return "text", "empty"
    if len(values) == 1 < count:
        # A value in some rows only still tells them from the others.
        return "category", "constant" if count > 0.9 * len(column) else ""
    if all(DATE.fullmatch(cell) for cell in values[:200]):
        return "date", "date"
    if IDENTIFIER.search(str(column.name)):
        return "text", "identifier"
    # Amounts with a few stray cells, and not a category such as 1, 2, 3+.
    if len(values) > 5 and values[:1000].str.fullmatch(r"[-+]?[\d.,]+").mean() >= 0.8:
        padded = values.str.fullmatch(r"\d+").all()  # kept as text for its leading zeros
        if not padded or len(values) > MOST_CODES:
            return "text", "identifier" if padded else "text"
    if len(values) == count > 2:
        return "text", "identifier" if values[:200].str.len().mean() <= 40 else "text"
    few = len(values) <= min(FEW_CATEGORIES, max(10, count / 2))
    return (
        ("category", "")
        if few or len(values) <= min(MOST_CATEGORIES, count / 5)
        else ("text", "text")
    )


def with_target(
    columns: Sequence[Column], frame: pd.DataFrame, class_is_last: bool
) -> tuple[Column, ...]:
    """The columns with the target marked. It is certain if its name or the format says so."""
    usable = {each.name: each for each in columns if each.role == "feature"}
    name, sure = named_target(usable, frame), True
    last = columns[-1].name
    if name and name.lower() == "y" and usable[name].type == "number":
        sure = holds_codes(frame[name])
    elif not name and last in usable:
        name, sure = (
            last if class_is_last or last_is_likely_target(usable, frame) else None,
            class_is_last,
        )
    if not name or len(usable) < 2:
        return tuple(columns)
    if sure:
        target = replace(usable[name], role="target", reason="target")
    else:
        # A numeric column is as likely to be a feature as a target, so it stays a feature.
        role = "feature" if usable[name].type == "number" else "ignored"
        target = replace(usable[name], role=role, reason="likely-target")
    return tuple(target if each.name == name else each for each in columns)


def named_target(usable: Mapping[str, Column], frame: pd.DataFrame) -> str | None:
    named = {name.lower(): name for name in usable}
    if "x" in named and "y" in named and usable[named["y"]].type == "number":
        y = frame[named["y"]]
        if not (holds_codes(y) and y.nunique() == 2):
            del named["y"]  # a coordinate
    return next((named[name] for name in TARGET_NAMES if name in named), None)


def last_is_likely_target(usable: Mapping[str, Column], frame: pd.DataFrame) -> bool:
    """Is the last column the only one of words, or an answer of two values after other things?"""
    *others, last = usable.values()
    if len(others) < 2 or (classes := frame[last.name][:5000].nunique()) > MOST_CODES:
        return False
    if last.type == "category" and all(each.type != "category" for each in others):
        return True
    return classes == 2 and any(frame[each.name][:1000].nunique() > 10 for each in others)
