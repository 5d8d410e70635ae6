"""The fitted pipeline and model, applied to the rows of a second file."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from algorithms.text import UserError, _, listed
from datasets import Dataset, Prepared, Table
from datasets.export import written_in
from datasets.preparation.prepared import conform
from datasets.reading.description import Column, Description, Dialect
from datasets.reading.spelling import MISSING
from datasets.reshaping.reshaped import reshape_like
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.data.reading_params import DIALECT, dialect_options
from ui.data.upload import describe, read_held, uploader
from ui.export.downloads import rows_shown, show_rows
from ui.export.results import Export, with_columns
from ui.locales.language import speak


def apply_dialog(panel: Panel, export: Export) -> None:
    def close() -> None:
        for name in ("_applying", "_second_file", "_second_file_refused"):
            st.session_state.pop(name, None)

    @st.dialog(_("Apply to another file"), width="large", on_dismiss=close)
    def dialog() -> None:
        speak()
        st.caption(
            _(
                "Columns are matched by name. The new rows are prepared like the fitted ones, and nothing is refitted."
            )
        )
        upload, refusal = uploader(panel, "second_file")
        with st.expander(_("How the file is read")):
            for param in DIALECT:
                panel.add(replace(param, name=f"second_{param.name}"))
        assert export.data
        options = dialect_options(panel.values, "second_")
        like = reading_of(export.data.dataset.source)
        try:
            if refusal:
                raise UserError(refusal)
            if upload and st.session_state["second_file"] is not None:
                show_applied(read_held(upload, options, like), export)
        except UserError as error:
            st.error(plain(error))

    dialog()


def reading_of(dataset: Dataset) -> Description:
    """The rules by which a second file's columns are read."""
    columns = (
        Column(str(name), decimal="." * (dtype.kind in "iuf"), missing=tuple(MISSING))
        for name, dtype in dataset.frame.dtypes.items()
    )
    return dataset.description or Description(Dialect(), len(dataset.frame), (), (), tuple(columns))


def show_applied(table: Table, export: Export) -> None:
    assert export.data
    dataset = export.data.dataset
    frame, notes = reshape_like(dataset, table.frame, export.data.features)
    st.caption("  \n".join(map(plain, [describe(table), *table.notes, *notes])))
    columns = applied(frame, export)

    def as_written() -> pd.DataFrame:
        if dataset.per and frame is not table.frame:
            return written_in(table.description, frame.copy())
        computed = frame.columns[table.frame.shape[1] :]
        return with_columns(table.as_written(), {name: frame[name] for name in computed})

    for remark in remarks(export.data, frame):
        st.warning(plain(remark))
    count = rows_shown(frame.shape[1] + len(columns))
    first = with_columns(
        frame.head(count), {name: values[:count] for name, values in columns.items()}
    )
    show_rows(
        first.infer_objects(),
        len(frame),
        lambda: with_columns(as_written(), columns),
        "applied",
        height=250,
        # The answers come first, or a wide file would push them out of sight.
        column_order=[*first.columns[-len(columns) :], *first.columns[: -len(columns)]],
    )


def applied(frame: pd.DataFrame, export: Export) -> Mapping[str, Any]:
    assert export.data and export.apply
    if absent := [name for name in export.data.features if name not in frame]:
        raise UserError(
            _(
                "The model needs these columns, which the file lacks: {absent}. The file has: {present}.",
                absent=listed(absent, 20),
                present=listed(frame.columns, 20),
            )
        )
    X = export.data.transform(frame)
    if np.abs(X).max() > 1e30:
        raise UserError(_("The file holds numbers beyond 1e30, which are too large to work with."))
    return export.apply(X)


def remarks(data: Prepared, frame: pd.DataFrame) -> list[str]:
    """Warnings about unknown categories and missing values in the new rows."""
    fitted, found = data.dataset.frame.iloc[data.rows[data.train]], []
    for name in data.plan.categories:
        values = conform(frame[name], data.dataset.frame[name])
        if len(unseen := values[~values.isin(fitted[name].unique())].fillna("?")):
            found.append(
                _(
                    "“{column}” has values that the model never saw: {values}. "
                    "Rows with one ({count:,}) count as none of the known categories.",
                    column=name,
                    values=listed(map(str, unseen.unique()), 8),
                    count=len(unseen),
                )
            )
    if missing := int(frame[data.plan.numbers].isna().sum().sum()):
        found.append(
            _(
                "Missing values ({count:,}) were filled in with the training rows' median.",
                count=missing,
            )
        )
    return found
