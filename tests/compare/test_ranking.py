"""“Try every model”."""

import json
from dataclasses import replace
from urllib.parse import parse_qs

import numpy as np
import pytest
from pytest import approx
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from algorithms.prediction import baseline
from algorithms.text import N_, UserError
from tests.compare.test_page import assert_same
from tests.lab import Lab
from ui.compare.baseline import BASELINE
from ui.compare.families import ALGORITHMS
from ui.compare.figures.ranking import folds_board, overview
from ui.compare.ranking.export import export_of
from ui.compare.ranking.fitting import begin, take_turn
from ui.data.choose import load_data
from ui.export.report import report
from ui.export.results import results_json

WINE = {"dataset": "wine", "scale": "standard", "task": "classes"}


def finished(ranking):
    while ranking.waiting:
        ranking = take_turn(ranking)
    return ranking


def only(ranking, names):
    models = {name: ranking.models[name] for name in ("baseline", *names)}
    return replace(ranking, models=models, waiting=dict.fromkeys(names, 60))


def check_against(models, data, metrics, folds, key="cv_scores", **options):
    X, y = data.dataset.frame[list(data.features)].to_numpy(float)[data.train], data.y[data.train]
    for name, model in models.items():
        expected = cross_val_score(
            make_pipeline(StandardScaler(), model), X, y, cv=folds, **options
        )
        assert metrics[name][key] == approx(expected), name


def test_the_page_its_exports_and_its_links_agree_with_scikit_learn(tmp_path):
    lab = Lab("compare?dataset=wine&scale=standard&every_model=true&folds=2")
    assert "12 models have not finished" in lab.frames("compared")[0]["sentence"]
    lab.run().check_figures()  # as the browser's timer would
    results, export = lab.results(), lab.build()
    metrics, order = results["metrics"], [each["algorithm"] for each in results["ranking"]]
    assert {*order} == {"baseline", *(n for n, a in ALGORITHMS.items() if "classes" in a.tasks)} - {
        "lda"
    }
    means = [metrics[name]["cv_mean"] for name in order]
    assert means == sorted(means, reverse=True)
    models = {
        "baseline": DummyClassifier(),
        "tree": DecisionTreeClassifier(random_state=0),
        "knn": KNeighborsClassifier(),
        "logistic": LogisticRegression(),
        "naive-bayes": GaussianNB(),
        "svm": SVC(gamma=results["params"]["svm.gamma"]),
        "samme": AdaBoostClassifier(random_state=0),
        "forest": RandomForestClassifier(50, random_state=0),
    }
    check_against(models, export.data, metrics, 2)
    assert_same(lab.run_script(tmp_path)["metrics"], metrics)
    assert export.rows()["cv_mean"].tolist() == approx(means)
    shown = [row[2].partition(" ")[0] for row in lab.frames("ranking")[0]["tables"][0]["rows"]]
    assert [float(each[:-1]) / 100 for each in shown] == approx(means, abs=0.00051)
    page = report("", export, lab.panel, "")
    assert f"it is right for {shown[0]} of rows" in page and "<dt>Random forest</dt>" in page

    def links():
        found = {each.proto.label: each.proto.query_string for each in lab.app.get("page_link")}
        return found["Open in its lab →"], found["Side by side →"]

    assert parse_qs(links()[0])["algorithm"] == order[:1]
    lab.set(model="svm", rival="knn")
    own, pair = links()
    assert Lab(f"models?{own}").results()["params"]["gamma"] == results["params"]["svm.gamma"]
    beside = Lab(f"compare?{pair}").results()["metrics"]
    assert [beside[each]["cv_scores"] for each in "ab"] == [
        metrics[n]["cv_scores"] for n in ("svm", "knn")
    ]


def test_numbers_are_ranked_by_r2():
    data = load_data({"dataset": "surface", "scale": "standard", "task": "numbers"})
    ranking = begin(data, 3)
    assert {"r2", "linear"} < {*ranking.models} and "svm" not in ranking.models
    models = {
        "baseline": DummyRegressor(),
        "linear": LinearRegression(),
        "knn": KNeighborsRegressor(),
    }
    check_against(models, data, export_of(finished(only(ranking, ["linear", "knn"]))).metrics, 3)


def test_a_rare_class_is_ranked_by_balanced_accuracy():
    data = load_data({"dataset": "moons", "scale": "standard", "task": "classes"})
    y = data.y * (np.arange(len(data.y)) % 9 == 0)
    data = replace(data, key="moons with a rare class", y=y)
    metrics = export_of(finished(only(begin(data, 2), ["knn"]))).metrics
    models = {"baseline": DummyClassifier(), "knn": KNeighborsClassifier()}
    check_against(models, data, metrics, 2, "cv_balanced_scores", scoring="balanced_accuracy")


def test_the_test_rows_play_no_part():
    data = load_data(WINE)
    X, y, frame = data.X.copy(), data.y.copy(), data.dataset.frame.copy()
    X[data.test], y[data.test] = 1e6, 0
    frame.loc[frame.index[data.test], list(data.features)] = 10**6
    spoilt = replace(data, key="spoilt", X=X, y=y, dataset=replace(data.dataset, frame=frame))
    one, other = (finished(only(begin(each, 2), ["svm", "knn"])) for each in (data, spoilt))
    assert one.models == other.models
    assert_same(export_of(one).metrics, export_of(other).metrics)


def refusing(X, y, n_classes):
    raise UserError(N_("Too large."))


def slow(X, y, n_classes):
    yield 0.5
    return baseline.fit(X, y, n_classes)


def test_a_slow_refused_or_diverged_model_stops_no_other():
    ranking = only(
        begin(load_data({"dataset": "boston", "task": "numbers"}), 2),
        ["mlp", "linear"],
    )
    mlp, params = ranking.models["mlp"]
    models = {
        **ranking.models,
        "mlp": (mlp, {**params, "solver": "sgd", "learning_rate": 3.0, "epochs": 5}),
        "knn": (replace(BASELINE, name="knn", fit=refusing), {}),
        "tree": (replace(BASELINE, name="tree", fit=slow), {}),
    }
    waiting = {"tree": -1, "knn": 60, "mlp": 60, "linear": 60}  # the first has no time at all
    ranking = replace(ranking, models=models, waiting=waiting)
    for __ in waiting:
        overview(ranking), folds_board(ranking)
        ranking = take_turn(ranking)
    export = export_of(ranking)
    results = json.loads(results_json(export, {}))
    assert [tuple(each.values()) for each in results["ranking"]] == [
        (1, "linear", "scored"),
        (2, "baseline", "scored"),
        (None, "mlp", "diverged"),
        (None, "knn", "refused"),
        (None, "tree", "waiting"),
    ]
    assert results["winner"] is None and "Too large." in " ".join(results["notes"])
    assert "1 model has not finished" in export.conclusion().certainty
    assert export.rows()["cv_mean"].isna().tolist() == [False, False, True, True, True]
    ranking = take_turn(ranking)
    assert ranking.rank("tree") == ranking.rank("baseline") == 2
    assert export_of(ranking).extra["winner"] == "linear"


def test_too_few_rows_for_the_folds_are_refused():
    with pytest.raises(UserError, match="too few training rows"):
        begin(load_data({"dataset": "moons", "n_samples": 10, "task": "classes"}), 10)
