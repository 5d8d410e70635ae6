"""The rest of the family, against R, scikit-learn and the course."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.manifold import spectral_embedding
from sklearn.metrics import adjusted_rand_score

from algorithms.clustering import (
    birch,
    choosing,
    dbscan,
    diana,
    gmm,
    hdbscan,
    kmeans,
    kmedoids,
    minibatch,
    reach,
    scores,
    spectral,
)
from algorithms.clustering.eps import settings_map
from algorithms.clustering.family import distance_matrix
from algorithms.clustering.outliers import outliers
from algorithms.text import UserError
from algorithms.work import finish
from tests.labs.clustering.test_against_libraries import blobs
from tests.labs.clustering.test_answers import built_in, groups
from tests.reference import reference
from ui.labs.clustering.algorithms import gamma_range
from ui.labs.clustering.figures.lasso import inside
from ui.runtime.workers import compute


def from_r(name, answers):
    table = pd.read_csv(
        reference(f"r/{name.removesuffix('_scaled').removesuffix('_manhattan')}.csv")
    )
    table = table.select_dtypes("number")
    table = (table - table.mean()) / table.std() if name.endswith("_scaled") else table
    expected = json.loads(reference(f"r/{answers}.json").read_text("utf-8"))[name]
    return np.ascontiguousarray(table, dtype=float), expected


def test_diana_on_eight_points():
    fit = diana.fit(built_in("eight-points").X, k=2)
    assert frozenset({2, 7}) in groups(fit.labels)
    assert fit.metrics["divisive_coefficient"] == approx(0.740920, abs=5e-7)


@pytest.mark.parametrize("name", ["eight_points", "USArrests", "USArrests_scaled", "ruspini"])
def test_diana_against_r(name):
    X, expected = from_r(name, "diana")
    for k, labels in expected["labels_in_true_split_order"].items():
        fit = diana.fit(X, k=int(k))
        assert adjusted_rand_score(labels, fit.labels) == 1
    assert fit.metrics["divisive_coefficient"] == approx(expected["divisive_coefficient"])
    assert fit.tree[::-1, 2] == approx(expected["heights_descending"])


@pytest.mark.parametrize("name", ["ruspini", "iris", "iris_manhattan", "eight_points"])
def test_pam_against_r(name):
    X, expected = from_r(name, "pam")
    fit = kmedoids.fit(X, expected["k"], expected["metric"])
    assert sorted(np.add(fit.history[-1], 1)) == sorted(expected["medoid_rows_1based"])
    assert fit.metrics["total_distance"] == approx(expected["total_distance"])
    distances = finish(distance_matrix(X, expected["metric"]))
    built = distances[fit.history[expected["k"] - 1]].min(axis=0).sum()
    assert built == approx(expected["total_distance_after_build"])


def test_swap_totals_by_brute_force():
    distances, medoids = cdist(blobs(1, 30), blobs(1, 30)), [3, 11, 20]
    totals = kmedoids.totals_after_swaps(distances, medoids)
    for row, place in np.ndindex(totals.shape):
        swapped = [*medoids[:place], row, *medoids[place + 1 :]]
        assert totals[row, place] == approx(distances[swapped].min(axis=0).sum())


def test_minibatch_on_four_blobs():
    X = built_in("four-blobs").X
    assert scores.calinski_harabasz(X, minibatch.fit(X, 4, 200, 3, 0).labels) == approx(
        5921.45, abs=0.005
    )


@pytest.mark.parametrize("branching", [3, 50])
def test_birch_against_scikit_learn(branching):
    X = blobs(2, 2500)
    ours = birch.fit(X, 4, 1.5, branching)
    theirs = cluster.Birch(threshold=1.5, branching_factor=branching, n_clusters=4).fit(X.copy())
    assert adjusted_rand_score(ours.labels, theirs.labels_) == 1
    leaves = ours.tree.leaves
    assert ours.tree.N[leaves].sum() == len(X) and ours.tree.radii[leaves].max() <= 1.5
    assert ours.tree.LS[leaves].sum(axis=0) == approx(X.sum(axis=0))
    assert ours.tree.SS[leaves].sum() == approx((X**2).sum())


def test_birch_says_when_the_threshold_is_wrong():
    fit = birch.fit(np.random.default_rng(0).random((30, 2)) / 2, 3, 0.5)
    assert fit.count == 1 and "too few subclusters" in str(fit.notes[0])
    with pytest.raises(UserError, match="Raise it"):
        birch.fit(blobs(1, 4100), 3, 1e-6)


def test_spectral_separates_rings_by_default():
    random = np.random.default_rng(0)
    truth, turn = np.arange(600) % 2, random.uniform(0, 2 * np.pi, 600)
    X = np.column_stack([np.cos(turn), np.sin(turn)]) * (1 + 1.5 * truth)[:, None] + random.normal(
        0, 0.1, (600, 2)
    )
    for gamma in (None, gamma_range(X, {})["default"]):
        assert adjusted_rand_score(truth, spectral.fit(X, 2, gamma=gamma).labels) == 1


@pytest.mark.parametrize("name", ["aggregation", "jain", "spiral"])
def test_spectral_on_reference_sets(name):
    expected = json.loads(reference("clustering/expected.json").read_text("utf-8"))[name]
    table = pd.read_csv(reference(f"clustering/{name}.csv"))
    X, k = np.ascontiguousarray(table[["x", "y"]]), expected["k"]
    # On the spiral, the third decimal depends on where K-Means starts.
    fits = [spectral.fit(X, k, seed=seed) for seed in range(4)]
    found = [adjusted_rand_score(table.label, fit.labels) for fit in fits]
    assert found == approx([expected["spectral"]] * 4, abs=0.005 if name == "spiral" else 5e-5)
    theirs = spectral_embedding(
        spectral.affinities(X, 10, None), n_components=k, drop_first=False, random_state=0
    )
    assert np.allclose(
        cdist(fits[0].embedding, fits[0].embedding), cdist(theirs, theirs), atol=1e-7
    )


def test_spectral_rbf_against_scikit_learn():
    X = built_in("moons", n_samples=200).X
    theirs = cluster.SpectralClustering(2, gamma=5, random_state=0).fit_predict(X)
    assert adjusted_rand_score(theirs, spectral.fit(X, 2, "rbf", gamma=5.0).labels) == 1


def test_a_mixture_and_hdbscan_succeed_where_the_others_fail():
    data = built_in("stretched-blobs")
    assert adjusted_rand_score(data.y, gmm.fit(data.X, 3).labels) > 0.95
    assert adjusted_rand_score(data.y, finish(kmeans.fit(data.X, 3)).labels) < 0.8
    bic = [fit.metrics["bic"] for fit in compute(choosing.sweep_of, gmm.fit, data.X, {}).fits]
    assert np.argmin(bic) + 1 == 3
    assert hdbscan.fit(built_in("uneven-blobs").X, 20).count == 3


@pytest.mark.parametrize("shape", ["full", "tied", "diag", "spherical"])
def test_ellipses_are_the_covariances_seen_from_the_plane(shape):
    X, basis = blobs(2, 400), np.linalg.qr(blobs(7, 3)[:, :2])[0]
    covariance = np.cov(X.T, bias=True)
    whole = {"diag": np.diag(X.var(axis=0)), "spherical": np.eye(3) * X.var(axis=0).mean()}.get(
        shape, covariance
    )
    assert gmm.fit(X, 1, shape).covariance_along(basis)[0] == approx(
        basis.T @ whole @ basis, abs=1e-5
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_walk_and_the_chains_of_dbscan(seed):
    X = blobs(5 * seed + 1, 120)
    theirs, fit = cluster.DBSCAN(1.0, min_samples=4).fit(X), dbscan.fit(X, 1.0, 4)
    assert (finish(dbscan.expand(X, 1.0, 4, "euclidean")).labels == theirs.labels_).all()
    hops = shortest_path((cdist(X, X) <= 1) & fit.core[:, None], unweighted=True)
    for start in np.flatnonzero(fit.core)[:3]:
        lengths = [
            len(finish(reach.chain(X, fit.core, start, end, 1.0, "euclidean"))) or np.inf
            for end in range(0, 120, 5)
        ]
        assert lengths == (hops[start, ::5] + 1).tolist()


def test_the_settings_map_against_scikit_learn():
    X, radii, counts = blobs(1), (0.4, 0.9), (2, 5, 20)
    found = settings_map(X, "euclidean", radii, counts)
    for row, column in np.ndindex(found.shape[1:]):
        labels = cluster.DBSCAN(radii[column], min_samples=counts[row]).fit_predict(X)
        assert found[:, row, column].tolist() == [labels.max() + 1, (labels == -1).mean()]


def test_outliers_by_hand():
    X, labels = np.array([[0.0], [2], [10], [14], [40], [-9]]), np.array([0, 0, 1, 1, 2, -1])
    found = outliers(X, labels, None, "euclidean")
    assert found.distances == approx([1, 1, 2, 2, 28, 10])
    assert found.order[:2].tolist() == [4, 5] and np.flatnonzero(found.tiny).tolist() == [4]


def test_a_lasso_with_a_dent():
    corners = np.array([[0, 0], [4, 0], [4, 4], [2, 1], [0, 4]])
    assert inside(np.array([[1, 1], [2, 3], [3, 1], [5, 1]]), corners).tolist() == [
        True,
        False,
        True,
        False,
    ]
