"""A first view that suits any predicting model."""

from typing import Any

from ui.charts.board import Board, Chart
from ui.prediction.figures.boundary import boundary
from ui.prediction.figures.classes import confusion_chart
from ui.prediction.figures.findings import standing
from ui.prediction.figures.residuals import residual_charts
from ui.prediction.scene import Scene


def overview(scene: Scene[Any]) -> Board:
    beside = confusion_chart(scene) if scene.n_classes else residual_charts(scene)[0]
    return Board([Chart(boundary(scene), 1.2), beside], scene.headline(), standing(scene))
