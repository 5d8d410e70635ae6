"""HDBSCAN: DBSCAN at every eps at once, keeping the clusters that last the longest."""

import numpy as np

from algorithms.clustering import dbscan
from algorithms.clustering.dbscan import POWER, fitted_count
from algorithms.clustering.family import Clustering, spread
from algorithms.clustering.spanning import spanning_tree
from algorithms.clustering.stable import stable_clusters
from algorithms.text import N_, UserError
from algorithms.work import Array, Reuse, afresh


def grow(X: Array, min_pts: int, metric: str, reuse: Reuse = afresh) -> Array:
    """The cluster tree. scikit-learn's takes quadratic time, and breaks ties by rounding."""
    count = fitted_count(X, min_pts)
    listed = dbscan.neighbours(X, metric, count, reuse)
    return np.asarray(reuse(spanning_tree, dbscan.space(X, metric), *listed, count, POWER[metric]))


def fit(
    X: Array,
    min_cluster_size: int,
    min_pts: int = 5,
    metric: str = "euclidean",
    reuse: Reuse = afresh,
) -> Clustering:
    if len(X) < max(min_pts, 2):
        raise UserError(
            N_("HDBSCAN needs at least two rows, and no fewer than MinPts. Lower MinPts.")
        )
    smallest = fitted_count(X, min_cluster_size)
    labels = stable_clusters(reuse(grow, X, min_pts, metric), smallest)[0]
    if len(labels) == len(X):
        return Clustering(labels=labels, metric=metric)
    note = N_(
        "A smallest cluster of {given:,} rows counts as {used:,} rows of the sample.",
        given=min_cluster_size,
        used=smallest,
    )
    everywhere, notes = spread(X, labels, metric, reuse), (note, dbscan.min_pts_note(X, min_pts))
    return Clustering(labels=everywhere, metric=metric, sample=len(labels), notes=notes)
