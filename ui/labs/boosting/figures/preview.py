"""The picture on the home page."""

from algorithms.boosting import ALGORITHMS
from datasets import BUILT_IN, Recipe, prepare
from ui.charts.board import Figure
from ui.charts.view import view_of
from ui.labs.boosting.scene import scene_of
from ui.prediction.figures.boundary import boundary


def preview() -> Figure:
    dataset = BUILT_IN["moons"].load(n_samples=200)
    data = prepare(dataset, Recipe.of(dataset, task="classes", test_size=0.0))
    params = {"n_estimators": 50, "max_depth": 1}
    return boundary(scene_of(data, view_of(data, {}), {}, ALGORITHMS["samme"], params))
