"""The grid search tab. Its grid, and whether it runs, are part of the link."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

from algorithms.params import Choice, Flag, Number, Param, Text
from algorithms.text import N_, UserError, _
from ui.controls.panel import Panel
from ui.page.tabs import show_in_tab
from ui.prediction.figures.search import search_board
from ui.prediction.fitting import fitted, searched
from ui.prediction.scene import Scene
from ui.runtime.progress import showing_progress

MOST_VALUES = 10
FOLDS = Number(
    "folds",
    N_("Folds"),
    N_("More folds train on more of the rows each time, and take longer."),
    default=3,
    low=2,
    high=10,
)
SEARCH = Flag("search", "", "", False, resets_with=("dataset", "file", "algorithm"))


def suggested(param: Param) -> str:
    """A few values across the param's range."""
    if isinstance(param, Flag):
        return "false, true"
    if not isinstance(param, Number):
        return ", ".join(list(getattr(param, "options", ()))[:MOST_VALUES])
    if param.log or (param.whole and param.high >= 20):
        spread = np.geomspace(param.low or 1, param.high, 6)
        spread = spread[1:] if param.high >= 100 else spread[:-1]
        values = [param.nearest(float(f"{value:.1g}")) for value in spread]
    else:
        values = [param.nearest(value) for value in np.linspace(param.low, param.high, 5)]
    return ", ".join(f"{value:g}" for value in dict.fromkeys(values))


def parse_values(param: Param, text: str) -> list[Any]:
    values = []
    for token in re.findall(r"[^,，;\s]+", text):
        try:
            values.append(param.parse([token]))
        except ValueError:
            message = _(
                "{name} cannot be “{value}”. List values such as {examples}.",
                name=param.name,
                value=token[:30],
                examples=suggested(param),
            )
            raise UserError(message) from None
    if not 1 <= len(set(values)) <= MOST_VALUES:
        raise UserError(_("List 1 to {most} values of {name}.", most=MOST_VALUES, name=param.name))
    return sorted(set(values)) if isinstance(param, Number) else list(dict.fromkeys(values))


def add_grid(panel: Panel, scene: Scene[Any], examples: Mapping[str, str]) -> dict[str, list[Any]]:
    params = {name: panel.params[name] for name in scene.params}
    free = {name: p for name, p in params.items() if isinstance(p, Number | Choice | Flag)}
    about = N_("Up to {most} values, with commas between. More take longer.", most=MOST_VALUES)
    texts = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for side, label in [("grid_x", N_("Across")), ("grid_y", N_("Up"))]:
            options = {name: name for name in free if name not in texts}
            first = next((name for name in examples if name in options), next(iter(options)))
            hint = N_("A hyperparameter to try at several values.")
            name = panel.add(Choice(side, label, hint, first, options), width=160)
            default = examples.get(name) or suggested(free[name])
            values = Text(f"{side}_values", N_("Values"), about, default, resets_with=(side,))
            texts[name] = panel.add(values, width=190)
        panel.add(FOLDS, width=130)
    return {name: parse_values(free[name], text) for name, text in texts.items()}


def search_tab(panel: Panel, scene: Scene[Any], examples: Mapping[str, str]) -> None:
    """`examples` gives the first values to offer for some params, the likeliest params first."""
    running = panel.read(SEARCH)
    grid = add_grid(panel, scene, examples)
    button, progress = st.empty(), st.empty()
    if not running:
        button.button(
            _("Search"),
            key="start_search",
            type="primary",
            on_click=lambda: panel.set({"search": True}),
        )
        progress.caption(
            _("Every pair of values is scored by cross-validation on the training rows.")
        )
        return
    # The click starts a new run of the page, which ends this one at its next progress report.
    button.button(_("Stop"), key="stop_search", on_click=lambda: panel.set({"search": False}))
    with showing_progress(progress):
        search = searched(
            scene.algorithm, scene.data, panel["folds"], scene.params, grid, scene.balanced
        )
        if np.isnan(search.means).all():
            raise UserError(
                _("Training diverged in every cell of the grid. Try lower learning rates.")
            )
        best = search.settings(search.best)
        model = fitted(scene.algorithm, scene.data, {**scene.params, **best})
        board = search_board(scene, search, model)
    button.button(
        _("Apply the best"),
        key="apply_best",
        type="primary",
        on_click=lambda: panel.set(best),
        disabled=all(scene.params[name] == value for name, value in best.items()),
    )
    show_in_tab(panel, board)
