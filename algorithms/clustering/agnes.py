"""AGNES: start with every row alone, and keep merging the two closest clusters."""

import time
from dataclasses import replace

import numpy as np
from scipy.cluster import hierarchy

from algorithms.clustering import dbscan, tree
from algorithms.clustering.density import LINKED, nearest_rows
from algorithms.clustering.family import (
    METRIC,
    SCIPY_METRIC,
    Algorithm,
    check_metric,
    sampled_code,
    unit_rows,
)
from algorithms.clustering.spanning import spanning_tree
from algorithms.clustering.ward import ward_tree
from algorithms.params import Choice, Settings
from algorithms.sampling import by_columns, sample_of
from algorithms.source import embed
from algorithms.text import N_
from algorithms.work import Array, Work, finish
from ui.runtime.cache import cached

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
    """Ward and single linkage need no distance matrix, so time limits them and memory does not."""
    if linkage == "single":
        return dbscan.row_limit(X)
    if linkage != "ward":
        return MATRIX_ROWS
    most = by_columns(X, WARD_ROWS, MATRIX_ROWS)
    return most if len(X) <= most else 20_000 if X.shape[1] <= 10 else MATRIX_ROWS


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


def grow(X: Array, linkage: str, metric: str) -> Array:
    return timed_tree(X, linkage, metric)[0]


@cached
def timed_tree(X: Array, linkage: str, metric: str) -> Work[tuple[Array, float]]:
    check_metric(X, metric)
    points = sample_of(X, row_limit(X, linkage))
    if len(points) == 1:
        return np.empty((0, 4)), 0
    start = time.thread_time()
    if len(points) <= MATRIX_ROWS:
        merges = hierarchy.linkage(points, linkage, SCIPY_METRIC[metric])
    else:
        merges = yield from ward_tree(points) if linkage == "ward" else single_tree(points, metric)
    merges[:, 2] *= height_scale(X, linkage)
    return merges, time.thread_time() - start


@cached
def fit(
    X: Array,
    linkage: str = "ward",
    metric: str = "euclidean",
    cut: str = "k",
    k: int = 1,
    height: float | None = None,
) -> tree.TreeFit:
    merges, seconds = timed_tree(X, linkage, metric)
    result = tree.cut(X, merges, metric, k, height)
    notes = (SAMPLED_HEIGHTS[linkage],) if result.sample and linkage in SAMPLED_HEIGHTS else ()
    return replace(result, seconds=seconds, notes=notes)


def code(
    X: Array,
    linkage: str = "ward",
    metric: str = "euclidean",
    cut: str = "k",
    k: int = 1,
    height: float | None = None,
) -> str:
    limit = row_limit(X, linkage)
    definitions, cutting = tree.cut_code(k, height)
    if len(X) == 1:
        lines = "tree = np.empty((0, 4))\n"
    elif min(len(X), limit) <= MATRIX_ROWS:
        lines = (
            "from scipy.cluster.hierarchy import linkage\n"
            f"tree = linkage(POINTS, {linkage!r}, {SCIPY_METRIC[metric]!r})\n"
        )
    else:
        ward = linkage == "ward"
        definitions = embed(finish, ward_tree if ward else single_tree, tree.cut_tree)
        call = "ward_tree(POINTS)" if ward else f"single_tree(POINTS, {metric!r})"
        lines = (
            "# SciPy's linkage would hold every distance, which is too much for so many rows.\n"
            f"tree = finish({call})\n"
        )
    if (scale := height_scale(X, linkage)) > 1:
        lines += f"tree[:, 2] *= {scale!r}  # from the sample's heights to those of all rows\n"
    return definitions + sampled_code(X, limit, lines + cutting, metric)


def tree_for(X: Array, settings: Settings) -> Array:
    return grow(X, settings["linkage"], settings["metric"])


def suit_metric(X: Array, settings: Settings) -> Settings:
    """Ward's method minimises variance, which only Euclidean distance measures."""
    if settings["linkage"] == "ward":
        return {"options": {"euclidean": N_("Euclidean, as Ward needs")}}
    return {}


LINKAGE = Choice(
    "linkage",
    N_("Linkage"),
    N_(
        "How far apart two clusters are. Single follows chains; complete and Ward prefer round groups."
    ),
    "ward",
    {
        "single": N_("Single: the nearest pair"),
        "complete": N_("Complete: the farthest pair"),
        "average": N_("Average: the mean of all pairs"),
        "ward": N_("Ward: √(2 × rise in SSE)"),
    },
)
ALGORITHM = Algorithm(
    N_("AGNES (agglomerative)"),
    (LINKAGE, replace(METRIC, suit=suit_metric), *tree.cut_params(tree_for)),
    fit,
    code,
)
