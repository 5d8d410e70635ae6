"""The decision tree's maths, against scikit-learn, R and the textbook."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from algorithms.trees.path import fit_path
from algorithms.work import afresh, finish
from datasets import BUILT_IN, Recipe, from_table, prepare, read_table
from tests.reference import reference
from ui.prediction.tree import ALGORITHM
from ui.prediction.tree.algorithm import DEFAULTS
from ui.prediction.tree.figures import words
from ui.prediction.tree.figures.diagram import LARGE, SMALL, laid_out, opened


def built_in(name):
    dataset = BUILT_IN[name].load()
    return prepare(dataset, Recipe.of(dataset, task=dataset.task))


def case(seed):
    """Rounded values, so that many splits tie. Every third case predicts numbers."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.choice([50, 100, 200]), rng.integers(1, 5))).round(seed % 2 + 1)
    y, params = X[:, 0] + rng.normal(size=len(X)), {"min_samples_leaf": [1, 1, 1, 4][seed % 4]}
    if seed % 3 == 0:
        return X, y, 0, params, DecisionTreeRegressor(**params, random_state=0)
    params |= {"criterion": ["gini", "entropy"][seed % 2]}
    params |= {"class_weight": "balanced"} if seed % 5 == 0 else {}
    y = np.digitize(y, [0, 1.5][: seed % 3])
    return X, y, y.max() + 1, params, DecisionTreeClassifier(**params, random_state=0)


@pytest.mark.parametrize("seed", range(12))
def test_any_depth_and_pruning_equal_the_library_even_at_a_tie(seed):
    X, y, n_classes, params, theirs = case(seed)
    new = np.random.default_rng(1).normal(size=(200, X.shape[1]))
    for depth in (1, 3, 6, 0):
        theirs.set_params(max_depth=depth or None, ccp_alpha=0)
        ties = theirs.cost_complexity_pruning_path(X, y).ccp_alphas.clip(0)
        for alpha in [0, 0.001, 0.005, 0.01, 0.033, 5, *ties[1::5]]:
            ours = ALGORITHM.fit(X, y, n_classes, max_depth=depth, ccp_alpha=alpha, **params)
            theirs.set_params(ccp_alpha=alpha).fit(X, y)
            expected = theirs.predict_proba(new) if n_classes else theirs.predict(new)
            np.testing.assert_allclose(ours.output(new), expected)
            assert len(ours.tree) == theirs.tree_.node_count
            found = ours.tree.importances(X.shape[1])
            np.testing.assert_allclose(found, theirs.feature_importances_, atol=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_the_best_candidate_is_the_split_that_the_library_made(seed):
    X, y, n_classes, params, __ = case(seed)
    model = ALGORITHM.fit(X, y, n_classes, max_depth=3, **params)
    tree = model.tree
    for number in np.flatnonzero(tree.is_split()):
        below = tree.children(number)
        after = np.average(tree.impurity[below], weights=tree.weight[below])
        best = max(each.gain for each in finish(model.node(number, X, y).best_splits()))
        assert best == approx(tree.impurity[number] - after)


def test_pruning_fits_nothing_new():
    (X, y, n_classes, *__), calls = case(1), []

    def reuse(step, *args, **params):
        calls.append(params)
        return afresh(step, *args, **params)

    sizes = {
        len(ALGORITHM.fit(X, y, n_classes, reuse, ccp_alpha=a).tree) for a in (0, 0.0171, 0.0713)
    }
    assert len(sizes) == 3 and calls == [calls[0]] * 3


@pytest.mark.parametrize("name", ["noisy-binary", "curve"])
def test_the_curves_equal_the_librarys_cross_validation(name):
    data, alphas = built_in(name), np.array([0, 0.0037, 0.023])
    X, y, n_classes = data.X[data.train], data.y[data.train], len(data.classes)
    path = fit_path(X, y, n_classes, list(data.folds(3)), DEFAULTS, [1, 4, 30, 0])
    kind = DecisionTreeClassifier if n_classes else DecisionTreeRegressor

    def error(model, X, y):
        missed = model.predict(X) - y
        return np.mean(missed != 0) if n_classes else np.sqrt(np.mean(missed**2))

    for depth in (1, 4, 0):
        for alpha, found in zip(alphas, path.errors(depth, alphas).T, strict=True):
            model = kind(max_depth=depth or None, ccp_alpha=alpha, random_state=0)
            folds = [error(model.fit(*fold[:2]), *fold[2:]) for fold in data.folds(3)]
            assert found == approx([error(model.fit(X, y), X, y), np.mean(folds)])


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_pima_splits_as_in_r(criterion, scale):
    expected = json.loads(reference("models/expected.json").read_text())["pima"]
    expected = expected[f"tree_{criterion}_depth_2"]
    dataset = from_table(read_table(reference("models/pima.csv").read_bytes(), "pima.csv"))
    features = tuple(dataset.frame.columns.drop("type"))
    data = prepare(dataset, Recipe(features, "type", scale, task="classes", test_size=0))
    model = ALGORITHM.fit(data.X, data.y, 2, max_depth=2, criterion=criterion)
    asked = [words.question(data, model.tree.column[n], model.tree.threshold[n]) for n in (1, 3, 5)]
    assert [each.replace("≤", "<") for each in asked] == expected["splits"]
    assert np.mean(model.predict(data.X) == data.y) == approx(expected["train_accuracy"])


def test_play_tennis_grows_the_textbooks_tree():
    data = built_in("play-tennis")
    model = ALGORITHM.fit(data.X, data.y, 2, branching="many", criterion="entropy")
    gains = [each.gain for each in finish(model.node(0, data.X, data.y).best_splits())]
    assert gains == approx([0.2467, 0.0292, 0.1518, 0.0481], abs=5e-5)
    leaves = np.flatnonzero(~model.tree.is_split())
    rules = {words.rule_of(data, model.tree, n): model.tree.values[n, 1] for n in leaves}
    assert rules == {
        "outlook is overcast": 1,
        "outlook is rain and wind is strong": 0,
        "outlook is rain and wind is weak": 1,
        "outlook is sunny and humidity is high": 0,
        "outlook is sunny and humidity is normal": 1,
    }
    fog = data.transform(data.dataset.frame[:1].assign(outlook="fog"))
    assert model.output(fog)[0] == approx([5 / 14, 9 / 14])
    # The tree's four extra leaves remove all 0.9403 bits, which is 0.2351 for each.
    assert [len(model.tree.pruned(alpha)) for alpha in (0.235, 0.236)] == [8, 1]


@pytest.mark.parametrize("seed", range(4))
def test_id3_splits_on_the_most_mutual_information(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers([1, 2, 3, 12], size=(80, 4))).astype(str)
    X, y = pd.get_dummies(frame).to_numpy(float), rng.integers(3, size=80)
    tree = ALGORITHM.fit(X, y, 3, branching="many", criterion="entropy").tree
    for number in np.flatnonzero(tree.is_split()):
        rows, below = tree.reaches(number, X), tree.children(number)
        best = max(mutual_info_score(frame[name][rows], y[rows]) for name in frame) / np.log(2)
        after = np.average(tree.impurity[below], weights=tree.weight[below])
        assert entropy(np.bincount(y[rows]), base=2) - after == approx(best)
    for number in range(len(tree)):
        assert number in laid_out(opened(tree, number, LARGE))


def test_every_node_of_a_large_tree_can_be_opened():
    X, y, *__ = case(3)
    tree = ALGORITHM.fit(X, y, 0).tree
    for number in range(len(tree)):
        below = opened(tree, number, SMALL)
        places = laid_out(below)
        assert {number, *tree.children(number)} <= set(places)
        assert len(places) - len(below) <= SMALL.leaves
