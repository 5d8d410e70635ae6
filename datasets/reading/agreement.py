"""Whether a row equals the sum or the mean of others, and how unlikely that is to be chance.

The arrays have a row for each of the table's columns.
"""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.work import Array

# Evidence is counted in digits: with 4, one ordinary row in 10,000 would agree as well.
SURE, DOUBTFUL = 4.5, 2.5
NAMED = 3.5  # the digits of evidence that a name such as Total is worth
JUDGED_ROWS, PRECISION = 2000, 1e-12
UNITS = 10.0 ** -np.arange(10)


def units_of(values: Array) -> Array:
    """The last decimal place that each value uses."""
    scaled = values[..., None] / UNITS
    whole = np.abs(scaled - scaled.round()) <= 1e-13 * np.abs(scaled)
    whole[..., -1] |= ~np.isnan(values)
    return UNITS[whole.argmax(axis=-1)]


def comparable(row: Array, others: Array) -> Iterator[tuple[int, float, Array]]:
    """The columns in which the row has a number, each with that number and the other rows'."""
    for column, (x, rest) in enumerate(zip(row, others, strict=True)):
        if not math.isnan(x) and len(rest := rest[~np.isnan(rest)]) > 1:
            yield column, x, rest


def rounds_to(value: Array | float, x: Array | float) -> Array:
    return np.abs(x - value) <= units_of(np.array(x)) / 2 + PRECISION * np.abs(x)


def slack_of(unit: Array, count: Array | int) -> Array:
    """How far a total may be off, since it is often the sum of values before they were rounded."""
    return 0.6 * unit * np.sqrt(count)


def summary_kind(x: float, rest: Array, named: bool) -> str:
    """Which of "mean" and "total" x is of the other numbers in its column, if either."""
    if rounds_to(rest.mean(), x):
        return "mean"
    slack = slack_of(units_of(rest[:JUDGED_ROWS]).min(), len(rest)) + PRECISION * abs(x)
    # A published total may cover more rows than are listed.
    above = named and abs(x) > 1.5 * np.abs(rest).max()
    return "total" if above or abs(x - rest.sum()) <= slack else ""


def kind_of(row: Array, others: Array, named: bool) -> str:
    """What a row is that was set aside with a total or a mean: a token of SKIPS, or "" for data."""
    cells = [(x, rest) for __, x, rest in comparable(row, others)]
    if kinds := agreeing(row, others, named):
        return "total" if "total" in [kind for kind, *__ in kinds.values()] else "mean"
    for statistic in (len, np.min, np.max, np.median, lambda rest: rest.std(ddof=1)):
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
        scaled.append(np.nan_to_num(values) / width)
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
    return float(max(own * as_precise, grid))
