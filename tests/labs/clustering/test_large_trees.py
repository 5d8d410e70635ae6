"""The methods that need no distance matrix, against those that use one."""

import tracemalloc

import numpy as np
import pytest
from pytest import approx
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import laplacian
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_blobs, make_swiss_roll
from sklearn.metrics import adjusted_rand_score

from algorithms.clustering import agnes, hdbscan, spectral
from algorithms.clustering.family import SCIPY_METRIC
from algorithms.clustering.ward import ward_tree
from algorithms.work import finish


def blobs(seed, rows=400):
    spreads = np.random.default_rng(seed).uniform(0.1, 1.5, 3 + 2 * seed)
    return make_blobs(
        [rows // len(spreads)] * len(spreads), 2 + seed % 4, cluster_std=spreads, random_state=seed
    )[0]


@pytest.mark.parametrize("seed", range(6))
def test_ward_and_single_linkage(seed):
    X, metric = blobs(seed), list(SCIPY_METRIC)[seed % 3]
    X = np.vstack([X, X[:30]])
    for ours, theirs in [
        (ward_tree(X), hierarchy.linkage(X, "ward")),
        (agnes.single_tree(X, metric), hierarchy.linkage(X, "single", SCIPY_METRIC[metric])),
    ]:
        assert hierarchy.is_valid_linkage(ours := finish(ours))
        assert np.allclose(hierarchy.cophenet(ours), hierarchy.cophenet(theirs), atol=1e-12)


def test_ward_needs_little_memory():
    X = make_swiss_roll(3000, random_state=0)[0]
    tracemalloc.start()
    finish(ward_tree(X))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * len(X)


@pytest.mark.parametrize("min_pts", [1, 5, 30])
@pytest.mark.parametrize("seed", range(6))
def test_the_tree_of_hdbscan_by_brute_force(seed, min_pts):
    # Whole numbers give copies and ties.
    X, metric = blobs(seed).round(0 if seed % 3 == 0 else 9), list(SCIPY_METRIC)[seed % 2]
    distances = cdist(X, X, SCIPY_METRIC[metric])
    core = np.sort(distances)[:, min_pts - 1]
    reach = squareform(np.maximum(distances, np.maximum.outer(core, core)), checks=False)
    expected = hierarchy.cophenet(hierarchy.linkage(reach, "single"))
    assert np.allclose(hierarchy.cophenet(hdbscan.grow(X, min_pts, metric)), expected)


@pytest.mark.parametrize("smallest", [2, 8, 40])
@pytest.mark.parametrize("seed", range(6))
def test_hdbscan_against_scikit_learn(seed, smallest):
    X = blobs(seed)
    # With MinPts = 2 no two links tie, so even the clusters' numbers must agree.
    theirs = HDBSCAN(smallest, 2, copy=True).fit_predict(X)
    assert (hdbscan.fit(X, smallest, 2).labels == theirs).all()
    theirs = HDBSCAN(smallest + 10, 6, copy=True).fit_predict(X)
    assert adjusted_rand_score(hdbscan.fit(X, smallest + 10, 6).labels, theirs) > 0.95


@pytest.mark.parametrize("flat", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_the_spectrum_of_a_sparse_graph(seed, flat):
    weights = spectral.affinities(blobs(seed, 900), 10, None)
    values, vectors = finish(spectral.spectrum(weights, 16, flat))
    matrix, root_degree = laplacian(weights.toarray(), normed=True, return_diag=True)
    assert values == approx(np.linalg.eigvalsh(matrix)[:16], abs=1e-9)
    vectors *= root_degree[:, None]
    assert np.allclose(matrix @ vectors, vectors * values)
    assert np.allclose(vectors.T @ vectors, np.eye(16))
