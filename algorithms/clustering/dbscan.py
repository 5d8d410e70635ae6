"""DBSCAN: clusters are chains of rows that each have at least MinPts rows within eps."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.clustering.density import LINKED, density_labels, distance_powers, nearest_rows
from algorithms.clustering.family import NOISE, Clustering, check_metric, unit_rows
from algorithms.sampling import (
    by_columns,
    nearest_among,
    nearest_sampled,
    sample_of,
    sample_rows,
    scaled_count,
)
from algorithms.text import N_, Phrase
from algorithms.work import Array, Reuse, Work, afresh, finish

POWER = {"euclidean": 2, "manhattan": 1, "cosine": 2}
LIBRARY_ROWS = 5_000  # up to here, scikit-learn's neighbour lists are small at any eps
# By columns, the rows that take up to about 20 s. A k-d tree helps less as columns are added.
MOST_ROWS = {5: 200_000, 6: 150_000, 8: 100_000, 10: 50_000, 15: 30_000, 30: 20_000, 100: 10_000}


@dataclass(frozen=True, eq=False)
class Expansion:
    """Each row is visited once. Steps count from 1; len + 1 means never."""

    order: Array
    visited: Array  # the step at which each row was visited
    joined: Array  # and at which it joined a cluster
    labels: Array


def expand(X: Array, eps: float, min_pts: int, metric: str) -> Work[Expansion]:
    """The textbook's way: a core row starts a cluster, which spreads through a queue of neighbours."""
    never = len(X) + 1
    visited, joined, labels = np.full(len(X), never), np.full(len(X), never), np.full(len(X), NOISE)
    queue, unvisited = deque[int](), (row for row in range(len(X)) if visited[row] == never)
    for step in range(1, never):
        yield step / never
        row = queue.popleft() if queue else next(unvisited)
        visited[row] = step
        near = within_eps(X, row, eps, metric)[0]
        if len(near) >= min_pts:  # a core row
            new = near[labels[near] == NOISE]
            labels[new] = labels.max() + 1 if labels[row] == NOISE else labels[row]
            joined[new] = step
            queue.extend(new[visited[new] == never].tolist())
    return Expansion(np.argsort(visited), visited, joined, labels)


def within_eps(X: Array, row: int, eps: float, metric: str) -> tuple[Array, Array]:
    """The rows within eps of `row`, and its distance to every row."""
    powers = distance_powers(space(X, metric), np.array([row]), np.arange(len(X)), POWER[metric])
    return np.flatnonzero(powers <= eps_power(eps, metric)), distances_of(powers, metric)


@dataclass(frozen=True, eq=False, kw_only=True)
class DBSCANFit(Clustering):
    core: Array
    eps: float

    def predict(self, X: Array, new: Array) -> Array:
        """A new row joins the nearest core point if that is within eps, and is noise otherwise.

        After a fit on a sample, it follows the nearest sampled row, as the rest of X did.
        """
        check_metric(new, self.metric)
        if not self.core.any():
            return np.full(len(new), NOISE)
        rows = sample_rows(len(X), self.sample or len(X))
        rows = rows if self.sample else rows[self.core]
        distance, nearest = finish(nearest_among(X[rows], new, self.metric))
        return np.where(distance <= self.eps, self.labels[rows[nearest]], NOISE)


def row_limit(X: Array) -> int:
    """The most rows to fit. A sample is smaller, to leave time for assigning the other rows."""
    most = by_columns(X, MOST_ROWS, 3_000)
    return most if len(X) <= most else max(min(most // 2, 10**11 // X.size), 3_000)


def fitted_count(X: Array, count: int) -> int:
    """A sample is less dense, so a count such as MinPts shrinks with it to mean the same."""
    return scaled_count(count, X, row_limit(X))


def min_pts_note(X: Array, min_pts: int) -> Phrase:
    return N_(
        "The sample is less dense than the data, so MinPts = {given} counts as {used} there. "
        "The result is an estimate, and a rough one when that count is small.",
        given=min_pts,
        used=fitted_count(X, min_pts),
    )


def space(X: Array, metric: str) -> Array:
    """The rows that are fitted. Cosine distance is half the squared distance of unit rows."""
    check_metric(X, metric)
    points = sample_of(X, row_limit(X))
    return unit_rows(points) if metric == "cosine" else points


def eps_power(eps: float, metric: str) -> float:
    return {"euclidean": eps * eps, "manhattan": eps, "cosine": 2 * eps}[metric]


def distances_of(powers: Array, metric: str) -> Array:
    return {"euclidean": np.sqrt(powers), "manhattan": powers, "cosine": powers / 2}[metric]


def listed_for(min_pts: int) -> int:
    """Neighbours are listed a dozen at a time, so that most moves of MinPts only look them up."""
    return -(-min_pts // LINKED) * LINKED


def neighbours(X: Array, metric: str, min_pts: int, reuse: Reuse = afresh) -> Any:
    """Each fitted row's nearest rows, and their distances as `nearest_rows` gives them."""
    return reuse(nearest_rows, space(X, metric), listed_for(min_pts), POWER[metric])


def labels_at(
    X: Array, listed: tuple[Array, Array], eps: float, count: int, metric: str, reuse: Reuse
) -> tuple[Array, Array]:
    """Labels for all rows, and which are core, where a core row needs `count` fitted rows."""
    points, reach = space(X, metric), eps_power(eps, metric)
    labels, core = reuse(density_labels, points, *listed, reach, count, POWER[metric])
    if len(points) == len(X):
        return labels, core
    distance, nearest = reuse(nearest_sampled, X, len(points), metric)
    return np.where(distance <= eps, labels[nearest], NOISE), core[nearest] & (distance <= eps)


def fit(
    X: Array, eps: float, min_pts: int = 5, metric: str = "euclidean", reuse: Reuse = afresh
) -> DBSCANFit:
    """The same labels as `expand`, found for all rows at once."""
    count = fitted_count(X, min_pts)
    labels, core = labels_at(X, neighbours(X, metric, count, reuse), eps, count, metric, reuse)
    result = DBSCANFit(labels=labels, core=core, eps=eps, metric=metric)
    if len(X) <= row_limit(X):
        return result
    return replace(result, sample=row_limit(X), notes=(min_pts_note(X, min_pts),))
