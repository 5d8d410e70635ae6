"""Gradient descent, a batch at a time. It can stop after any epoch and go on from there."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.network.backprop import (
    backward,
    count_weights,
    forward,
    layers_of,
    loss,
    random_start,
)
from algorithms.network.problem import Plan, Problem, hold_out
from algorithms.work import Array, Work, row_blocks

MOMENTUM = 0.9
DECAY = 0.999  # of Adam's mean square
EPSILON = 1e-8
IMPROVEMENT = 1e-4  # a smaller fall in validation loss does not count


@dataclass
class State:
    theta: Array  # every weight and bias
    velocity: Array  # a running mean of the gradient
    mean_square: Array  # and of its square
    best: Array  # theta when the validation loss was lowest
    best_loss: float = np.inf
    best_epoch: int = 0
    steps: int = 0
    epoch: int = -1  # epoch 0 only measures the starting weights
    stopped: str = ""  # or "overflow", "early"


@dataclass(frozen=True)
class Stretch:
    """Some consecutive epochs."""

    thetas: list[Array]
    losses: Array  # (epochs, 3): training, validation and test. NaN without such rows.
    state: State


def first_state(problem: Problem) -> State:
    theta = random_start(problem.sizes, problem.plan.seed)
    return State(theta, np.zeros_like(theta), np.zeros_like(theta), theta)


def descend(state: State, gradient: Array, plan: Plan) -> None:
    """One step of the optimiser."""
    state.steps += 1
    if plan.solver == "sgd":
        state.theta -= plan.learning_rate * gradient
    elif plan.solver == "momentum":
        state.velocity = MOMENTUM * state.velocity + gradient
        state.theta -= plan.learning_rate * state.velocity
    else:
        state.velocity += (1 - MOMENTUM) * (gradient - state.velocity)
        state.mean_square += (1 - DECAY) * (gradient * gradient - state.mean_square)
        # Both means start at 0, which this corrects for.
        rate = plan.learning_rate * (1 - DECAY**state.steps) ** 0.5 / (1 - MOMENTUM**state.steps)
        state.theta -= rate * state.velocity / (np.sqrt(state.mean_square) + EPSILON)


def learn(problem: Problem, state: State, X: Array, targets: Array) -> None:
    """One step for each batch of these rows."""
    plan, gradient = problem.plan, np.empty_like(state.theta)
    layers, gradients = layers_of(state.theta, problem.sizes), layers_of(gradient, problem.sizes)
    weights = slice(count_weights(problem.sizes))  # biases bear no penalty
    for start in range(0, len(X), plan.batch_size):
        batch = slice(start, start + plan.batch_size)
        values = forward(layers, X[batch], plan.activation)
        wanted, row_weights = targets[batch], problem.row_weights(targets[batch])
        backward(layers, values, wanted, plan.activation, problem.n_classes, gradients, row_weights)
        if plan.alpha:
            gradient[weights] += plan.alpha * state.theta[weights]
        if plan.l1:
            gradient[weights] += plan.l1 * np.sign(state.theta[weights])
        descend(state, gradient / len(values[0]), plan)


def one_epoch(problem: Problem, state: State, X: Array, targets: Array) -> Work[None]:
    """Train one epoch. The row order depends only on the seed and epoch, so resuming is exact."""
    order = np.random.default_rng([problem.plan.seed, state.epoch]).permutation(len(X))
    size = problem.plan.batch_size * max(min(200, 8000 // problem.plan.batch_size), 1)
    for done, rows in enumerate(row_blocks(order, size)):
        yield done * size / len(X)
        with np.errstate(all="ignore"):
            learn(problem, state, X[rows], targets[rows])


def run_epochs(
    problem: Problem,
    X: Array,
    y: Array,
    state: State,
    until: int,
    tested: tuple[Array, Array] | None = None,
) -> Work[Stretch]:
    """Go on from `state` to epoch `until`. The `tested` X and y are only measured."""
    state = replace(state, velocity=state.velocity.copy(), mean_square=state.mean_square.copy())
    thetas, losses = list[Array](), []
    sides = [(X, y), (X[:0], y[:0])]
    if problem.plan.early_stopping:
        sides = [(X[rows], y[rows]) for rows in hold_out(y, problem.plan)]
    sides.append(tested or (X[:0], y[:0]))
    sides = [(problem.inputs(rows), problem.targets(truth)) for rows, truth in sides]
    count = until - state.epoch
    while state.epoch < until and not state.stopped:
        state.epoch, state.theta = state.epoch + 1, state.theta.copy()
        if state.epoch:
            for share in one_epoch(problem, state, *sides[0]):
                yield (len(thetas) + share) / count
        with np.errstate(all="ignore"):
            measured = [
                loss(problem.sums(state.theta, rows), T, problem.n_classes, problem.row_weights(T))
                if len(T)
                else np.nan
                for rows, T in sides
            ]
        if not (np.isfinite(measured[0]) and np.isfinite(state.theta).all()):
            state.stopped = "overflow"
            break
        thetas.append(state.theta)
        losses.append(measured)
        if measured[1] < state.best_loss - IMPROVEMENT:
            state.best, state.best_loss, state.best_epoch = state.theta, measured[1], state.epoch
        elif problem.plan.early_stopping:
            waiting = state.epoch - state.best_epoch < problem.plan.n_iter_no_change
            state.stopped = "" if waiting else "early"
    return Stretch(thetas, np.reshape(losses, (-1, 3)), state)


def final_weights(run: Stretch) -> Array:
    return run.state.best if run.state.stopped == "early" else run.thetas[-1]
