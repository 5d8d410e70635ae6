import streamlit as st

from algorithms.network import ALGORITHMS
from algorithms.network.settings import shape_of
from ui.charts.component import growing, show_notes
from ui.charts.view import view_params
from ui.controls.panel import Panel
from ui.data.choose import add_data
from ui.labs.network.lab import export_of, notes_of, scene_for
from ui.labs.network.presets import presets_menu
from ui.labs.network.scene import scenes_of
from ui.labs.network.tabs import tabs_of
from ui.labs.network.training import replay_controls, show_stage, train_button
from ui.page.shell import run_page
from ui.page.tabs import show_tabs
from ui.page.toolbar import toolbar
from ui.prediction.tabs import suited
from ui.teaching.theory_screen import theory_button


def render(panel: Panel) -> None:
    with st.sidebar:
        button, presets = st.columns(2)
        with presets:
            presets_menu()
        following = st.container()
        data = add_data(panel, "moons", predict=True)
        panel.values |= shape_of(len(data.names))
        params = panel.add_algorithm(suited(ALGORITHMS, data), data.X)
    name, view = panel["algorithm"], view_params(data, solid=False)
    replaying = toolbar(
        panel, ALGORITHMS[name].title, lambda: export_of(scene_for(panel.values, params)), view
    )
    scenes = scenes_of(data, panel.values, params)
    with growing(panel, (name, data, params), scenes) as (scene, done):
        with button:
            train_button(panel, scene, done)
        if replaying:
            with following:
                replay_controls(panel, scene)
        show_stage(panel, scene, done, replaying)
        show_notes(notes_of(scene))
        show_tabs(panel, scene, tabs_of(scene, done))
        if not done:
            # The shell's own button comes after the page, which a growing run never reaches.
            theory_button(panel)
            if st.session_state["theory"]:
                st.stop()  # the next picture's run would close the dialog


if __name__ == "__main__":
    run_page(render)
