import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import ensemble
from sklearn.datasets import load_diabetes, load_iris, make_classification, make_gaussian_quantiles
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from algorithms.boosting import adaboost, insight, learners
from algorithms.boosting.trees import check_memory, check_size
from algorithms.prediction.metrics import score
from algorithms.text import UserError
from algorithms.work import afresh, finish
from datasets import BUILT_IN, Recipe, prepare
from tests.reference import reference
from ui.labs.boosting.algorithms import ALGORITHMS
from ui.labs.boosting.path import path_of
from ui.prediction.scene import error_curves

IRIS = load_iris(return_X_y=True)
DIABETES = load_diabetes(return_X_y=True)
BINARY = make_classification(300, 5, flip_y=0.1, random_state=0)


def fit(name, X, y, **params):
    y = np.asarray(y)
    count = int(y.max()) + 1 if y.dtype.kind == "i" else 0
    return finish(ALGORITHMS[name].fit(np.asarray(X, dtype=float), y, count, **params))


def built_in(name, **changes):
    dataset = BUILT_IN[name].load()
    return prepare(dataset, Recipe.of(dataset, task=dataset.task, **changes))


def curves(name, X, y, train, **params):
    """The model, and its training and test error by round, where the first rows train."""
    model = fit(name, X[:train], y[:train], **params)
    return model, error_curves(model, X, y, np.arange(train, len(y)), range(1, model.stages + 1))


@pytest.mark.parametrize("variant", ["SAMME", "SAMME.R"])
@pytest.mark.parametrize("name", ["binary", "quantiles3"])
def test_every_round_equals_the_reference(name, variant):
    frame = pd.read_csv(reference(f"adaboost/{name}.csv"))
    expected = json.loads(reference(f"adaboost/{name}.json").read_text())[variant]
    X, y = frame.drop(columns=["y", "split"]).to_numpy(), frame["y"].to_numpy()
    train = int((frame["split"] == "train").sum())
    model, errors = curves(variant.lower().replace(".", "-"), X, y, train)
    assert errors[0] == approx(expected["staged_train_error"])
    assert errors[1] == approx(expected["staged_test_error"])
    assert model.alphas == approx(expected["estimator_weights"])
    assert model.errors == approx(expected["estimator_errors"])
    assert model.output(X[train:]) == approx(np.array(expected["test_predict_proba"]))


@pytest.mark.parametrize(
    "name, rate, expected", [("samme-r", 1.0, [0.2716, 0.2767]), ("samme", 1.5, [0.3844, 0.3282])]
)
def test_the_classic_gaussian_quantiles(name, rate, expected):
    X, y = make_gaussian_quantiles(n_samples=13_000, n_features=10, n_classes=3, random_state=1)
    errors = curves(name, X, y, 3000, n_estimators=100, learning_rate=rate, max_depth=2)[1]
    assert errors[1, [49, 99]] == approx(expected, abs=0.005)


@pytest.mark.parametrize("seed", range(12))
def test_stumps_equal_the_library_even_with_ties(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(20, 260), rng.integers(1, 5))).round(seed % 3)
    X = np.column_stack([X, X[:, 0] * (seed % 2), np.ones(len(X))])
    y = (X[:, 0] + rng.normal(size=len(X))).argsort().argsort() * (2 + seed % 4) // len(X)
    rate = [0.3, 1.0, 2.5][seed // 4]
    ours = fit("samme", X, y, n_estimators=30, learning_rate=rate, seed=seed)
    theirs = ensemble.AdaBoostClassifier(n_estimators=30, learning_rate=rate, random_state=seed)
    theirs.fit(X, y)
    assert ours.alphas.tolist() == theirs.estimator_weights_[: len(theirs.estimators_)].tolist()
    new = rng.normal(size=(300, X.shape[1]))
    assert ours.output(new) == approx(theirs.predict_proba(new))


@pytest.mark.parametrize(
    "limit",
    [
        *({"min_samples_leaf": rows} for rows in (9, 30, 31)),
        *({"min_weight_fraction_leaf": share} for share in (0.2, 0.45, 0.5)),
        *({"min_samples_split": rows} for rows in (60, 61)),
        {"max_leaf_nodes": 3},
    ],
)
def test_stumps_with_a_size_limit_equal_the_librarys(limit):
    rng, options = np.random.default_rng(0), {"max_depth": 1, **limit}
    for draw in range(12):
        X, y = rng.normal(size=(60, 2)).astype(np.float32), rng.integers(2 + draw % 2, size=60)
        weights = rng.dirichlet(np.ones(60)) if draw % 3 else np.full(60, 1 / 60)
        ours = learners.classifier(X, y, options, np.random.RandomState(draw))(weights)
        seed = np.random.RandomState(draw).randint(2**31 - 1)
        theirs = DecisionTreeClassifier(**options, random_state=seed).fit(X, y, weights)
        assert ours.predict(X) == approx(theirs.predict_proba(X))


@pytest.mark.parametrize(
    "data, params, learner",
    [
        (IRIS, {}, None),
        (BINARY, {"learner": "linear"}, LogisticRegression(C=300, max_iter=500)),
        (
            BINARY,
            {"max_depth": 4, "max_features": "2", "min_samples_split": 30, "max_leaf_nodes": 6},
            DecisionTreeClassifier(
                max_depth=4, max_features=2, min_samples_split=30, max_leaf_nodes=6
            ),
        ),
        (
            BINARY,
            {"min_samples_leaf": 40, "min_weight_fraction_leaf": 0.2},
            DecisionTreeClassifier(max_depth=1, min_samples_leaf=40, min_weight_fraction_leaf=0.2),
        ),
        (DIABETES, {"loss": "linear"}, None),
        (DIABETES, {"loss": "square", "max_depth": 1}, DecisionTreeRegressor(max_depth=1)),
        (DIABETES, {"loss": "exponential", "learner": "linear"}, LinearRegression()),
    ],
)
def test_adaboost_equals_the_library_at_every_round(data, params, learner):
    (X, y), shared = data, {"n_estimators": 30, "learning_rate": 0.7}
    if "loss" in params:
        ours, theirs = (
            fit("r2", X, y, **shared, **params),
            ensemble.AdaBoostRegressor(loss=params["loss"]),
        )
    else:
        ours, theirs = fit("samme", X, y, **shared, **params), ensemble.AdaBoostClassifier()
    theirs.set_params(estimator=learner, random_state=0, **shared).fit(X, y)
    staged = np.array(list(ours.predictions(X, range(1, ours.stages + 1))))
    np.testing.assert_allclose(staged, list(theirs.staged_predict(X)))
    assert ours.predict(X) == approx(theirs.predict(X))
    if "learner" not in params:
        assert insight.importances(ours, ours.stages, X) == approx(theirs.feature_importances_)


@pytest.mark.parametrize("data", [IRIS, BINARY, DIABETES])
@pytest.mark.parametrize("name, stem", [("gbdt", "GradientBoosting"), ("forest", "RandomForest")])
def test_an_earlier_stage_is_the_library_with_fewer_trees(name, stem, data):
    (X, y), numbers = data, data is DIABETES
    ours = fit(name, X, y, n_estimators=32, max_features="sqrt")
    kind = getattr(ensemble, stem + ("Regressor" if numbers else "Classifier"))
    theirs = kind(n_estimators=28, max_features="sqrt", random_state=0).fit(X, y)
    assert ours.output(X, 28) == approx(theirs.predict(X) if numbers else theirs.predict_proba(X))
    assert insight.importances(ours, 28, X) == approx(theirs.feature_importances_)


def assert_path_equals_one_fit(name, X, y, **params):
    count = int(y.max()) + 1 if y.dtype.kind == "i" else 0
    path = path_of(ALGORITHMS[name], X, y, np.arange(len(y)), count, params)
    whole = fit(name, X, y, **params)
    assert path.stages == len(path.learners) == whole.stages
    assert list(map(str, path.notes)) == list(map(str, whole.notes))
    np.testing.assert_array_equal(path.alphas, whole.alphas)
    np.testing.assert_array_equal(path.errors, whole.errors)
    stages = range(1, whole.stages + 1)
    np.testing.assert_array_equal(list(path.outputs(X, stages)), list(whole.outputs(X, stages)))
    np.testing.assert_array_equal(*(insight.importances(m, m.stages, X) for m in (path, whole)))
    return path


@pytest.fixture
def stretches(monkeypatch):
    """Sets the rounds in a stretch."""
    monkeypatch.setattr("ui.labs.boosting.path.run", afresh)
    monkeypatch.setattr("ui.labs.boosting.path.SMALL_CELLS", 0)
    return lambda rounds: monkeypatch.setattr("ui.labs.boosting.path.SHORT_STRETCH", rounds)


@pytest.mark.parametrize("name", ["samme", "samme-r", "r2", "gbdt", "bagging", "forest"])
def test_a_path_in_stretches_equals_one_fitted_at_once(name, stretches):
    stretches(3)
    tasks = ALGORITHMS[name].tasks
    for X, y in [IRIS] * ("classes" in tasks) + [DIABETES] * ("numbers" in tasks):
        params = {"max_depth": 2, "max_features": "sqrt", "seed": 3}
        # The second length goes on from the first one's cached stretches.
        for count in (6, 9):
            assert_path_equals_one_fit(name, X[::2], y[::2], n_estimators=count, **params)


@pytest.mark.parametrize("name, rounds", [("samme", 2), ("samme-r", 3), ("r2", 2)])
def test_a_path_stops_early_where_one_fit_does(name, rounds, stretches):
    stretches(rounds)
    at_an_end = set()  # whether each stop after the first stretch came at the end of one
    for seed in range(12):
        rng = np.random.default_rng(seed)
        X, y = rng.normal(size=(12, 2)), rng.normal(size=12)
        y = y if name == "r2" else (y > np.median(y)).astype(int)
        depth = 1 if name == "r2" else 3
        path = assert_path_equals_one_fit(name, X, y, n_estimators=12, max_depth=depth)
        if path.notes and path.stages > rounds:
            at_an_end.add(path.stages % rounds == 0)
    assert at_an_end == {False, True}


def test_a_path_that_overflows_ends_where_one_fit_does(stretches):
    stretches(25)
    X, y = DIABETES[0][:8, :2], DIABETES[1][:8] * 1e100
    path = assert_path_equals_one_fit("gbdt", X, y, n_estimators=75, learning_rate=10)
    assert 25 < path.stages < 75 and path.notes


def test_a_later_fit_leaves_its_start_unchanged():
    X, y = BINARY
    for name in ("samme", "gbdt", "bagging", "forest"):
        start = fit(name, X, y, n_estimators=2, max_depth=2)
        one, other = (fit(name, X, y, n_estimators=4, max_depth=2, start=start) for _ in range(2))
        np.testing.assert_array_equal(one.output(X), other.output(X))


def test_a_stage_adds_only_the_votes_since_the_last_checkpoint(stretches, monkeypatch):
    stretches(30)
    X, y = BINARY
    short, long = (
        path_of(ALGORITHMS["bagging"], X, y, np.arange(60), 2, {"n_estimators": count})
        for count in (30, 60)
    )
    expected = list(long.outputs(X, range(1, 61)))
    asked, votes = [], type(long).votes
    monkeypatch.setattr(type(long), "votes", lambda *given: asked.append(1) or votes(*given))
    for model, stage, added in [(short, 27, 27), (long, 55, 30), (long, 52, 2), (long, 25, 0)]:
        asked.clear()
        assert (model.output(X, stage) == expected[stage - 1]).all() and len(asked) == added


@pytest.mark.parametrize("depth, rounds", [(1, 500), (2, 200)])
def test_moving_n_estimators_fits_no_round_twice(depth, rounds, monkeypatch):
    fitted = []
    monkeypatch.setattr("ui.labs.boosting.path.run", afresh)  # a worker would count for itself

    def counting(*arguments):
        learn = learners.classifier(*arguments)
        return lambda weights: fitted.append(1) or learn(weights)

    monkeypatch.setattr(adaboost, "classifier", counting)
    X, y = make_classification(200, flip_y=0.3, random_state=depth)
    for count in (50, 3, 160, 99, 200):
        params = {"n_estimators": count, "max_depth": depth}
        assert path_of(ALGORITHMS["samme"], X, y, np.arange(200), 2, params).stages >= count
    assert len(fitted) == rounds


def test_ten_points():
    data = built_in("ten-points")
    model, errors = curves("samme", data.X, data.y, 10, n_estimators=3)
    assert model.errors == approx([0.3, 0.2143, 0.1818], abs=5e-5)
    assert model.alphas / 2 == approx([0.4236, 0.6496, 0.7520], abs=5e-5)
    assert errors[0].tolist() == [0.3, 0.3, 0]
    # x = 0 is right in rounds 1 and 2, and wrong in round 3.
    margin = insight.margins(model.support(data.X, 3), data.y)[0]
    assert margin == approx((0.4236 + 0.6496 - 0.7520) / (0.4236 + 0.6496 + 0.7520), abs=1e-4)


def test_adaboost_overfits_noisy_labels():
    data = built_in("noisy-labels")
    test = curves("samme", data.X, data.y, 300, n_estimators=500, max_depth=2)[1][1]
    assert test[[0, -1]] == approx([0.223, 0.310], abs=0.001)


def test_samme_r_does_not_always_win():
    data = built_in("noisy-binary")
    ends = [curves(name, data.X, data.y, 400)[1][1, -1] for name in ("samme", "samme-r")]
    assert ends == approx([0.235, 0.28])


def test_boston_medians_over_fifty_seeds():
    data = built_in("boston", features=BUILT_IN["boston"].load().frame.columns[:13], scale="none")
    X, y, train, test = data.X, data.y, data.train, data.test
    for name, params, expected in [("tree", {}, 0.51), ("r2", {"n_estimators": 30}, 0.66)]:
        models = (fit(name, X[train], y[train], seed=seed, **params) for seed in range(50))
        scores = [score(y[test], model.predict(X[test]), 0) for model in models]
        assert np.median(scores) == approx(expected, abs=0.005)


@pytest.mark.parametrize("name", ["samme", "samme-r"])
def test_boosting_says_why_it_cannot_start_or_go_on(name):
    with pytest.raises(UserError, match=r"no better than chance.*depth 2"):
        fit(name, [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    model = fit(name, [[0], [1], [2], [3]], [0, 0, 1, 1])
    assert model.stages == 1 and "no mistake" in str(model.notes[0])


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if name != "r2"])
def test_a_class_without_training_rows_is_never_predicted(name):
    X, y = BINARY
    gapped, plain = fit(name, X, 2 * y), fit(name, X, y)
    assert gapped.output(X)[:, [0, 2]] == approx(plain.output(X))
    assert next(gapped.predictions(X, [1])).tolist() == (2 * plain.predict(X, 1)).tolist()


def test_bias_and_variance_add_up_to_the_error():
    guesses, y = np.array([[0, 1, 2], [0, 2, 2], [1, 2, 2], [0, 2, 2]]), np.array([0, 1, 0])
    assert sum(insight.decompose(guesses, y, 3)) == approx(np.mean(guesses != y))
    assert insight.decompose(guesses[:, 2:], y[2:], 3) == (1, 0)
    assert insight.decompose(np.array([[1.0], [5.0]]), np.array([2.0]), 0) == (1, 4)


def test_what_would_not_fit_is_refused():
    X, y = np.random.default_rng(0).normal(size=(2, 12_000))
    with pytest.raises(UserError, match="60 MB"):
        check_memory(61e6, memory=10**9)
    with pytest.raises(UserError, match="480 MB"):  # with any amount of memory
        fit("forest", X[:, None], y, n_estimators=500)
    with pytest.raises(UserError, match="200,000 rows"):
        check_size(np.zeros((200_001, 1)), 0, memory=10**9)
    with pytest.raises(UserError, match="1,600,000 rows"):  # with any amount of memory
        fit("r2", np.zeros((1_600_001, 1)), np.zeros(1_600_001))
    check_size(np.broadcast_to(0.0, (284_807, 30)), 2, memory=8 * 10**9)
