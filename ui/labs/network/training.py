"""The first view or its replay, and the button that pauses training or takes it further."""

from typing import Any

import streamlit as st

from algorithms.network.mlp import Network, most_epochs
from algorithms.network.settings import MOST_EPOCHS
from algorithms.params import Choice
from algorithms.text import N_, _
from ui.charts.component import play, show_live
from ui.controls.panel import Panel
from ui.labs.network.figures import overview, perceptron, sample
from ui.labs.network.lab import scene_for
from ui.labs.network.scene import has_ended
from ui.prediction.scene import Scene

FOLLOW = Choice(
    "follow",
    N_("Step through"),
    N_("The whole of training, or the arithmetic of backpropagation for one row."),
    "epochs",
    {"epochs": N_("Training, epoch by epoch"), "row": N_("One row, forward and back")},
)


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


def replay_controls(panel: Panel, scene: Scene[Any]) -> None:
    if isinstance(scene.model, Network) and panel.add(FOLLOW) == "row":
        panel.add(sample.ROW, scene.data.train)


def show_stage(panel: Panel, scene: Scene[Any], done: bool, replaying: bool) -> None:
    pictures = overview if isinstance(scene.model, Network) else perceptron
    identity = scene.algorithm, scene.params, scene.view
    if not done:
        # Mounted like the live board, so that the charts stay in place when training ends.
        show_live(
            panel,
            "stage",
            lambda settings: pictures.overview(scene),
            0,
            sliders=(),
            pause={"epochs": int(scene.stage)},
        )
    elif not replaying:
        show_live(
            panel,
            "stage",
            lambda settings: pictures.overview(scene_for(settings, scene.params)),
            scene.data.X.size,
        )
    elif panel.values.get("follow") == "row":
        play(panel, (identity, panel["row"]), lambda: sample.sample_replay(scene, panel["row"]))
    else:
        play(panel, identity, lambda: pictures.replay(scene))
