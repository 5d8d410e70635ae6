from typing import Any, cast

import streamlit as st

from algorithms.text import _
from datasets import BUILT_IN
from ui.case.contest import Contest
from ui.case.export import ReportBoards, export_of
from ui.case.figures.chapters import CHAPTERS
from ui.case.sidebar import add_study
from ui.case.story import CHAPTER, STYLE, chapter_tabs, show_chapter, show_stepper, show_test_button
from ui.charts.text import clipped
from ui.controls.dock import docking
from ui.controls.panel import Panel
from ui.page.shell import run_page
from ui.page.tabs import show_tabs
from ui.page.toolbar import toolbar


def render(panel: Panel) -> None:
    chapter = panel.read(CHAPTER, always_linked=True)
    with docking(panel) as algorithms:
        study = add_study(panel, chapter)
        algorithms.append(list(CHAPTERS[chapter].sliders))
    st.html(STYLE)
    source = BUILT_IN.get(panel["dataset"])
    title = _(
        "Case study: {data}", data=source.title if source else clipped(study.dataset.name, 40)
    )
    toolbar(panel, title, lambda: export_of(study))
    steps = st.container(key="chapters", horizontal=True, vertical_alignment="center")
    if panel.screen.name in ("whole", "projector"):
        with steps:
            show_stepper(panel, study)
    panel.shown = cast(Any, ReportBoards(study))
    drawn = show_chapter(panel, study)
    if drawn and chapter == "predict":
        with panel.screen.dock if panel.screen.name == "lesson" and panel.screen.dock else steps:
            if "reveal" not in panel.hidden and panel.screen.name != "frame":
                show_test_button(panel, Contest(study))
    if tabs := chapter_tabs(study, chapter, drawn):
        show_tabs(panel, study, tabs)


if __name__ == "__main__":
    run_page(render)
