"""The tabs under the models lab's main pictures."""

from functools import partial
from typing import Any

import streamlit as st

from algorithms.params import Choice
from algorithms.text import N_, _
from ui.algorithm import Tab
from ui.charts.component import show_live
from ui.controls.panel import Panel
from ui.labs.models.figures import bayes, descent, kernels, knn, line, linear, logistic, scaling
from ui.labs.models.units import odds_equations
from ui.page.navigation import FILES
from ui.page.tabs import board_tab, show_in_tab, tab_key
from ui.prediction.scene import Scene
from ui.prediction.search import search_tab
from ui.prediction.tabs import scores_tab, slider_tab

COSTS = "0.01, 0.1, 1, 10, 100"


def scores_and_search(**grid: str) -> dict[str, Tab]:
    """`grid` has the params to search first. An empty text spreads values over the param's range."""
    return {
        "scores": (N_("How good is it?"), scores_tab),
        "search": (N_("Which settings are best?"), partial(search_tab, examples=grid)),
    }


def example_link(label: str, **query: str) -> None:
    st.page_link(FILES["models"], label=label, icon=":material/school:", query_params=query)


def scaling_tab(panel: Panel, scene: Scene[Any]) -> None:
    show_in_tab(panel, scaling.scaling_board(scene))
    if panel["dataset"] != "wine":
        label = _("See it on the wines, where one feature dwarfs the rest")
        example_link(label, dataset="wine", algorithm="knn", tab="scaling")


def line_tab(panel: Panel, scene: Scene[Any]) -> None:
    sliders = line.line_params(scene.data)
    panel.add_row(sliders)

    def draw(settings: Any) -> Any:
        return line.line_board(scene, settings["intercept"], settings["slope"])

    show_live(panel, tab_key(panel), draw, scene.data.X.size, [each.name for each in sliders])


def descent_tab(panel: Panel, scene: Scene[Any]) -> None:
    slider_tab(panel, scene, descent.learning_rate(scene), descent.descent_board)


def odds_tab(panel: Panel, scene: Scene[Any]) -> None:
    name, *others = equations = odds_equations(scene.data, scene.model)
    if others:
        about = N_("The class whose odds against the first class are shown.")
        options, tied = {each: each for each in equations}, ("dataset", "file", "target")
        choice = Choice("odds_of", N_("Class"), about, name, options, resets_with=tied)
        name = panel.add(choice, width=230)
    show_in_tab(panel, logistic.odds_board(scene, name, equations[name]))


def lift_tab(panel: Panel, scene: Scene[Any]) -> None:
    show_in_tab(panel, kernels.lift_board(scene))
    if panel["dataset"] != "circles":
        example_link(_("See it on two rings"), dataset="circles", algorithm="svm", tab="lift")


def knn_tabs(scene: Scene[Any]) -> dict[str, Tab]:
    return {
        "votes": (N_("Who votes?"), board_tab(knn.votes_board)),
        "scaling": (N_("Does scaling matter?"), scaling_tab),
        **scores_and_search(n_neighbors="1, 3, 5, 9, 15, 31", weights=""),
    }


def linear_tabs(scene: Scene[Any]) -> dict[str, Tab]:
    return {
        "line": (N_("Which line fits best?"), line_tab),
        "descent": (N_("How does it learn?"), descent_tab),
        "weights": (N_("Which terms matter?"), board_tab(linear.weights_board)),
        **scores_and_search(degree="", alpha="", penalty=""),
    }


def logistic_tabs(scene: Scene[Any]) -> dict[str, Tab]:
    return {
        "odds": (N_("What changes the odds?"), odds_tab),
        "descent": (N_("How does it learn?"), descent_tab),
        **scores_and_search(C=COSTS, penalty="l2, l1"),
    }


def svm_tabs(scene: Scene[Any]) -> dict[str, Tab]:
    return {
        "kernels": (N_("Which kernel?"), board_tab(kernels.kernels_board)),
        "lift": (N_("Why does a kernel help?"), lift_tab),
        **scores_and_search(C=COSTS, gamma="", kernel=""),
    }


def bayes_tabs(scene: Scene[Any]) -> dict[str, Tab]:
    return {
        "product": (N_("Why this class?"), board_tab(bayes.product_board)),
        "distributions": (N_("How do the classes differ?"), board_tab(bayes.learned_board)),
        **scores_and_search(alpha="0, 0.5, 1, 5", var_smoothing="1e-9, 1e-6, 0.001, 0.1, 1"),
    }
