"""The reduction lab's declaration."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.params import Choice, Param, Settings, algorithm_choice
from algorithms.text import N_, UserError, _
from datasets import Prepared
from ui.algorithm import Display
from ui.charts.board import Figure
from ui.charts.marks import colours, dots, figure
from ui.charts.mosaics import are_images
from ui.controls.links import FROM_LINK
from ui.controls.panel import Panel
from ui.data.choose import load_data, training_rows
from ui.export.results import Export
from ui.lab import Lab
from ui.labs.reduction.algorithms import ALGORITHMS, KEEP, SHARE, components_param
from ui.labs.reduction.exercises import EXERCISES
from ui.labs.reduction.export import export_of, notes_of
from ui.labs.reduction.figures import (
    discriminant,
    images,
    kernel_replay,
    lda_replay,
    overview,
    pca_replay,
    scores,
    tsne,
)
from ui.labs.reduction.scene import Scene, check_classes, scene_of
from ui.labs.reduction.tabs import tabs_of
from ui.page.navigation import FILES
from ui.runtime.workers import compute

EXAMPLES: list[tuple[object, Settings]] = [
    (N_("PCA by hand on six points"), {"dataset": "six-points", "n_components": 1, "step": 0}),
    (N_("Rebuild handwritten digits"), {"dataset": "digits", "n_components": 10}),
    (N_("Wine in three dimensions"), {"dataset": "wine", "n_components": 3, "view": "3d"}),
    (N_("Wine without scaling"), {"dataset": "wine", "scale": "none"}),
    (N_("Where PCA loses the classes"), {"dataset": "parallel-bands", "algorithm": "lda"}),
    (N_("Where LDA fails"), {"dataset": "same-centre", "algorithm": "lda"}),
    (N_("A t-SNE map of the digits"), {"dataset": "digits", "algorithm": "tsne"}),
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


class ReductionLab(Lab[Prepared, Scene[Any]]):
    name = family = "reduction"
    dataset = "iris"
    algorithms = ALGORITHMS
    display = Display(overview.scores_board, tabs_of)
    displays = {
        "pca": Display(overview.pca_board, tabs_of, pca_replay.replay),
        "kernel-pca": Display(overview.kernel_board, tabs_of, kernel_replay.replay),
        "lda": Display(discriminant.lda_board, tabs_of, lda_replay.replay),
        "tsne": Display(tsne.overview, tabs_of, tsne.replay),
    }
    exercises = EXERCISES

    def params(self, name: str, data: Prepared) -> Sequence[Param]:
        algorithm = ALGORITHMS[name]
        if algorithm.tasks:
            check_classes(data)
        if name == "tsne":
            return algorithm.params
        count = components_param(name, data)
        if name != "pca":
            return [count, *algorithm.params]
        return [
            KEEP,
            replace(count, when=lambda settings: settings["keep"] == "count"),
            replace(SHARE, when=lambda settings: settings["keep"] == "share"),
            *algorithm.params,
        ]

    def view_params(self, name: str, data: Prepared) -> Sequence[Param]:
        most = int(components_param(name, data).high)
        # In kernel PCA, the axis that separates the classes is seldom the second.
        params = scores.view_params(data, most, "best" if name == "kernel-pca" else "2")
        if name == "tsne":  # a map has two axes, and no others to choose
            return [each for each in params if each.name == "colour"]
        return params + [images.ROWS] * (name == "pca" and are_images(data))

    def inputs(self, data: Prepared) -> tuple[Any, ...]:
        return training_rows(data)

    def scene(self, data: Prepared, settings: Settings, result: Any) -> Scene[Any]:
        return scene_of(data, settings)

    def fit(self, data: Prepared, settings: Settings) -> Scene[Any]:
        if len(data.test) and settings.get("fit_on") == "all":
            # Exactly equal class means leave no axis, but a part of the rows still shows LDA failing.
            with suppress(UserError):
                whole = load_data({**settings, "test_size": 0.0})
                return replace(scene_of(whole, settings), split=data)
        return scene_of(data, settings)

    def training(
        self, data: Prepared, settings: Settings
    ) -> Iterator[tuple[Scene[Any], Settings]] | None:
        if not (train := ALGORITHMS[settings["algorithm"]].train):
            return None
        params = self.chosen(data, settings)

        def so_far(fit: Any) -> tuple[Scene[Any], Settings]:
            stop = {"max_iter": fit.snapshots[-1].state.step}
            return Scene(data, settings, params | stop, fit, 2), stop

        return map(so_far, train(data.X, **params, reuse=compute))

    def add_result_controls(self, panel: Panel, scene: Scene[Any], done: bool) -> None:
        if not done:
            stop = {"max_iter": scene.params["max_iter"]}
            panel.places["pause"].button(
                _("Pause"),
                icon=":material/pause:",
                key="pause",
                type="primary",
                width="stretch",
                on_click=lambda: panel.set(stop),
            )

    def notes(self, scene: Scene[Any]) -> Sequence[object]:
        return notes_of(scene)

    def export(self, scene: Scene[Any]) -> Export:
        return export_of(scene)

    def preview(self) -> Figure:
        scene = self.fit_link({"dataset": "wine", "algorithm": "pca"})
        return figure(
            [dots(scene.transform(scene.data.X), colours(scene.labels) | {"size": 6})], ""
        )

    def add_sidebar(self, panel: Panel) -> Prepared:
        # The algorithm stands below the data, but decides whether the data needs a target.
        above, below = st.container(), st.container()
        with st.expander(_("Examples")):
            for title, query in EXAMPLES:
                texts = {name: str(value) for name, value in query.items()}
                st.page_link(FILES[self.name], label=str(title), query_params=texts)
        with below:
            name = panel.add(
                algorithm_choice({key: each.title for key, each in ALGORITHMS.items()})
            )
        with above:
            data: Prepared = self.add_data(panel, self.dataset, bool(ALGORITHMS[name].tasks))
        # As in scikit-learn, a link's n_components below 1 is a share.
        with suppress(KeyError, ValueError):
            if name == "pca" and 0 < float(panel.link.slot("n_components")[FROM_LINK][-1]) < 1:
                panel.link.slot("keep").setdefault(FROM_LINK, ["share"])
        with below:
            panel.add_all(self.params(name, data), data.X)
            if len(data.test):
                panel.add(FIT_ON)
            elif ALGORITHMS[name].tasks:
                panel.read(FIT_ON)  # a drag of the test share up from 0 needs it
            panel.places["pause"] = st.empty()
        return data


LAB = ReductionLab()
