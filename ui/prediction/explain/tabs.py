"""The tabs that explain any predicting model."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from algorithms.params import Choice, Number, Settings
from algorithms.text import N_, _
from ui.algorithm import Tab
from ui.charts.board import Board, number
from ui.charts.component import show_live
from ui.controls.panel import Panel
from ui.page.tabs import Fill, board_tab, show_in_tab, tab_key
from ui.prediction.explain.row_tab import row_tab
from ui.prediction.explain.scene import dependence_of, importance_of, mistakes_of
from ui.prediction.figures.calibration import calibration_board
from ui.prediction.figures.costs import best_threshold, costs_board
from ui.prediction.figures.dependence import dependence_board
from ui.prediction.figures.importance import importance_board
from ui.prediction.scene import Scene
from ui.prediction.summary import is_real_table
from ui.runtime.progress import showing_progress

FEATURE = Choice(
    "feature",
    N_("Feature"),
    N_("The column to vary. At first it is the most important one."),
    "",
    {},
    resets_with=("dataset", "file"),
)
PRICES = tuple(
    Number(name, label, about, 1.0, 1, 1000, 0.1, log=True, lookup=True, limits=(1e-6, 1e12))
    for name, label, about in [
        (
            "false_positive_cost",
            N_("Cost of a false positive"),
            N_("The price of a false alarm. A higher one raises the best threshold."),
        ),
        (
            "false_negative_cost",
            N_("Cost of a false negative"),
            N_("The price of a miss. A higher one lowers the best threshold."),
        ),
    ]
)
FIRST_ON_A_REAL_TABLE = ("scores", "importance", "dependence", "explain", "costs", "calibration")


def importance_tab(panel: Panel, scene: Scene[Any], own: Board | None = None) -> None:
    with showing_progress(st.empty()):
        found = importance_of(scene)
    show_in_tab(panel, importance_board(scene, found, own))


def dependence_tab(panel: Panel, scene: Scene[Any]) -> None:
    control, progress = st.container(), st.empty()
    with showing_progress(progress):
        names = {name: name for name in scene.data.features}
        first = importance_of(scene).names[0]
        with control:
            name = panel.add(replace(FEATURE, default=first, options=names), width=260)
        found = dependence_of(scene, name)
    show_in_tab(panel, dependence_board(scene, found))


def costs_tab(panel: Panel, scene: Scene[Any]) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        prices = [panel.add(each, width=230) for each in PRICES]
    with showing_progress(st.empty()):
        found = mistakes_of(scene)
    if not found:
        sentence = _("There are too few training rows to choose a threshold by cross-validation.")
        show_in_tab(panel, Board(sentence=sentence))
        return
    best = best_threshold(found, prices)
    controls.button(
        _("Use the threshold {best}", best=number(best)),
        key="use_threshold",
        type="primary",
        disabled=best == scene.threshold,
        on_click=lambda: panel.set({"threshold": best}),
    )

    def draw(moved: Settings) -> Board:
        return costs_board(scene, found, [moved[each.name] for each in PRICES])

    show_live(panel, tab_key(panel), draw, scene.data.X.size, [each.name for each in PRICES])


def unless_diverged(fill: Fill, panel: Panel, scene: Scene[Any]) -> None:
    if scene.diverged:
        show_in_tab(panel, Board(sentence=_("The model diverged, so there is nothing to explain.")))
    else:
        fill(panel, scene)


def with_explanations(scene: Scene[Any], own: Mapping[str, Tab]) -> dict[str, Tab]:
    """A model's own tabs and then the explanations, which on a real table come first."""
    shared: dict[str, Tab] = {
        "importance": (N_("Which features matter?"), importance_tab),
        "dependence": (N_("What does a feature do?"), dependence_tab),
        "explain": (N_("What decided this row?"), row_tab),
    }
    if scene.n_classes == 2:
        shared["costs"] = N_("Which threshold is best?"), costs_tab
    if scene.n_classes:
        shared["calibration"] = N_("Are the probabilities right?"), board_tab(calibration_board)
    tabs = dict(own)
    for name, (title, fill) in shared.items():
        tabs.setdefault(name, (title, partial(unless_diverged, fill)))
    first = FIRST_ON_A_REAL_TABLE if is_real_table(scene.data) else ()
    return {name: tabs[name] for name in first if name in tabs} | tabs
