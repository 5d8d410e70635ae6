from typing import Any, cast

import streamlit as st

from algorithms.text import _
from datasets import BUILT_IN
from ui.case.contest import Contest
from ui.case.export import Story, export_of
from ui.case.figures.chapters import STAGES
from ui.case.sidebar import add_study
from ui.case.story import STAGE, STYLE, show_final_button, show_stage, show_stepper, stage_tabs
from ui.charts.text import clipped
from ui.controls.dock import docking
from ui.controls.panel import Panel
from ui.page.shell import run_page
from ui.page.tabs import show_tabs
from ui.page.toolbar import toolbar


def render(panel: Panel) -> None:
    stage = panel.read(STAGE, always_linked=True)
    with docking(panel) as algorithms:
        study = add_study(panel, stage)
        algorithms.append(list(STAGES[stage].sliders))
    st.html(STYLE)
    source = BUILT_IN.get(panel["dataset"])
    title = _(
        "Case study: {data}", data=source.title if source else clipped(study.dataset.name, 40)
    )
    toolbar(panel, title, lambda: export_of(study))
    steps = st.container(key="stages", horizontal=True, vertical_alignment="center")
    if panel.screen.name in ("whole", "projector"):
        with steps:
            show_stepper(panel, study)
    panel.shown = cast(Any, Story(study))
    drawn = show_stage(panel, study)
    if drawn and stage == "predict":
        with panel.screen.dock if panel.screen.name == "lesson" and panel.screen.dock else steps:
            if "reveal" not in panel.hidden and panel.screen.name != "frame":
                show_final_button(panel, Contest(study))
    if tabs := stage_tabs(study, stage, drawn):
        show_tabs(panel, study, tabs)


if __name__ == "__main__":
    run_page(render)
