"""The search for rows that equal the sum or the mean of others, beyond chance."""

import math
import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd

from algorithms.work import Array
from datasets.reading.agreement import SURE, evidence, kind_of, units_of
from datasets.reading.subtotals import subtotals

SUMMARY = re.compile(
    r"(?i:(?:grand |sub-?)?totals?|sum|summe|gesamt|average|mean|[合总總小][计計]|平均值?)[:：]?"
)
MOST_SUMMARIES, JUDGED_COLUMNS = 6, 8
MOST_TYPED_ROWS = 20_000  # in a longer table, only a total or two rows at the ends are tried
LARGEST = 1e100
# Subtotals stand below their blocks or above them, and then often with a grand total at the foot.
WAYS = np.s_[:], np.s_[::-1], np.s_[-2::-1]


@np.errstate(all="ignore")
def summary_rows(
    numbers: Sequence[pd.Series], cells: pd.DataFrame, bar: float = SURE
) -> dict[int, str]:
    """The rows whose evidence reaches the `bar`, each with a token of SKIPS."""
    if not numbers:
        return {}
    X, rows, found = matrix_of(numbers), cells.index, dict[int, str]()
    if 1 < len(rows) <= MOST_TYPED_ROWS:
        way, closing = max(((w, subtotals(X[:, w], bar)) for w in WAYS), key=lambda e: len(e[1]))
        found = {int(rows[way][place]): kind for place, kind in closing.items()}
        X, rows = X[:, ~rows.isin(found)], rows[~rows.isin(found)]
    best, sets = dict[int, str](), list(candidates(X))
    named = called_total(cells, rows, sorted({place for places in sets for place in places}))
    for places, place in hopeful(X, sets, named):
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
    X = np.array([column.to_numpy() for column in numbers[-count:]], dtype=float)
    for column in X:
        column[np.abs(column) >= LARGEST] = np.nan
    return X


def candidates(X: Array) -> Iterator[tuple[int, ...]]:
    """The rows worth trying: the largest, those nearest to the mean, and a few at either end."""
    count = X.shape[1]
    inner = {int((column == np.fmax.reduce(column)).argmax()) for column in X}
    if count <= MOST_TYPED_ROWS:
        sums, sizes = sums_and_sizes(X)
        offsets = np.abs(X - (sums / sizes)[:, None])
        farthest = np.fmax.reduce(offsets, axis=1, keepdims=True)
        offsets = np.fmin(offsets / farthest, 1) + 1e-4
        inner |= {*offsets.argmin(axis=1).tolist(), int(offsets.prod(axis=0).argmin())}
    yield from ((place,) for place in sorted(inner) if count > 2)
    most = MOST_SUMMARIES if count <= MOST_TYPED_ROWS else 2
    for size in range(1, min(most, count // 2, count - 2) + 1):
        for top in range(size + 1):
            yield *range(top), *range(count - size + top, count)


def sums_and_sizes(X: Array) -> tuple[Array, Array]:
    """The sum and the count of each column's numbers."""
    known = ~np.isnan(X)
    return X.sum(axis=1, where=known), np.array([*map(np.count_nonzero, known)])


def hopeful(
    X: Array, sets: Sequence[tuple[int, ...]], named: Collection[int]
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each set with those of its rows that may agree in half of their columns. This only saves time."""
    if not sets:
        return
    which, tried = np.array([(n, place) for n, places in enumerate(sets) for place in places]).T
    x, together, (sums, sizes) = X[:, tried], which[:, None] == which, sums_and_sizes(X)
    known = ~np.isnan(x)
    total = sums[:, None] - np.where(known, x, 0) @ together
    size = sizes[:, None] - known.astype(int) @ together
    near = np.abs(x - total) <= np.sqrt(size) + 1e-9 * np.abs(total)
    near |= np.abs(x - total / np.maximum(size, 1)) <= units_of(x) / 2 + 1e-9 * np.abs(x)
    enough = 2 * near.sum(axis=0) >= np.maximum(known.sum(axis=0), 1)
    for n, place, near_enough in zip(which.tolist(), tried.tolist(), enough, strict=True):
        if near_enough or place in named:
            yield sets[n], place


def called_total(cells: pd.DataFrame, rows: pd.Index, places: list[int]) -> set[int]:
    """Those of these places whose row has a name such as Total, which none of the other `rows` has."""
    texts = [name for name, dtype in cells.dtypes.items() if dtype.kind == "O"]
    positions = np.searchsorted(cells.index, rows[places]) if texts else []
    return {
        place
        for column in (cells[name] for name in texts[:3])
        for place, word in zip(places, (column.array[at] for at in positions), strict=True)
        if SUMMARY.fullmatch(str(word).strip()) and (column[rows] == word).sum() == 1
    }
