"""The course's worked answers, and outside data with known results."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import adjusted_rand_score

from algorithms.clustering import agnes, choosing, dbscan, kmeans, scores
from algorithms.text import UserError
from algorithms.work import finish
from datasets import BUILT_IN, Recipe, prepare
from tests.reference import reference
from ui.runtime.workers import compute

LINE = np.array([0, 0.1, 0.2, 5, 5.1, 5.2, -20, 20])[:, None]


def built_in(name, **values):
    dataset = BUILT_IN[name].load(**values)
    return prepare(dataset, Recipe.of(dataset))


def groups(labels):
    return {frozenset(np.flatnonzero(labels == each) + 1) for each in set(labels)}


def test_eight_points_from_rows_1_4_7():
    fit = finish(kmeans.fit(built_in("eight-points").X, 3, init="rows", start_rows="1, 4, 7"))
    assert fit.metrics["inertia"] == approx(14.3333, abs=5e-5)
    assert groups(fit.labels) == set(map(frozenset, [{1, 4, 8}, {3, 5, 6}, {2, 7}]))


@pytest.mark.parametrize(("k", "expected"), [(2, 3116.1707), (3, 2931.6250), (4, 5924.0506)])
def test_four_blobs_calinski_harabasz(k, expected):
    X = built_in("four-blobs").X
    assert scores.calinski_harabasz(X, finish(kmeans.fit(X, k)).labels) == approx(
        expected, abs=5e-5
    )


def test_five_blobs():
    X = built_in("five-blobs").X
    fit, swept = finish(kmeans.fit(X, 5)), compute(choosing.sweep_of, kmeans.fit, X, {})
    assert fit.metrics["inertia"] == approx(211.5985, abs=5e-5)
    assert swept.best(swept.silhouette) == 4
    assert swept.silhouette[3:5] == approx([0.6885, 0.6555], abs=5e-5)
    distances = np.sort(np.linalg.norm(fit.centres - [0, 2], axis=1))
    assert distances == approx([0.3300, 1.4944, 2.8109, 2.8863, 2.9042], abs=5e-5)
    assert (np.diff(swept.sse) < 0).all()


@pytest.mark.parametrize(
    ("rows", "expected"), [("42 1458 1374 772 783", 223.2911), ("322 1776 954 530 1879", 237.4625)]
)
def test_five_blobs_local_optima(rows, expected):
    fit = finish(kmeans.fit(built_in("five-blobs").X, 5, init="rows", start_rows=rows))
    assert fit.metrics["inertia"] == approx(expected, abs=5e-5)


def test_rings_and_blob():
    data = built_in("rings-and-blob")
    fit = dbscan.fit(data.X, 0.15, 5)
    assert fit.count == 3
    assert adjusted_rand_score(data.y, fit.labels) == approx(0.99, abs=0.01)
    assert adjusted_rand_score(data.y, finish(kmeans.fit(data.X, 3)).labels) == approx(
        0.48, abs=0.02
    )


def test_ward_takes_the_whole_swiss_roll():
    X = built_in("swiss-roll").X
    fit = agnes.fit(X, k=6)
    assert (len(fit.tree), fit.sample, fit.count) == (14_999, None, 6)
    # Each Ward height is the root of twice the rise in SSE.
    assert (fit.tree[:-5, 2] ** 2).sum() / 2 == approx(scores.sums_of_squares(X, fit.labels)[0])


def test_noise_is_left_out_of_the_silhouette():
    found = scores.all_scores(LINE, None, dbscan.fit(LINE, 0.5, 2))
    assert (found["silhouette"], found["n_noise"]) == (approx(0.973, abs=5e-4), 2)


@pytest.mark.parametrize(("eps", "clusters"), [(100, 1), (0.01, 0)])
def test_undefined_scores_are_none(eps, clusters):
    found = scores.all_scores(LINE, None, dbscan.fit(LINE, eps, 2))
    assert found["n_clusters"] == clusters
    assert found["silhouette"] is found["calinski_harabasz"] is found["davies_bouldin"] is None


def test_equal_heights_still_give_exactly_k():
    assert agnes.fit(np.arange(4.0)[:, None], "single", k=2).count == 2


@pytest.mark.parametrize(("name", "elbow"), [("uniform", None), ("four-blobs", 4), ("iris", 3)])
def test_elbow(name, elbow):
    assert choosing.elbow(compute(choosing.sweep_of, kmeans.fit, built_in(name).X, {})) == elbow


@pytest.mark.parametrize("fit", [kmeans.fit, agnes.fit])
def test_k_above_the_distinct_rows(fit):
    with pytest.raises(UserError, match="different rows, 2"):
        finish(fit(np.array([[0.0], [-0.0], [1.0], [1.0]]), k=3))


@pytest.mark.parametrize("name", ["s1", "aggregation", "jain", "spiral", "chameleon_t4_8k"])
def test_reference_sets(name):
    expected = json.loads(reference("clustering/expected.json").read_text("utf-8"))[name]
    table = pd.read_csv(reference(f"clustering/{name}.csv"))
    X, k = np.ascontiguousarray(table[["x", "y"]], dtype=float), expected["k"]
    fits = {"kmeans": finish(kmeans.fit(X, k))}
    fits |= {
        each: agnes.fit(X, each, k=k) for each in ("single", "average", "ward") if each in expected
    }
    assert fits["kmeans"].metrics["inertia"] == approx(expected["kmeans_inertia"])
    for method, fit in fits.items():
        assert adjusted_rand_score(table.label, fit.labels) == approx(expected[method], abs=5e-5)
    if dense := expected.get("dbscan"):
        fit = dbscan.fit(X, dense["eps"], dense["min_samples"])
        assert (fit.count, (fit.labels == -1).sum()) == (dense["clusters"], dense["noise"])
        assert adjusted_rand_score(table.label, fit.labels) == approx(dense["ari"], abs=5e-5)
