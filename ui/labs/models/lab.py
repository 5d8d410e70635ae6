"""The models lab's declaration."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.models.descent import Weighted
from algorithms.params import Param, Settings
from algorithms.text import N_
from datasets import Prepared
from ui.algorithm import Display
from ui.charts.board import Figure
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.export.results import Export
from ui.labs.models import tabs
from ui.labs.models.algorithms import ALGORITHMS, adapt_to_data
from ui.labs.models.exercises import EXERCISES
from ui.labs.models.export import results_of
from ui.labs.models.figures import bayes, descent, knn, linear, logistic, svm, svm_replay
from ui.labs.models.fits import stored_rows, with_cache
from ui.labs.models.query import QUERY, query_of, usual_query
from ui.page.navigation import FILES
from ui.prediction import tree
from ui.prediction.export import export_of
from ui.prediction.lab import PredictionLab
from ui.prediction.scene import Scene

QUERIED = ("knn", "logistic", "naive-bayes")
PIXELS = {"knn": 100, "linear": 80, "svm": 70}  # the finest that keeps up with a drag
CURVE = {"dataset": "curve", "n_samples": "50", "algorithm": "linear", "degree": "9"}
# Until the visitor chooses data, each model is shown on data that suits it. The rest use the lab's.
EXAMPLE_DATA = {"knn": "moons", "linear": "curve", "logistic": "parallel-bands", "svm": "moons"}
# For each kind of target, a link to an algorithm that needs the other kind.
OTHER_TASK = {
    "classes": (N_("To predict a number instead:"), CURVE),
    "numbers": (N_("To predict a class instead:"), {"dataset": "moons", "algorithm": "svm"}),
}


class ModelsLab(PredictionLab):
    name = "models"
    dataset = "blobs"
    algorithms = ALGORITHMS
    displays = {
        "tree": tree.DISPLAY,
        "knn": Display(knn.overview, tabs.knn_tabs, knn.replay),
        "linear": Display(linear.overview, tabs.linear_tabs, descent.linear_replay),
        "logistic": Display(logistic.overview, tabs.logistic_tabs, descent.logistic_replay),
        "svm": Display(svm.overview, tabs.svm_tabs, svm_replay.replay),
        "naive-bayes": Display(bayes.overview, tabs.bayes_tabs, bayes.replay),
    }
    exercises = EXERCISES

    def grows_trees(self, name: str) -> bool:
        return name in ("", "tree")

    def params(self, name: str, data: Prepared) -> Sequence[Param]:
        return adapt_to_data(data, super().params(name, data))

    def scene(self, data: Prepared, settings: Settings, result: Any) -> Scene[Any]:
        scene = super().scene(data, settings, with_cache(result))
        pixels = PIXELS.get(settings["algorithm"], scene.pixels)
        return replace(scene, pixels=pixels, stored_rows=stored_rows(result))

    def export(self, scene: Scene[Any]) -> Export:
        return export_of(scene, **results_of(scene))

    def preview(self) -> Figure:
        link = {"dataset": "moons", "n_samples": 150, "noise": 0.15, "test_size": 0.0}
        return svm.picture(self.fit_link(link | {"algorithm": "svm", "C": 10.0}))

    def add_data(self, panel: Panel, dataset: str, predict: bool) -> Any:
        return super().add_data(panel, EXAMPLE_DATA.get(panel.link.algorithm(), dataset), predict)

    def add_sidebar(self, panel: Panel) -> Prepared:
        data = super().add_sidebar(panel)
        if panel["algorithm"] in QUERIED:
            panel.add(replace(QUERY, default=usual_query(data)))
        panel.places["descent"] = st.container()
        if "algorithm" not in panel.hidden:
            label, query = OTHER_TASK[panel["task"]]
            st.caption(str(label))
            title = ALGORITHMS[query["algorithm"]].title
            st.page_link(FILES[self.name], label=f"{title} →", query_params=query)
        return data

    def add_result_controls(self, panel: Panel, scene: Scene[Any], done: bool) -> None:
        if isinstance(scene.model, Weighted) and panel["step"] >= 0:
            with panel.places["descent"]:
                panel.add(descent.learning_rate(scene))

    def show_notes(self, panel: Panel, scene: Scene[Any]) -> None:
        if QUERY.name in panel.values and (problem := query_of(scene).problem):
            panel.notices.warning(plain(problem), icon=":material/edit_off:")
        super().show_notes(panel, scene)


LAB = ModelsLab()
