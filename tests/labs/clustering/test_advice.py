"""Every rule that advises a k, on generated data whose answer is known."""

import re

import numpy as np
import pytest

from algorithms.case.choices import suggested_k
from algorithms.clustering import agnes, choosing, gmm, kmeans, kmedoids, scores, spectral
from algorithms.curves import bend, peak
from tests.lab import Lab
from tests.labs.clustering.families import SHAPELESS, blobs, shapeless
from tests.reference import reference
from ui.runtime.workers import compute

QUICK = {"n_init": 4}


def csv(X):
    lines = [[f"x{each}" for each in range(X.shape[1])], *X.round(4).tolist()]
    return "\n".join(",".join(map(str, line)) for line in lines).encode()


def clear_cut(X, linkage):
    return choosing.clear_cut(X, agnes.grow(X, linkage, "euclidean")[0], linkage, "euclidean")


def eigengap(X):
    return spectral.eigengap(spectral.decompose(X, 10, None, 16)[0])


@pytest.mark.parametrize("k", range(2, 15))
def test_each_measure_finds_separate_blobs(k):
    X = blobs(k, 2 + 4 * k % 9, seed=1)
    swept = compute(choosing.sweep_of, kmeans.fit, X, QUICK)
    likeness = np.array([scores.davies_bouldin(X, fit.labels) for fit in swept.fits], float)
    assert choosing.elbow(swept) == suggested_k(swept) == k
    assert swept.best(swept.silhouette) == swept.best(swept.calinski_harabasz) == k
    assert swept.best(likeness, lowest=True) == k
    for linkage in ("ward", "average", "complete"):
        assert clear_cut(X, linkage) == k
    assert eigengap(X) == k


@pytest.mark.parametrize(("k", "columns"), [(2, 10), (6, 2), (9, 4)])
def test_medoids_and_mixtures_find_separate_blobs(k, columns):
    X = blobs(k, columns, seed=1)
    assert choosing.elbow(compute(choosing.sweep_of, kmedoids.fit, X, {})) == k
    swept = compute(choosing.sweep_of, gmm.fit, X, {"covariance_type": "spherical"})
    assert swept.best(choosing.reliable_bic(swept, "spherical"), lowest=True) == k


@pytest.mark.parametrize(("rows", "columns"), [(30, 2), (300, 2), (100, 5), (200, 10)])
@pytest.mark.parametrize("kind", SHAPELESS)
def test_shapeless_data_has_no_elbow(kind, rows, columns):
    X = shapeless(kind, rows, columns, seed=1)
    assert choosing.elbow(compute(choosing.sweep_of, kmeans.fit, X, QUICK)) is None


@pytest.mark.parametrize("columns", [2, 3, 10])
@pytest.mark.parametrize("kind", SHAPELESS)
def test_shapeless_data_has_no_clear_cut_and_no_eigengap(kind, columns):
    X = shapeless(kind, 200, columns, seed=1)
    assert clear_cut(X, "ward") is clear_cut(X, "complete") is eigengap(X) is None


@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_the_eigengap_finds_blobs_that_touch(k, seed):
    centres = 5 * np.array([[0, 0], [0, 1], [1, 0], [1, 1]])[:k]
    assert eigengap(np.random.default_rng(seed).normal(centres.repeat(100, axis=0))) == k


def test_a_lone_outlier_is_called_one_and_has_a_share():
    X = np.vstack([[600, 600], shapeless("gaussian", 2000, 2, seed=0)])
    lab = Lab("clustering?dataset=upload&k=2&n_init=1").upload(csv(X))
    assert "may be only outliers" in lab.frames()[0]["sentence"]
    shares = {row[2] for row in lab.frames("tab_clusters")[0]["tables"][0]["rows"]}
    assert shares == {"<0.1%", ">99.9%"}


@pytest.mark.parametrize("fit", [kmeans.fit, kmedoids.fit])
@pytest.mark.parametrize("seed", range(4))
def test_long_tails_make_no_elbow(fit, seed):
    X = np.random.default_rng(seed).lognormal(size=(120, 2 + seed))
    assert choosing.elbow(compute(choosing.sweep_of, fit, X, {})) is None


@pytest.mark.parametrize("k", [5, 8])
def test_blobs_of_about_ten_rows_have_an_elbow(k):
    X = blobs(k, 2, seed=2)[: 12 * k]
    assert choosing.elbow(compute(choosing.sweep_of, kmeans.fit, X, QUICK)) == k


def test_reading_a_curve():
    assert bend(np.array([100, 50, 10, 9, 8.2, 7.6])) == 2
    assert bend(1 / np.arange(1, 16)) is None
    assert peak(np.array([np.nan, 1, 3, 2])) == 2
    assert peak(np.array([np.nan, 3, 1, 4, np.nan])) is None
    assert peak(np.full(3, np.nan)) is None


def test_the_results_file_has_the_elbow():
    lab = Lab("clustering?dataset=upload").upload(reference("cases/eight_blobs.csv").read_bytes())
    assert lab.results()["elbow"] == 8
    assert "The elbow is at k = 8." in lab.frames()[0]["sentence"]


@pytest.mark.parametrize("query", ["dataset=uniform", "dataset=blobs&algorithm=dbscan"])
def test_without_an_elbow_the_results_file_has_null(query):
    assert Lab(f"clustering?{query}&n_samples=100").results()["elbow"] is None


def test_a_score_that_still_rises_is_no_peak():
    lab = Lab("clustering?dataset=upload&scale=none&tab=choosing").upload(
        csv(blobs(20, 4, 0)[:300])
    )
    sentence = lab.frames()[0]["sentence"]
    assert "no clear elbow" in sentence and "last k tried, 15" in sentence
    assert dict(lab.frames("tab_choosing")[0]["tables"][0]["rows"])["Silhouette"] == "—"


@pytest.mark.parametrize(
    ("algorithm", "measures"),
    [
        ("kmeans", ["Elbow", "Silhouette"]),
        ("kmedoids", ["Elbow", "Silhouette"]),
        ("agnes", ["Dendrogram"]),
        ("gmm", ["BIC"]),
    ],
)
def test_the_headline_and_the_tab_advise_the_same(algorithm, measures):
    lab = Lab(f"clustering?dataset=wine&algorithm={algorithm}&tab=choosing")
    sentence, table = lab.frames()[0]["sentence"], lab.frames("tab_choosing")[0]["tables"][0]
    listed = [k for name, k in table["rows"] if name in measures and k != "—"]
    assert re.findall(r"at k = (\d+)", sentence) == listed and "you chose" not in sentence
    assert set(measures) <= set(dict(table["rows"]))
