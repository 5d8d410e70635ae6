"""The eps that DBSCAN opens with, on generated data whose clusters are known."""

from itertools import product

import numpy as np
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from algorithms.clustering import dbscan
from algorithms.clustering.eps import eps_range

SHAPES = ("moons", "rings", 2, 3, 5, 10)  # a number stands for blobs in so many columns


def outcome(shape, rows, background, seed):
    """The ARI on the rows that belong to a cluster, and whether the clusters are counted right."""
    random = np.random.default_rng(seed)
    if shape == "moons":
        X, y = make_moons(rows, noise=0.06, random_state=seed)
    elif shape == "rings":
        X, y = make_circles(rows, noise=0.04, factor=0.45, random_state=seed)
    else:
        centres = random.uniform(-1, 1, (k := random.integers(2, 7), shape))
        centres[:, :2] += 12 * np.column_stack(np.divmod(random.permutation(9)[:k], 3))
        sizes = (rows * random.dirichlet([8] * k)).astype(int)
        spreads = random.uniform(0.7, 1.2, k)
        X, y = make_blobs(sizes, centers=centres, cluster_std=spreads, random_state=seed)
    margin = np.ptp(X, axis=0).max() / 10
    low, high = X.min(axis=0) - margin, X.max(axis=0) + margin
    X = np.vstack([X, random.uniform(low, high, (int(background * rows), X.shape[1]))])
    X *= 10.0 ** random.integers(-3, 4)
    fit = dbscan.fit(X, eps_range(X, "euclidean", 5)["default"])
    return adjusted_rand_score(y, fit.labels[: len(y)]), fit.count == y.max() + 1


def test_it_finds_the_clusters_among_background_noise():
    cases = product(SHAPES, (400, 1200, 3000), (0, 0.05, 0.2))
    scores = np.array([outcome(*case, seed)[0] for seed, case in enumerate(cases)])
    assert (scores > 0.9).mean() >= 0.9 and np.median(scores) > 0.97


def test_it_leaves_no_specks_around_large_clusters():
    for seed, shape in enumerate(("moons", "rings", 2, 2, 3, 3)):
        score, counted = outcome(shape, 8000, 0, seed)
        assert score > 0.9 and counted
