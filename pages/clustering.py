from dataclasses import replace

import streamlit as st

from algorithms.clustering import ALGORITHMS
from algorithms.params import Settings
from ui.charts.board import Board
from ui.charts.component import play, show_live, show_notes
from ui.charts.view import flat_view, view_params
from ui.controls.panel import Panel
from ui.data.choose import add_data
from ui.labs.clustering.export import notes_of, with_elbow
from ui.labs.clustering.figures.displays import display_of, overview
from ui.labs.clustering.lab import named_scene, scene_for
from ui.labs.clustering.tabs import tabs_of
from ui.page.shell import run_page
from ui.page.tabs import show_tabs
from ui.page.toolbar import toolbar


def render(panel: Panel) -> None:
    with st.sidebar:
        data = add_data(panel, "five-blobs")
        params = panel.add_algorithm(
            ALGORITHMS, data.X, k=data.dataset.clusters or min(3, len(data.X))
        )
    replay = display_of(panel["algorithm"]).replay
    title = ALGORITHMS[panel["algorithm"]].title
    replaying = toolbar(
        panel, title, lambda: with_elbow(scene), view_params(data), replay is not None
    )
    scene = named_scene(panel, params)
    released, sliders = dict(panel.values), list(panel.sliders)

    def draw(settings: Settings) -> Board:
        moved = any(settings[name] != released[name] for name in sliders)
        return overview(scene_for(settings, params) if moved else scene)

    flat = replace(scene, view=flat_view(data, panel.values))
    if replay and replaying:
        identity = panel["algorithm"], params, flat.view, flat.paints, flat.names
        play(panel, identity, lambda: replay(flat))
    else:
        show_live(panel, "stage", draw, data.X.size)
    show_notes(notes_of(scene))
    show_tabs(panel, flat, tabs_of(scene))


if __name__ == "__main__":
    run_page(render)
