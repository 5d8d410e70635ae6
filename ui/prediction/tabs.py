"""The choice of algorithm and the tabs that any prediction lab has."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from algorithms.params import Number
from algorithms.prediction.family import Algorithm
from algorithms.text import Phrase, UserError
from algorithms.work import Array
from datasets import Prepared
from ui.controls import Panel
from ui.figures.board import Board
from ui.figures.prediction.classes import THRESHOLD, classes_board
from ui.figures.prediction.residuals import residuals_board
from ui.figures.prediction.scene import Scene
from ui.markdown import plain
from ui.stage import show, show_live

Tab = tuple[Phrase, Callable[[Panel, Scene[Any]], None]]


def suited(algorithms: Mapping[str, Algorithm], data: Prepared) -> dict[str, Algorithm]:
    """Those that can predict this target, for `panel.add_algorithm`."""
    return {name: each for name, each in algorithms.items() if data.recipe.task in each.tasks}


def board_tab(draw: Callable[[Scene[Any]], Board]) -> Callable[[Panel, Scene[Any]], None]:
    return lambda panel, scene: show(panel, f"tab_{panel['tab']}", draw(scene))


def slider_tab(
    panel: Panel, scene: Scene[Any], slider: Number, draw: Callable[[Scene[Any], Any], Board]
) -> None:
    """A board that follows one slider of its own."""
    name = slider.name
    if name not in panel.values:  # a replay may have the slider already
        panel.add(slider, scene.data.train, width=360)
    key, cells = f"tab_{panel['tab']}", scene.data.X.size
    show_live(panel, key, lambda settings: draw(scene, settings[name]), cells, sliders=[name])


def scores_tab(panel: Panel, scene: Scene[Any], rivals: Mapping[str, Array] | None = None) -> None:
    """Confusion, ROC and the threshold for classes; residuals and any `rivals` for numbers."""
    if scene.n_classes == 2:
        slider_tab(panel, scene, THRESHOLD, classes_board)
    else:
        board = classes_board(scene) if scene.n_classes else residuals_board(scene, rivals)
        show(panel, "tab_scores", board)


def show_tabs(panel: Panel, scene: Scene[Any], tabs: Mapping[str, Tab]) -> None:
    """Only the open tab does any work."""
    token, place = panel.tabs({name: title for name, (title, __) in tabs.items()})
    with place:
        try:
            tabs[token][1](panel, scene)
        except UserError as error:
            # At the top of the page it would be out of sight, and would seem to be about the model.
            st.error(plain(error))
