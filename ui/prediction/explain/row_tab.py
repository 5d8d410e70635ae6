"""The tab that explains one row, with a control for each value that may be changed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from algorithms.params import Choice, Choices, Number, Param, Settings, Text
from algorithms.text import N_, UserError, _
from datasets import Prepared
from datasets.preparation.checks import LARGEST
from datasets.preparation.pipeline import label
from ui.charts.board import Board
from ui.charts.component import show_live
from ui.charts.text import clipped
from ui.controls.panel import Panel
from ui.page.tabs import tab_key
from ui.prediction.explain.columns import categories_of, cells, numbers_of
from ui.prediction.explain.scene import contributions_of, output_with
from ui.prediction.figures.row import row_board, row_numbers
from ui.prediction.scene import Scene
from ui.prediction.settings import round_range
from ui.runtime.progress import showing_progress

ROW = Text(
    "explained_row",
    N_("Row"),
    N_(
        "Rows count from 1, without the header and any skipped rows. At first it is the first test row."
    ),
    "",
    resets_with=("dataset", "file"),
)
CHANGE = Choices(
    "change",
    N_("Values to change"),
    N_("Each of these columns gets a control."),
    (),
    {},
    resets_with=("dataset", "file"),
)
ALL_CONTROLS, FIRST_CONTROLS = 8, 4
MOST_OPTIONS = 200
LARGEST_WHOLE = 1e15  # a browser's slider holds no larger integer


def add_row(panel: Panel, scene: Scene[Any]) -> int:
    """Draw the choice of a row, and return its place in X."""
    rows = scene.data.rows + 1
    text = panel.add(replace(ROW, default=str(rows[scene.judged[0]])), width=110).strip("# ")
    if not text:
        return int(scene.judged[0])
    number = int(text) if text.isdecimal() and len(text) < 10 else 0
    if not len(found := np.flatnonzero(rows == number)):
        raise UserError(_("There is no row {name} in use.", name=clipped(text, 30)))
    return int(found[0])


def value_param(data: Prepared, name: str, own: Any) -> Param:
    """A control that starts at the row's own value, or for a missing number, at the median."""
    about = N_("Try another value for this row. The data and the model do not change.")
    words = f"value.{name}", clipped(name, 30), about
    tied = ("dataset", "file", ROW.name)
    if name in data.plan.categories:
        known = sorted({*list(categories_of(data, name))[:MOST_OPTIONS], label(own)})
        return Choice(*words, label(own), {each: each for each in known}, resets_with=tied)
    values = numbers_of(data, name)
    start = float(np.median(values) if pd.isna(own) else own)
    low, high = min(values[0], start), max(values[-1], start)
    ends: tuple[float, float, float]
    if not (np.append(values, start) % 1).any() and max(-low, high) < LARGEST_WHOLE:
        ends = int(low), int(high), max(int(round_range(low, high)[2]), 1)
        start, limits = int(start), (-LARGEST_WHOLE, LARGEST_WHOLE)
    else:
        ends, limits = round_range(low, high), (-LARGEST, LARGEST)
    return Number(*words, start, *ends, lookup=True, limits=limits, resets_with=tied)


def add_values(panel: Panel, data: Prepared, row: int, names: Sequence[str]) -> dict[str, Param]:
    own = cells(data, [row])
    params = {name: value_param(data, name, own[name].iloc[0]) for name in names}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for param in params.values():
            # These start afresh at every row by design, so the page need not report them as lost.
            panel.resets.forget(param.name)
            if panel.add(param, width=120) == param.default:
                panel.link.in_use[param.name] = []  # a link must not give a row's own values away
    return params


def row_tab(panel: Panel, scene: Scene[Any]) -> None:
    data, names = scene.data, scene.data.features
    top = st.container(horizontal=True, vertical_alignment="bottom")
    controls, progress = st.container(), st.empty()
    with top:
        row = add_row(panel, scene)
        if len(names) > ALL_CONTROLS:
            with showing_progress(progress):
                order = np.argsort(-np.abs(contributions_of(scene, row, {}).pushes), kind="stable")
            first = tuple(names[each] for each in order[:FIRST_CONTROLS])
            names = panel.add(
                replace(CHANGE, default=first, options={n: n for n in names}), width=560
            )
    with controls:
        params = add_values(panel, data, row, names)

    def changes_in(settings: Settings) -> dict[str, Any]:
        moved = {n: settings[p.name] for n, p in params.items() if settings[p.name] != p.default}
        return {
            name: categories_of(data, name)[value] if name in data.plan.categories else value
            for name, value in moved.items()
        }

    # The bars are too slow to follow a drag and stay at these changes, so each board's key holds them.
    changes = panel.values["explained"] = changes_in(panel.values)
    top.button(
        _("Undo the changes"),
        key="undo_values",
        disabled=not changes,
        on_click=lambda: panel.set({each.name: each.default for each in params.values()}),
    )
    with showing_progress(progress):
        found = contributions_of(scene, row, changes)
    output = output_with(scene, row, changes) if changes else None
    board = row_board(scene, row, changes, found, output)

    def draw(moved: Settings) -> Board:
        if "dragging" not in moved:
            return board
        numbers = row_numbers(scene, row, found.code, output_with(scene, row, changes_in(moved)))
        return replace(board, numbers=numbers, sentence=_("The bars follow when you let go."))

    show_live(panel, tab_key(panel), draw, data.X.size, [each.name for each in params.values()])
