"""The tabs under the reduction lab's main pictures."""

from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.text import N_, _, ngettext
from datasets import to_csv
from ui.algorithm import Tab
from ui.charts.component import show_live, show_shared
from ui.charts.mosaics import are_images
from ui.controls.panel import Panel
from ui.export.downloads import download
from ui.labs.reduction.algorithms import CLASSIFIER
from ui.labs.reduction.figures import (
    accuracy,
    discriminant,
    images,
    loadings,
    overview,
    tsne,
    turning,
)
from ui.labs.reduction.scene import Scene
from ui.page.navigation import PAGES
from ui.page.tabs import board_tab, tab_key

# The labs that can reduce first, and whether each needs a target.
NEXT_LABS = {"clustering": False, "boosting": True, "network": True}


def show_loadings(panel: Panel, scene: Scene[Any]) -> None:
    show_shared(panel, tab_key(panel), lambda: loadings.loadings_board(scene))
    download(
        _("Loadings (CSV)"),
        lambda: to_csv(loadings.loadings_frame(scene)),
        "mlscope_loadings.csv",
        "loadings",
        icon=":material/download:",
    )


def show_turning(panel: Panel, scene: Scene[Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        panel.add(turning.ANGLE, width=370)
        for param in turning.plane_params(scene.data):
            panel.add(param, width=175)
    show_live(
        panel,
        tab_key(panel),
        lambda settings: turning.turning_board(replace(scene, settings=settings)),
        scene.data.X.size,
        sliders=["angle"],
    )


def show_first_step(panel: Panel, scene: Scene[Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        panel.add(CLASSIFIER, width=230)
        if len(scene.data.features) > 1:
            link_labs(panel, scene)
    if panel["algorithm"] != "pca" or scene.params["whiten"]:
        st.caption(_("The other labs reduce with ordinary PCA, without whitening."))
    show_shared(panel, tab_key(panel), lambda: accuracy.accuracy_board(scene))


def link_labs(panel: Panel, scene: Scene[Any]) -> None:
    count = min(scene.count, *scene.data.X.shape)
    query = {name: tokens for name, tokens in panel.link.data_query().items() if tokens}
    for page in PAGES:
        if page.name in NEXT_LABS and (scene.data.recipe.target or not NEXT_LABS[page.name]):
            label = ngettext(
                "{lab} on {n} principal component",
                "{lab} on {n} principal components",
                count,
                lab=page.title,
            )
            st.page_link(
                page.file,
                label=label,
                icon=":material/arrow_forward:",
                query_params=query | {"reduce_to": [str(count)]},
            )


def tabs_of(scene: Scene[Any]) -> dict[str, Tab]:
    name, tabs = scene.settings["algorithm"], dict[str, Tab]()
    beside = N_("How does PCA compare?"), board_tab(overview.beside_board)
    if name == "tsne":
        return {
            "sizes": (N_("What does the map distort?"), board_tab(tsne.sizes_board)),
            "linear": beside,
        }
    if name == "pca" and are_images(scene.data):
        tabs["images"] = N_("What do components look like?"), board_tab(images.components_board)
    if name in ("pca", "lda"):
        tabs["loadings"] = N_("Which columns matter?"), show_loadings
        tabs["axis"] = N_("Why this axis?"), show_turning
        if name == "pca":
            tabs["reconstruction"] = N_("What is lost?"), board_tab(loadings.reconstruction_board)
        else:
            tabs["boundary"] = N_("How does it classify?"), board_tab(discriminant.boundary_board)
    else:
        tabs["linear"] = beside
    tabs["first-step"] = N_("How many are enough?"), show_first_step
    return tabs
