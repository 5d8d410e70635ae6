"""The replays of bagging, forests and gradient boosting."""

import json

import numpy as np
import pytest
from pytest import approx
from sklearn import ensemble

from algorithms.boosting import insight
from ui.charts.wire import encode
from ui.labs.boosting.figures.bagging_replay import voting
from ui.labs.boosting.figures.rows import describe
from ui.labs.boosting.lab import LAB
from ui.labs.boosting.scene import draws_of, rival


def scene_on(dataset, algorithm, **settings):
    return LAB.fit_link({"dataset": dataset, "algorithm": algorithm, **settings})


@pytest.mark.parametrize(
    ("dataset", "name", "model"),
    [
        ("iris", "bagging", ensemble.BaggingClassifier()),
        ("iris", "forest", ensemble.RandomForestClassifier()),
        ("curve", "bagging", ensemble.BaggingRegressor()),
    ],
)
def test_the_draws_are_the_trees_own_and_give_the_librarys_out_of_bag_votes(dataset, name, model):
    scene = scene_on(dataset, name, n_estimators=30)
    X, y, draws = scene.data.X[scene.data.train], scene.y[scene.data.train], draws_of(scene)
    for index in (0, 29):
        tree = insight.nodes_of(scene.model, index)
        leaves = ~tree.is_split()
        assert np.bincount(tree.apply(X), draws[index])[leaves] == approx(tree.weight[leaves])
    model.set_params(n_estimators=30, oob_score=True, random_state=0).fit(X, y)
    expected = model.oob_decision_function_ if scene.n_classes else model.oob_prediction_
    assert list(insight.out_of_bag(scene.model, X, draws))[-1][1] == approx(expected)


@pytest.mark.parametrize("dataset", ["curve", "moons", "iris"])
def test_each_tree_is_fitted_to_the_residuals_that_are_shown(dataset):
    scene = scene_on(dataset, "gbdt", n_estimators=4, max_depth=1)
    X, y, count = scene.data.X[scene.data.train], scene.y[scene.data.train], scene.n_classes
    for index, left in enumerate(insight.residuals(scene.model, X, y, 3)):
        tree = insight.nodes_of(scene.model, index)
        inside = left[tree.reaches(1, X)]
        leaf = inside.mean()
        if count:
            leaf /= np.mean(abs(inside) * (1 - abs(inside))) * (
                count / (count - 1) if count > 2 else 1
            )
        assert [tree.impurity[0], tree.values[1]] == approx([left.var(), leaf])


@pytest.mark.parametrize(
    ("dataset", "name", "rounds"),
    [
        ("ten-points", "bagging", 60),
        ("iris", "forest", 3),
        ("surface", "forest", 2),
        ("curve", "gbdt", 60),
        ("iris", "gbdt", 3),
        ("play-tennis", "gbdt", 2),
        ("ten-points", "samme", 3),
    ],
)
def test_a_replay_marks_its_code_and_ends_on_the_result(dataset, name, rounds):
    scene = scene_on(dataset, name, n_estimators=rounds)
    frames = json.loads(encode(LAB.display_of(name).replay(scene)))["frames"]
    assert len(frames) <= 150 and frames[-1]["sentence"].endswith(f"{scene.judged_score()[1]}.")
    assert all(5 <= len(each["code"]) <= 10 and each["code"][each["line"]] for each in frames)
    compile("\n".join(frames[0]["code"]), "steps", "exec")


def test_the_first_view_beats_one_tree():
    scene = scene_on(LAB.dataset, "samme")
    assert scene.score(scene.judged) > rival(scene, "tree").score(scene.judged)


def test_a_stump_on_a_category_reads_as_a_sentence():
    scene = scene_on("play-tennis", "samme", class_weight="balanced")
    assert describe(scene, scene.model.learners[0]) == "yes if outlook is overcast, otherwise no"


def test_a_tied_vote_has_no_leader():
    scene = LAB.fit_link({"dataset": "ten-points", "algorithm": "bagging", "n_estimators": 2})
    unseen = np.arange(0), np.zeros((0, 2))
    assert "tied" in voting(scene, 0, np.eye(2), unseen)[0]
    assert "leads" in voting(scene, 0, np.eye(2)[[0, 0]], unseen)[0]
