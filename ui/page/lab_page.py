"""The one page that runs any lab."""

from contextlib import nullcontext
from functools import partial
from typing import Any

import streamlit as st

from algorithms.params import Settings
from ui.charts.board import Board
from ui.charts.component import play, show_live
from ui.controls.dock import docking
from ui.controls.links import FROM_LINK, VIEW_SETTINGS
from ui.controls.panel import Panel
from ui.data.draw import keeping_canvas, with_brush
from ui.lab import Lab
from ui.page.growing import growing
from ui.page.shell import run_page
from ui.page.tabs import show_tabs
from ui.page.toolbar import toolbar
from ui.teaching.theory_screen import theory_button


def run_lab(lab: Lab[Any, Any]) -> None:
    run_page(partial(keeping_canvas, partial(render, lab)))


def render(lab: Lab[Any, Any], panel: Panel) -> None:
    with docking(panel) as algorithms:
        data = lab.add_sidebar(panel)
        algorithms.append([each.name for each in lab.params(panel["algorithm"], data)])
    name, settings = panel["algorithm"], panel.values
    display = lab.display_of(name)
    restart_replay(panel, name)
    frames = display.replay
    replaying = toolbar(
        panel,
        lab.heading(name),
        lambda: lab.export(lab.fit(data, settings)),
        lab.view_params(name, data),
        replay=(lambda: frames(lab.fit(data, settings))) if frames else None,
        applies=lab.applies,
        lab=lab,
    )
    lab.read_settings(panel, data)

    def draw(moved: Settings) -> Board:
        board = display.overview(lab.fit(lab.data(moved), moved) if "dragging" in moved else scene)
        return with_brush(board, moved)

    with (
        growing(panel, (name, data, lab.chosen(data, settings)), steps)
        if (steps := lab.training(data, settings))
        else nullcontext(((lab.fit(data, settings), None), True))
    ) as ((scene, pause), done):
        lab.add_result_controls(panel, scene, done)
        if replaying and frames and done:
            with st.container(key=f"replay_{name}"):
                play(panel, replay_identity(panel, data), partial(frames, scene))
        else:
            # Training is mounted like the live board, so that the charts stay in place at its end.
            sliders, pause = (filter(lab.follows, panel.sliders), None) if done else ((), pause)
            show_live(panel, "overview", draw, lab.points(data).size, sliders, pause)
        lab.show_notes(panel, scene)
        show_tabs(panel, scene, display.tabs(scene), ready=done)
        if not done:
            # The shell draws this button after the page, which a run that trains never reaches.
            theory_button(panel)
            if st.session_state.get("theory"):
                st.stop()  # training would run the page again, which closes the dialog


def restart_replay(panel: Panel, algorithm: str) -> None:
    """Another algorithm's replay begins at its first step, unless a link names one."""
    last, step = st.session_state.setdefault("_algorithms", {}), panel.link.slot("step")
    if step and FROM_LINK not in step and last.get(panel.link.page, algorithm) != algorithm:
        step[()] = ["0"]
    last[panel.link.page] = algorithm


def replay_identity(panel: Panel, data: object) -> object:
    """All that the frames depend on: the data, and every setting so far but the step."""
    names = panel.params.keys() - {"step", "lesson", "lesson_step", *VIEW_SETTINGS}
    return data, {name: panel.params[name].tokens(panel[name]) for name in names}
