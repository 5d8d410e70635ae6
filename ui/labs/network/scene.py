"""A scene of a network at one epoch, and the names of its parts."""

from collections import deque
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from algorithms.network import ALGORITHMS, mlp, perceptron
from algorithms.network.backprop import Layers, layers_of
from algorithms.network.insight import dead_neurons
from algorithms.network.problem import EXTRAS
from algorithms.params import Settings
from algorithms.text import _
from algorithms.work import Array
from datasets import Prepared
from ui.charts.text import clipped
from ui.charts.view import view_of
from ui.prediction.scene import Scene
from ui.runtime.cache import cached

Net: TypeAlias = Scene[mlp.Network]
Line: TypeAlias = Scene[perceptron.Perceptron]


def scenes_of(data: Prepared, settings: Settings, params: Settings) -> Iterator[Scene[Any]]:
    """The scene as training goes on. The last is at `epochs`, or where training stopped."""
    assert data.y is not None
    algorithm, view = ALGORITHMS[settings["algorithm"]], view_of(data, settings)
    grow = mlp.grow if algorithm is mlp.ALGORITHM else perceptron.grow
    for model in grow(data.X, data.y, data.train, data.test, len(data.classes), params):
        stage = model.reached(params["epochs"])
        yield Scene(data, view, settings, algorithm, params, model, stage)


def scene_of(data: Prepared, settings: Settings, params: Settings) -> Scene[Any]:
    return deque(scenes_of(data, settings, params), maxlen=1).pop()


def has_ended(scene: Scene[Any]) -> bool:
    """Did training stop by itself, at the epoch shown?"""
    model = scene.model
    return bool(scene.stage == model.stages and model.ended_by(scene.params["epochs"]))


def layers_at(scene: Net, stage: int) -> Layers:
    return layers_of(scene.model.theta(stage), scene.model.problem.sizes)


@cached
def dead_at(model: mlp.Network, data: Prepared, stage: int) -> list[Array]:
    """For each hidden layer, which neurons are ReLUs that no training row wakes."""
    return dead_neurons(model.problem, model.theta(stage), data.X[data.train])


def input_names(scene: Net) -> list[str]:
    names, short = list(scene.data.names), [name[:6] for name in scene.data.names]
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
    outputs = (
        ["ŷ"] if sizes[-1] == 1 else [f"ŷ({clipped(name, 10)})" for name in output_names(scene)]
    )
    return [input_names(scene), *hidden, outputs]


def layer_names(scene: Net) -> list[str]:
    """Of the layers that have weights."""
    hidden = range(1, len(scene.model.problem.sizes) - 1)
    return [*(_("Layer {n}", n=n) for n in hidden), _("Output")]


def epochs_until(last: int, most: int) -> list[int]:
    """From 0 to `last`, closer together early on, when most happens."""
    if last < most:
        return list(range(last + 1))
    shares = np.linspace(0, 1, most)
    return sorted({round(each) for each in shares * most + shares**2 * (last - most)})
