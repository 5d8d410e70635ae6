"""Rows that sum up others. A row is one if it equals their sum or mean beyond chance."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from algorithms.work import Array

SUMMARY = re.compile(
    r"(?i:(?:grand |sub-?)?totals?|sum|summe|gesamt|average|mean|[合总總小][计計]|平均值?)[:：]?"
)
# Evidence is counted in digits: with 4, one ordinary row in 10,000 would agree as well.
SURE, DOUBTFUL, NAMED = 4.5, 2.5, 3.5
MOST_SUMMARIES, JUDGED_COLUMNS, JUDGED_ROWS = 6, 8, 2000
MOST_TYPED_ROWS = 20_000  # in a longer table, only a total or two rows at the ends are tried
LARGEST, PRECISION = 1e100, 1e-12
UNITS = 10.0 ** -np.arange(10)


@np.errstate(all="ignore")
def summary_rows(
    numbers: Sequence[pd.Series], cells: pd.DataFrame, bar: float = SURE
) -> dict[int, str]:
    """The rows whose evidence reaches the `bar`, each with a token of SKIPS."""
    if not numbers:
        return {}
    X, rows, found = matrix_of(numbers), cells.index, dict[int, str]()
    for order in (1, -1) if len(rows) <= MOST_TYPED_ROWS else ():
        if closing := subtotals(X[:, ::order]):
            found = dict.fromkeys(rows[::order][closing].tolist(), "total")
            X, rows = X[:, ~rows.isin(found)], rows[~rows.isin(found)]
            break
    texts = [name for name, dtype in cells.dtypes.items() if dtype.kind == "O"]
    labels = [cells[name] for name in texts[:3]]
    sets = list(candidates(X))
    tried = sorted({place for places in sets for place in places})
    named = {place for place in tried if is_called_total(labels, rows, rows[place])}
    best, (sums, sizes) = dict[int, str](), sums_and_sizes(X)
    for places in sets:
        x, (own, counts) = X[:, places], sums_and_sizes(X[:, places])
        near = come_near(x, (sums - own)[:, None], (sizes - counts)[:, None])
        for place in (p for p, hopeful in zip(places, near, strict=True) if hopeful or p in named):
            others = np.delete(X, places, axis=1)
            digits = evidence(X[:, place], others, place in named)
            # Some row of many agrees by chance, the more so if others may be set aside too.
            digits -= math.log10(len(rows) - place) + len(places) - 1
            if digits >= bar:
                kinds = {int(rows[p]): kind_of(X[:, p], others, p in named) for p in places}
                bar, best = digits, {row: kind for row, kind in kinds.items() if kind}
    return found | best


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


def candidates(X: Array) -> Iterator[tuple[int, ...]]:
    """The rows worth trying: the largest, those nearest to the mean, and a few at either end."""
    count = X.shape[1]
    inner = {int((column == np.fmax.reduce(column)).argmax()) for column in X}
    if count <= MOST_TYPED_ROWS:
        sums, sizes = sums_and_sizes(X)
        offsets = np.nan_to_num(np.abs(X - (sums / np.maximum(sizes, 1))[:, None]), nan=np.inf)
        inner |= set(offsets.argmin(axis=1).tolist())
        inner.add(int(offsets.argsort(axis=1).argsort(axis=1).sum(axis=0).argmin()))
    yield from ((place,) for place in sorted(inner) if count > 2)
    most = MOST_SUMMARIES if count <= MOST_TYPED_ROWS else 2
    for size in range(1, min(most, count // 2, count - 2) + 1):
        for top in range(size + 1):
            yield *range(top), *range(count - size + top, count)


def come_near(x: Array, total: Array, size: Array) -> Array:
    """Which of some rows may agree in half of their columns. It needs no pass over the table."""
    near = np.abs(x - total) <= np.sqrt(size) + 1e-9 * np.abs(total)
    near |= np.abs(x - total / np.maximum(size, 1)) <= units_of(x) / 2 + 1e-9 * np.abs(x)
    return 2 * near.sum(axis=0) >= np.maximum(np.isfinite(x).sum(axis=0), 1)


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


def comparable(row: Array, others: Array) -> Iterator[tuple[int, float, Array]]:
    """The columns in which the row has a number, each with that number and the other rows'."""
    for column, (x, rest) in enumerate(zip(row, others, strict=True)):
        if abs(x) < LARGEST and len(rest := rest[np.abs(rest) < LARGEST]) > 1:
            yield column, x, rest


def rounds_to(value: float, x: float) -> bool:
    return bool(abs(x - value) <= units_of(np.array(x)) / 2 + PRECISION * abs(x))


def summary_kind(x: float, rest: Array, named: bool) -> str:
    """Which of "mean" and "total" x is of the other numbers in its column, if either."""
    if rounds_to(rest.mean(), x):
        return "mean"
    # A published total is often the sum of values before they were rounded, or of more rows.
    slack = 0.6 * units_of(rest[:JUDGED_ROWS]).min() * math.sqrt(len(rest)) + PRECISION * abs(x)
    above = named and abs(x) > 1.5 * np.abs(rest).max()
    return "total" if above or abs(x - rest.sum()) <= slack else ""


def kind_of(row: Array, others: Array, named: bool) -> str:
    """What a row is that was set aside with a total or a mean: a token of SKIPS, or "" for data."""
    cells = [(x, rest) for __, x, rest in comparable(row, others)]
    if kinds := agreeing(row, others, named):
        return "total" if "total" in [kind for kind, *__ in kinds.values()] else "mean"
    for statistic in (np.min, np.max, np.median, lambda rest: rest.std(ddof=1)):
        if cells and all(rounds_to(statistic(rest), x) for x, rest in cells):
            return "statistic"
    return ""


def agreeing(row: Array, others: Array, named: bool) -> dict[int, tuple[str, float, Array]]:
    """The columns in which the row is a total or a mean, if that is at least half of them."""
    cells = {c: (summary_kind(x, rest, named), x, rest) for c, x, rest in comparable(row, others)}
    found = {column: cell for column, cell in cells.items() if cell[0]}
    return found if 2 * len(found) >= len(cells) else {}


def evidence(row: Array, others: Array, named: bool = False) -> float:
    """-log10 of the chance that an ordinary row would agree as well with the others' sum or mean."""
    if not (found := agreeing(row, others, named)):
        return 0
    scaled, distance = [], 0.0
    for column, (kind, x, rest) in found.items():
        # The middle of a scale or a grid is its mean, and each of 1, 2, 4, 8 is nearly a total.
        usual = math.isclose(x, rest.mean()) or np.mean(rest == x) > 0.1
        if (usual and math.isclose(x, np.median(rest))) or x == 2 * rest.max():
            continue
        step = max(step_of(x, rest[:JUDGED_ROWS]), PRECISION * abs(x))
        # Real values can be thirds, so the endless decimals of a mean prove little more.
        width = max(step, 2 * abs(x - rest.sum()) if kind == "total" else rest.std() / 1000)
        values = np.append(others[column, :JUDGED_ROWS], x) - rest.mean()
        scaled.append(np.where(np.abs(values) < LARGEST, values, 0) / width)
        distance = max(distance, abs(values[-1]) / max(rest.std(), step))
    # A bell curve with heavy tails stands in for the rows. Columns that move together count once.
    spreads = np.linalg.svdvals(scaled) / math.sqrt(len(scaled[0])) if scaled else np.zeros(0)
    digits = np.log10(1 + 2 * math.pi * spreads**2).sum() / 2 + math.log10(1 + distance**3)
    choices = math.comb(int(np.isfinite(row).sum()), len(found))
    return float(digits - math.log10(choices) + NAMED * named)


def step_of(x: float, rest: Array) -> float:
    """How much of the number line falls to x, among ordinary values that are written like `rest`."""
    own, units = units_of(np.array(x)), units_of(rest)
    as_precise = (np.count_nonzero(units == own) + 1) / (len(rest) + 1)
    # Round amounts, such as multiples of 500, agree in their last digits anyway.
    unit = units.min()
    grid = unit * math.gcd(*map(round, (np.append(rest, x) / unit).tolist())) if own >= unit else 0
    repeats = (np.count_nonzero(rest == x) - 1) / len(rest)
    return float(max(own * as_precise, grid, repeats * math.sqrt(2 * math.pi) * rest.std()))


def subtotals(X: Array) -> list[int]:
    """The rows that each close a block with its sum, if such blocks make up the table."""
    values, units = np.nan_to_num(X), units_of(X[:, :30]).min(axis=1)
    running, start, blocks = values.cumsum(axis=1) - values, 0, []
    while start < X.shape[1] - 1:
        ahead = slice(start + 1, start + JUDGED_ROWS)
        x, sums = values[:, ahead], running[:, ahead] - running[:, [start]]
        agree = (np.abs(x - sums) < units[:, None] / 2) & (x != 0)
        closing = agree.sum(axis=0) > (x != 0).sum(axis=0) / 2
        if not closing.any():
            break
        blocks.append((start, start + 1 + int(closing.argmax())))
        start = blocks[-1][1] + 1
    if len(blocks) < 2 or start < X.shape[1] - 2:
        return []
    digits = sum(evidence(X[:, end], X[:, first:end]) for first, end in blocks[:100])
    return [end for __, end in blocks] if digits >= SURE else []
