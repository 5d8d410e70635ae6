"""DIANA: start with one cluster, and keep splitting the widest by growing a splinter group."""

import heapq
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.clustering import tree
from algorithms.clustering.family import check_metric, distance_matrix
from algorithms.sampling import sample_of
from algorithms.work import Array, Reuse, Work, afresh

ROW_LIMIT = 2_000


def splinter(distances: Array) -> Iterator[tuple[int | None, Array, Array]]:
    """Yields the row that leaves next, with each row's mean distance to those that stay and to
    those that have left. It ends with None, when no row is nearer to those that have left."""
    count = len(distances)
    staying, leaving = distances.sum(axis=1), np.zeros(count)
    gone, slack = np.zeros(count, dtype=bool), 1e-12 * staying.max() / count
    for size in range(count - 1):
        to_rest, to_splinter = staying / (count - size - 1), leaving / max(size, 1)
        gain = np.where(gone, -np.inf, to_rest - to_splinter)
        row = int((gain >= gain.max() - slack).argmax())
        if size and gain[row] <= slack:
            yield None, to_rest, to_splinter
            return
        yield row, to_rest, to_splinter
        gone[row], staying, leaving = True, staying - distances[row], leaving + distances[row]


def divide(distances: Array) -> Work[Array]:
    """The splits in SciPy's linkage form: the first split is the last row, splinter group first."""
    count = len(distances)
    merges = np.zeros((count - 1, 4))
    waiting = [(-distances.max(), 0, np.arange(count), (-1, 0))]
    for merge in reversed(range(count - 1)):
        yield 1 - merge / count
        width, _, rows, parent = heapq.heappop(waiting)
        merges[merge, 2:] = -width, len(rows)
        if merge < count - 2:
            merges[parent] = count + merge
        gone = np.arange(len(rows)) < len(rows) // 2  # equal rows are simply halved
        if width:
            moves = splinter(distances[np.ix_(rows, rows)])
            gone = np.isin(np.arange(len(rows)), [row for row, _, _ in moves if row is not None])
        for side, half in enumerate([rows[gone], rows[~gone]]):
            merges[merge, side] = half[0]
            if len(half) > 1:
                widest = distances[np.ix_(half, half)].max()
                heapq.heappush(waiting, (-widest, half[0], half, (merge, side)))
    return merges


def coefficient(merges: Array) -> float | None:
    """The mean over rows of 1 - (diameter of its last cluster / diameter of all)."""
    if not merges[:, 2].any():
        return None
    rows_split_off = (merges[:, :2] <= len(merges)).sum(axis=1)
    return float(1 - np.average(merges[:, 2], weights=rows_split_off) / merges[-1, 2])


def grow(X: Array, metric: str) -> Work[Array]:
    check_metric(X, metric)
    distances = yield from distance_matrix(sample_of(X, ROW_LIMIT), metric)
    return (yield from divide(distances))


def fit(
    X: Array,
    metric: str = "euclidean",
    cut: str = "k",
    k: int = 1,
    height: float | None = None,
    reuse: Reuse = afresh,
) -> tree.TreeFit:
    merges = reuse(grow, X, metric)
    result = tree.cut(X, merges, metric, k, height, reuse)
    return replace(result, metrics={"divisive_coefficient": coefficient(merges)})
