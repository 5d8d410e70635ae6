"""Rows that sum up the others. A row is one if it agrees with their sum or mean beyond chance."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms.work import Array

SUMMARY = re.compile(
    r"(?i:(?:grand |sub-?)?totals?|sum|summe|gesamt|average|mean|[合总總小][计計]|平均值?)[:：]?"
)
# Evidence is counted in digits: with 4, one ordinary row in 10,000 would agree as well.
SURE, DOUBTFUL, NAMED = 4, 2.5, 20
MOST_SUMMARIES, JUDGED_COLUMNS, JUDGED_ROWS = 6, 8, 2000
MOST_TYPED_ROWS = 20_000  # in a longer table, only a total or two rows at the ends are tried
LARGEST = 1e100
UNITS = 10.0 ** -np.arange(10)


@dataclass(frozen=True)
class Agreement:
    """How well a row agrees with a statistic of the other rows."""

    digits: float
    reason: str  # a token of SKIPS


@np.errstate(all="ignore")
def summary_rows(numbers: Sequence[pd.Series], cells: pd.DataFrame) -> dict[int, str]:
    """The rows that hold a statistic of the others, or the sum of a block of them."""
    if not numbers:
        return {}
    X, rows, found = matrix_of(numbers), cells.index, dict[int, str]()
    for order in (1, -1) if len(rows) <= MOST_TYPED_ROWS else ():
        if closing := subtotals(X[:, ::order]):
            found = dict.fromkeys(rows[::order][closing].tolist(), "total")
            X, rows = X[:, ~rows.isin(found)], rows[~rows.isin(found)]
            break
    labels = [column for __, column in cells.items() if column.dtype.kind == "O"][:3]
    sets = dict(candidates(X))
    tried = sorted({place for places in sets for place in places})
    named = {place for place in tried if is_called_total(labels, rows, rows[place])}
    best, sums, sizes = (0.0, dict[int, str]()), *sums_and_sizes(X)
    steps = dict(zip(tried, units_of(X[:, tried]).T, strict=True))
    for places, odds in sets.items():
        x, (own, counts) = X[:, places], sums_and_sizes(X[:, places])
        total, size = (sums - own)[:, None], (sizes - counts)[:, None]
        # Most sets fail this rough test, which needs no pass over the table.
        slack = np.array([steps[place] for place in places]).T / 2
        near = np.abs(x - total) <= np.sqrt(size) + 1e-9 * np.abs(total)
        near |= np.abs(x - total / np.maximum(size, 1)) <= slack + 1e-9 * np.abs(x)
        hopeful = 2 * near.sum(axis=0) >= np.maximum(np.isfinite(x).sum(axis=0), 1)
        if not hopeful.any() and named.isdisjoint(places):
            continue
        others = others_of(X, places)
        agreed = {p: each for p in places if (each := agreement(X[:, p], others, p in named))}
        needed = SURE + math.log10(odds) + len(places) - len(agreed)
        # Real rows can be the lowest or the highest, so only a sum or a mean is proof.
        if any(each.digits >= needed and each.reason != "statistic" for each in agreed.values()):
            score = sum(each.digits for each in agreed.values()) - len(places)
            if score > best[0]:
                best = score, {int(rows[place]): each.reason for place, each in agreed.items()}
    return found | best[1]


@np.errstate(all="ignore")
def may_end_with_summary(numbers: Sequence[pd.Series]) -> bool:
    """Whether the last row agrees with the others' sum or mean too well to pass over in silence."""
    if not numbers or not 2 < len(numbers[0]) <= MOST_TYPED_ROWS:
        return False
    X = matrix_of(numbers)
    found = agreement(X[:, -1], others_of(X, [-1]), named=False)
    return bool(found and found.reason != "statistic" and found.digits >= DOUBTFUL)


def matrix_of(numbers: Sequence[pd.Series]) -> Array:
    """A row for each of the table's last columns. The first ones are more often years and codes."""
    count = JUDGED_COLUMNS if len(numbers[0]) <= MOST_TYPED_ROWS else 3
    return np.array([column.to_numpy() for column in numbers[-count:]], dtype=float)


def sums_and_sizes(X: Array) -> tuple[Array, Array]:
    sums, sizes = X.sum(axis=1), np.full(len(X), X.shape[1])
    for column in np.flatnonzero(np.isnan(sums)):
        known = ~np.isnan(X[column])
        sums[column], sizes[column] = X[column][known].sum(), np.count_nonzero(known)
    return sums, sizes


def others_of(X: Array, places: Sequence[int]) -> list[Array]:
    return [column[np.abs(column) < LARGEST] for column in np.delete(X, places, axis=1)]


def candidates(X: Array) -> Iterator[tuple[tuple[int, ...], int]]:
    """Sets of rows that may sum up the rest, each with the odds against it. Most end the table."""
    count = X.shape[1]
    inner = {int((column == np.fmax.reduce(column)).argmax()) for column in X}
    if count <= MOST_TYPED_ROWS:
        sums, sizes = sums_and_sizes(X)
        offsets = np.nan_to_num(np.abs(X - (sums / np.maximum(sizes, 1))[:, None]), nan=np.inf)
        inner |= set(offsets.argmin(axis=1).tolist())
        inner.add(int(offsets.argsort(axis=1).argsort(axis=1).sum(axis=0).argmin()))
    yield from (((place,), count) for place in sorted(inner) if count > 2)
    most = MOST_SUMMARIES if count <= MOST_TYPED_ROWS else 2
    for size in range(1, min(most, count // 2, count - 2) + 1):
        for top in range(size + 1):
            yield (*range(top), *range(count - size + top, count)), 10 if top else 1


def is_called_total(labels: Sequence[pd.Series], rows: pd.Index, row: int) -> bool:
    """Whether the row has a name such as Total, which none of the other `rows` has."""
    return any(
        SUMMARY.fullmatch(str(word := column.at[row]).strip()) and (column[rows] == word).sum() == 1
        for column in labels
    )


def units_of(values: Array) -> Array:
    """The last decimal place that each value uses."""
    scaled = values[..., None] / UNITS
    whole = np.abs(scaled - scaled.round()) <= 1e-13 * np.abs(scaled)
    whole[..., -1] |= ~np.isnan(values)
    return UNITS[whole.argmax(axis=-1)]


def agreement(row: Array, others: Sequence[Array], named: bool) -> Agreement | None:
    """How a row agrees with the other rows, whose known values are given by column."""
    pairs = [(x, r) for x, r in zip(row, others, strict=True) if len(r) > 1 and abs(x) < LARGEST]
    kinds = [statistics_equal_to(x, rest, named) for x, rest in pairs]
    # A row of totals may hold a mean price, or a ratio that is neither.
    hits = [pair for pair, each in zip(pairs, kinds, strict=True) if each & {"total", "mean"}]
    misses = len(pairs) - len(hits)
    if hits and len(hits) >= misses:
        digits = sum(surprise(x, rest) for x, rest in hits) - misses
        digits += NAMED * (named and len(hits) > misses)
        if digits >= DOUBTFUL or not misses:
            totals = any("total" in each and "mean" not in each for each in kinds)
            return Agreement(digits, "total" if totals else "mean")
    if kinds and set.intersection(*kinds):
        return Agreement(sum(surprise(x, rest) for x, rest in pairs), "statistic")
    return None


def statistics_equal_to(x: float, rest: Array, named: bool) -> set[str]:
    """The statistics of a column that round to x."""
    own, unit = units_of(np.array(x)), units_of(rest[:JUDGED_ROWS]).min()
    measures = {
        "mean": rest.mean(),
        "median": np.median(rest),
        "min": rest.min(),
        "max": rest.max(),
        "sd": rest.std(ddof=1),
    }
    found = {name for name, each in measures.items() if abs(x - each) <= own / 2 + 1e-12 * abs(x)}
    # A published total is often the sum of values before they were rounded, or of more rows.
    slack = 0.6 * unit * math.sqrt(len(rest)) + 1e-12 * abs(x)
    if abs(x - rest.sum()) <= slack or (named and abs(x) > 1.5 * np.abs(rest).max()):
        found.add("total")
    return found


def surprise(x: float, rest: Array) -> float:
    """-log10 of the chance that an ordinary row would have this value, or 0 if that is common."""
    missed, rest = abs(x - rest.sum()), rest[:JUDGED_ROWS]
    own, unit = units_of(np.array(x)), units_of(rest).min()
    fine = min(own, unit)
    # Round amounts, such as multiples of 500, agree in their last digits anyway.
    step = fine * max(math.gcd(*map(round, (np.append(rest, x) / fine).tolist())), 1)
    spread, ordered = max(rest.std(), step), np.sort(rest)
    distance = abs(x - rest.mean()) / spread
    if distance < 1 and np.ptp(ordered + ordered[::-1]) < 1e-3 * spread:
        return 0  # the middle of a counter or a grid is its mean
    width = max(step, 2 * missed) if missed < unit * math.sqrt(len(rest)) else step
    width = max(width, own / 10)  # real values are often round
    # A bell curve with heavy tails stands in for the column's distribution.
    chance = width / (2.5 * spread * (1 + distance**3))
    chance /= len(rest) if own < unit else 1  # no other row has so many decimals
    chance = max(chance, (np.count_nonzero(rest == x) - 1) / len(rest))
    return -math.log10(chance) if x and chance < 0.1 else 0


def subtotals(X: Array) -> list[int]:
    """The rows that each close a block with its sum, if such blocks make up the table."""
    values, units = np.nan_to_num(X), units_of(X[:, :30]).min(axis=1)
    running, start, found, digits = values.cumsum(axis=1) - values, 0, [], 0.0
    while start < X.shape[1] - 1:
        ahead = slice(start + 1, start + JUDGED_ROWS)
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
    return found if whole and digits >= SURE + 2 else []
