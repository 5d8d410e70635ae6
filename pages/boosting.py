import streamlit as st

from algorithms.boosting import ALGORITHMS, adaboost
from algorithms.text import _
from ui.charts.component import play, show_live, show_notes
from ui.charts.view import view_params
from ui.controls.panel import Panel
from ui.data.choose import add_data
from ui.labs.boosting.figures.overview import overview
from ui.labs.boosting.figures.replay import replay
from ui.labs.boosting.figures.votes import ROW
from ui.labs.boosting.lab import export_of, fit_ahead, notes_of, scene_for
from ui.labs.boosting.tabs import boston_link, tabs_of
from ui.page.shell import run_page
from ui.page.tabs import show_tabs
from ui.page.toolbar import toolbar
from ui.prediction.tabs import suited


def render(panel: Panel) -> None:
    with st.sidebar:
        data = add_data(panel, "spirals", predict=True)
        params = panel.add_algorithm(suited(ALGORITHMS, data), data.X)
    name = panel["algorithm"]
    view = view_params(data, solid=False)
    replaying = toolbar(
        panel, ALGORITHMS[name].title, lambda: export_of(scene), view, name in adaboost.MODELS
    )
    panel.read(ROW)
    scene = scene_for(panel.values, params)
    if replaying:
        play(panel, (name, params, scene.view), lambda: replay(scene))
    else:
        show_live(
            panel, "stage", lambda settings: overview(scene_for(settings, params)), data.X.size
        )
    # The first view's sentence has already said why boosting stopped.
    notes = [note for note in notes_of(scene) if replaying or note not in scene.model.notes]
    if panel["dataset"] == "upload":
        target = _(
            "Predicting “{target}”. Choose the target under “Prepare the data”.",
            target=data.recipe.target,
        )
        notes.insert(0, target)
    show_notes(notes)
    with st.container():
        if panel["dataset"] == "boston":
            boston_link()
    show_tabs(panel, scene, tabs_of(scene))
    panel.later.append(lambda: fit_ahead(scene))


if __name__ == "__main__":
    run_page(render)
