"""K-Means: assign each row to its nearest centre, move each centre to its rows' mean, and repeat.

scikit-learn hides these two steps, and breaks ties by rounding error, so they are written out here.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

from algorithms.clustering import starts
from algorithms.clustering.family import Clustering, check_k, check_metric, unit_rows
from algorithms.work import Array, Work, finish

RANDOM_STARTS = ("k-means++", "random", "farthest")


def assign(X: Array, centres: Array, metric: str = "sqeuclidean") -> tuple[Array, Array]:
    """Each row's nearest centre (the first, on a tie) and its distance, by default squared."""
    labels, distances = np.empty(len(X), dtype=np.intp), np.empty(len(X))
    places = np.arange(len(centres), dtype=np.min_scalar_type(2 * len(centres)))[:, None]
    for start in range(0, len(X), 4096):
        block = slice(start, start + 4096)
        table = cdist(centres, X[block], metric)
        distances[block] = least = table.min(axis=0)
        # This is table.argmin(axis=0), which NumPy takes many times longer to find.
        labels[block] = (places + (table > least) * places[-1]).min(axis=0)
    return labels, distances


def means(X: Array, labels: Array, k: int) -> Array:
    """The mean of each cluster's rows, shape (k, columns)."""
    return totals(X, labels, k) / np.maximum(np.bincount(labels, minlength=k), 1)[:, None]


def totals(X: Array, labels: Array, k: int) -> Array:
    if X.shape[1] <= 4 and len(X) <= 2000:  # here a sparse matrix takes longer to make than to use
        return np.column_stack([np.bincount(labels, column, k) for column in X.T])
    members = csc_array((np.ones(len(X)), labels, np.arange(len(X) + 1)), shape=(k, len(X)))
    return np.asarray(members @ X)


def refill(labels: Array, squared: Array, k: int) -> Array:
    """An empty cluster takes the row that is farthest from its centre."""
    while not (sizes := np.bincount(labels, minlength=k)).all():
        labels = labels.copy()
        labels[np.where(sizes[labels] > 1, squared, -1).argmax()] = sizes.argmin()
    return labels


def lloyd(
    X: Array, centres: Array, max_iter: int, tolerance: float, spherical: bool
) -> Iterator[tuple[Array, Array, float]]:
    """Yields centres, labels and SSE after each assignment. The last one is the result."""
    labels, squared = assign(X, centres)
    yield centres, labels, squared.sum()
    for _ in range(max_iter):
        before, old = refill(labels, squared, len(centres)), centres
        centres = means(X, before, len(centres))
        centres = unit_rows(centres) if spherical else centres
        labels, squared = assign(X, centres)
        yield centres, labels, squared.sum()
        if np.array_equal(labels, before) or ((centres - old) ** 2).sum() <= tolerance:
            return


def tolerance_for(X: Array) -> float:
    """The squared movement below which the centres count as still, as in scikit-learn."""
    return float(1e-4 * X.var(axis=0).mean())


@dataclass(frozen=True, eq=False, kw_only=True)
class KMeansFit(Clustering):
    centres: Array
    start: Array  # the starting centres of the best run
    moves: int


def points_for(X: Array, metric: str) -> Array:
    """Cosine K-Means is K-Means on rows of length one, with centres of length one."""
    check_metric(X, metric)
    return unit_rows(X) if metric == "cosine" else X


def fit(
    X: Array,
    k: int,
    metric: str = "euclidean",
    init: str = "k-means++",
    n_init: int = 10,
    max_iter: int = 300,
    seed: int = 0,
    **start: Any,
) -> Work[KMeansFit]:
    """The best of `n_init` runs. `start` holds the settings of a start that is not random."""
    X = points_for(X, metric)
    check_k(X, k)
    runs = n_init if init in RANDOM_STARTS else 1
    best, lowest, tolerance = None, math.inf, tolerance_for(X)
    for run, first in enumerate(islice(each_start(X, k, init, seed, **start), runs)):
        first = unit_rows(first) if metric == "cosine" else first
        for moves, state in enumerate(lloyd(X, first, max_iter, tolerance, metric == "cosine")):
            yield (run + moves / (moves + 10)) / runs
            centres, labels, sse = state
        if best is None or (sse < lowest and differ(labels, best.labels, k)):
            lowest = sse
            best = KMeansFit(
                labels=labels.astype(np.int16),
                metric=metric,
                centres=centres,
                metrics={"inertia": float(sse)},
                start=first,
                moves=moves,
            )
    assert best
    return best


def differ(labels: Array, other: Array, k: int) -> bool:
    """False if they are the same clusters under other numbers."""
    return bool(np.count_nonzero(np.bincount(labels * k + other)) > k)


def each_start(X: Array, k: int, init: str, seed: int, **start: Any) -> Iterator[Array]:
    if init in RANDOM_STARTS:
        return starts.random_starts(X, k, init, seed)
    if init == "canopy":
        found = finish(starts.canopies(X, start["t1"], start["t2"], seed))
        given = np.array([each.mean for each in sorted(found, key=lambda each: -each.removed)])
    elif init == "rows":
        given = X[starts.parse_rows(start["start_rows"], len(X))]
    else:
        given = starts.parse_points(start["start_points"], X.shape[1])
    return iter([starts.farthest_first(X, given, k)])
