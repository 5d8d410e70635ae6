from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from algorithms.params import Choices
from algorithms.text import N_, UserError, _
from datasets import BUILT_IN, Dataset
from ui.algorithm import Tab
from ui.charts.board import Board
from ui.charts.component import show, show_notes
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.data import figures as table
from ui.data.choose import add_dataset
from ui.data.columns import show_columns
from ui.data.import_view import add_reading_controls, show_import, with_roles
from ui.data.upload import describe as describe_file
from ui.export.downloads import rows_shown, show_rows
from ui.page.shell import run_page
from ui.page.tabs import show_in_tab, show_tabs


def render(panel: Panel) -> None:
    with st.container(horizontal=True):
        easel, beside = st.container(key="easel", width="content"), st.container(key="described")
    with st.sidebar:
        try:
            dataset = add_dataset(panel, "penguins", easel)
        except UserError:
            add_file_controls(panel)
            raise
        add_file_controls(panel)
    with beside:
        if dataset.uploaded:
            with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
                st.subheader(plain(dataset.name), anchor=False, width="content")
                st.caption(plain(describe_file(panel["table"])))
            reading: dict[str, Tab] = {"import": (N_("How the file was read"), show_import)}
            if dataset.reshaping:
                st.caption(plain(" ".join(map(str, dataset.step_notes))))
            tabs = TABS | reading if dataset.reshaping else reading | TABS
            show_tabs(panel, with_roles(panel, dataset), tabs)
        else:
            if not panel.screen.tab_is_picture:
                describe(panel, dataset)
            show_tabs(panel, dataset, TABS)


def add_file_controls(panel: Panel) -> None:
    if "latest_file" in panel.values:
        add_reading_controls(panel, st.session_state["_upload"])


def describe(panel: Panel, dataset: Dataset) -> None:
    source = BUILT_IN.get(panel["dataset"])
    with st.container(key="toolbar"):
        st.subheader(plain(source.title if source else _("Your data")), anchor=False)
    show(panel, "summary", table.summary(dataset))
    if source:
        card = source.card
        lines = {
            _("A row is"): card.row,
            _("Good for"): card.good_for,
            _("Take care"): card.caution,
        }
        st.markdown("  \n".join(labelled(lines)))
        credit = {_("Source"): card.source, _("Credit"): card.credit, _("Licence"): card.licence}
        st.caption(" · ".join(labelled(credit)))
    show_notes([*dataset.notes, *dataset.step_notes])


def labelled(texts: Mapping[str, object]) -> list[str]:
    return [f"**{_('{name}:', name=name)}** {plain(text)}" for name, text in texts.items() if text]


def show_preview(panel: Panel, dataset: Dataset) -> None:
    first = dataset.frame.head(rows_shown(dataset.frame.shape[1]))
    show_rows(first, len(dataset.frame), dataset.as_written, "data")


def show_chosen(draw: Callable[..., Board], most: int, panel: Panel, dataset: Dataset) -> None:
    names = table.drawable(dataset, numbers_only=draw is not table.histograms)
    about, tied = N_("At most {most} are drawn.", most=most), ("dataset", "file", "tab")
    options = {name: name for name in names}
    chosen = Choices(
        "columns", N_("Columns"), about, tuple(names[:most]), options, resets_with=tied
    )
    show_in_tab(panel, draw(dataset, panel.add(chosen)[:most]))


TABS: dict[str, Tab] = {
    "preview": (N_("Preview"), show_preview),
    "columns": (N_("Columns"), lambda panel, dataset: show_columns(dataset)),
    "histograms": (N_("Histograms"), partial(show_chosen, table.histograms, 12)),
    "correlations": (N_("Correlations"), partial(show_chosen, table.correlations, 30)),
    "scatter": (N_("Scatter matrix"), partial(show_chosen, table.scatter_matrix, 5)),
}


if __name__ == "__main__":
    run_page(render)
