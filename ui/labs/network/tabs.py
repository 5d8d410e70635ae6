"""The tabs under the network lab's main pictures."""

from functools import partial
from typing import Any

from algorithms.network.mlp import Network
from algorithms.text import N_
from ui.algorithm import Tab
from ui.charts.mosaics import are_images
from ui.controls.panel import Panel
from ui.labs.network.figures import digits, gradients, perceptron, sample
from ui.page.tabs import board_tab
from ui.prediction.scene import Scene
from ui.prediction.search import search_tab
from ui.prediction.tabs import scores_tab, slider_tab

GRID = {
    "epochs": "10, 30, 100",
    "learning_rate": "0.001, 0.01, 0.1",
    "batch_size": "8, 32, 128",
    "alpha": "0, 0.01, 0.1, 1",
    "l1": "0, 0.01, 0.1, 1",
}
# From zero weights, the learning rate cannot change a perceptron's predictions.
PERCEPTRON_GRID = {"epochs": GRID["epochs"], "shuffle": "false, true"}


def one_row(panel: Panel, scene: Scene[Any]) -> None:
    slider_tab(panel, scene, sample.ROW, sample.sample_board)


def tabs_of(scene: Scene[Any]) -> dict[str, Tab]:
    tabs: dict[str, Tab] = {}
    if scene.n_classes and are_images(scene.data):
        tabs["digits"] = N_("Which digits go wrong?"), board_tab(digits.digits_board)
    tabs["scores"] = N_("How well does it predict?"), scores_tab
    if isinstance(scene.model, Network):
        tabs["row"] = N_("How does it learn?"), one_row
        tabs["gradients"] = N_("Do the gradients vanish?"), board_tab(gradients.gradients_board)
        tabs["activations"] = N_("What do activations do?"), board_tab(gradients.activations_board)
    else:
        tabs["weights"] = N_("What are the weights?"), board_tab(perceptron.weights_board)
    grid = GRID if isinstance(scene.model, Network) else PERCEPTRON_GRID
    tabs["search"] = N_("Which settings are best?"), partial(search_tab, examples=grid)
    return tabs
