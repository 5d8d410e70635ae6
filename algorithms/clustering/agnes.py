"""AGNES: start with every row alone, and keep merging the two closest clusters."""

from dataclasses import replace

import numpy as np
from scipy.cluster import hierarchy

from algorithms.clustering import dbscan, tree
from algorithms.clustering.density import LINKED, nearest_rows
from algorithms.clustering.family import SCIPY_METRIC, check_metric, unit_rows
from algorithms.clustering.spanning import spanning_tree
from algorithms.clustering.ward import ward_tree
from algorithms.sampling import by_columns, sample_of
from algorithms.text import N_
from algorithms.timing import timed
from algorithms.work import Array, Reuse, Work, afresh

MATRIX_ROWS = 3_000  # SciPy holds every distance, twice
# By columns, the rows that take Ward's method up to about 20 s.
WARD_ROWS = {5: 40_000, 10: 30_000, 30: 20_000, 100: 12_000}
SAMPLED_HEIGHTS = {
    "ward": N_("The sample's Ward heights are scaled up to estimate those of all rows."),
    "single": N_(
        "Gaps are wider in a sample, so all rows would merge at lower heights than these."
    ),
}


def row_limit(X: Array, linkage: str) -> int:
    """The most rows to fit. Ward and single linkage need no distance matrix, so they take more."""
    if linkage == "single":
        return dbscan.row_limit(X)
    if linkage != "ward":
        return MATRIX_ROWS
    most = by_columns(X, WARD_ROWS, MATRIX_ROWS)
    # A sample is smaller, to leave time for assigning the other rows.
    return most if len(X) <= most else by_columns(X, {10: 20_000}, MATRIX_ROWS)


def single_tree(X: Array, metric: str) -> Work[Array]:
    points, p = unit_rows(X) if metric == "cosine" else X, 1 if metric == "manhattan" else 2
    listed = yield from nearest_rows(points, LINKED, p)
    merges = yield from spanning_tree(points, *listed, 1, p)
    if metric == "cosine":  # which is half the squared distance between rows of length one
        merges[:, 2] = merges[:, 2] ** 2 / 2
    return merges


def height_scale(X: Array, linkage: str) -> float:
    """SSE grows with the number of rows, so a sample's Ward heights are too low by this factor."""
    return max(len(X) / row_limit(X, linkage), 1) ** 0.5 if linkage == "ward" else 1


def grow(X: Array, linkage: str, metric: str, reuse: Reuse = afresh) -> tuple[Array, float | None]:
    """Every merge, in SciPy's linkage form, and for many rows the seconds that they took."""
    check_metric(X, metric)
    points, seconds = sample_of(X, row_limit(X, linkage)), None
    if len(points) == 1:
        merges = np.empty((0, 4))
    elif len(points) <= MATRIX_ROWS:
        merges = reuse(hierarchy.linkage, points, linkage, SCIPY_METRIC[metric])
    elif linkage == "ward":
        merges, seconds = reuse(timed, ward_tree, points)
    else:
        merges, seconds = reuse(timed, single_tree, points, metric)
    return merges * [1, 1, height_scale(X, linkage), 1], seconds


def fit(
    X: Array,
    linkage: str = "ward",
    metric: str = "euclidean",
    cut: str = "k",
    k: int = 1,
    height: float | None = None,
    reuse: Reuse = afresh,
) -> tree.TreeFit:
    merges, seconds = reuse(grow, X, linkage, metric)
    result = tree.cut(X, merges, metric, k, height, reuse)
    notes = (SAMPLED_HEIGHTS[linkage],) if result.sample and linkage in SAMPLED_HEIGHTS else ()
    return replace(result, seconds=seconds, notes=notes)
