"""The picture on the home page."""

from datasets import BUILT_IN, Recipe, prepare
from ui.charts.board import Figure
from ui.labs.network.scene import scene_of
from ui.prediction.figures.boundary import boundary


def preview() -> Figure:
    dataset = BUILT_IN["spirals"].load(n_samples=200)
    data = prepare(dataset, Recipe.of(dataset, task="classes", test_size=0.0))
    params = {
        "epochs": 250,
        "hidden_layer_sizes": "12,12",
        "learning_rate": 0.03,
        "batch_size": 100,
    }
    return boundary(scene_of(data, {"algorithm": "mlp"}, params))
