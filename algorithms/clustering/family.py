"""What every clustering algorithm returns, and the checks and distances that they share."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.distance import cdist

from algorithms.sampling import nearest_among, nearest_sampled, sample_rows
from algorithms.text import N_, Phrase, UserError
from algorithms.work import Array, Reuse, Work, afresh, finish, slices

NOISE = -1
MOST_K = 15  # the largest k that is tried when looking for the best

SCIPY_METRIC = {"euclidean": "euclidean", "manhattan": "cityblock", "cosine": "cosine"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Clustering:
    labels: Array  # one for each row: 0, 1, 2, ... or NOISE
    metric: str = "euclidean"
    centres: Array | None = None
    metrics: Mapping[str, float | None] = field(default_factory=dict)  # specific to the algorithm
    sample: int | None = None  # how many rows were fitted, if not all
    notes: tuple[Phrase, ...] = ()

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    def predict(self, X: Array, new: Array) -> Array:
        """The cluster of each new row's nearest centre, or of its nearest fitted row."""
        check_metric(new, self.metric)
        if self.centres is not None:
            return np.asarray(finish(nearest_among(self.centres, new, self.metric))[1])
        rows = sample_rows(len(X), self.sample or len(X))
        return self.labels[rows[finish(nearest_among(X[rows], new, self.metric))[1]]]


def count_distinct(X: Array, enough: int) -> int:
    """How many different rows there are, counting no further than `enough`."""
    seen = set()
    for row in X:
        seen.add((row + 0.0).tobytes())  # adding zero turns -0.0 into 0.0
        if len(seen) >= enough:
            break
    return len(seen)


def check_k(X: Array, k: int) -> None:
    if (distinct := count_distinct(X, k)) < k:
        message = N_(
            "k = {k} is more than the number of different rows, {n}. Lower k.", k=k, n=distinct
        )
        raise UserError(message)


def check_metric(X: Array, metric: str) -> None:
    if metric == "cosine" and not (lengths := np.linalg.norm(X, axis=1)).all():
        raise UserError(
            N_(
                "Row {row} is all zeros, so it has no direction for cosine distance to compare. "
                "Choose another distance or another scaling.",
                row=int(lengths.argmin()) + 1,
            )
        )


def distance_matrix(X: Array, metric: str) -> Work[Array]:
    """All pairwise distances, computed a few rows at a time."""
    distances = np.empty((len(X), len(X)))
    for rows in slices(len(X), max(X.size // 200, 4 * len(X))):
        yield 1 - (1 - rows.start / len(X)) ** 2
        later = slice(rows.start, None)
        distances[rows, later] = block = cdist(X[rows], X[later], SCIPY_METRIC[metric])
        distances[later, rows] = block.T
    np.fill_diagonal(distances, 0)
    return distances


def unit_rows(X: Array) -> Array:
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    return np.asarray(X / np.where(lengths > 0, lengths, 1))


def in_order_of_appearance(groups: Array) -> Array:
    """Renumber groups 0, 1, 2, ... as their first rows come."""
    _values, first, inverse = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def spread(X: Array, labels: Array, metric: str = "euclidean", reuse: Reuse = afresh) -> Array:
    """Labels for all rows, where each takes the label of its nearest sampled row."""
    if len(labels) == len(X):
        return labels
    return np.asarray(labels[reuse(nearest_sampled, X, len(labels), metric)[1]])
