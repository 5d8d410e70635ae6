"""From a visitor's settings to the scene that every picture is drawn from, and its export."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from algorithms.boosting import ALGORITHMS
from algorithms.boosting.path import is_small, path_of
from algorithms.boosting.settings import MOST_ROUNDS
from algorithms.params import Settings
from algorithms.text import UserError
from ui.charts.view import view_of
from ui.controls.panel import pick
from ui.data.choose import load_data
from ui.export.results import Export
from ui.labs.boosting.scene import Boosted, scene_of
from ui.prediction import export


def scene_for(settings: Settings, param_names: Iterable[str]) -> Boosted:
    data, params = load_data(settings), pick(settings, param_names)
    algorithm = ALGORITHMS[settings["algorithm"]]
    return scene_of(data, view_of(data, settings), settings, algorithm, params)


def fit_ahead(scene: Boosted) -> None:
    """Once the page is drawn, finish the path for a visitor who has moved `n_estimators`.

    Doing it for everyone would be five times the work, for rounds that most never look at.
    """
    data, rounds = scene.data, scene.params.get("n_estimators")
    if rounds is None or st.session_state.setdefault("_first_rounds", rounds) == rounds:
        return
    if is_small(data.X, data.train, scene.n_classes):
        params = {**scene.params, "n_estimators": MOST_ROUNDS}
        with suppress(UserError):  # too large a path is reported if the visitor asks for it
            path_of(scene.algorithm, data.X, scene.y, data.train, scene.n_classes, params)


def notes_of(scene: Boosted) -> list[object]:
    """The path may stop early beyond the round shown, which is no news about this model."""
    stopped = scene.stage < scene.params.get("n_estimators", 0)
    return [note for note in export.notes_of(scene) if stopped or note not in scene.model.notes]


def export_of(scene: Boosted) -> Export:
    model, extra = scene.model, {}
    if model.errors is not None:
        extra["estimator_errors"] = model.errors[: scene.stage]
        extra["estimator_weights"] = model.says[: scene.stage]
    return replace(export.export_of(scene, rounds=scene.stage, **extra), notes=notes_of(scene))
