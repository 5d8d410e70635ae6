"""Seeded random data, with scikit-learn and SciPy as the independent answer."""

import tracemalloc

import numpy as np
import pytest
from pytest import approx
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn import cluster, metrics
from sklearn.datasets import make_blobs

from algorithms.clustering import agnes, choosing, dbscan, kmeans, scores, starts
from algorithms.clustering.eps import k_distances
from algorithms.work import finish
from ui.runtime.workers import compute

SEEDS = range(8)


def blobs(seed, rows=240):
    return make_blobs(rows, 1 + seed % 5, centers=5, cluster_std=1.5, random_state=seed)[0]


@pytest.mark.parametrize("init", ["k-means++", "random"])
@pytest.mark.parametrize("seed", SEEDS)
def test_kmeans(seed, init):
    X, k, max_iter = blobs(seed), 2 + seed, [300, 2][seed % 2]
    ours = finish(kmeans.fit(X, k, init=init, n_init=3, max_iter=max_iter, seed=seed))
    theirs = cluster.KMeans(k, init=init, n_init=3, max_iter=max_iter, random_state=seed).fit(X)
    assert (ours.labels == theirs.labels_).all()
    assert ours.metrics["inertia"] == approx(theirs.inertia_)
    assert ours.moves <= theirs.n_iter_


@pytest.mark.parametrize("seed", SEEDS)
def test_starts_and_nearest_centres_on_a_grid_full_of_ties(seed):
    X = np.random.default_rng(seed).integers(5, size=(10 + 600 * seed, 3)).astype(float)
    theirs = cluster.kmeans_plusplus(X - X.mean(axis=0), 2 + seed, random_state=seed)[1]
    assert (next(starts.random_starts(X, 2 + seed, "k-means++", seed)) == X[theirs]).all()
    centres = X[: 1 + 40 * seed]
    assert (kmeans.assign(X, centres)[0] == cdist(X, centres).argmin(axis=1)).all()


def test_an_empty_cluster_is_refilled():
    X = blobs(1)
    fit = finish(kmeans.fit(X, 3, init="placed", start_points="0,0;1,1;900,900"))
    theirs = cluster.KMeans(3, init=fit.start, n_init=1).fit(X)
    assert (fit.labels == theirs.labels_).all()


def test_cosine_kmeans_ignores_length_only():
    X = blobs(2)
    fit = finish(kmeans.fit(X, 4, "cosine"))
    stretched = X * np.random.default_rng(0).uniform(0.1, 9, (len(X), 1))
    assert (finish(kmeans.fit(stretched, 4, "cosine")).labels == fit.labels).all()
    assert (cdist(X, fit.centres, "cosine").argmin(axis=1) == fit.labels).all()
    assert (finish(kmeans.fit(X * [1, 30, 1], 4, "cosine")).labels != fit.labels).any()


def test_farthest_first_and_canopies_by_hand():
    X = np.array([[0.0], [1], [4], [9], [10]])
    assert starts.farthest_first(X, X[[1]], 3).ravel().tolist() == [1, 10, 4]
    found = finish(starts.canopies(X, 2.0, 1.0, 0))
    assert sorted(each.mean[0] for each in found) == [0.5, 4, 9.5]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("seed", SEEDS)
def test_dbscan(seed, metric):
    random = np.random.default_rng(seed)
    # Whole numbers give duplicates, and rows exactly eps apart.
    X = blobs(seed, 600).round(0 if seed % 2 and metric != "cosine" else 9)
    for eps in (0.2, 0.5, 1, 2, 3, 6):
        eps, min_pts = eps / (300 if metric == "cosine" else 1), int(random.integers(1, 30))
        ours = dbscan.fit(X, eps, min_pts, metric)
        theirs = cluster.DBSCAN(eps, min_samples=min_pts, metric=metric).fit(X)
        assert (ours.labels == theirs.labels_).all()
        assert np.array_equal(np.flatnonzero(ours.core), theirs.core_sample_indices_)
        assert (k_distances(X, metric, min_pts) <= eps).sum() == ours.core.sum()


def test_dbscan_memory_when_every_row_is_within_eps():
    X = np.random.default_rng(0).random((20_000, 2))
    tracemalloc.start()
    fit = dbscan.fit(X, 5.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fit.count == 1 and fit.core.all()
    assert peak < 40e6


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
@pytest.mark.parametrize("seed", SEEDS[1:4])
def test_agnes(seed, linkage):
    X = blobs(seed)
    metric = "euclidean" if linkage == "ward" else ["euclidean", "manhattan", "cosine"][seed % 3]
    ours = agnes.fit(X, linkage, metric, k=6)
    theirs = cluster.AgglomerativeClustering(6, metric=metric, linkage=linkage).fit_predict(X)
    assert metrics.adjusted_rand_score(ours.labels, theirs) == 1
    by_height = agnes.fit(X, linkage, metric, "height", height=ours.height / 2)
    flat = hierarchy.fcluster(ours.tree, ours.height / 2, "distance")
    assert metrics.adjusted_rand_score(by_height.labels, flat) == 1


def test_large_ward_agrees_with_scipy():
    X = blobs(2, agnes.MATRIX_ROWS + 1)
    assert agnes.grow(X, "ward", "euclidean")[0][:, 2] == approx(hierarchy.linkage(X, "ward")[:, 2])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("seed", SEEDS[1:5])
def test_scores(seed, metric):
    X = blobs(seed)
    labels = np.random.default_rng(seed).integers(-1, 4, len(X))
    labels[0] = 4  # a cluster of one row
    points, kept = X[labels >= 0], labels[labels >= 0]
    expected = metrics.silhouette_samples(points, kept, metric=metric)
    assert scores.silhouettes(X, labels, metric).values == approx(expected)
    assert scores.calinski_harabasz(X, labels) == approx(
        metrics.calinski_harabasz_score(points, kept)
    )
    assert scores.davies_bouldin(X, labels) == approx(metrics.davies_bouldin_score(points, kept))


def test_distance_ratio_by_brute_force():
    X = blobs(1, 60)
    swept, distances = compute(choosing.sweep_of, kmeans.fit, X, {}), cdist(X, X)
    same = swept.fits[3].labels[:, None] == swept.fits[3].labels
    expected = distances[same & ~np.eye(60, dtype=bool)].mean() / distances[~same].mean()
    assert choosing.distance_ratios(swept)[3] == approx(expected)
