"""Baselines, rare classes, class weights, rising errors and divergence."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import ensemble, metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import Perceptron
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from algorithms.params import defaults_of
from algorithms.prediction.imbalance import rare_class
from algorithms.prediction.metrics import all_metrics
from algorithms.work import finish
from datasets import BUILT_IN, Recipe, prepare
from tests.compare.test_page import assert_same
from tests.lab import Lab
from tests.reference import reference
from tests.showing import numbers
from ui.charts.view import view_of
from ui.compare.families import LAB_OF, algorithms_of
from ui.labs.boosting.scene import scene_of
from ui.prediction.figures.findings import error_worsening
from ui.prediction.figures.search import search_board
from ui.prediction.fitting import searched
from ui.prediction.scene import error_curves
from ui.prediction.settings import CLASS_WEIGHT

ALGORITHMS = algorithms_of("prediction")


def skewed(sizes, shift=1.0):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat(range(len(sizes)), sizes))
    return rng.normal(size=(len(y), 3)) + shift * y[:, None], y


def fraud(count=20, shift=0.7):
    """The rare class comes first in sorted order."""
    X, y = skewed([count, 800], shift)
    frame = pd.DataFrame(X.round(3), columns=list("abc")).assign(y=np.take(["fraud", "no"], y))
    return frame.to_csv(index=False).encode()


def scene_on(name, algorithm, **params):
    dataset = BUILT_IN[name].load()
    data = prepare(dataset, Recipe.of(dataset, task=dataset.task))
    return scene_of(data, view_of(data, {}), {}, ALGORITHMS[algorithm], params)


@pytest.mark.parametrize(
    ("sizes", "rare"),
    [
        ([50, 50], None),
        ([80, 20], None),
        ([5, 95], 0),
        ([95, 5], 1),
        ([90, 3, 8], 1),
        ([40, 40, 1], None),
    ],
)
def test_which_class_is_rare(sizes, rare):
    assert rare_class(skewed(sizes)[1]) == rare


@pytest.mark.parametrize("sizes", [[20, 400], [400, 20], [300, 20, 100]])
def test_the_measures_equal_the_library(sizes):
    (X, y), rare = skewed(sizes), int(np.argmin(sizes))
    train, test = np.split(np.arange(len(y)), [250])
    model = finish(
        ALGORITHMS["gbdt"].fit(
            X[train], y[train], len(sizes), n_estimators=20, class_weight="balanced"
        )
    )
    output, truth, predicted = model.output(X), y[test], model.predict(X[test])
    expected = {
        "baseline_accuracy": DummyClassifier().fit(X[train], y[train]).score(X[test], truth),
        "test_balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
        "test_rare_recall": metrics.recall_score(truth == rare, predicted == rare),
        "test_rare_precision": metrics.precision_score(truth == rare, predicted == rare),
        "test_rare_average_precision": metrics.average_precision_score(
            truth == rare, output[test, rare].round(12)
        ),
    }
    found = all_metrics(y, output, train, test)
    assert {name: found[name] for name in expected} == approx(expected)
    assert 1 - error_curves(model, X, y, test, [20])[1, 0] == approx(
        expected["test_balanced_accuracy"]
    )


def test_the_baseline_is_chosen_on_the_training_rows():
    y, train, test = np.array([0, 0, 1, 1, 1, 1, 0]), np.arange(3), np.arange(3, 7)
    assert all_metrics(y, np.eye(2)[y], train, test)["baseline_accuracy"] == 0.25
    mean = DummyRegressor().fit(train[:, None], y[train])
    assert all_metrics(y, 1.0 * y, train, test)["baseline_r2"] == approx(
        mean.score(test[:, None], y[test])
    )


@pytest.mark.parametrize("sizes", [[30, 300], [200, 25, 80]])
@pytest.mark.parametrize(
    ("name", "model"),
    [("samme", ensemble.AdaBoostClassifier), ("gbdt", ensemble.GradientBoostingClassifier)],
)
def test_weighted_boosting_equals_the_library(name, model, sizes):
    X, y = skewed(sizes)
    ours = finish(ALGORITHMS[name].fit(X, y, len(sizes), n_estimators=8, class_weight="balanced"))
    theirs = model(n_estimators=8, random_state=0).fit(X, y, compute_sample_weight("balanced", y))
    assert ours.output(X) == approx(theirs.predict_proba(X))


def test_a_weighted_perceptron_equals_the_library():
    X, y = skewed([30, 300])
    ours = finish(ALGORITHMS["perceptron"].fit(X, y, 2, epochs=3, class_weight="balanced"))
    theirs = Perceptron(max_iter=3, tol=None, shuffle=False)
    theirs.fit(X, y, sample_weight=compute_sample_weight("balanced", y))
    assert ours.weights[-1][0] == approx([*theirs.coef_[0], *theirs.intercept_])


@pytest.mark.parametrize("sizes", [[10, 40], [10, 40, 20]])
def test_a_weighted_network_equals_one_on_repeated_rows(sizes):
    X, y = skewed(sizes)
    rows = np.repeat(np.arange(len(y)), (40 // np.array(sizes))[y])
    params = {"epochs": 10, "batch_size": 1000, "solver": "sgd", "learning_rate": 0.5}
    weighted = finish(ALGORITHMS["mlp"].fit(X, y, len(sizes), class_weight="balanced", **params))
    repeated = finish(ALGORITHMS["mlp"].fit(X[rows], y[rows], len(sizes), **params))
    assert weighted.output(X) == approx(repeated.output(X))
    assert weighted.losses[:, 0] == approx(repeated.losses[:, 0])


@pytest.mark.parametrize(
    "name",
    [name for name, each in ALGORITHMS.items() if CLASS_WEIGHT.name in defaults_of(each.params)],
)
def test_class_weights_find_more_of_a_rare_class_in_the_script_too(name, tmp_path):
    page = LAB_OF[name].name
    query = "n_estimators=5&max_depth=2&epochs=8&dataset=upload&target=y"
    lab = Lab(f"{page}?algorithm={name}&{query}").upload(fraud())
    before = lab.results()["metrics"]["train_rare_recall"]
    results = lab.set(class_weight="balanced").results()
    assert results["metrics"]["train_rare_recall"] > before
    assert results["rare_class"] == "fraud" and lab.link["class_weight"] == "balanced"
    (tmp_path / "table.csv").write_bytes(fraud())
    assert lab.run_script(tmp_path)["metrics"] == approx(results["metrics"])


@pytest.mark.parametrize("page", ["boosting?n_estimators=3", "network?epochs=8"])
def test_a_model_that_finds_no_fraud_is_not_praised(page):
    lab = Lab(f"{page}&dataset=upload&target=y").upload(fraud(shift=0))
    shown, sentence = numbers(lab), lab.frames()[0]["sentence"]
    assert (shown["Test balanced accuracy"], shown["Recall of “fraud”"]) == ("50.0%", "0.0%")
    assert shown["Baseline accuracy"] == f"{200 / 205:.1%}"
    assert "finds 0 of the 5" in sentence and "does not beat the baseline" in sentence
    assert numbers(lab, "tab_scores")["Recall"] == "0.0%"


@pytest.mark.parametrize("count", [20, 4])
def test_compare_judges_a_rare_class_by_balanced_accuracy(count, tmp_path):
    stumps = "a.algorithm=tree&a.max_depth=1&b.algorithm=tree&b.max_depth=1&b.class_weight=balanced"
    lab = Lab(f"compare?dataset=upload&target=y&{stumps}").upload(fraud(count, 1.5))
    results, data = lab.results(), lab.build().data
    (tmp_path / "table.csv").write_bytes(fraud(count, 1.5))
    assert_same(lab.run_script(tmp_path)["metrics"], results["metrics"])
    found, sentence = results["metrics"]["b"], lab.frames("compared")[0]["sentence"]
    assert len(found["cv_scores"]) == 5 and "balanced accuracy" in sentence
    if count == 4:
        assert len(found["cv_balanced_scores"]) == 3 and "left out" in sentence
        return
    model = DecisionTreeClassifier(max_depth=1, class_weight="balanced", random_state=0)
    X, y = data.X[data.train], data.y[data.train]
    assert found["cv_balanced_scores"] == approx(
        cross_val_score(model, X, y, scoring="balanced_accuracy")
    )
    assert found["cv_mean"] < results["metrics"]["a"]["cv_mean"] and results["winner"] == "b"


@pytest.mark.parametrize("seed", range(5))
def test_a_rise_is_told_from_a_wobble(seed):
    rng, scene = np.random.default_rng(seed), scene_on("moons", "samme", n_estimators=1)
    turn, rounds = rng.integers(10, 60), np.arange(100)
    falling = 0.1 + 0.3 * np.exp(-rounds / 8) + rng.uniform(0, 0.005, 100)
    rising = 0.1 + 0.004 * np.abs(rounds - turn)

    def said(training, test):
        return error_worsening(scene, np.array([training, test]))

    assert not said(falling, falling)
    rise = f"error rose from 10.0% at round {turn + 1} to {rising[-1]:.1%}"
    assert said(rising, falling) == f"Training {rise}."
    assert said(rising, rising) == f"Training {rise}. Test {rise}."
    assert said(0.3 - rounds / 500, rising).endswith("that is overfitting.")


def test_samme_r_getting_worse_is_said():
    query = "algorithm=samme-r&learning_rate=0.1&max_depth=0&max_leaf_nodes=30&n_estimators=200"
    lab = Lab(f"boosting?dataset=upload&{query}").upload(
        reference("cases/samme_r_shells.csv").read_bytes()
    )
    assert lab.frames()[0]["sentence"].startswith(
        "Training error rose from 10.5% at round 33 to 23.5%."
    )


def test_a_network_and_a_perceptron_getting_worse_are_said():
    lab = Lab("network?dataset=moons&learning_rate=10&epochs=100")
    losses = np.array(lab.results()["loss_curves"]["train"])
    assert f"at epoch {losses.argmin()} to {losses[-1]:.3g}." in lab.frames()[0]["sentence"]
    lab = Lab("network?algorithm=perceptron&dataset=noisy-binary&shuffle=true&epochs=30")
    lowest, epoch = re.search(
        r"Training error rose from (\S+)% at epoch (\d+)", lab.frames()[0]["sentence"]
    ).groups()
    then = lab.set(epochs=int(epoch)).results()["metrics"]["train_accuracy"]
    assert float(lowest) == approx(100 - 100 * then, abs=0.051)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_diverged_cell_leaves_the_grid_its_colours():
    scene = scene_on("curve", "gbdt", n_estimators=1, max_depth=2, seed=0)
    grid = {"n_estimators": [10, 200], "learning_rate": [0.01, 0.1, 10.0]}
    search = searched(scene.algorithm, scene.data, 2, scene.params, grid)
    cells = search_board(scene, search, scene.model).charts[0].figure["data"][0]
    assert cells["text"][2] == ["Diverged"] * 2 and search.best[1] < 2
    assert 0 <= cells["z"].min() < cells["z"].max() <= 1


def test_boosting_stops_before_it_overflows(tmp_path):
    lab = Lab("boosting?dataset=curve&algorithm=gbdt&learning_rate=10&n_estimators=300")
    results = lab.results()
    assert results["diverged"] and results["rounds"] < 300
    assert lab.frames()[0]["sentence"].startswith("The model diverged")
    assert lab.run_script(tmp_path)["metrics"] == approx(results["metrics"])
