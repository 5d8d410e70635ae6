"""The classic models against R, scikit-learn, brute force and a textbook's worked example."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import linear_model, naive_bayes, neighbors
from sklearn.datasets import make_classification
from sklearn.metrics import log_loss
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from algorithms.models import bayes, descent, knn, linear, logistic, smo, svm
from algorithms.models.common import kept_rows, one_hot_groups
from algorithms.models.lift import lift
from algorithms.models.line import moments_of
from algorithms.text import UserError
from algorithms.work import finish
from datasets import BUILT_IN, Recipe, prepare
from tests.labs.models.tables import TENNIS, scene_of
from tests.reference import reference
from ui.labs.models.figures.bayes import factors_of, product_board
from ui.labs.models.lab import LAB

pytestmark = pytest.mark.filterwarnings("ignore:Solver terminated early")


def sample(classes=2, rows=80):
    X, y = make_classification(
        rows, 4, n_informative=3, n_redundant=0, n_classes=classes, flip_y=0.2, random_state=0
    )
    return X * [1, 2, 0.5, 1] + 3, y


def from_r(name):
    expected = json.loads(reference("models/expected.json").read_text())
    return pd.read_csv(reference(f"models/{name}.csv")), expected


@pytest.mark.parametrize("scale", ["none", "standard", "minmax"])
def test_coefficients_are_those_of_r_in_the_original_units(scale):
    pima, expected = from_r("pima")
    scene = scene_of(pima, "type", "logistic", scale=scale, penalty="none")
    found, wanted = LAB.export(scene).extra, expected["pima"]["logistic_unpenalised"]
    named = found["coefficients"] | {"(Intercept)": found["intercept"]}
    assert named == approx(wanted["coefficients"], rel=1e-5) and not scene.model.notes
    assert 2 * log_loss(scene.y, scene.output, normalize=False) == approx(wanted["deviance"])
    export = LAB.export(scene_of(from_r("cars")[0], "dist", "linear", scale=scale, degree=2))
    found = [export.extra["intercept"], *export.extra["coefficients"].values()]
    assert found == approx(expected["cars_degree_2"]["coefficients"], rel=1e-6)
    assert export.metrics["train_r2"] == approx(expected["cars_degree_2"]["r2"])


def test_accuracies_are_those_of_r():
    pima, expected = from_r("pima")
    for key, name, params in [
        ("knn_5_standardised", "knn", {}),
        ("naive_bayes", "naive-bayes", {}),
        ("svm_rbf_C_1_gamma_0.2_standardised", "svm", {"gamma": 0.2}),
    ]:
        export = LAB.export(scene_of(pima, "type", name, scale="standard", **params))
        assert export.metrics["train_accuracy"] == approx(expected["pima"][key]["train_accuracy"])
    assert export.extra["n_support_vectors"] == expected["pima"][key]["support_vectors"]


def test_the_textbook_day_for_tennis():
    scene = scene_of(TENNIS, "play", "naive-bayes", alpha=0.0, query="sunny, cool, high, strong")
    products = np.exp(sum(each.logs for each in factors_of(scene)))
    assert products == approx([5 / 14 * 3 / 5 * 1 / 5 * 4 / 5 * 3 / 5, 9 / 14 * 2 / 9 / 27])
    assert product_board(scene).tables[0].rows[-1][1:] == ["0.7954", "0.2046"]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_neighbours_vote_as_in_scikit_learn(weights, metric):
    X, y = sample(3, 30)
    options, new = {"weights": weights, "metric": metric}, np.vstack([X, X + 0.3])
    ours, theirs = knn.fit(X, y, 3, 4, **options), neighbors.KNeighborsClassifier(4, **options)
    assert ours.output(new) == approx(theirs.fit(X, y).predict_proba(new))
    errors = finish(knn.errors_by_k(ours.index, X, 3, weights, False))[:, 3]
    held_out = cross_val_predict(theirs, X, y, cv=LeaveOneOut())
    assert errors == approx([1 - theirs.score(X, y), np.mean(held_out != y)])
    mean = neighbors.KNeighborsRegressor(4, **options).fit(X, X[:, 0]).predict(new)
    assert knn.fit(X, X[:, 0], 0, 4, **options).output(new) == approx(mean)


def test_shares_of_the_distance_are_those_of_all_pairs():
    X = sample()[0]
    for metric, power in [("manhattan", 1), ("euclidean", 2)]:
        parts = (np.abs(X[:, None] - X) ** power).sum(axis=(0, 1))
        assert knn.distance_shares(X, metric) == approx(parts / parts.sum())


def test_polynomials_are_those_of_numpy_with_each_row_left_out():
    data = prepare(
        dataset := BUILT_IN["curve"].load(n_samples=60), Recipe.of(dataset, task="numbers")
    )
    x, y, fit = data.X[:, 0], data.y, np.polynomial.Chebyshev.fit
    errors = finish(linear.errors_by_degree(data.X, y))
    for degree in (1, 6, 15):
        fitted = fit(x, y, degree)(x)
        assert linear.fit(data.X, y, 0, degree).output(data.X) == approx(fitted, abs=1e-6)
        left = [fit(np.delete(x, i), np.delete(y, i), degree)(x[i]) for i in range(len(x))]
        expected = np.sqrt(np.mean((np.array([fitted, left]) - y) ** 2, axis=1))
        assert errors[:, degree - 1] == approx(expected, rel=1e-4)
    assert moments_of(x, y).best == approx(np.polyfit(x, y, 1)[::-1])
    assert moments_of(x, y).error(1, 2) == approx(np.mean((1 + 2 * x - y) ** 2))


@pytest.mark.parametrize("penalty", ["none", "l2", "l1"])
def test_descent_ends_at_the_fitted_model(penalty, monkeypatch):
    monkeypatch.setattr(descent, "STEPS", 1000)
    (X, y), (wide, classes) = sample(), sample(3)
    for model, inputs, rate in [
        (linear.fit(X, 5 * y + X[:, 0], 0, 1, penalty, 0.4), (X, 5 * y + X[:, 0]), 0.1),
        (logistic.fit(X, y, 2, 0.3, penalty, "balanced"), (X, y), 1),
        (logistic.fit(wide, classes, 3, 0.3, penalty), (wide, classes), 1),
    ]:
        found = finish(descent.descend(model, *inputs, rate))
        assert found.thetas[-1] == approx(model.theta, abs=1e-3) and not found.overshot
        assert found.losses[-1] == approx(found.lowest)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_the_path_the_surface_and_the_equation_agree_with_the_fit(penalty):
    X, y = sample()[0][:, :2], sample()[0][:, 2]
    alphas, weights = finish(linear.weight_path(X, y, 2, penalty))
    model = linear.fit(X, y, 0, 2, penalty, alphas[20])
    assert weights[:, 20] == approx(model.theta[1:, 0], abs=1e-4)
    intercept, coefficients = model.coefficients(np.zeros(2), np.ones(2))
    assert intercept + model.powers.transform(X) @ coefficients == approx(model.output(X))
    moved = model.theta.copy()
    moved[[1, 3], 0] = 0.5, -2
    height = model.surface(model.theta, [1, 3], np.array([0.5]), np.array([-2.0]))
    assert height.item() == approx(model.mean_squared_error(moved)[0] + model.penalty(moved))


@pytest.mark.parametrize("classes", [2, 3])
def test_classifiers_are_those_of_scikit_learn(classes):
    X, y = sample(classes)
    plain = linear_model.LogisticRegression(C=0.5, tol=1e-10, max_iter=1000).fit(X, y)
    assert logistic.fit(X, y, classes, 0.5).output(X) == approx(plain.predict_proba(X), abs=1e-5)
    assert logistic.fit(X, y, classes, 1e-3, "l1").output(X)[0] == approx(np.bincount(y) / len(y))
    normal = naive_bayes.GaussianNB().fit(X, y)
    assert bayes.fit(X, y, classes).output(X) == approx(normal.predict_proba(X))
    for kernel in ("linear", "poly", "rbf"):
        theirs = SVC(kernel=kernel, gamma=0.05, coef0=1, class_weight="balanced", break_ties=True)
        ours = svm.fit(X, y, classes, 1.0, kernel, 0.05, 3, "balanced")
        assert ours.decisions(X) == approx(theirs.fit(X, y).decision_function(X))
        assert np.array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize(("classes", "kernel"), [(2, "rbf"), (2, "linear"), (3, "rbf")])
def test_the_arithmetic_of_each_step_is_the_solvers(classes, kernel):
    X, y = sample(classes)
    model = svm.fit(X, y, classes, 5.0, kernel)
    steps = finish(smo.steps_of(model, X, y))
    for step in steps:
        ways = step.signs * [1, -1]
        room = np.where(ways > 0, 5 - step.before, step.before).min()
        assert step.after == approx(step.before + ways * min(step.wanted, room), abs=1e-3)
    assert steps[-1].machine.decisions(X) == approx(smo.first_pair(model, X, y).decisions(X))
    if kernel == "linear":
        assert model.margin_width() == approx(2 / np.linalg.norm(model.svc.coef_))


def test_a_flat_cut_parts_the_lifted_rings():
    frame = BUILT_IN["circles"].load(n_samples=100).frame
    found = lift(frame[["x1", "x2"]].to_numpy(), frame["y"].to_numpy())
    assert np.array_equal(found.points @ found.normal + found.offset > 0, frame["y"])
    assert found.flat_accuracy < 0.75 and found.lifted_accuracy == 1


def test_separation_is_reported_only_where_there_is_some():
    for seed in range(10):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(100, 2))
        noisy, flag = (X[:, 0] + rng.normal(size=100) > 0).astype(int), np.arange(100) < 10
        assert not logistic.fit(X, noisy, 2, penalty="none").notes
        for columns, y in [(X, X[:, 0] > 0), (np.column_stack([X, flag]), noisy | flag)]:
            assert "separate" in str(
                logistic.fit(columns, y.astype(int), 2, penalty="none").notes[0]
            )


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_a_solver_that_fails_says_so(penalty):
    X, y = sample()
    assert not logistic.fit(X, y, 2, penalty=penalty).notes
    assert "did not converge" in str(
        logistic.fit(X * [1e25, 1, 1, 1], y, 2, penalty=penalty).notes[0]
    )


def test_limits_give_a_sample_or_a_message(monkeypatch):
    X, y = sample(rows=300)
    monkeypatch.setattr(svm, "row_limit", lambda X: 100)
    monkeypatch.setattr(svm, "MOST_STEPS", 20)
    notes = " ".join(map(str, svm.fit(X, y, 2).notes))
    assert "100 of the 300" in notes and "did not converge" in notes
    assert 9999 in kept_rows(np.arange(10_000) // 9999, 2, 10)
    for fit in (svm.fit, logistic.fit):
        with pytest.raises(UserError, match="one class"):
            fit(X, 0 * y, 2)
    with pytest.raises(UserError, match="Lower the degree"):
        linear.fit(X, X[:, 0], 0, 15)


def test_categories_are_found_in_any_one_hot_table():
    rng = np.random.default_rng(0)
    for __ in range(20):
        sizes, numbers = rng.integers(1, 5, rng.integers(4)), rng.integers(1, 3)
        flags = [np.eye(size)[rng.permutation(20) % size] for size in sizes]
        X = np.hstack([rng.normal(size=(20, numbers)), *flags])
        assert [len(each) for each in one_hot_groups(X)] == sizes.tolist()


@pytest.mark.filterwarnings("ignore:Objective did not converge")
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_lasso_path_of_high_powers_is_whole_and_optimal(unit):
    x, noise = np.random.default_rng(0).uniform(0, 6, (2, 100))
    X, y = x[:, None], unit * (np.sin(x) + np.sin(3 * x) / 2 + noise / 10)
    alphas, weights = finish(linear.weight_path(X, y, 15, "l1"))
    Z = linear.regression(1, 15, "none", 0)[:-1].fit_transform(X)
    # The conditions for the optimum: each ratio is within ±1, and is the sign of a weight in use.
    ratios = Z.T @ ((y - y.mean())[:, None] - Z @ weights) / len(y) / alphas
    assert np.abs(ratios).max() < 1.02
    assert ratios[weights != 0] == approx(np.sign(weights[weights != 0]), abs=0.02)
