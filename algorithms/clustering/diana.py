"""DIANA: start with one cluster, and keep splitting the widest by growing a splinter group."""

import heapq
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.clustering import tree
from algorithms.clustering.family import (
    METRIC,
    SCIPY_METRIC,
    Algorithm,
    check_metric,
    distance_matrix,
    sampled_code,
)
from algorithms.params import Settings
from algorithms.sampling import sample_of
from algorithms.source import embed
from algorithms.text import N_
from algorithms.work import Array, Work, finish
from ui.runtime.cache import cached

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
        for side, part in enumerate([rows[gone], rows[~gone]]):
            merges[merge, side] = part[0]
            if len(part) > 1:
                widest = distances[np.ix_(part, part)].max()
                heapq.heappush(waiting, (-widest, part[0], part, (merge, side)))
    return merges


def coefficient(merges: Array) -> float | None:
    """The mean over rows of 1 - (diameter of its last cluster / diameter of all)."""
    if not merges[:, 2].any():
        return None
    rows_split_off = (merges[:, :2] <= len(merges)).sum(axis=1)
    return float(1 - np.average(merges[:, 2], weights=rows_split_off) / merges[-1, 2])


@cached
def grow(X: Array, metric: str) -> Work[Array]:
    check_metric(X, metric)
    return divide(distance_matrix(sample_of(X, ROW_LIMIT), metric))


@cached
def fit(
    X: Array, metric: str = "euclidean", cut: str = "k", k: int = 1, height: float | None = None
) -> tree.TreeFit:
    merges = grow(X, metric)
    result = tree.cut(X, merges, metric, k, height)
    return replace(result, metrics={"divisive_coefficient": coefficient(merges)})


def code(X: Array, metric: str, cut: str, k: int = 1, height: float | None = None) -> str:
    definitions, cutting = tree.cut_code(k, height)
    lines = (
        "from scipy.spatial.distance import pdist, squareform\n"
        f"tree = finish(divide(squareform(pdist(POINTS, {SCIPY_METRIC[metric]!r}))))\n"
        f"divisive_coefficient = coefficient(tree)\n{cutting}"
    )
    return (
        embed(finish, divide, coefficient) + definitions + sampled_code(X, ROW_LIMIT, lines, metric)
    )


def tree_for(X: Array, settings: Settings) -> Array:
    return grow(X, settings["metric"])


ALGORITHM = Algorithm(N_("DIANA (divisive)"), (METRIC, *tree.cut_params(tree_for)), fit, code)
