"""The Data page's view of how a file was read, where any of it can be corrected."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import streamlit as st

from algorithms.params import Choices, Settings
from algorithms.text import N_, _
from datasets import Dataset, Table
from datasets.reading.description import ROLES, Column, Description
from datasets.reading.formats import format_of
from ui.charts.component import show_notes
from ui.controls.panel import Panel
from ui.data.choose import left_out_notes
from ui.data.import_grid import excerpt, grid_html, skip_reason
from ui.data.preparation import preparation_params
from ui.data.reading_params import (
    DIALECT,
    KEPT,
    NOT_MISSING,
    OF_SHEET,
    SKIPPED,
    TYPE_LISTS,
    guessed,
    retyped,
)
from ui.data.sampling import add_read_all
from ui.data.upload_store import Upload
from ui.runtime.cache import cached
from ui.runtime.components import component
from ui.runtime.workers import run_if_large

# The settings that a format has no use for.
NOT_TEXT = ("encoding", "separator")
STORED = ("separator", "decimal", "header", "header_rows")
UNUSED = {"text": (), "excel": NOT_TEXT, "arff": STORED}


def add_reading_controls(panel: Panel, upload: Upload) -> None:
    """Draw the reading options, also for a file that could not be read, since they may fix it."""
    table: Table | None = panel.values.get("table")
    unused = UNUSED.get(format_of(upload.content), (*NOT_TEXT, *STORED))
    if table and len(table.sheets) > 1:
        panel.add(guessed("sheet", N_("Sheet"), {name: name for name in table.sheets}))
    params = [param for param in (*DIALECT, NOT_MISSING) if param.name not in unused]
    # Each group starts a new line, so that related controls stand side by side.
    for group in (params[:-2], params[-2:], (SKIPPED, KEPT)):
        for start in range(0, len(group), 2):
            for place, param in zip(st.columns(2), group[start : start + 2], strict=False):
                with place:
                    panel.add(param)
    add_read_all(panel)
    if table:
        with st.expander(_("Several columns at once")):
            add_type_lists(panel, table)


def add_type_lists(panel: Panel, table: Table) -> None:
    codes = N_("For numbers that are only codes, such as a region's.")
    amounts = N_(
        "A cell that is not a number becomes a missing value, and the page says how many did."
    )
    for name, label, about in (
        ("as_category", N_("Treat as categories"), codes),
        ("as_number", N_("Treat as numbers"), amounts),
    ):
        columns = {column: column for column in (*table.frame, *panel[name])}
        panel.add(Choices(name, label, about, (), columns, resets_with=OF_SHEET))


def with_roles(panel: Panel, dataset: Dataset) -> Dataset:
    """The dataset with the target and the features that the labs will use."""
    for param in islice(preparation_params(dataset, panel.values, predict=False), 2):
        panel.read(param)
    assert dataset.description
    features, target = panel["features"], panel["target"] or None
    # Summaries are no columns of the file, whose roles then stay as they were read.
    description = (
        dataset.description if dataset.per else dataset.description.with_roles(features, target)
    )
    return replace(dataset, features=features, target=target, description=description)


@cached
def excerpt_of(table: Table) -> dict[int, list[str]]:
    return run_if_large(excerpt, table)


def show_import(panel: Panel, dataset: Dataset) -> None:
    table, description = panel["table"], dataset.description
    assert description

    def on_edit() -> None:
        if event := st.session_state["import_grid"].get("edit"):
            panel.set(edited(panel.values, description, event))

    html = grid_html(table, description, excerpt_of(table))
    component("import_grid", ["import_grid.js", "import_grid.css"])(
        key="import_grid", data={"html": html}, on_edit_change=on_edit
    )
    st.caption(_("Click a row to skip it or to keep it. Yellow cells are missing values."))
    show_notes([*dataset.notes, *left_out_notes(dataset, [*dataset.features, dataset.target])])


def edited(settings: Settings, description: Description, event: Mapping[str, Any]) -> Settings:
    """The settings that a click on a row, or a choice for a column, changes."""
    if "row" in event:
        return toggled(settings["table"], int(event["row"]))
    if event.get("column") not in range(len(description.columns)):
        return {}
    column = description.columns[event["column"]]
    if (kind := event.get("type")) in TYPE_LISTS:
        changes = retyped(settings, [column.name], kind)
        usable = kind in ("number", "category")
        if column.role in ("feature", "target"):
            return changes if usable else changes | with_role(settings, column, "ignored")
        return changes | with_role(settings, column, "feature" if usable else "ignored")
    if (role := event.get("role")) not in ROLES:
        return {}
    changes = with_role(settings, column, role)
    if role == "identifier":
        return changes | retyped(settings, [column.name], role)
    if role == "ignored" and column.role != "identifier":
        return changes
    kind = "number" if column.decimal and column.type != "category" else "category"
    guessed_otherwise = column.reason not in ("", "target", "likely-target")
    return changes | (retyped(settings, [column.name], kind) if guessed_otherwise else {})


def with_role(settings: Settings, column: Column, role: str) -> dict[str, Any]:
    if settings.get("per"):
        return {}  # the features are summaries
    wanted = {*settings["features"]} - {column.name} | (
        {column.name} if role == "feature" else set()
    )
    columns = dict.fromkeys([*settings["table"].frame, *settings["features"]])
    changes: dict[str, Any] = {"features": [name for name in columns if name in wanted]}
    if "target" in (role, column.role):
        changes["target"] = column.name if role == "target" else ""
    return changes


def toggled(table: Table, row: int) -> Settings:
    """A click undoes the visitor's own choice for the row, or else overrules the guess."""
    kept, skipped = set(table.options.kept_rows), set(table.options.skipped_rows)
    if row in kept | skipped:
        kept, skipped = kept - {row}, skipped - {row}
    else:
        (kept if skip_reason(table.description, row) else skipped).add(row)
    lists = {KEPT.name: kept, SKIPPED.name: skipped}
    return {name: ", ".join(map(str, sorted(rows))) for name, rows in lists.items()}
