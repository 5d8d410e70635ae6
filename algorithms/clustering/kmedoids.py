"""K-Medoids by PAM: build k medoids greedily, then swap them while the total distance falls."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from algorithms.clustering.family import (
    METRIC,
    SCIPY_METRIC,
    Algorithm,
    Clustering,
    K,
    check_k,
    check_metric,
    distance_matrix,
)
from algorithms.sampling import sample_code, sample_rows
from algorithms.source import embed
from algorithms.text import N_
from algorithms.work import Array, Work
from ui.runtime.cache import cached

ROW_LIMIT = 1_000


@dataclass(frozen=True, eq=False, kw_only=True)
class PAMFit(Clustering):
    centres: Array
    history: tuple[list[int], ...]  # the medoids' rows after each step


def pam(distances: Array, k: int) -> Iterator[list[int]]:
    """Yields the medoids after each step. Of rows that tie, the last is taken."""
    medoids: list[int] = []
    nearest, slack = np.full(len(distances), np.inf), 1e-12 * distances.sum(axis=1).max()
    for _ in range(k):
        totals = np.hstack([np.minimum(part, nearest).sum(axis=1) for part in strips(distances)])
        totals[medoids] = np.inf
        medoids = [*medoids, int(np.flatnonzero(totals <= totals.min() + slack)[-1])]
        nearest = np.minimum(nearest, distances[medoids[-1]])
        yield medoids
    while (totals := totals_after_swaps(distances, medoids)).min() < nearest.sum() - slack:
        row, place = np.argwhere(totals <= totals.min() + slack)[-1]
        medoids = [int(row) if each == place else old for each, old in enumerate(medoids)]
        nearest = distances[medoids].min(axis=0)
        yield medoids


def totals_after_swaps(distances: Array, medoids: list[int]) -> Array:
    """The total distance if a row replaced a medoid, shape (rows, medoids)."""
    own = distances[medoids].argmin(axis=0)
    nearest, second = np.sort([*distances[medoids], np.full(len(distances), np.inf)], axis=0)[:2]
    members, totals = np.eye(len(medoids))[own], []
    for part in strips(distances):
        kept = np.minimum(part, nearest)
        # Only the rows of the medoid that leaves must fall back on their second nearest.
        extra = np.minimum(part, second)
        extra -= kept
        totals.append(kept.sum(axis=1)[:, None] + extra @ members)
    return np.vstack(totals)


def strips(distances: Array) -> list[Array]:
    """So few rows at a time that the work on them stays in the processor's cache."""
    return [distances[start : start + 32] for start in range(0, len(distances), 32)]


def nearest_medoid(X: Array, medoids: Array, metric: str) -> tuple[Array, Array]:
    blocks = (cdist(X[start : start + 8192], medoids, metric) for start in range(0, len(X), 8192))
    labels, distances = zip(
        *((each.argmin(axis=1), each.min(axis=1)) for each in blocks), strict=True
    )
    return np.concatenate(labels), np.concatenate(distances)


@cached
def sampled_distances(X: Array, metric: str) -> tuple[Array, Array]:
    check_metric(X, metric)
    rows = sample_rows(len(X), ROW_LIMIT)
    return rows, distance_matrix(X[rows], metric)


@cached
def fit(X: Array, k: int, metric: str = "euclidean") -> Work[PAMFit]:
    rows, distances = sampled_distances(X, metric)
    check_k(X[rows], k)
    history = []
    for medoids in pam(distances, k):
        history.append(rows[medoids].tolist())
        yield len(history) / (len(history) + k)
    labels, nearest = nearest_medoid(X, X[history[-1]], SCIPY_METRIC[metric])
    return PAMFit(
        labels=labels,
        metric=metric,
        centres=X[history[-1]],
        metrics={"total_distance": float(nearest.sum())},
        sample=len(rows) if len(rows) < len(X) else None,
        history=tuple(history),
    )


def code(X: Array, k: int, metric: str) -> str:
    sampled = f"X[{sample_code(ROW_LIMIT)}]  # a sample" if len(X) > ROW_LIMIT else "X"
    name = SCIPY_METRIC[metric]
    return (
        f"{embed(pam, nearest_medoid)}points = {sampled}\n"
        f"*_, medoids = pam(cdist(points, points, {name!r}), k={k})\n"
        f"labels, nearest = nearest_medoid(X, points[medoids], {name!r})\n"
        "total_distance = nearest.sum()\n"
    )


ALGORITHM = Algorithm(N_("K-Medoids (PAM)"), (K, METRIC), fit, code)
