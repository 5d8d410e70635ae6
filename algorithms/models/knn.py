"""k-nearest neighbours. One search finds the neighbours for every k."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from uuid import uuid4

import numpy as np
from sklearn.neighbors import NearestNeighbors

from algorithms.models.common import kept_rows, sample_notes
from algorithms.prediction.family import Model, decide
from algorithms.prediction.metrics import error
from algorithms.prediction.search import Fold
from algorithms.sampling import origin_of, sample_rows
from algorithms.text import N_
from algorithms.work import Array, Reuse, Work, afresh

MOST_ROWS = 20_000
USUAL_K, MOST_K = 50, 200
CHECKED_ROWS = CHUNK_ROWS = 2000
TREE_COLUMNS = 5  # with more, measuring every distance is quicker than a k-d tree


def nearest(search: NearestNeighbors, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's distances and neighbours, nearest first. Ties go to the earlier row."""
    distances, rows = search.kneighbors(X)
    tied = (np.diff(distances) == 0).any(axis=1)
    rows[tied] = np.take_along_axis(rows[tied], np.lexsort((rows[tied], distances[tied])), axis=1)
    return distances, rows


def vote_weights(distances: np.ndarray, weights: str) -> np.ndarray:
    """1 each, or 1 / distance. Neighbours at distance 0 then share the whole vote."""
    if weights == "uniform":
        return np.ones(distances.shape)
    touching = distances == 0
    return np.where(touching[:, :1], touching, 1 / (distances + touching))


def vote(targets: np.ndarray, votes: np.ndarray, n_classes: int) -> np.ndarray:
    """Each class's share of the neighbours' votes, or the weighted mean of their numbers."""
    if not n_classes:
        return np.asarray((targets * votes).sum(axis=1) / votes.sum(axis=1))
    cells = targets + n_classes * np.arange(len(targets))[:, None]
    totals = np.bincount(cells.ravel(), votes.ravel(), len(targets) * n_classes)
    return np.asarray(totals.reshape(-1, n_classes) / votes.sum(axis=1, keepdims=True))


@dataclass(frozen=True, eq=False)
class Index:
    """The stored training rows, ready to be searched."""

    search: NearestNeighbors
    rows: Array
    y: Array  # of those rows
    key: str = field(default_factory=lambda: uuid4().hex, init=False)  # for the cache


@dataclass(frozen=True, eq=False, kw_only=True)
class Neighbours(Model):
    """Like an ensemble, it adds one voter at each stage, so stage k has k neighbours."""

    index: Index
    weights: str
    reuse: Reuse = afresh  # with a cache, another k needs no new search

    def neighbours(self, X: Array) -> tuple[Array, Array]:
        """Distances, and places in the index."""
        found: tuple[Array, Array] = self.reuse(search_all, self.index, X)
        return found

    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        distances, rows = self.neighbours(X)
        for k in stages:
            votes = vote_weights(distances[:, :k], self.weights)
            yield vote(self.index.y[rows[:, :k]], votes, self.n_classes)


def search_all(index: Index, X: Array) -> Work[tuple[Array, Array]]:
    found = []
    for start in range(0, len(X), CHUNK_ROWS):
        yield start / len(X)
        found.append(nearest(index.search, X[start : start + CHUNK_ROWS]))
    distances, rows = map(np.concatenate, zip(*found, strict=True))
    return distances, rows.astype(np.int16)


def search_options(X: Array, n_neighbors: int, metric: str) -> dict[str, int | str]:
    """One neighbour more than the largest k, so that a training row can be left out of its own vote."""
    count = min((USUAL_K if n_neighbors <= USUAL_K else MOST_K) + 1, len(X), MOST_ROWS)
    # Far from zero, the shortcut that "brute" takes would lose digits.
    tree = X.shape[1] <= TREE_COLUMNS or origin_of(X).any()
    return {"n_neighbors": count, "metric": metric, "algorithm": "kd_tree" if tree else "brute"}


def build_index(X: Array, y: Array, n_classes: int, options: dict[str, int | str]) -> Index:
    rows = kept_rows(y, n_classes, MOST_ROWS)
    return Index(NearestNeighbors(**options).fit(X[rows]), rows, y[rows])


def fit(
    X: Array,
    y: Array,
    n_classes: int,
    n_neighbors: int = 5,
    weights: str = "uniform",
    metric: str = "euclidean",
    reuse: Reuse = afresh,
) -> Neighbours:
    index = reuse(build_index, X, y, n_classes, search_options(X, n_neighbors, metric))
    notes = sample_notes(len(index.rows), len(X))
    if n_neighbors > len(X):
        notes += (N_("k is larger than the number of training rows, so they all vote."),)
    k = min(n_neighbors, len(X))
    return Neighbours(n_classes=n_classes, stages=k, notes=notes, index=index, weights=weights)


def errors_by_k(
    index: Index, X: Array, n_classes: int, weights: str, balanced: bool
) -> Work[Array]:
    """The training and leave-one-out errors for k = 1, 2, …, on some of the training rows X."""
    own = sample_rows(len(index.rows), CHECKED_ROWS)
    distances, rows = nearest(index.search, X[index.rows[own]])
    others = np.argsort(rows == own[:, None], axis=1, kind="stable")[:, :-1]
    without = [np.take_along_axis(each, others, axis=1) for each in (distances, rows)]
    truth, errors = index.y[own], np.full((2, max(others.shape[1], 1)), np.nan)
    for side, (lengths, voters) in enumerate([(distances, rows), without]):
        yield side / 2
        targets, votes = index.y[voters], vote_weights(lengths, weights)
        for k in range(1, others.shape[1] + 1):
            predicted = decide(vote(targets[:, :k], votes[:, :k], n_classes))
            errors[side, k - 1] = error(truth, predicted, n_classes, balanced)
    return errors


def fold_errors(
    fold: Fold, n_classes: int, largest: int, weights: str, metric: str, balanced: bool
) -> list[float]:
    """The error on some of a fold's held-out rows, for k = 1 to `largest`."""
    X, y, X_valid, y_valid = fold
    model = fit(X, y, n_classes, largest, weights, metric)
    rows = kept_rows(y_valid, n_classes, CHECKED_ROWS)
    predictions = model.predictions(X_valid[rows], [model.reached(k + 1) for k in range(largest)])
    return [error(y_valid[rows], each, n_classes, balanced) for each in predictions]


def distance_shares(X: Array, metric: str) -> Array:
    """Each column's share of the distance (squared, if Euclidean) between two rows, on average."""
    if metric == "euclidean":
        parts = X.var(axis=0)
    else:
        parts = (2 * np.arange(len(X)) - len(X) + 1) @ (np.sort(X, axis=0) - X.min(axis=0))
    return np.asarray(parts / (parts.sum() or 1))
