"""A first view that suits any predicting model."""

from typing import Any

from algorithms.prediction.metrics import confusion
from ui.charts.board import Board, Chart
from ui.prediction.figures.boundary import boundary
from ui.prediction.figures.classes import confusion_chart
from ui.prediction.figures.findings import standing
from ui.prediction.figures.residuals import residual_charts
from ui.prediction.scene import Scene


def overview(scene: Scene[Any]) -> Board:
    if scene.n_classes:
        truth, predicted = scene.y[scene.judged], scene.predicted[scene.judged]
        beside = confusion_chart(scene, confusion(truth, predicted, scene.n_classes))
    else:
        beside = residual_charts(scene)[0]
    return Board([Chart(boundary(scene), 1.2), beside], scene.headline(), standing(scene))
