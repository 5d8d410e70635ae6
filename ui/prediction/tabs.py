"""The choice of algorithm and the tabs that any prediction lab has."""

from collections.abc import Callable, Mapping
from typing import Any

from algorithms.params import Number
from algorithms.work import Array
from ui.charts.board import Board
from ui.charts.component import show_live
from ui.controls.panel import Panel
from ui.page.tabs import show_in_tab, tab_key
from ui.prediction.figures.classes import classes_board
from ui.prediction.figures.residuals import residuals_board
from ui.prediction.scene import Scene
from ui.prediction.settings import THRESHOLD


def slider_tab(
    panel: Panel, scene: Scene[Any], slider: Number, draw: Callable[[Scene[Any], Any], Board]
) -> None:
    """A board that follows one slider of its own."""
    name = slider.name
    if name not in panel.controls:  # a replay may have the slider already
        panel.add(slider, scene.data.train, width=360)
    key, cells = tab_key(panel), scene.data.X.size
    show_live(panel, key, lambda settings: draw(scene, settings[name]), cells, sliders=[name])


def scores_tab(panel: Panel, scene: Scene[Any], rivals: Mapping[str, Array] | None = None) -> None:
    """Confusion, ROC and the threshold for classes; residuals and any `rivals` for numbers."""
    if scene.n_classes == 2:
        slider_tab(panel, scene, THRESHOLD, classes_board)
    else:
        board = classes_board(scene) if scene.n_classes else residuals_board(scene, rivals)
        show_in_tab(panel, board)
