"""A look inside a network: one pass in full, the size of its gradients, and its dead neurons."""

from dataclasses import dataclass

import numpy as np

from algorithms.network.backprop import Layers, backward, forward, layers_of, loss, respond
from algorithms.network.problem import Problem
from algorithms.work import Array, row_blocks

ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Pass:
    """Some rows, forward and back. Lists run from the first layer to the output layer."""

    layers: Layers
    values: list[Array]  # the inputs, then each layer's activations; the last are the outputs
    sums: list[Array]
    targets: Array
    loss: float
    deltas: list[Array]
    gradients: Layers  # of the mean loss, without penalties


@np.errstate(all="ignore")
def follow(problem: Problem, theta: Array, X: Array, y: Array) -> Pass:
    gradient, activation, n_classes = 0 * theta, problem.plan.activation, problem.n_classes
    layers, gradients = layers_of(theta, problem.sizes), layers_of(gradient, problem.sizes)
    values, targets = forward(layers, problem.inputs(X), activation), problem.targets(y)
    if (weights := problem.row_weights(targets)) is not None:
        weights /= weights.mean()  # so that one row alone is worked out as in a textbook
    deltas = backward(layers, values, targets, activation, n_classes, gradients, weights)
    gradient /= len(X)
    sums = [inputs @ W + b for inputs, (W, b) in zip(values, layers, strict=False)]
    values[-1] = respond(values[-1], n_classes)
    measured = loss(sums[-1], targets, n_classes, weights)
    return Pass(layers, values, sums, targets, measured, deltas, gradients)


@np.errstate(all="ignore")
def gradient_sizes(through: Pass) -> Array:
    """The root mean square of each layer's weight gradients."""
    return np.sqrt([np.mean(by_weight**2) for by_weight, __ in through.gradients])


@np.errstate(all="ignore")
def dead_neurons(problem: Problem, theta: Array, X: Array) -> list[Array]:
    """For each hidden layer, which neurons are ReLUs that give 0 for every row."""
    dead = [np.full(size, problem.plan.activation == "relu") for size in problem.sizes[1:-1]]
    layers = layers_of(theta, problem.sizes)
    for block in row_blocks(X, ROWS_AT_ONCE):
        if not any(each.any() for each in dead):
            break
        values = forward(layers, problem.inputs(block), "relu")
        dead = [each & ~seen.any(axis=0) for each, seen in zip(dead, values[1:], strict=False)]
    return dead
