"""HDBSCAN: DBSCAN at every eps at once, keeping the clusters that last the longest."""

from dataclasses import replace

import numpy as np
from sklearn.cluster import HDBSCAN

from algorithms.clustering import dbscan
from algorithms.clustering.dbscan import MIN_PTS, POWER, fitted_count, row_limit
from algorithms.clustering.density import nearest_rows
from algorithms.clustering.family import METRIC, Algorithm, Clustering, sampled_code, spread
from algorithms.clustering.spanning import spanning_tree
from algorithms.clustering.stable import stable_clusters
from algorithms.params import Number, Settings
from algorithms.source import embed
from algorithms.text import N_, UserError, _
from algorithms.work import Array, Work, finish
from ui.runtime.cache import cached


@cached
def grow(X: Array, min_pts: int, metric: str) -> Work[Array]:
    """The tree. scikit-learn's takes quadratic time, and its ties fall differently on each computer."""
    count = fitted_count(X, min_pts)
    listed = dbscan.neighbours(X, metric, count)
    return spanning_tree(dbscan.space(X, metric), *listed, count, POWER[metric])


@cached
def fit(X: Array, min_cluster_size: int, min_pts: int = 5, metric: str = "euclidean") -> Clustering:
    if len(X) < max(min_pts, 2):
        raise UserError(
            _("HDBSCAN needs at least two rows, and no fewer than MinPts. Lower MinPts.")
        )
    smallest = fitted_count(X, min_cluster_size)
    labels = stable_clusters(grow(X, min_pts, metric), smallest)[0]
    if len(labels) == len(X):
        return Clustering(labels=labels, metric=metric)
    note = N_(
        "A smallest cluster of {given:,} rows counts as {used:,} rows of the sample.",
        given=min_cluster_size,
        used=smallest,
    )
    return Clustering(
        labels=spread(X, labels, metric),
        metric=metric,
        sample=len(labels),
        notes=(note, dbscan.min_pts_note(X, min_pts)),
    )


def library_agrees(X: Array, min_cluster_size: int, min_pts: int, metric: str) -> bool:
    """True if scikit-learn gives our labels, and no tie where a cluster splits off could alter that."""
    if len(X) > min(dbscan.LIBRARY_ROWS, row_limit(X)) or X.shape[1] > 100:
        return False
    tree = grow(X, min_pts, metric)
    labels, births = stable_clusters(tree, min_cluster_size)
    if any(np.isclose(tree[:, 2], height, atol=0, rtol=1e-9).sum() > 1 for height in births):
        return False
    model = HDBSCAN(min_cluster_size, min_pts, metric=metric, copy=True)
    return np.array_equal(model.fit_predict(X), labels)


def code(X: Array, min_cluster_size: int, min_pts: int, metric: str) -> str:
    call = f"HDBSCAN({min_cluster_size}, min_samples={min_pts}, metric={metric!r}, copy=True)"
    if library_agrees(X, min_cluster_size, min_pts, metric):
        return f"from sklearn.cluster import HDBSCAN\nlabels = {call}.fit_predict(X)\n"
    smallest, count, p = fitted_count(X, min_cluster_size), fitted_count(X, min_pts), POWER[metric]
    scaled = "  # scaled to the sample" if len(X) > row_limit(X) else ""
    lines = (
        f"# In scikit-learn this is {call}.\n"
        "# That is slower on many rows, and settles ties differently on different computers.\n"
        f"min_cluster_size, min_pts = {smallest}, {count}{scaled}\n"
        f"listed = finish(nearest_rows(POINTS, {dbscan.listed_for(count)}, {p}))\n"
        f"tree = finish(spanning_tree(POINTS, *listed, min_pts, {p}))\n"
        "labels = stable_clusters(tree, min_cluster_size)[0]\n"
    )
    source = embed(finish, nearest_rows, spanning_tree, stable_clusters)
    return source + sampled_code(X, row_limit(X), lines, metric)


def suit_size(X: Array, settings: Settings) -> Settings:
    return {"default": min(max(len(X) // 25, 2), 100)}


SIZE = Number(
    "min_cluster_size",
    N_("Smallest cluster"),
    N_("A larger value drops small clusters into noise, or joins them to a neighbour."),
    default=5,
    low=2,
    high=200,
    limits=(2, 10_000),
    suit=suit_size,
    resets_with=("dataset", "file"),
)
DISTANCE = replace(
    METRIC, options={name: METRIC.options[name] for name in ("euclidean", "manhattan")}
)
ALGORITHM = Algorithm(N_("HDBSCAN"), (SIZE, MIN_PTS, DISTANCE), fit, code)
