"""The reduction lab's data and hyperparameters, and the way from those settings to a scene."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.params import Choice, Param, Settings, algorithm_choice
from algorithms.reduction import ALGORITHMS
from algorithms.reduction.family import KEEP, SHARE, count_param
from algorithms.text import N_, UserError, _
from datasets import Prepared
from ui.charts.mosaics import are_images
from ui.controls.links import FROM_LINK
from ui.controls.panel import Panel
from ui.data.choose import add_data, load_data
from ui.labs.reduction.figures import images, scores
from ui.labs.reduction.scene import Scene, check_classes, scene_of
from ui.page.navigation import FILES

EXAMPLES: list[tuple[object, Settings]] = [
    (N_("PCA by hand on six points"), {"dataset": "six-points", "n_components": 1, "step": 0}),
    (N_("Rebuild handwritten digits"), {"dataset": "digits", "n_components": 10}),
    (N_("Wine in three dimensions"), {"dataset": "wine", "n_components": 3, "view": "3d"}),
    (N_("Wine without scaling"), {"dataset": "wine", "scale": "none"}),
    (N_("Where PCA loses the classes"), {"dataset": "parallel-bands", "algorithm": "lda"}),
    (N_("Where LDA fails"), {"dataset": "same-centre", "algorithm": "lda"}),
    (N_("Kernel PCA on circles"), {"dataset": "circles", "algorithm": "kernel-pca"}),
    (N_("Kernel PCA on the swiss roll"), {"dataset": "swiss-roll", "algorithm": "kernel-pca"}),
]
FIT_ON = Choice(
    "fit_on",
    N_("Find the axes from"),
    N_("Textbooks use all rows. Test accuracy always comes from a fit to the training rows alone."),
    "all",
    {"all": N_("All rows"), "train": N_("The training rows")},
)


def scene_for(settings: Settings) -> Scene[Any]:
    data = load_data(settings)
    if len(data.test) and settings.get("fit_on", FIT_ON.default) == "all":
        # Exactly equal class means leave no axis, but a part of the rows still shows LDA failing.
        with suppress(UserError):
            whole = load_data({**settings, "test_size": 0.0})
            return replace(scene_of(whole, settings), split=data)
    return scene_of(data, settings)


def add_sidebar(panel: Panel) -> Prepared:
    # The algorithm stands below the data, but decides whether the data needs a target.
    above, below = st.container(), st.container()
    with st.expander(_("Examples")):
        for title, query in EXAMPLES:
            st.page_link(
                FILES["reduction"], label=str(title), query_params={k: str(query[k]) for k in query}
            )
    with below:
        titles = {name: algorithm.title for name, algorithm in ALGORITHMS.items()}
        algorithm = ALGORITHMS[panel.add(algorithm_choice(titles, "pca"))]
    with above:
        data = add_data(panel, "iris", predict=algorithm.supervised)
    if algorithm.supervised:
        check_classes(data)
    with below:
        add_components(panel, algorithm.most(data.X, data.y))
        panel.add_all(algorithm.params, data.X)
        if len(data.test):
            panel.add(FIT_ON)
    return data


def add_components(panel: Panel, most: int) -> None:
    if panel["algorithm"] == "pca":
        # As in scikit-learn, a link's n_components below 1 is a share.
        with suppress(KeyError, ValueError):
            if 0 < float(panel.link.slot("n_components")[FROM_LINK][-1]) < 1:
                panel.link.slot("keep").setdefault(FROM_LINK, ["share"])
        if panel.add(KEEP) == "share":
            panel.add(SHARE)
            return
    panel.add(count_param(most, ALGORITHMS[panel["algorithm"]].count), disabled=most == 1)


def view_params(panel: Panel, data: Prepared) -> list[Param]:
    most = ALGORITHMS[panel["algorithm"]].most(data.X, data.y)
    # A kernel's telling axis is seldom its second.
    params = scores.view_params(data, most, "best" if panel["algorithm"] == "kernel-pca" else "2")
    return params + [images.ROWS] * (panel["algorithm"] == "pca" and are_images(data))
