"""The network lab's declaration."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import streamlit as st

from algorithms.network.mlp import MOST_EPOCHS, Network, most_epochs
from algorithms.params import Choice, Param, Settings
from algorithms.text import N_, _
from datasets import Prepared
from ui.algorithm import Display
from ui.charts.board import Board, Figure
from ui.controls.panel import Panel
from ui.export.results import Export
from ui.labs.network.algorithms import ALGORITHMS, INPUTS, WIDE
from ui.labs.network.exercises import EXERCISES
from ui.labs.network.export import export_of, notes_of
from ui.labs.network.figures import overview, perceptron, sample
from ui.labs.network.presets import presets_menu
from ui.labs.network.scene import has_ended
from ui.labs.network.tabs import tabs_of
from ui.prediction.figures.boundary import boundary
from ui.prediction.figures.summary import summary_board
from ui.prediction.lab import PredictionLab
from ui.prediction.scene import Scene
from ui.runtime.server import WEB
from ui.runtime.workers import compute

STYLE = (WEB / "network.css").read_text("utf-8")
FOLLOW = Choice(
    "follow",
    N_("Step through"),
    N_("The whole of training, or the arithmetic of backpropagation for one row."),
    "epochs",
    {"epochs": N_("Training, epoch by epoch"), "row": N_("One row, forward and back")},
)


def network_replay(scene: Scene[Any]) -> Iterable[Board]:
    if scene.settings.get("follow") == "row":
        return sample.sample_replay(scene, scene.settings["row"])
    return overview.replay(scene)


def train_button(panel: Panel, scene: Scene[Any], done: bool) -> None:
    model, rows = scene.model, len(scene.data.train)
    most = most_epochs(model.problem, rows) if isinstance(model, Network) else MOST_EPOCHS
    epochs = min(scene.stage + max(scene.stage, 100), most) if done else scene.stage
    st.button(
        _("Train on") if done else _("Pause"),
        icon=":material/play_arrow:" if done else ":material/pause:",
        key="train_on" if done else "pause",
        type="primary",
        width="stretch",
        disabled=done and (has_ended(scene) or epochs == scene.stage),
        on_click=lambda: panel.set({"epochs": epochs}),
    )


class NetworkLab(PredictionLab):
    name = "network"
    dataset = "moons"
    algorithms = ALGORITHMS
    displays = {
        "mlp": Display(overview.overview, tabs_of, network_replay),
        "perceptron": Display(perceptron.overview, tabs_of, perceptron.replay),
    }
    exercises = EXERCISES

    def params(self, name: str, data: Prepared) -> Sequence[Param]:
        planar = len(data.names) == 2
        return [each for each in self.algorithms[name].params if planar or each is not INPUTS]

    def fit(self, data: Prepared, settings: Settings) -> Scene[Any]:
        if scenes := self.training(data, settings):
            return deque(scenes, maxlen=1).pop()[0]
        return super().fit(data, settings)

    def training(
        self, data: Prepared, settings: Settings
    ) -> Iterator[tuple[Scene[Any], Settings]] | None:
        if not (train := self.algorithms[settings["algorithm"]].train):
            return None
        task = data.X, data.y, data.train, data.test, len(data.classes), self.chosen(data, settings)
        scenes = (self.scene(data, settings, model) for model in train(*task, reuse=compute))
        return ((scene, {"epochs": int(scene.stage)}) for scene in scenes)

    def summary(self, scene: Scene[Any]) -> Board:
        if not scene.algorithm.train:
            return super().summary(scene)
        figures = overview if isinstance(scene.model, Network) else perceptron
        return summary_board(scene, figures.path_board(scene))

    def notes(self, scene: Scene[Any]) -> Sequence[object]:
        return notes_of(scene) if scene.algorithm.train else super().notes(scene)

    def export(self, scene: Scene[Any]) -> Export:
        return export_of(scene) if scene.algorithm.train else super().export(scene)

    def preview(self) -> Figure:
        link = {"dataset": "spirals", "n_samples": 200, "test_size": 0.0, "algorithm": "mlp"}
        link |= {"epochs": 250, "hidden_layer_sizes": "12,12", "learning_rate": 0.03}
        return boundary(self.fit_link(link | {"batch_size": 100}))

    def add_sidebar(self, panel: Panel) -> Prepared:
        st.html(f"<style>{STYLE}</style>")
        try:
            return super().add_sidebar(panel)
        finally:  # a preset must work even if the lab refuses the data
            with st.container(key="training"):
                panel.places["follow"] = st.container()
                panel.places["train"], presets = st.columns(2)
                if panel.screen.name != "lesson":
                    with presets:
                        presets_menu()

    def add_data(self, panel: Panel, dataset: str, predict: bool) -> Any:
        data = super().add_data(panel, dataset, predict)
        panel.values["wide"] = len(data.names) > WIDE  # some defaults return when this changes
        return data

    def add_result_controls(self, panel: Panel, scene: Scene[Any], done: bool) -> None:
        if not scene.algorithm.train:
            return
        panel.values["training"] = not done  # explanations wait for the end
        with panel.places["train"]:
            train_button(panel, scene, done)
        if isinstance(scene.model, Network) and panel["step"] >= 0:
            with panel.places["follow"]:
                if panel.add(FOLLOW) == "row":
                    panel.add(sample.ROW, scene.data.train)


LAB = NetworkLab()
