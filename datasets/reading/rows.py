"""Which rows below the header are not data. Their values decide, and a name only breaks a tie."""

import math
import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from algorithms.work import Array
from datasets.reading.cleaning import as_text
from datasets.reading.layout import is_missing, is_value

REMARK = re.compile(r"[:：。©]|^(?:[#*†`]|\(.*\)$|[(\[]?\w[)\]] |\d[.、] ?\D)|(?:\S+ ){4}.*\.$")
SUMMARY = re.compile(
    r"(?i)(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|average|mean|[合总總小][计計]|平均值?)[:：]?"
)
EDGE = 6  # rows at either end that may sum up the others
MOST_FOOTNOTES = 30
JUDGED_COLUMNS = 6
MOST_GROUPED_ROWS = 20_000
# How many digits must agree for chance to be ruled out. A mean lies among the values, so it needs more.
ENOUGH = {"total": 3, "mean": 5}


def stray_rows(
    cells: pd.DataFrame, header: list[list[str]], ending: list[str], stored: bool
) -> dict[int, str]:
    """Empty rows, repeated headers and notes. `ending` has the last lines of a text file.

    `stored` is true for formats such as Parquet, which have no headings or notes among their rows.
    """
    present = np.array([pd.notna(column.array) for __, column in cells.items()]).T
    counts, rows = present.sum(axis=1, dtype=np.int16), cells.index
    found = dict.fromkeys(rows[counts == 0].tolist(), "empty")
    used = np.flatnonzero(present.any(axis=0))
    if not stored and len(used) > 1:
        found |= dict.fromkeys(ruled_rows(cells, present), "empty")
    if stored or not len(used):
        return found
    found |= dict.fromkeys(footnotes(cells, counts, len(used)), "note")
    if len(used) < 2 or (first := cells.iloc[:, used[0]]).dtype.kind != "O":
        return found
    for names in (names for names in header if len(names) > used[0]):
        for row in rows[(first == names[used[0]]).to_numpy()][:1000]:
            if as_text(cells.loc[row]).fillna("").tolist()[: len(names)] == names:
                found[int(row)] = "heading"
    if not (alone := (counts == 1) & present[:, used[0]]).any():
        return found
    # A row with only its first cell is a note, unless that cell looks like the others above it.
    full = (counts > 1) & ~rows.isin(found)
    if not (usual := as_text(first[full][:50]).dropna().tolist()):
        return found
    among_values = sum(map(is_value, usual)) > 0.9 * len(usual)
    longest, last = max(map(len, usual)), np.flatnonzero(full)[-1]
    for place in np.flatnonzero(alone)[-1000:]:
        text = str(first.iloc[place]).strip()
        if is_value(text) or is_missing(text):
            continue
        apart = rows[place] - 1 in found or text in ending
        unlike = len(text) > max(40, 2 * longest) or SUMMARY.fullmatch(text)
        if among_values or is_remark(text, usual) or (place > last and (apart or unlike)):
            found[int(rows[place])] = "note"
    return found


def is_remark(text: str, usual: Sequence[str]) -> bool:
    """Whether a cell is punctuated like a remark, as the `usual` cells of its column are not."""
    return bool(REMARK.search(text)) and not is_value(text) and not any(map(REMARK.search, usual))


def footnotes(cells: pd.DataFrame, counts: Array, width: int) -> list[int]:
    """The last rows that start with a remark and do not fit the table's columns.

    Such a row leaves most columns empty, or has words where the table has numbers.
    """

    def usual(place: int) -> list[str]:
        return as_text(cells.iloc[: min(50, len(cells) // 2), place]).dropna().tolist()

    found = []
    for position in np.flatnonzero(counts)[::-1][:MOST_FOOTNOTES]:
        row = enumerate(cells.iloc[position].tolist())
        written = {place: str(cell).strip() for place, cell in row if pd.isna(cell) is False}
        first, texts = next(iter(written), 0), list(written.values()) or [""]
        sparse = len(texts) <= max(width // 2, 2) and len(texts) < width
        misplaced = (
            not (is_value(text) or is_missing(text)) and all(map(is_value, usual(place) or [""]))
            for place, text in written.items()
        )
        remark = not any(map(is_value, texts[2:])) and is_remark(texts[0], usual(first))
        if remark and (sparse or any(misplaced)):
            found.append(int(cells.index[position]))
        elif len(texts) > 1:
            break
    return found


def ruled_rows(cells: pd.DataFrame, present: Array) -> list[int]:
    """Rows of nothing but spaces and dashes."""
    textual = np.array([dtype.kind == "O" for dtype in cells.dtypes])
    rows = np.flatnonzero(~present[:, ~textual].any(axis=1))
    for place in np.flatnonzero(textual):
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
    if count := closing_statistics(X):
        found |= dict.fromkeys(rows[-count:].tolist(), "statistic")
        X, rows = X[:, :-count], rows[:-count]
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


def step_of(values: Array) -> float:
    """The largest whole number that divides all the values, as 500 may divide prices, or else 0."""
    known = values[np.isfinite(values)].tolist()
    return math.gcd(*map(int, known)) if all(map(float.is_integer, known)) else 0


def next_summary(
    X: Array, units: Array, cells: pd.DataFrame, rows: pd.Index
) -> tuple[int, str] | None:
    """The position and kind of one row of sums or means. X has a row for each column of the table."""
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
    textual = [column.array for __, column in cells.items() if column.dtype.kind == "O"]
    for place in sorted(edges | largest):
        x, position = X[:, place], cells.index.get_loc(rows[place])
        # A name that other rows have too is no evidence, unless they have been skipped.
        named = any(
            SUMMARY.fullmatch(str(word := column[position]).strip())
            and (column == word)[cells.index.isin(rows)].sum() == 1
            for column in textual
        )
        # It may sum up all the other rows, or those on one side of it.
        sides = [slice(place, place + 1)]
        sides += [slice(place, None)] * (place >= max(count - EDGE, count / 2))
        sides += [slice(place + 1)] * (place < min(EDGE, count / 2))
        steps = np.array([step_of(column) for column in np.column_stack([X[:, :30], x])], float)
        for side in sides:
            total, size = sums - values[:, side].sum(axis=1), sizes - present[:, side].sum(axis=1)
            if reason := summary_kind(x, total, size, spread, units, steps, named):
                return place, reason
        if named and place in largest:
            others = np.abs(np.delete(values, place, axis=1)).max(axis=1)
            if np.mean(np.abs(x) > 1.5 * others) > 0.5:
                return place, "total"
    return None


def summary_kind(
    x: Array, total: Array, size: Array, spread: Array, units: Array, steps: Array, named: bool
) -> str | None:
    digits: dict[str, list[float]] = {"total": [], "mean": []}
    misses = 0
    columns = (each.tolist() for each in (x, total, size, spread, units, steps))
    for value, whole, n, sd, unit, step in zip(*columns, strict=True):
        if math.isnan(value) or n < 2:
            continue
        fine = min(unit, unit_of(np.array([value])))
        # A published total is often the sum of the values before they were rounded.
        if (off := abs(value - whole)) <= unit * 0.6 * math.sqrt(n) + 1e-12 * abs(whole) and value:
            # The last zeros of round amounts agree anyway, and a few such amounts often add up.
            grain = max(4 * off, unit, step if n < EDGE else 0)
            digits["total"].append(math.log10(max(abs(value) / grain, 1)))
        elif abs(value - whole / n) <= 0.51 * fine + 1e-12 * abs(value):
            digits["mean"].append(math.log10(max(sd / max(fine, step), 1)))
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


def closing_statistics(X: Array) -> int:
    """How many of the last rows form a block such as Mean, Min and Max of the rows above it."""
    if not 2 * EDGE < X.shape[1] <= MOST_GROUPED_ROWS:
        return 0
    X = X[np.isfinite(X[:, :-EDGE]).sum(axis=1) > 1]
    for count in range(EDGE, 1, -1):
        above, block = X[:, :-count], X[:, -count:].T
        extremes = np.nanmin(above, axis=1), np.nanmax(above, axis=1)
        if not any((block == each).all(axis=1).any() for each in extremes):
            continue
        spread = np.nanstd(above, axis=1, ddof=1)
        others = (measure(above, axis=1) for measure in (np.nansum, np.nanmean, np.nanmedian))
        units = np.array([[unit_of(np.array([value])) for value in row] for row in block])
        statistics = np.array([*extremes, *others, spread])[:, None]
        matches = (np.abs(block - statistics) <= 0.51 * units).all(axis=2)
        # Zeros agree with each other too easily to count as evidence.
        digits = np.log10(np.maximum(spread / units, 1))[block != 0].sum()
        # Real rows can be the lowest or the highest, so the block needs a sum or a mean too.
        complete = matches.any(axis=0).all() and matches[2:4].any()
        if complete and len(np.unique(block, axis=0)) == count and digits >= ENOUGH["mean"]:
            return count
    return 0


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
