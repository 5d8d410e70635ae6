"""A setting means the same on a sample as on all rows, and far from zero as near it."""

import pickle

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from algorithms.clustering import agnes, birch, dbscan, hdbscan, spectral
from algorithms.clustering.eps import k_distances, settings_map
from ui.labs.clustering.algorithms import ALGORITHMS


def with_distant_group(rows, seed):
    """Four blobs in five columns, and 300 rows far from them."""
    blobs = make_blobs(rows - 300, 5, centers=4, random_state=seed)[0]
    X = np.vstack([blobs, np.random.default_rng(seed).normal(30, 1, (300, 5))])
    return (X - X.mean(axis=0)) / X.std(axis=0)


def script_labels(name, X, **params):
    variables = {"X": X, "np": np}
    exec(ALGORITHMS[name].code(X, **params), variables)
    return variables["labels"]


def test_100_000_rows_are_all_fitted():
    X = with_distant_group(100_000, 0)
    found = hdbscan.fit(X, 100)
    assert found.sample is None and found.count == 5
    assert (found.labels == found.labels[-1]).nonzero()[0].tolist() == list(range(99_700, 100_000))
    assert dbscan.row_limit(X) >= len(X)


def test_density_counts_are_scaled_to_a_sample(monkeypatch):
    X = with_distant_group(12_000, 0)
    whole = dbscan.fit(X[::-1].copy(), 0.25, 40)
    monkeypatch.setattr(dbscan, "MOST_ROWS", {})
    part = dbscan.fit(X, 0.25, 40)
    noise = (part.labels == -1).mean()
    assert (whole.sample, part.sample, part.count) == (None, 3000, whole.count)
    assert 0.02 < noise == approx((whole.labels == -1).mean(), abs=0.03)
    assert "MinPts = 40 counts as 10" in str(part.notes[0])
    assert (k_distances(X, "euclidean", 40) <= 0.25).mean() == approx(whole.core.mean(), abs=0.08)
    assert settings_map(X, "euclidean", (0.25,), (40,)).ravel().tolist() == [
        part.count,
        noise,
    ]
    assert (part.predict(X, X) == part.labels).all()
    assert (script_labels("dbscan", X, eps=0.25, min_pts=40) == part.labels).all()

    settings = {"min_cluster_size": 200, "min_pts": 20, "metric": "euclidean"}
    labels = hdbscan.fit(X, **settings).labels
    assert labels.max() == 4 and (labels == labels[-1]).sum() == 300
    assert (script_labels("hdbscan", X, **settings) == labels).all()


def test_a_ward_height_cuts_a_sample_as_it_cuts_all_rows(monkeypatch):
    X = make_blobs(5000, 11, centers=5, random_state=3)[0]
    whole = agnes.fit(X[::-1].copy(), k=5)
    monkeypatch.setattr(agnes, "WARD_ROWS", {})
    part = agnes.fit(X, cut="height", height=whole.height)
    assert (whole.sample, part.sample, part.count) == (None, 3000, 5)
    assert part.tree[-4:, 2] == approx(whole.tree[-4:, 2], rel=0.05)
    high = 0.9 * whole.tree[-4, 2]
    assert script_labels("agnes", X, cut="height", height=high).max() == 4


def test_neighbours_are_scaled_to_a_sample(monkeypatch):
    X = make_blobs(10_000, 2, centers=[[0, 0], [20, 0], [0, 20]], random_state=0)[0]
    assert spectral.row_limit(X, None) >= len(X)
    monkeypatch.setattr(spectral, "GRAPH_ROWS", {})
    assert [spectral.fitted_neighbours(X, each) for each in (4, 12, 40)] == [4, 10, 20]
    settings = {"k": 3, "affinity": "nearest_neighbors", "n_neighbors": 40, "seed": 0}
    fit = spectral.fit(X, **settings)
    assert fit.sample == 5000 and "20 neighbours" in str(fit.notes[0])
    assert (script_labels("spectral", X, **settings) == fit.labels).all()


@pytest.mark.parametrize("columns", [2, 20])
@pytest.mark.parametrize(
    "name", ["birch", "dbscan", "hdbscan", "agnes", "diana", "kmedoids", "spectral"]
)
def test_a_shift_changes_nothing(name, columns):
    X = make_blobs(300, columns, centers=5, cluster_std=1.5, random_state=1)[0]
    fits, shifted = [], X + 1e8
    for points in (X, shifted):
        settings = {}
        for param in ALGORITHMS[name].params:
            if param.when(settings):
                suited = param.adapt_to_data(points, settings) if param.adapt_to_data else {}
                settings[param.name] = suited.get("default", param.default)
        fits.append(ALGORITHMS[name].fit(points, **settings))
    assert adjusted_rand_score(fits[0].labels, fits[1].labels) == 1
    assert (fits[0].predict(X, X[:50] + 0.1) == fits[1].predict(shifted, shifted[:50] + 0.1)).all()
    assert (script_labels(name, shifted, **settings) == fits[1].labels).all()
    assert (pickle.loads(pickle.dumps(fits[1])).labels == fits[1].labels).all()


def test_clustering_features_stay_in_the_data_s_own_units():
    X = np.random.default_rng(0).normal(size=(200, 2)) + 1e4
    tree = birch.fit(X, 2, 0.5).tree
    assert tree.origin.all()
    assert tree.LS[tree.leaves].sum(axis=0) == approx(X.sum(axis=0), rel=1e-12)
    assert tree.SS[tree.leaves].sum() == approx((X**2).sum(), rel=1e-12)
    whole = birch.fit(X[1:], 1, 50.0).tree
    assert whole.radius_with(0, X[0]) == approx(np.sqrt(X.var(axis=0).sum()))
