"""The proof that no line separates two classes: a point that lies among the rows of both."""

from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np
from scipy.optimize import linprog

from algorithms.sampling import sample_rows
from algorithms.work import Array, Work

MOST_CELLS, MOST_PAIRS = 20_000, 45


@dataclass(frozen=True)
class Overlap:
    classes: tuple[int, int]
    point: Array  # a weighted mean of some rows of the one class, and also of the other
    rows: Array  # those rows


def overlap_of(X: Array, y: Array, rows: Array) -> Work[Overlap | None]:
    """A point in the convex hulls of two classes. None proves nothing, as large data is sampled."""
    rows = rows[sample_rows(len(rows), MOST_CELLS // X.shape[1] + 1)]
    for done, (one, other) in enumerate(islice(combinations(np.unique(y[rows]), 2), MOST_PAIRS)):
        yield done / MOST_PAIRS
        both = rows[np.isin(y[rows], (one, other))]
        first, points = y[both] == one, X[both] - X[both].mean(axis=0)
        points /= np.where(points.std(axis=0) > 0, points.std(axis=0), 1)
        # Shares that add up to 1 within each class, and give both classes the same mean.
        equations = np.vstack([points.T * np.where(first, 1, -1), first, ~first])
        found = linprog(np.zeros(len(both)), A_eq=equations, b_eq=[*[0] * X.shape[1], 1, 1])
        if found.success:
            point = found.x[first] @ X[both[first]]
            return Overlap((int(one), int(other)), point, both[found.x > 1e-9])
    return None
