"""What every clustering algorithm declares and returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.distance import cdist

from algorithms.params import Choice, Number, Param
from algorithms.sampling import moved_code, nearest_among, nearest_sampled, sample_code, sample_rows
from algorithms.text import N_, Phrase, UserError, _
from algorithms.work import Array, slices

NOISE = -1
# A distance means something else as soon as one of these changes.
UNITS = ("dataset", "file", "features", "scale", "log", "reduce_to", "metric")

K = Number(
    "k",
    N_("Clusters, k"),
    N_("More clusters fit the points more tightly, but may cut real groups apart."),
    default=3,
    low=1,
    high=15,
    limits=(1, 100),
    resets_with=("dataset", "file"),
)
METRIC = Choice(
    "metric",
    N_("Distance"),
    N_("Euclidean is a straight line, Manhattan adds up the axes, cosine compares directions."),
    "euclidean",
    {"euclidean": N_("Euclidean"), "manhattan": N_("Manhattan"), "cosine": N_("Cosine")},
)
SCIPY_METRIC = {"euclidean": "euclidean", "manhattan": "cityblock", "cosine": "cosine"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Clustering:
    labels: Array  # one for each row: 0, 1, 2, ... or NOISE
    metric: str = "euclidean"
    centres: Array | None = None
    metrics: Mapping[str, float | None] = field(default_factory=dict)  # its own, such as inertia
    sample: int | None = None  # how many rows were fitted, if not all
    notes: tuple[Phrase, ...] = ()

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    def predict(self, X: Array, new: Array) -> Array:
        """Clusters for new rows: the nearest centre's, or without centres the nearest row of X's."""
        check_metric(new, self.metric)
        if self.centres is not None:
            return nearest_among(self.centres, new, self.metric)[1]
        rows = sample_rows(len(X), self.sample or len(X))
        return self.labels[rows[nearest_among(X[rows], new, self.metric)[1]]]


@dataclass(frozen=True)
class Algorithm:
    title: Phrase
    params: tuple[Param, ...]
    fit: Callable[..., Clustering]  # takes X and the params by name
    code: Callable[..., str]  # takes the same; defines `labels`, and its own metrics by name
    tasks: tuple[str, ...] = ()

    def result(self, *inputs, **params):
        return self.fit(*inputs, **params)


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
        message = _(
            "k = {k} is more than the number of different rows, {n}. Lower k.", k=k, n=distinct
        )
        raise UserError(message)


def check_metric(X: Array, metric: str) -> None:
    if metric == "cosine" and not (lengths := np.linalg.norm(X, axis=1)).all():
        raise UserError(
            _(
                "Row {row} is all zeros, so it has no direction for cosine distance to compare. "
                "Choose another distance or another scaling.",
                row=int(lengths.argmin()) + 1,
            )
        )


def distance_matrix(X: Array, metric: str) -> Array:
    """Each pair is measured once, a few rows at a time."""
    distances = np.empty((len(X), len(X)))
    for rows in slices(len(X), max(X.size // 200, 4 * len(X))):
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


def spread(X: Array, labels: Array, metric: str = "euclidean") -> Array:
    """From the labels of a sample to labels for all rows: each follows its nearest sampled row."""
    return labels if len(labels) == len(X) else labels[nearest_sampled(X, len(labels), metric)[1]]


def sampled_code(X: Array, limit: int, code: str, metric: str = "euclidean") -> str:
    """Apply the sampling rule to `code`, which finds `labels` for the rows that it calls POINTS."""
    if len(X) <= limit:
        return code.replace("POINTS", "X")
    moving, name = ("", "X") if metric == "cosine" else moved_code(X)
    return (
        "from sklearn.neighbors import NearestNeighbors\n"
        f"# Fitted on a sample of {limit} rows. Every other row follows its nearest sampled row.\n"
        f"sampled = {sample_code(limit)}\n"
        + code.replace("POINTS", "X[sampled]")
        + f"{moving}index = NearestNeighbors(n_neighbors=1, metric={metric!r}).fit({name}[sampled])\n"
        f"distance, nearest = (found[:, 0] for found in index.kneighbors({name}))\n"
        "distance[sampled], nearest[sampled] = 0, np.arange(len(sampled))\n"
        "labels = labels[nearest]\n"
    )
