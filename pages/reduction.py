from dataclasses import replace

import streamlit as st

from algorithms.reduction import ALGORITHMS
from ui.controls import Panel, pick
from ui.figures.reduction.displays import OVERVIEWS, REPLAYS
from ui.reduction.export import export_of, notes_of
from ui.reduction.sidebar import add_sidebar, scene_for, view_params
from ui.reduction.tabs import tabs_of
from ui.shell import run_page
from ui.stage import play, show_live, show_notes
from ui.tabs import show_tabs
from ui.toolbar import toolbar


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
