import base64
import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pytest import approx
from sklearn import metrics as library
from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from algorithms.prediction import metrics
from algorithms.prediction.leaks import giveaways
from algorithms.work import finish
from datasets import BUILT_IN, Recipe, prepare
from ui.charts.board import Gesture
from ui.charts.marks import PALETTE
from ui.charts.view import view_of
from ui.labs.boosting.algorithms import ALGORITHMS
from ui.labs.boosting.scene import scene_of
from ui.prediction.figures.boundary import boundary, rgb
from ui.prediction.figures.classes import classes_board
from ui.prediction.figures.search import search_board
from ui.prediction.fitting import searched
from ui.runtime.jobs import watching
from ui.runtime.progress import TooSlowError


def built_in(name, **changes):
    dataset = BUILT_IN[name].load()
    return prepare(dataset, Recipe.of(dataset, task=dataset.task, **changes))


def scene_on(name):
    data = built_in(name)
    return scene_of(
        data, view_of(data, {}), {}, ALGORITHMS["samme"], {"n_estimators": 9, "max_depth": 1}
    )


@pytest.mark.parametrize("count", [2, 4])
def test_class_metrics_equal_the_library(count):
    rng = np.random.default_rng(count)
    y, output = rng.integers(count, size=200), rng.dirichlet(np.ones(count), 200)
    predicted = output.argmax(axis=1)
    found = metrics.class_metrics(y, output, predicted)
    assert found["f1"] == approx(
        library.f1_score(y, predicted, average="binary" if count == 2 else "macro")
    )
    scores = output[:, 1] if count == 2 else output
    assert found["roc_auc"] == approx(library.roc_auc_score(y, scores, multi_class="ovr"))
    assert metrics.score(y, predicted, count) == approx(library.accuracy_score(y, predicted))
    counts = metrics.confusion(y, predicted, count)
    assert (counts == library.confusion_matrix(y, predicted)).all()
    rates = library.precision_recall_fscore_support(y, predicted, average=None)[:3]
    assert metrics.class_rates(counts) == approx(np.transpose(rates))


def test_number_metrics_by_hand():
    y, output = np.array([1.0, 2, 6]), np.array([1.0, 3, 4])
    assert metrics.number_metrics(y, output) == approx(
        {"r2": 9 / 14, "rmse": (5 / 3) ** 0.5, "mae": 1}
    )
    assert (metrics.score(y, output, 0), metrics.error(y, output, 0)) == approx(
        (9 / 14, (5 / 3) ** 0.5)
    )
    assert metrics.number_metrics(y[:1], output[:1])["r2"] is None


@pytest.mark.parametrize(
    "name, algorithm, model",
    [("wine", "samme", AdaBoostClassifier), ("diabetes", "r2", AdaBoostRegressor)],
)
def test_the_grid_equals_the_library(name, algorithm, model):
    data, grid = (
        built_in(name, scale="none"),
        {"learning_rate": [0.3, 1.0], "n_estimators": [2, 5, 9]},
    )
    ours = searched(ALGORITHMS[algorithm], data, 3, {}, grid)
    theirs = GridSearchCV(model(random_state=0), grid, cv=3).fit(
        data.X[data.train], data.y[data.train]
    )
    assert ours.means.ravel() == approx(theirs.cv_results_["mean_test_score"])
    assert ours.settings(ours.best) == theirs.best_params_
    turned = dict(reversed(grid.items()))
    assert searched(ALGORITHMS[algorithm], data, 3, {}, turned).means == approx(ours.means.T)


def test_cross_validation_prepares_each_fold_anew():
    data, raw = built_in("wine"), built_in("wine", scale="none")
    model = make_pipeline(StandardScaler(), DecisionTreeClassifier(random_state=0))
    expected = cross_val_score(model, raw.X[raw.train], raw.y[raw.train], cv=4)
    assert searched(ALGORITHMS["tree"], data, 4, {}, {}).scores == approx(expected)


def test_a_search_reports_progress_and_can_be_stopped():
    data, shares = built_in("moons"), []

    def report(share):
        shares.append(share)
        if share > 0.5:
            raise TooSlowError

    with pytest.raises(TooSlowError), watching(report):
        searched(ALGORITHMS["samme"], data, 3, {"n_estimators": 5}, {"max_depth": [1, 2]})
    assert shares == sorted(shares) and shares[-1] == 4 / 6


def test_a_click_on_the_heatmap_uses_that_cell():
    scene, grid = scene_on("moons"), {"n_estimators": [1, 4, 8], "max_depth": [1, 2]}
    search = searched(scene.algorithm, scene.data, 3, scene.params, grid)
    (chart,) = search_board(scene, search, scene.model).charts
    assert chart.on_click(Gesture(1.8, 0.3)) == {"n_estimators": 8, "max_depth": 1}
    assert chart.figure["data"][0]["z"][0, 2] == search.means[2, 0]


def test_only_a_feature_that_gives_the_target_away_is_named():
    rng = np.random.default_rng(0)
    amount = rng.normal(size=500)
    rare = (amount > 2).astype(int)
    frame = pd.DataFrame({"id": range(500), "related": amount + rng.normal(size=500)})
    frame = frame.assign(refund=np.where(rare, "yes", None), cents=100 * amount)
    assert list(finish(giveaways(frame.drop(columns="cents"), rare, 2))) == ["refund"]
    assert list(finish(giveaways(frame, amount, 0))) == ["cents"]


@pytest.mark.parametrize("name", ["moons", "iris"])
def test_the_picture_has_the_predicted_colour_at_each_place(name):
    scene = scene_on(name)
    drawn = boundary(scene)["layout"]
    (image,) = drawn["images"]
    file = io.BytesIO(base64.b64decode(image["source"].partition(",")[2]))
    pixels = np.array(Image.open(file).convert("RGBA"))
    down, across = np.random.default_rng(0).integers(len(pixels), size=(2, 100))
    x = image["x"] + (across + 0.5) / len(pixels) * image["sizex"]
    y = image["y"] - (down + 0.5) / len(pixels) * image["sizey"]
    predicted = scene.model.predict(scene.view.lift(np.column_stack([x, y])), scene.stage)
    assert (pixels[down, across, :3] == rgb(PALETTE)[predicted]).all()
    assert ("slice" in drawn["title"]["subtitle"]["text"]) == (name == "iris")


def test_the_threshold_moves_the_confusion_matrix():
    scene = scene_on("noisy-binary")
    y, chance = scene.y[scene.data.test], scene.output[scene.data.test, 1]
    for threshold in (0, 0.45, 0.5, 1):
        counts = classes_board(scene, threshold).charts[0].figure["data"][0]["z"]
        assert (counts == library.confusion_matrix(y, chance > threshold)).all()
