from dataclasses import replace

import streamlit as st

from algorithms.reduction import ALGORITHMS
from ui.charts.component import play, show_live, show_notes
from ui.controls.panel import Panel, pick
from ui.labs.reduction.export import export_of, notes_of
from ui.labs.reduction.figures.displays import OVERVIEWS, REPLAYS
from ui.labs.reduction.lab import add_sidebar, scene_for, view_params
from ui.labs.reduction.tabs import tabs_of
from ui.page.shell import run_page
from ui.page.tabs import show_tabs
from ui.page.toolbar import toolbar


def render(panel: Panel) -> None:
    with st.sidebar:
        data = add_sidebar(panel)
    name, view = panel["algorithm"], view_params(panel, data)
    heading = ALGORITHMS[name].heading
    replaying = toolbar(panel, heading, lambda: export_of(scene_for(dict(panel.values))), view)
    scene = scene_for(dict(panel.values))
    if replaying:
        looks = pick(panel.values, [param.name for param in view])
        play(panel, (scene, scene.count, looks), lambda: REPLAYS[name](scene))
    else:
        show_live(
            panel, "stage", lambda settings: OVERVIEWS[name](scene_for(settings)), data.X.size
        )
    show_notes(notes_of(scene))
    # A tab's own controls add to the settings.
    show_tabs(panel, replace(scene, settings=panel.values), tabs_of(scene))


if __name__ == "__main__":
    run_page(render)
