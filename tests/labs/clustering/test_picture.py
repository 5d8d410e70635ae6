"""The main picture: its first view, a clicked point, the cut, and DBSCAN's discs."""

import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples

from algorithms.clustering.scores import point_silhouette
from algorithms.text import UserError
from tests.lab import Lab
from tests.showing import numbers
from ui.charts.board import Gesture
from ui.labs.clustering.figures.dbscan_discs import PIXELS, Discs
from ui.labs.clustering.figures.dbscan_tools import reach_board
from ui.labs.clustering.figures.displays import overview
from ui.labs.clustering.figures.distances import distances_board
from ui.labs.clustering.figures.labelling import labelling_board
from ui.labs.clustering.lab import LAB


def test_the_first_view_agrees_with_itself_and_names_its_suggestion():
    lab = Lab("clustering")
    assert numbers(lab)["Clusters"] == "4" and "elbow is at k = 4" in lab.frames()[0]["sentence"]
    elbow = json.loads(lab.boards()["overview"]["figures"][1])
    assert elbow["data"][-1]["name"] == elbow["layout"]["annotations"][0]["name"] == "suggestion"
    lab.control("shape_moons").click()
    assert lab.run().control("dataset").value == "moons" and numbers(lab)["Clusters"] == "2"


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_a_points_silhouette_is_scikit_learns(metric):
    random = np.random.default_rng(0)
    X, labels = random.normal(size=(40, 3)), np.r_[random.integers(-1, 3, 39), 3]
    kept = np.flatnonzero(labels >= 0)
    found = [point_silhouette(X, labels, metric, row).value for row in kept]
    assert found == approx(silhouette_samples(X[kept], labels[kept], metric=metric))
    assert point_silhouette(X, labels, metric, int(labels.argmin())) is None


def test_a_click_works_out_a_silhouette():
    lab = Lab("clustering?dataset=eight-points&init=rows&start_rows=1,4,7&point=2").run()
    # (2, 5) has (1, 2) beside it, and (2, 10), (5, 8) and (4, 9) in the nearest other cluster.
    assert lab.frames()[0]["formula"].splitlines() == [
        "a(i) = (3.162) / 1 = 3.162",
        "b(i) = (5 + 4.243 + 4.472) / 3 = 4.572",
        "s(i) = (b − a) / max(a, b) = (4.572 − 3.162) / 4.572 = 0.3083",
    ]
    click = overview(lab.scene()).charts[0].on_click
    assert [click(Gesture(item=row))["point"] for row in (4, 1, None)] == ["5", "", ""]


def test_the_cut_survives_a_switch_between_count_and_height():
    lab = Lab("clustering?dataset=iris&algorithm=agnes&k=7")
    assert numbers(lab.set(cut="height"))["Clusters"] == "7"
    count = numbers(lab.set(height=9.0))["Clusters"]
    assert numbers(lab.set(cut="k"))["Clusters"] == count != "7" and not lab.messages


@pytest.mark.parametrize(
    ("metric", "name"), [("euclidean", "euclidean"), ("manhattan", "cityblock")]
)
def test_the_discs_cover_what_lies_within_eps_of_a_visited_core_point(metric, name):
    scene = LAB.fit_link({"dataset": "moons", "algorithm": "dbscan", "metric": metric, "eps": 0.15})
    discs, pixels = (
        Discs(scene, np.arange(500)),
        np.random.default_rng(0).integers(PIXELS, size=(999, 2)),
    )
    discs.after(40)
    (left, right), (bottom, top) = discs.ends
    places = [left, top] + (pixels + 0.5) / PIXELS * [right - left, bottom - top]
    apart = cdist(places, scene.data.X[:40][scene.fit.core[:40]], name).min(axis=1)
    shaded = np.array(discs.picture)[pixels[:, 1], pixels[:, 0]] > 0
    assert shaded[apart < 0.135].all() and not shaded[apart > 0.165].any()


def test_rows_without_a_true_label_are_not_a_class():
    link = {"dataset": "iris", "algorithm": "kmeans", "columns": 4}
    scene = LAB.fit_link(link)
    # The classes are the clusters themselves, but two rows in three have lost their label.
    y = np.where(np.arange(150) % 3, -1, scene.fit.labels)
    scene = replace(scene, data=replace(scene.data, y=y))
    assert [value for __, value in labelling_board(scene).numbers[:2]] == ["3 of 50", "100.0%"]
    nearest = cdist(scene.data.X[::3], scene.data.X[::3]).argsort(axis=1)[:, 1]
    assert distances_board(scene).numbers[2][1] == f"{(y[::3][nearest] == y[::3]).mean():.1%}"


def test_starting_rows_are_numbered_as_on_the_chart_when_rows_are_dropped():
    link = {"dataset": "penguins", "missing": "drop", "algorithm": "kmeans", "init": "rows"}
    for given in ({}, {"start_rows": "344, 5, 200"}):
        scene = LAB.fit_link(link | given)
        shown = scene.dots()["hovertext"].tolist()
        places = [shown.index(int(each)) for each in scene.params["start_rows"].split(",")]
        assert (scene.fit.start == scene.data.X[places]).all()
    exec(LAB.export(scene).code(), script := {})
    assert (script["labels"] == scene.fit.labels).all()
    with pytest.raises(UserError, match="Row 4 was left out"):
        LAB.fit_link(link | {"start_rows": "1, 4"})


def test_two_points_are_numbered_as_in_the_table_when_rows_are_dropped():
    link = {"dataset": "penguins", "missing": "drop", "algorithm": "dbscan", "eps": 9.0}
    scene = LAB.fit_link(link | {"pair": "5, 6"})
    assert scene.data.rows[3] == 4  # the table's fourth row has missing values
    board = reach_board(scene)
    assert board.formula.endswith("Chain: 5, 6")
    assert board.charts[0].on_click(Gesture(item=3)) == {"pair": "5"}
