"""The models lab's pictures, gestures and exports."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from algorithms.models import knn, svm
from tests.lab import Lab
from tests.labs.models.tables import TENNIS, scene_of
from ui.charts.board import Gesture
from ui.charts.wire import encode
from ui.labs.models import fits, script
from ui.labs.models.figures import bayes, descent, kernels, line, linear, logistic, scaling
from ui.labs.models.lab import LAB
from ui.labs.models.query import query_of
from ui.labs.models.units import odds_equations

pytestmark = pytest.mark.filterwarnings("ignore:Solver terminated early")
noise = np.random.default_rng(0).normal
TABLES = {
    "two rows": pd.DataFrame(noise(size=(2, 3))),
    "one column": pd.DataFrame(noise(size=(12, 1))),
    "a constant column": pd.DataFrame(noise(size=(12, 2)) * [1, 0]),
    "all constant": pd.DataFrame(np.full((12, 2), 1.5)),
    "more columns than rows": pd.DataFrame(noise(size=(6, 12))),
    "huge": pd.DataFrame(noise(size=(12, 2)) * 1e25),
    "categories": TENNIS.drop(columns="play"),
}
TABS = {
    "knn": [scaling.scaling_board],
    "linear": [
        linear.weights_board,
        lambda scene: line.line_board(scene, *(p.default for p in line.line_params(scene.data))),
        lambda scene: descent.descent_board(scene, 3.0),
    ],
    "logistic": [
        lambda scene: logistic.odds_board(scene, *odds_equations(scene.data, scene.model).popitem())
    ],
    "svm": [kernels.kernels_board, kernels.lift_board],
    "naive-bayes": [bayes.product_board, bayes.learned_board],
}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("name", TABS)
def test_awkward_tables_are_drawn(name, table):
    frame = TABLES[table].add_prefix("c")
    y = np.arange(len(frame)) % 2
    scene = scene_of(frame.assign(y=y + 0.5 if name == "linear" else y.astype(str)), "y", name)
    display = LAB.display_of(name)
    steps = list(display.replay(scene))
    assert np.isfinite(scene.output).all()
    assert all(5 <= len(each.code) <= 10 and 0 <= each.line < len(each.code) for each in steps)
    assert encode([display.overview(scene), *steps, *(draw(scene) for draw in TABS[name])])
    assert encode([display.overview(dragged(scene))])


def dragged(scene):
    return replace(scene, settings={**scene.settings, "dragging": True})


def corners(shape):
    pairs = shape["path"].removeprefix("M").split("L")
    return np.array([pair.split(",") for pair in pairs], dtype=float)


def test_a_drag_moves_the_fitted_curve_and_no_trace():
    link, overview = {"dataset": "curve", "algorithm": "linear"}, LAB.display_of("linear").overview
    line, cubic = (LAB.fit_link(link | {"degree": degree}) for degree in (1, 3))
    before, after = (overview(dragged(each)).charts[0].figure for each in (line, cubic))
    np.testing.assert_equal(before["data"], after["data"])
    curve = overview(cubic).charts[0].figure["data"][-1]
    expected = np.column_stack([curve["x"], curve["y"]])
    assert corners(after["layout"]["shapes"][0]) == approx(expected, abs=1e-3)


def test_the_margin_lines_lie_where_the_decision_value_is_minus_one_one_and_zero():
    scene = LAB.fit_link({"dataset": "moons", "algorithm": "svm"})
    shapes = LAB.display_of("svm").overview(scene).charts[0].figure["layout"]["shapes"]
    for shape, level in zip(shapes, (-1, 1, 0), strict=True):
        points = corners({"path": shape["path"][1:].replace("M", "L")})
        values = scene.model.svc.decision_function(scene.view.lift(points))
        assert len(points) > 20
        assert values == approx(level, abs=0.02)


def test_a_click_sets_the_query_in_the_original_units():
    link = {"dataset": "penguins", "algorithm": "knn"}
    link["features"] = ("body_mass_g", "bill_length_mm")
    scene = LAB.fit_link(link)
    moved = LAB.display_of("knn").overview(scene).charts[0].on_click(Gesture(1, -1))
    assert 4500 < float(moved["query"].split(",")[0]) < 5500
    assert query_of(LAB.fit_link(link | moved)).X[0] == approx([1, -1], abs=0.01)
    for text, cause in [
        ("1", "one value for each"),
        ("1, nan", "needs numbers"),
        ("#999", "no row"),
    ]:
        query = query_of(LAB.fit_link(link | {"query": text}))
        assert cause in str(query.problem) and query.name == query_of(scene).name


def test_a_dragged_line_passes_through_its_handles():
    chart = line.line_board(LAB.fit_link({"dataset": "curve", "algorithm": "linear"}), 1, 0).charts[
        0
    ]
    pivot = chart.figure["layout"]["annotations"][1]["x"]
    moved = chart.on_move(Gesture(1, 2, "left"))
    assert moved["intercept"] + moved["slope"] * np.array([1, pivot]) == approx([2, 1], abs=0.01)


def test_another_k_needs_no_new_search(monkeypatch):
    link = {"dataset": "moons", "n_samples": 60, "algorithm": "knn"}
    LAB.display_of("knn").overview(scene := LAB.fit_link(link))
    monkeypatch.setattr(knn, "nearest", None)
    LAB.display_of("knn").overview(other := LAB.fit_link(link | {"n_neighbors": 9}))
    assert fits.errors_by_k(other) is fits.errors_by_k(scene)


def test_scripts_repeat_samples_and_categories(monkeypatch):
    monkeypatch.setattr(knn, "MOST_ROWS", 10)
    monkeypatch.setattr(svm, "row_limit", lambda X: 10)
    X = np.hstack([noise(size=(14, 1)), pd.get_dummies(TENNIS.drop(columns="play"))]).astype(float)
    y = pd.factorize(TENNIS["play"])[0]
    for name, code, params in [
        ("knn", script.knn_code, {"weights": "distance"}),
        ("svm", script.svm_code, {"kernel": "linear"}),
        ("logistic", script.logistic_code, {"penalty": "l1", "class_weight": "balanced"}),
        ("naive-bayes", script.bayes_code, {"alpha": 0.0}),
    ]:
        names = {"X": X, "y": y, "train": np.arange(14), "n_classes": 2}
        exec(code(X, y, 2, **params), names)
        assert names["output"] == approx(LAB.algorithms[name].fit(X, y, 2, **params).output(X))


def test_a_link_to_linear_regression_opens_on_numbers():
    lab = Lab("models?algorithm=linear&step=1&learning_rate=0.5")
    assert not lab.messages and lab.panel["dataset"] == "curve"
    assert "0.5 ×" in lab.frames("player")[1]["formula"]
    assert list(lab.tabs()) == [
        *("line", "descent", "weights", "scores", "search"),
        *("importance", "dependence", "explain"),
    ]


def test_each_model_has_its_own_example_until_data_is_chosen():
    lab = Lab("models")
    assert lab.link["dataset"] == "blobs" and lab.results()["metrics"]["test_accuracy"] > 0.95
    assert lab.set(algorithm="logistic").link["dataset"] == "parallel-bands"
    assert lab.results()["metrics"]["test_accuracy"] > 0.95 and not lab.messages
    assert lab.set(dataset="xor", algorithm="svm").link["dataset"] == "xor"


@pytest.mark.parametrize("name", ["knn", "linear"])
def test_copies_do_not_flatter_the_validation_curve(name):
    """The target is noise, so no honest validation can beat a constant guess."""
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 3)), columns=list("aby"))
    table = pd.concat([frame] * 4).to_csv(index=False).encode()
    scene = Lab(f"models?dataset=upload&target=y&algorithm={name}").upload(table).scene()
    training, validation = (fits.errors_by_k if name == "knn" else fits.errors_by_degree)(scene)
    assert training.min() < 0.01
    assert validation.min() > 0.9 * scene.y[scene.data.train].std()


def test_an_odds_ratio_in_small_units_is_not_rounded_to_one():
    income, luck = np.random.default_rng(0).normal(size=(2, 100))
    frame = pd.DataFrame({"income": 5e4 + 9e3 * income, "y": np.where(income > luck, "b", "a")})
    scene = scene_of(frame, "y", "logistic", "standard")
    name, equation = odds_equations(scene.data, scene.model).popitem()
    board, weight = logistic.odds_board(scene, name, equation), equation.coefficients[0]
    assert "by 1,000" in board.sentence and f"by {np.exp(1000 * weight):.3g}." in board.sentence
    assert np.log(float(board.tables[0].rows[0][2])) == approx(weight, rel=0.05)
