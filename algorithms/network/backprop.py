"""A multilayer perceptron's arithmetic: forward, the loss, and back.

Rows go through together. `n_classes` is 0 for numbers; two classes share one output neuron.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy.special import expit

from algorithms.work import Array

Layers: TypeAlias = list[tuple[Array, Array]]  # weights (inputs, neurons) and biases (neurons,)

# a = f(z), and the slope f'(z) written in terms of a.
ACTIVATIONS: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    "sigmoid": (expit, lambda a: a * (1 - a)),
    "tanh": (np.tanh, lambda a: 1 - a * a),
    "relu": (lambda z: np.maximum(z, 0.0), lambda a: (a > 0).astype(float)),
    "linear": (lambda z: z, np.ones_like),
}


def count_weights(sizes: Sequence[int]) -> int:
    return sum(inputs * neurons for inputs, neurons in pairwise(sizes))


def layers_of(theta: Array, sizes: Sequence[int]) -> Layers:
    """Views into one vector of all weights and then all biases, so that one line updates them."""
    layers, weight, bias = [], 0, count_weights(sizes)
    for inputs, neurons in pairwise(sizes):
        W = theta[weight : weight + inputs * neurons].reshape(inputs, neurons)
        layers.append((W, theta[bias : bias + neurons]))
        weight, bias = weight + W.size, bias + neurons
    return layers


def random_start(sizes: Sequence[int], seed: int) -> Array:
    """Glorot's rule: the more connections a layer has, the smaller they start."""
    rng, theta = np.random.default_rng(seed), np.empty(count_weights(sizes) + sum(sizes[1:]))
    for W, b in layers_of(theta, sizes):
        reach = np.sqrt(6 / sum(W.shape))
        W[:], b[:] = rng.uniform(-reach, reach, W.shape), rng.uniform(-reach, reach, b.shape)
    return theta


def forward(layers: Layers, X: Array, activation: str) -> list[Array]:
    """The inputs, each hidden layer's activations, and the last layer's sums."""
    activate, values = ACTIVATIONS[activation][0], [X]
    for W, b in layers[:-1]:
        values.append(activate(values[-1].dot(W) + b))
    W, b = layers[-1]
    return [*values, values[-1].dot(W) + b]


def respond(z: Array, n_classes: int) -> Array:
    """The output neurons: the sum itself, its sigmoid, or the softmax of the sums."""
    if n_classes <= 2:
        return expit(z) if n_classes else z
    powers = np.exp(z - z.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def loss(z: Array, targets: Array, n_classes: int, weights: Array | None = None) -> float:
    """The mean of half the squared error, or of −ln(the probability of the true class)."""
    if not n_classes:
        return float(np.mean((z - targets) ** 2) / 2)
    if n_classes == 2:
        losses = np.logaddexp(0, z * (1 - 2 * targets))[:, 0]
    else:
        z = z - z.max(axis=1, keepdims=True)
        losses = np.log(np.exp(z).sum(axis=1)) - (z * targets).sum(axis=1)
    return float(losses.mean() if weights is None else losses @ weights / weights.sum())


def backward(
    layers: Layers,
    values: list[Array],
    targets: Array,
    activation: str,
    n_classes: int,
    gradients: Layers,
    weights: Array | None = None,
) -> list[Array]:
    """Fills `gradients` with the loss's, summed over the rows. Returns each layer's δ = ∂L/∂z."""
    slope = ACTIVATIONS[activation][1]
    # All three losses have the same δ at the output.
    deltas = [respond(values[-1], n_classes) - targets]
    if weights is not None:
        deltas[0] *= weights[:, None]
    for index in reversed(range(len(layers))):
        by_weight, by_bias = gradients[index]
        values[index].T.dot(deltas[-1], out=by_weight)
        np.add.reduce(deltas[-1], axis=0, out=by_bias)
        if index:
            deltas.append(deltas[-1].dot(layers[index][0].T) * slope(values[index]))
    return deltas[::-1]
