"""Seeded samples for work that is quadratic in the rows, and each other row's nearest sampled one."""

from collections.abc import Mapping

import numpy as np
from sklearn.neighbors import NearestNeighbors

from algorithms.work import SLICE_CELLS, Array, Work


def sample_rows(count: int, limit: int) -> Array:
    """All rows, or `limit` of them in their order. Always the same ones."""
    if count <= limit:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, limit, replace=False))


def sample_of(X: Array, limit: int) -> Array:
    return X if len(X) <= limit else X[sample_rows(len(X), limit)]


def scaled_count(count: int, X: Array, limit: int, least: int = 2) -> int:
    """A number of rows of X, as a number of sampled rows. It does not shrink below `least`."""
    return max(round(count * min(limit / len(X), 1)), min(count, least))


def by_columns(X: Array, limits: Mapping[int, int], otherwise: int) -> int:
    """The row limit for X. `limits` maps a largest number of columns to its limit, in rising order."""
    return next((rows for columns, rows in limits.items() if X.shape[1] <= columns), otherwise)


def origin_of(X: Array) -> Array:
    """What to subtract from columns so far from zero that their squares would lose digits."""
    low, high = X.min(axis=0), X.max(axis=0)
    return np.where(np.abs(low) > 100 * (high - low).max(), low, 0)


def near_zero(X: Array) -> Array:
    return X - origin if (origin := origin_of(X)).any() else X


def nearest_among(known: Array, X: Array, metric: str) -> Work[tuple[Array, Array]]:
    """For each row of X: the distance to the nearest known row, and which one that is."""
    origin = 0 if metric == "cosine" else origin_of(known)
    index, found = NearestNeighbors(n_neighbors=1, metric=metric).fit(known - origin), []
    size = int(np.clip(200_000_000 // known.size, 100, SLICE_CELLS // X.shape[1] + 100))
    if metric == "cosine":  # these distances are held a chunk at a time, as a full matrix
        size = min(size, 4_000_000 // len(known))
    for start in range(0, len(X), size):
        yield start / len(X)
        found.append(index.kneighbors(X[start : start + size] - origin))
    distance, nearest = (np.concatenate(each)[:, 0] for each in zip(*found, strict=True))
    return distance, nearest


def nearest_sampled(X: Array, limit: int, metric: str) -> Work[tuple[Array, Array]]:
    """`nearest_among` the sampled rows. Each of those is its own nearest, even if it has a duplicate."""
    rows = sample_rows(len(X), limit)
    distance, nearest = yield from nearest_among(X[rows], X, metric)
    distance[rows], nearest[rows] = 0, np.arange(len(rows))
    return distance, nearest


def moved_code(X: Array) -> tuple[str, str]:
    """For an exported script: the lines that do `near_zero`, if any, and the name of the result."""
    if not (origin := origin_of(X)).any():
        return "", "X"
    return f"moved = X - {origin.tolist()}  # far from zero, squares would lose digits\n", "moved"


def sample_code(limit: int) -> str:
    """`sample_rows` as an expression for an exported script."""
    return f"np.sort(np.random.default_rng(0).choice(len(X), {limit}, replace=False))"
