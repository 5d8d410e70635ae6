"""Which cluster gets which colour. It depends on the data and the clusters, and on nothing else."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from algorithms.clustering.family import NOISE
from algorithms.work import Array

ROWS = 400
NEAR_SHARE = 0.1
FADING = 0.6  # each anchor's weight, relative to the one before it


def anchors(X: Array, count: int) -> Array:
    """Well-spread places in the data, each as the rows nearest to it, shape (count, rows).

    As in k-means++, rows far from the anchors so far are favoured. Each
    row's priority is fixed, so a small change to the data seldom changes the anchors.
    """
    rows = np.random.default_rng(0).choice(len(X), min(len(X), ROWS), replace=False)
    points, priority = X[rows], np.arange(1, len(rows) + 1) ** (-1 / 3)
    distances = cdist(points[:1], points)
    while len(distances) < count:
        chosen = points[(distances.min(axis=0) * priority).argmax()]
        distances = np.vstack([distances, cdist([chosen], points)])
    nearest = np.argsort(distances, axis=1, kind="stable")
    return np.asarray(rows[nearest[:, : max(int(NEAR_SHARE * len(rows)), 1)]])


def anchor_claims(places: Array, labels: Array, count: int) -> Array:
    """For each cluster and colour, a weighted count of its rows near that colour's anchor."""
    near, colours = labels[places], len(places)
    claims = overlap(near, np.indices(near.shape)[0], count, colours)
    return np.asarray(claims * FADING ** np.arange(colours))


def overlap(labels: Array, paints: Array, count: int, colours: int) -> Array:
    """How many rows of each cluster have each colour in `paints`, shape (count, colours)."""
    both, table = (labels != NOISE) & (paints != NOISE), np.zeros((count, colours))
    np.add.at(table, (labels[both], paints[both]), 1)
    return table


def assign_colours(claims: Array) -> Array:
    """Each cluster's colour, then -1 for noise. Colours repeat only if clusters outnumber them."""
    count, colours = claims.shape
    paints = np.append(np.arange(count) % colours, NOISE)
    # A cluster with no claim takes the first free colour.
    clusters, chosen = linear_sum_assignment(claims - np.arange(colours) / 1e9, maximize=True)
    paints[clusters] = chosen
    return paints
