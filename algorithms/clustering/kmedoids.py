"""K-Medoids by PAM: build k medoids greedily, then swap them while the total distance falls."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.clustering.family import (
    SCIPY_METRIC,
    Clustering,
    check_k,
    check_metric,
    distance_matrix,
)
from algorithms.clustering.kmeans import assign
from algorithms.sampling import sample_rows
from algorithms.work import Array, Reuse, Work, afresh, row_blocks

ROW_LIMIT = 1_000
BLOCK = 32  # rows of the distance matrix that stay in the processor's cache


@dataclass(frozen=True, eq=False, kw_only=True)
class PAMFit(Clustering):
    centres: Array
    history: tuple[list[int], ...]  # the medoids' rows after each step


def pam(distances: Array, k: int) -> Iterator[list[int]]:
    """Yields the medoids after each step. Of rows that tie, the last is taken."""
    medoids: list[int] = []
    nearest, slack = np.full(len(distances), np.inf), 1e-12 * distances.sum(axis=1).max()
    for _ in range(k):
        parts = row_blocks(distances, BLOCK)
        totals = np.hstack([np.minimum(part, nearest).sum(axis=1) for part in parts])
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
    for part in row_blocks(distances, BLOCK):
        kept = np.minimum(part, nearest)
        # Only the rows of the medoid that leaves must fall back on their second nearest.
        extra = np.minimum(part, second)
        extra -= kept
        totals.append(kept.sum(axis=1)[:, None] + extra @ members)
    return np.vstack(totals)


def all_steps(distances: Array, k: int) -> Work[list[list[int]]]:
    steps = []
    for medoids in pam(distances, k):
        steps.append(medoids)
        yield len(steps) / (len(steps) + k)
    return steps


def fit(X: Array, k: int, metric: str = "euclidean", reuse: Reuse = afresh) -> PAMFit:
    check_metric(X, metric)
    rows = sample_rows(len(X), ROW_LIMIT)
    check_k(X[rows], k)
    steps = reuse(all_steps, reuse(distance_matrix, X[rows], metric), k)
    history = [rows[medoids].tolist() for medoids in steps]
    labels, nearest = assign(X, X[history[-1]], SCIPY_METRIC[metric])
    return PAMFit(
        labels=labels,
        metric=metric,
        centres=X[history[-1]],
        metrics={"total_distance": float(nearest.sum())},
        sample=len(rows) if len(rows) < len(X) else None,
        history=tuple(history),
    )
