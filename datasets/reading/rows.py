"""Which rows below the header are not data. Their values decide, and a name only breaks a tie."""

import math
import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from algorithms.work import Array
from datasets.reading.cleaning import as_text
from datasets.reading.layout import is_gap, is_value

REMARK = re.compile(r"[:：。©]|^(?:[#*†`]|\(.*\)$|[(\[]?\w[)\]] |\d[.、] ?\D)|(?:\S+ ){4}.*\.$")
SUMMARY = re.compile(
    r"(?i)(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|average|mean|[合总總小][计計]|平均值?)[:：]?"
)
EDGE = 6  # rows at either end that may sum up the others
JUDGED_COLUMNS = 6
MOST_GROUPED_ROWS = 20_000
# How many digits must agree for chance to be ruled out. A mean lies among the values, so needs more.
ENOUGH = {"total": 3, "mean": 5}


def stray_rows(
    cells: pd.DataFrame, header: list[list[str]], ending: list[str], stored: bool
) -> dict[int, str]:
    """Empty rows, repeated headers and notes. `ending` has the last lines of a text file.

    A format that has `stored` its columns' names and types holds nothing but data.
    """
    present = np.array([pd.notna(column.array) for __, column in cells.items()]).T
    counts, rows = present.sum(axis=1, dtype=np.int16), cells.index
    found = dict.fromkeys(rows[counts == 0].tolist(), "empty")
    used = np.flatnonzero(present.any(axis=0))
    if not stored and len(used) > 1:
        found |= dict.fromkeys(ruled_rows(cells, present), "empty")
    if stored or len(used) < 2 or (first := cells.iloc[:, used[0]]).dtype.kind != "O":
        return found
    for names in (names for names in header if len(names) > used[0]):
        for row in rows[(first == names[used[0]]).to_numpy()][:1000]:
            if as_text(cells.loc[row]).fillna("").tolist()[: len(names)] == names:
                found[int(row)] = "heading"
    sparse = (counts <= max(len(used) // 2, 2)) & (counts < len(used)) & present[:, used[0]]
    if not sparse.any():
        return found
    if not (usual := as_text(first[~sparse & (counts > 0)][:50]).dropna().tolist()):
        return found
    among_values = sum(map(is_value, usual)) > 0.9 * len(usual)
    remarks_are_usual = any(map(REMARK.search, usual))
    longest, last = max(map(len, usual)), np.flatnonzero(~sparse & (counts > 0))[-1]
    for place in np.flatnonzero(sparse)[-1000:]:
        text = str(first.iloc[place]).strip()
        if is_value(text) or is_gap(text):
            continue
        remark = not remarks_are_usual and REMARK.search(text)
        if counts[place] > 1:
            is_note = (
                place > last
                and remark
                and not any(is_value(str(cell)) for cell in cells.iloc[place].dropna()[2:])
            )
        elif place > last:
            apart = rows[place] - 1 in found or text in ending
            unlike = len(text) > max(40, 2 * longest) or SUMMARY.fullmatch(text)
            is_note = among_values or remark or apart or unlike
        else:
            is_note = among_values or remark
        if is_note:
            found[int(rows[place])] = "note"
    return found


def ruled_rows(cells: pd.DataFrame, present: Array) -> list[int]:
    """Rows of nothing but spaces and dashes."""
    worded = np.array([dtype.kind == "O" for dtype in cells.dtypes])
    rows = np.flatnonzero(~present[:, ~worded].any(axis=1))
    for place in np.flatnonzero(worded):
        if len(rows):
            column = cells.iloc[rows, place]
            rows = rows[
                (column.isna() | column.astype("str").str.fullmatch(r"[\s\-–—]*")).to_numpy()
            ]
    return cells.index[rows].tolist()


def summary_rows(
    numbers: Sequence[pd.Series], cells: pd.DataFrame, kept: Collection[int]
) -> dict[int, str]:
    """The rows that hold the others' sum or mean, or the sum of a block of them."""
    if not numbers:
        return {}
    # The last columns, as the first are more often years and codes.
    X = np.array([column.to_numpy() for column in numbers[-JUDGED_COLUMNS:]], dtype=float)
    X[(X > 1e100) | (X < -1e100)] = np.nan
    rows, found = cells.index, dict[int, str]()
    units = np.array([unit_of(column[:30]) for column in X])
    for reverse in (1, -1):
        if places := block_totals(X[:, ::reverse], units):
            found = dict.fromkeys(rows[::reverse][places].tolist(), "total")
            X, rows = X[:, ~rows.isin(found)], rows[~rows.isin(found)]
            break
    for __ in range(EDGE):
        if not (hit := next_summary(X, units, cells, rows)):
            break
        found[int(rows[hit[0]])] = hit[1]
        X, rows = np.delete(X, hit[0], axis=1), rows.delete(hit[0])
    return {row: reason for row, reason in found.items() if row not in kept}


def unit_of(values: Array) -> float:
    """The last decimal place that the values use."""
    spelled = (f"{value:.9f}".rstrip("0") for value in values.tolist() if math.isfinite(value))
    return 10.0 ** -max((len(each.partition(".")[2]) for each in spelled), default=0)


def next_summary(
    X: Array, units: Array, cells: pd.DataFrame, rows: pd.Index
) -> tuple[int, str] | None:
    """X has a row for each column of the table."""
    count, present = X.shape[1], ~np.isnan(X)
    if count < 3:
        return None
    values = np.where(present, X, 0)
    sums, sizes, spread = (
        values.sum(axis=1),
        [*map(np.count_nonzero, present)],
        values[:, :200].std(axis=1),
    )
    largest = {int(np.abs(column).argmax()) for column in values}
    edges = {*range(min(EDGE, count)), *range(max(count - EDGE, 0), count)}
    worded = [column.array for __, column in cells.items() if column.dtype.kind == "O"]
    for place in sorted(edges | largest):
        x, position = X[:, place], cells.index.get_loc(rows[place])
        # A name that other rows have too is no evidence, unless they have been skipped.
        named = any(
            SUMMARY.fullmatch(str(word := column[position]).strip())
            and (column == word)[cells.index.isin(rows)].sum() == 1
            for column in worded
        )
        # It may sum up all the other rows, or those on one side of it.
        sides = [slice(place, place + 1)]
        sides += [slice(place, None)] * (place >= max(count - EDGE, count / 2))
        sides += [slice(place + 1)] * (place < min(EDGE, count / 2))
        for side in sides:
            total, size = sums - values[:, side].sum(axis=1), sizes - present[:, side].sum(axis=1)
            if reason := summary_kind(x, total, size, spread, units, named):
                return place, reason
        if named and place in largest:
            others = np.abs(np.delete(values, place, axis=1)).max(axis=1)
            if np.mean(np.abs(x) > 1.5 * others) > 0.5:
                return place, "total"
    return None


def summary_kind(
    x: Array, total: Array, size: Array, spread: Array, units: Array, named: bool
) -> str | None:
    digits: dict[str, list[float]] = {"total": [], "mean": []}
    misses = 0
    columns = (each.tolist() for each in (x, total, size, spread, units))
    for value, whole, n, sd, unit in zip(*columns, strict=True):
        if math.isnan(value) or n < 2:
            continue
        fine = min(unit, unit_of(np.array([value])))
        # A published total is often the sum of the values before they were rounded.
        if (off := abs(value - whole)) <= unit * 0.6 * math.sqrt(n) + 1e-12 * abs(whole) and value:
            digits["total"].append(math.log10(max(abs(value) / max(4 * off, unit), 1)))
        elif abs(value - whole / n) <= 0.51 * fine + 1e-12 * abs(value):
            digits["mean"].append(math.log10(max(sd / fine, 1)))
        else:
            misses += 1
    matches = digits["total"] + digits["mean"]
    reason = "total" if digits["total"] else "mean"
    if not matches or len(matches) < misses:
        return None
    return (
        reason
        if (named and len(matches) > misses) or sum(matches) - misses >= ENOUGH[reason]
        else None
    )


def block_totals(X: Array, units: Array) -> list[int]:
    """The rows that each close a block with its sum, if such blocks make up the table."""
    if X.shape[1] > MOST_GROUPED_ROWS:
        return []
    values, start, found, digits = np.nan_to_num(X), 0, [], 0.0
    running = values.cumsum(axis=1) - values
    while start < X.shape[1] - 1:
        ahead = slice(start + 1, start + 2000)
        x, sums = values[:, ahead], running[:, ahead] - running[:, [start]]
        agree = (np.abs(x - sums) < units[:, None] / 2) & (x != 0)
        closing = agree.sum(axis=0) > (x != 0).sum(axis=0) / 2
        if not closing.any():
            break
        step = int(closing.argmax())
        if step:  # a row that repeats the one above proves nothing
            digits += np.log10(np.abs(x[:, step] / units)[agree[:, step]]).sum()
        found.append(start + 1 + step)
        start = found[-1] + 1
    whole = len(found) > 1 and start >= X.shape[1] - 2
    return found if whole and digits >= 2 * ENOUGH["total"] else []
