"""A scene of a network at one epoch, and the names of its parts."""

from functools import partial
from typing import Any, TypeAlias

import numpy as np

from algorithms.network import mlp, perceptron
from algorithms.network.backprop import Layers, layers_of
from algorithms.network.insight import dead_neurons
from algorithms.network.overlap import overlap_of
from algorithms.network.problem import EXTRAS
from algorithms.text import _
from algorithms.work import Array
from datasets import Prepared
from ui.charts.text import short_names
from ui.prediction.scene import Scene
from ui.runtime.cache import cached
from ui.runtime.workers import compute

Net: TypeAlias = Scene[mlp.Network]
Trained: TypeAlias = Scene[perceptron.Perceptron]
class_overlap = partial(compute, overlap_of)


def has_ended(scene: Scene[Any]) -> bool:
    """Did training stop by itself, at the epoch shown?"""
    model = scene.model
    return bool(scene.stage == model.stages and model.ended_by(scene.params["epochs"]))


def layers_at(scene: Net, stage: int) -> Layers:
    return layers_of(scene.model.theta(stage), scene.model.problem.sizes)


@cached
def dead_at(model: mlp.Network, data: Prepared, stage: int) -> list[Array]:
    """For each hidden layer, which neurons are ReLUs that give 0 for every training row."""
    return dead_neurons(model.problem, model.theta(stage), data.X[data.train])


def input_names(scene: Net) -> list[str]:
    names, short = list(scene.data.names), short_names(scene.data.names, 12)
    extras = {
        "squares": [f"{name}²" for name in short],
        "product": ["·".join(short[:2])],
        "sines": [f"sin {name}" for name in short],
    }
    chosen = [each for each in EXTRAS if each in scene.model.problem.plan.inputs]
    return names + [name for each in chosen for name in extras[each]]


def output_names(scene: Net) -> list[str]:
    classes = scene.data.classes
    return list(classes if len(classes) > 2 else classes[1:] or [str(scene.data.recipe.target)])


def neuron_names(scene: Net) -> list[list[str]]:
    """For each layer from the inputs on. h2.3 is the third neuron of the second hidden layer."""
    sizes = scene.model.problem.sizes
    hidden = [[f"h{i}.{j + 1}" for j in range(size)] for i, size in enumerate(sizes[1:-1], 1)]
    outputs = [f"ŷ({name})" for name in short_names(output_names(scene), 10)]
    return [short_names(input_names(scene), 24), *hidden, outputs if sizes[-1] > 1 else ["ŷ"]]


def layer_names(scene: Net) -> list[str]:
    """The names of the layers that have weights."""
    hidden = range(1, len(scene.model.problem.sizes) - 1)
    return [*(_("Layer {n}", n=n) for n in hidden), _("Output")]


def epochs_until(last: int, most: int) -> list[int]:
    """From 0 to `last`, closer together early on, when most happens."""
    if last < most:
        return list(range(last + 1))
    shares = np.linspace(0, 1, most)
    return sorted({round(each) for each in shares * most + shares**2 * (last - most)})
