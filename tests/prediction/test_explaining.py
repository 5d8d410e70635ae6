"""Explanations against scikit-learn's own on the raw table, and against brute force."""

from dataclasses import replace
from itertools import permutations
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.base import clone
from sklearn.calibration import calibration_curve
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import balanced_accuracy_score, confusion_matrix
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from algorithms.prediction import intervals, shapley
from algorithms.prediction.calibration import calibration
from algorithms.work import finish
from tests.labs.models.tables import prepared
from ui.labs.models.figures.logistic import level_lines
from ui.page.navigation import labs
from ui.prediction.conclusion import conclusion_of
from ui.prediction.explain import scene as explain
from ui.prediction.explain.columns import owners
from ui.prediction.figures.boundary import SHADES, boundary, pixel_rows
from ui.prediction.figures.costs import best_threshold
from ui.prediction.tree.scene import by_depth

PREDICTING = [
    (lab.name, name)
    for lab in labs().values()
    for name in lab.algorithms
    if lab.family == "prediction"
]


def passengers(rows=240):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "age": rng.uniform(1, 80, rows),
            "port": rng.choice(["C", "Q", "S"], rows),
            "fare": rng.lognormal(3, 1, rows),
            "sex": rng.choice(["female", "male"], rows),
        }
    )
    luck = 3 * (frame.sex == "female") - frame.age / 30 + rng.normal(size=rows) * 0.7
    frame.loc[::9, "age"], frame.loc[::13, "port"] = np.nan, None
    return frame.assign(
        luck=luck,
        saved=np.where(luck > 0.5, "yes", "no"),
        deck=pd.qcut(luck, 3, labels=False).map("deck {}".format),
        hero=np.where(luck > luck.quantile(0.95), "hero", "other"),
    )


def scene_of(target, algorithm, lab="models", frame=None, recipe=None, **settings):
    frame = passengers() if frame is None else frame
    features = [name for name in frame if name not in ("luck", "saved", "deck", "hero")]
    data = prepared(frame, target, features, scale="standard", **recipe or {})
    settings = {"algorithm": algorithm, "task": data.recipe.task, **settings}
    return labs()[lab].fit(data, labs()[lab].with_defaults(data, settings))


def library_model(scene):
    """The same model from scikit-learn, and the raw table that it takes."""
    data = scene.data
    last = LinearRegression()
    if scene.n_classes:
        last = DecisionTreeClassifier(max_depth=3, random_state=0)
    raw = data.dataset.frame[list(data.features)]
    steps = clone(data.pipeline)
    steps.set_params(**{name: True for name in steps.get_params() if name.endswith("__copy")})
    model = make_pipeline(steps, last)
    return model.fit(raw.iloc[data.train], scene.y[data.train]), raw


CASES = [
    ("saved", "tree", {}, "accuracy"),
    ("deck", "tree", {"log": ["fare"]}, "accuracy"),
    ("hero", "tree", {}, "balanced_accuracy"),
    ("luck", "linear", {"reduce_to": 3}, "r2"),
]


@pytest.mark.parametrize(("target", "algorithm", "recipe", "scoring"), CASES)
def test_importances_are_the_librarys(target, algorithm, recipe, scoring):
    scene = scene_of(target, algorithm, recipe=recipe)
    (model, raw), test = library_model(scene), scene.data.test
    wanted = permutation_importance(
        model, raw.iloc[test], scene.y[test], scoring=scoring, n_repeats=10, random_state=0
    )
    results = labs()["models"].export(scene).extra
    assert results["importances"] == approx(dict(zip(raw, wanted.importances_mean, strict=True)))
    assert results["importances_std"] == approx(dict(zip(raw, wanted.importances_std, strict=True)))


@pytest.mark.parametrize(("target", "algorithm", "recipe", "scoring"), CASES[1::2])
def test_partial_dependence_is_the_librarys(target, algorithm, recipe, scoring):
    scene = scene_of(target, algorithm, recipe=recipe)
    model, raw = library_model(scene)
    for name in ("age", "fare", "sex"):
        found = explain.dependence_of(scene, name)
        wanted = partial_dependence(
            model, raw.iloc[scene.data.train], [name], custom_values={name: found.values}
        )
        assert found.means == approx(wanted.average) and set(found.values) <= set(raw[name])


def test_contributions_are_the_mean_gains_over_every_order():
    scene = scene_of("saved", "tree")
    (model, raw), row = library_model(scene), 9  # its age is missing
    background, changes = raw.iloc[explain.background_of(scene, 1)], {"port": "Q", "fare": 300.0}
    values, worth = raw.iloc[row].to_dict() | changes, {}

    def worth_of(known):
        if (key := frozenset(known)) not in worth:
            mixed = background.assign(**{name: values[name] for name in known})
            worth[key] = model.predict_proba(mixed)[:, 1].mean()
        return worth[key]

    gains = dict.fromkeys(raw, 0)
    for order in permutations(raw):
        for place, name in enumerate(order):
            gains[name] += (worth_of(order[: place + 1]) - worth_of(order[:place])) / 24
    found = explain.contributions_of(scene, row, changes)
    assert found.start == approx(worth_of([])) and found.pushes == approx(list(gains.values()))
    assert explain.output_with(scene, row, changes)[0, 1] == approx(worth_of(raw))
    assert found.start == approx(scene.output[scene.data.train, 1].mean(), abs=0.01)


def test_estimated_contributions_add_up_and_are_near_the_exact_ones(monkeypatch):
    scene = scene_of("saved", "forest", "boosting", n_estimators=10)
    exact = explain.contributions_of(scene, 3, {})
    monkeypatch.setattr(shapley, "EXACT_COLUMNS", 0)
    rows = scene.data.X[explain.background_of(scene, 1)]
    work = shapley.contributions(explain.predictor_of(scene), scene.data.X[[3]], rows, 1)
    start, pushes = finish(work)
    assert pushes == approx(exact.pushes, abs=0.005)
    assert start + pushes.sum() == approx(scene.output[3, 1])


@pytest.mark.parametrize(("lab", "name"), PREDICTING)
def test_every_model_is_explained(lab, name):
    target = "saved" if "classes" in labs()[lab].algorithms[name].tasks else "luck"
    scene = scene_of(target, name, lab, n_estimators=10, epochs=20)
    assert explain.importance_of(scene).drivers[0] == "sex"
    found = explain.contributions_of(scene, 5, {})
    assert found.start + found.pushes.sum() == approx(np.ravel(scene.output[5])[-1])
    conclusion = labs()[lab].export(scene).conclusion()
    assert "when “sex” is male to" in conclusion.finding and "95%" in conclusion.certainty


def test_pooled_categories_keep_their_columns_together():
    frame = passengers(600).assign(town=[f"t{i % 200}" for i in range(600)], kind="a = b")
    data = scene_of("saved", "tree", frame=frame).data
    assert [data.features[each] for each in owners(data)] == [n.split(" = ")[0] for n in data.names]


def test_a_sample_keeps_the_rare_class():
    scene = scene_of("hero", "tree", frame=passengers(6000), class_weight="balanced")
    (model, raw), test = library_model(scene), scene.data.test
    model[-1].set_params(class_weight="balanced")
    model.fit(raw.iloc[scene.data.train], scene.y[scene.data.train])
    wanted = permutation_importance(
        model, raw.iloc[test], scene.y[test], scoring="balanced_accuracy", random_state=0
    )
    found = explain.importance_of(scene)
    assert found.rows < len(test)
    expected = dict(zip(raw, wanted.importances_mean, strict=True))
    assert dict(zip(found.names, found.means, strict=True)) == approx(expected, abs=0.04)


def test_calibration_is_the_librarys_and_seldom_cries_wolf():
    rng, alarms = np.random.default_rng(0), np.zeros(2)
    for __ in range(60):
        chances = rng.beta(1, 2, 300).round(2)
        happened = rng.random(300) < chances
        found = calibration(happened, chances)
        alarms += [found.worst is not None, calibration(happened, chances**3).worst is not None]
    observed, predicted = calibration_curve(happened, chances, n_bins=10, strategy="quantile")
    assert found.observed == approx(observed) and found.predicted == approx(predicted)
    assert alarms[0] <= 5 and alarms[1] == 60


def test_the_cheapest_threshold_comes_from_training_folds():
    scene = scene_of("saved", "logistic")
    (model, raw), train = library_model(scene), scene.data.train
    model = make_pipeline(model[0], LogisticRegression(tol=1e-10, max_iter=1000))
    chances = cross_val_predict(
        model, raw.iloc[train], scene.y[train], cv=3, method="predict_proba"
    )
    found = explain.mistakes_of(scene)

    def cost(threshold):
        counts = confusion_matrix(scene.y[train], chances[:, 1] > threshold)
        return counts[0, 1] + 5 * counts[1, 0]

    best = best_threshold(found, [1, 5])
    assert best < 0.5 and cost(best) == min(map(cost, found.thresholds))
    y = scene.y.copy()
    y[scene.data.test] = 0
    blind = replace(scene, data=replace(scene.data, key="other test rows", y=y))
    assert (explain.mistakes_of(blind).counts == found.counts).all()


def test_intervals_are_the_textbooks():
    # Newcombe's worked example of Wilson's interval.
    assert intervals.share_interval(81, 263) == approx((0.2553, 0.3662), abs=1e-4)
    values = np.random.default_rng(0).exponential(size=30)
    assert intervals.mean_interval(values) == approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )


@pytest.mark.parametrize(("n_classes", "balanced"), [(0, False), (2, False), (2, True)])
def test_a_lead_over_the_baseline_is_claimed_only_where_there_is_one(n_classes, balanced):
    rng, claims = np.random.default_rng(0), np.zeros(2)
    for __ in range(40):
        y, blind = (rng.random((2, 200)) < (0.1 if balanced else 0.5)).astype(int)
        good = np.where(rng.random(200) < 0.8, y, blind)
        claims += [intervals.beats_guess(y, p, 0, n_classes, balanced) for p in (blind, good)]
    assert claims[0] <= 3 and claims[1] == 40


@pytest.mark.parametrize("target", ["saved", "hero"])
@pytest.mark.parametrize("threshold", [0.0, 0.2, 0.8, 1.0])
def test_the_boundary_is_shaded_as_the_threshold_decides(target, threshold):
    scene = scene_of(target, "knn", threshold=threshold)  # its votes can equal the threshold
    chances = scene.model.output(pixel_rows(scene))[:, scene.positive]
    with patch("ui.prediction.figures.boundary.backdrop") as backdrop:
        boundary(scene)
    painted = backdrop.call_args.args[1] // SHADES
    assert np.array_equal(painted == scene.positive, chances > threshold)


@pytest.mark.parametrize("target", ["saved", "hero"])
def test_the_solid_line_of_logistic_regression_lies_at_the_threshold(target):
    scene = scene_of(target, "logistic", threshold=0.3)
    (line,) = [each for each in level_lines(scene) if "dash" not in each["line"]]
    ends = scene.view.lift(np.array([[line["x0"], line["y0"]], [line["x1"], line["y1"]]]))
    assert scene.model.output(ends)[:, scene.positive] == approx(0.3)


def test_a_column_that_moves_a_row_or_two_is_not_said_to_matter():
    falls = np.array([[0.05, 0.06], [1 / 300, 1 / 300]])
    assert explain.Importance(("plan", "age"), falls, 300).drivers == ["plan"]


def test_a_model_that_searches_many_rows_is_explained_on_fewer():
    scene, rows = scene_of("saved", "knn"), np.arange(5000)
    assert scene.stored_rows == len(scene.data.train)
    assert len(explain.sampled(scene, rows)) == 1000
    assert len(explain.sampled(replace(scene, stored_rows=20_000), rows)) == 300


def test_a_tree_with_balanced_weights_is_advised_by_balanced_error():
    frame = passengers(600).assign(saved=lambda f: np.where(f.luck > 2.2, "yes", "no"))
    scene = scene_of("saved", "tree", frame=frame, class_weight="balanced", max_depth=2)
    assert scene.rare is None
    curves, train = by_depth(scene), scene.data.train
    expected = 1 - balanced_accuracy_score(scene.y[train], scene.predicted[train])
    assert curves.errors[0, curves.values.index(2)] == approx(expected)


def test_a_low_threshold_is_reported_by_what_it_finds():
    frame = passengers(600).assign(saved=lambda f: np.where(f.luck > 2.2, "yes", "no"))
    scene = scene_of("saved", "logistic", frame=frame, threshold=0.02)
    test, said = scene.data.test, conclusion_of(scene, [])
    assert scene.rare is None and scene.score(test) < scene.baseline
    missed, found = confusion_matrix(scene.y[test], scene.predicted[test])[1]
    assert f"finds {found} of the {missed + found} rows" in said.finding
    assert "too large to be chance" in said.certainty
