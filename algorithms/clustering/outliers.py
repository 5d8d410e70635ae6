"""How far each row lies from its cluster."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import pairwise_distances_argmin
from sklearn.metrics.pairwise import paired_distances

from algorithms.clustering.family import NOISE
from algorithms.clustering.kmeans import means
from algorithms.work import Array, slices

TINY_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Outliers:
    order: Array  # rows, the farthest first
    distances: Array
    tiny: Array  # whether each row is in a tiny cluster
    any_cluster: bool  # if not, the distances are from the mean of all rows


def tiny_clusters(labels: Array) -> Array:
    """Whether each cluster has only one row, or at most 1% of all rows."""
    return np.asarray(np.bincount(labels + 1)[1:] <= max(TINY_SHARE * len(labels), 1))


def outliers(X: Array, labels: Array, centres: Array | None, metric: str) -> Outliers:
    """Each row's distance from its centre. Noise and tiny clusters use the nearest larger one."""
    real = ~tiny_clusters(labels)
    if centres is None:
        centres = means(X, labels + 1, len(real) + 1)[1:]
    nearest = labels.astype(int)
    stray = ~np.append(real, False)[labels]
    if not real.any():
        centres, nearest = X.mean(axis=0, keepdims=True), np.zeros(len(X), dtype=int)
    elif stray.any():
        places = np.flatnonzero(real)
        nearest[stray] = places[pairwise_distances_argmin(X[stray], centres[places], metric=metric)]
    parts = ((X[rows], centres[nearest[rows]]) for rows in slices(*X.shape))
    distances = np.concatenate([paired_distances(*pair, metric=metric) for pair in parts])
    order = np.argsort(-distances, kind="stable")
    return Outliers(order, distances, stray & (labels != NOISE), bool(real.any()))
