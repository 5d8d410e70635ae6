"""The view that takes the place of a slice through a table of many columns."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.params import Choice, Param
from algorithms.text import N_, _
from datasets import Prepared
from ui.charts.component import show
from ui.controls.panel import Panel
from ui.prediction.explain.scene import dependence_of, importance_of
from ui.prediction.figures.summary import drivers_board
from ui.prediction.scene import Scene
from ui.runtime.progress import showing_progress

SUMMARY = "summary"
MANY_COLUMNS = 4
SHOWN_EFFECTS = 2


def is_real_table(data: Prepared) -> bool:
    """An upload with too many columns for a slice to say much."""
    return data.dataset.uploaded and len(data.features) >= MANY_COLUMNS and len(data.names) > 2


def with_summary(data: Prepared, params: Sequence[Param]) -> list[Param]:
    """The View menu's settings, with the summary among the views."""

    def offering(view: Choice) -> Choice:
        options = {SUMMARY: N_("Scores and main features"), **view.options}
        return replace(
            view, options=options, default=SUMMARY if is_real_table(data) else view.default
        )

    return [offering(p) if isinstance(p, Choice) and p.name == "view" else p for p in params]


def shows_summary(scene: Scene[Any]) -> bool:
    return scene.settings.get("view") == SUMMARY


def show_drivers(panel: Panel, scene: Scene[Any]) -> None:
    """Draw what drives the model, under the main board.

    It is a board of its own and is drawn last, so neither a drag nor the page waits for it.
    """
    summary = shows_summary(scene)
    if "player" in panel.shown or panel.screen.tab_is_picture:
        return
    if not summary and not is_real_table(scene.data):
        return

    def fill(place: DeltaGenerator) -> None:
        with place:
            with showing_progress(st.empty()):
                found = importance_of(scene)
                effects = [dependence_of(scene, name) for name in found.names[:SHOWN_EFFECTS]]
            show(panel, "drivers", drivers_board(scene, found, effects))

    with st.container(gap="xsmall"):
        if summary and not scene.diverged and not panel.values.get("training"):
            panel.shown["drivers"] = {}  # keeps its place in the report, before the open tab
            panel.later.append(partial(fill, st.container(gap="xsmall")))
        if panel.screen.name == "whole":
            st.button(
                _("Show the model itself") if summary else _("Show scores and main features"),
                key="switch_view",
                type="tertiary",
                icon=":material/swap_horiz:",
                on_click=lambda: panel.set({"view": "pca" if summary else SUMMARY}),
            )
