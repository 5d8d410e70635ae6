"""The boosting lab's declaration."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.boosting import adaboost
from algorithms.params import Settings
from algorithms.text import UserError
from datasets import Prepared
from ui.algorithm import Display
from ui.charts.board import Board, Figure
from ui.charts.component import show_notes
from ui.charts.view import view_of
from ui.controls.panel import Panel
from ui.export.results import Export
from ui.labs.boosting.algorithms import ALGORITHMS, MOST_ROUNDS
from ui.labs.boosting.exercises import EXERCISES
from ui.labs.boosting.export import export_of, notes_of
from ui.labs.boosting.figures.bagging_replay import bagging_replay
from ui.labs.boosting.figures.gradient_replay import gradient_replay
from ui.labs.boosting.figures.overview import overview, path_board
from ui.labs.boosting.figures.replay import replay
from ui.labs.boosting.figures.votes import ROW
from ui.labs.boosting.path import is_small, path_of
from ui.labs.boosting.scene import Boosted, scene_of
from ui.labs.boosting.tabs import boston_link, tabs_of, tree_tabs
from ui.prediction import tree
from ui.prediction.figures.boundary import boundary
from ui.prediction.figures.summary import summary_board
from ui.prediction.lab import PredictionLab, target_notes
from ui.prediction.scene import Scene, threshold_of
from ui.prediction.summary import show_drivers
from ui.runtime.turns import others_came


def fit_ahead(scene: Boosted) -> None:
    """Once the page is drawn, finish the path for a visitor who has moved `n_estimators`.

    Doing it for everyone would be five times the work, for rounds that most never look at.
    It is left out when others are waiting for the server.
    """
    data, rounds = scene.data, scene.params.get("n_estimators")
    if rounds is None or st.session_state.setdefault("_first_rounds", rounds) == rounds:
        return
    if is_small(data.X, data.train, scene.n_classes) and not others_came():
        params = {**scene.params, "n_estimators": MOST_ROUNDS}
        with suppress(UserError):  # too large a path is reported if the visitor asks for it
            path_of(scene.algorithm, data.X, scene.y, data.train, scene.n_classes, params)


class BoostingLab(PredictionLab):
    name = "boosting"
    dataset = "parallel-bands"
    algorithms = ALGORITHMS
    display = Display(overview, tabs_of)
    displays = {
        **dict.fromkeys(adaboost.MODELS, replace(display, replay=replay)),
        **dict.fromkeys(["bagging", "forest"], replace(display, replay=bagging_replay)),
        "gbdt": replace(display, replay=gradient_replay),
        "tree": replace(tree.DISPLAY, tabs=tree_tabs),
    }
    exercises = EXERCISES

    def grows_trees(self, name: str) -> bool:
        return True

    def fit(self, data: Prepared, settings: Settings) -> Scene[Any]:
        if settings["algorithm"] == tree.ALGORITHM.name:
            return super().fit(data, settings)
        algorithm, params = self.algorithms[settings["algorithm"]], self.chosen(data, settings)
        scene = scene_of(data, view_of(data, settings), settings, algorithm, params)
        return replace(scene, threshold=threshold_of(data, settings))

    def summary(self, scene: Scene[Any]) -> Board:
        return summary_board(scene, path_board(scene) if scene.algorithm.path else None)

    def notes(self, scene: Boosted) -> Sequence[object]:
        return notes_of(scene)

    def export(self, scene: Boosted) -> Export:
        return export_of(scene)

    def preview(self) -> Figure:
        link = {"dataset": "moons", "n_samples": 200, "test_size": 0.0, "algorithm": "samme"}
        return boundary(self.fit_link(link | {"n_estimators": 50, "max_depth": 1}))

    def read_settings(self, panel: Panel, data: Prepared) -> None:
        panel.read(ROW)
        super().read_settings(panel, data)

    def show_notes(self, panel: Panel, scene: Boosted) -> None:
        show_drivers(panel, scene)
        # The overview's sentence has already said why boosting stopped.
        replaying = "player" in panel.shown
        notes = [note for note in notes_of(scene) if replaying or note not in scene.model.notes]
        show_notes([*target_notes(scene.data), *notes])
        with st.container():
            if panel["dataset"] == "boston":
                boston_link()
        panel.later.append(lambda: fit_ahead(scene))


LAB = BoostingLab()
