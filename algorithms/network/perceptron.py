"""Rosenblatt's perceptron: on every mistake, add the row to the weights or take it away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from algorithms.network.backprop import respond
from algorithms.params import Settings
from algorithms.prediction.family import Model, check_outputs
from algorithms.prediction.imbalance import class_weights
from algorithms.prediction.metrics import errors_along
from algorithms.text import N_, UserError
from algorithms.work import Array, Reuse, Work, afresh, finish

LOOKAHEAD = 64
STRETCH_ROWS = 10_000
MOST_KEPT = 8_000_000  # weights, over all epochs


@dataclass(frozen=True)
class Rule:
    learning_rate: float = 1.0
    shuffle: bool = False
    seed: int = 0
    class_weight: str = "none"

    def rates(self, y: Array) -> Array:
        """The size of an update, for a mistake in each class."""
        return self.learning_rate * class_weights(y, self.class_weight)


def zero_weights(columns: int, n_classes: int) -> Array:
    """A line of weights for each class, with the bias last. Two classes share one line."""
    return np.zeros((n_classes if n_classes > 2 else 1, columns + 1))


def mistakes(W: Array, X: Array, y: Array, rule: Rule, epoch: int) -> Iterator[tuple[int, Array]]:
    """One epoch, which changes W in place. Yields each mistaken row, and each line's sign."""
    shuffled = np.random.default_rng([rule.seed, epoch]).permutation
    order = shuffled(len(y)) if rule.shuffle else np.arange(len(y))
    inputs, truth = np.column_stack([X, np.ones(len(y))])[order], y[order]
    signs = 2.0 * truth[:, None] - 1  # for two classes
    place, rates = 0, rule.rates(y)
    while place < len(y):
        # Right answers change nothing, so many rows are tried at once.
        ahead = slice(place, place + LOOKAHEAD)
        scores = inputs[ahead].dot(W.T)
        if len(W) == 1:
            wrong = (signs[ahead] * scores)[:, 0] <= 0
        else:
            own = np.arange(len(scores)), truth[ahead]
            true_scores, scores[own] = scores[own], -np.inf
            wrong = true_scores <= scores.max(axis=1)
        first = int(wrong.argmax())
        if not wrong[first]:
            place += LOOKAHEAD
            continue
        place += first
        if len(W) == 1:
            sign = signs[place]
        else:
            sign = np.zeros(len(W))
            sign[truth[place]], sign[scores[first].argmax()] = 1, -1
        W += rates[truth[place]] * sign[:, None] * inputs[place]
        yield int(order[place]), sign
        place += 1


def score_unit(W: Array) -> float:
    """Scores are divided by this, so that the learning rate does not change the probabilities."""
    return float(np.abs(W).max() or 1)


def chances(W: Array, X: Array) -> Array:
    """Scores mapped to the range 0 to 1. They rank the rows, but are not calibrated."""
    scores = (X @ W[:, :-1].T + W[:, -1]) / score_unit(W)
    return respond(np.hstack([0 * scores, scores]) if len(W) == 1 else scores, 3)


@dataclass(frozen=True, eq=False, kw_only=True)
class Perceptron(Model):
    weights: Sequence[Array]  # after each epoch, from epoch 0
    counts: Sequence[int]  # the mistakes in each epoch, from epoch 1
    errors: Array | None = None  # the training and test error after each epoch, from epoch 1
    calibrated: ClassVar[bool] = False

    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        return (chances(self.weights[stage], X) for stage in stages)

    def ended_by(self, epochs: int) -> bool:
        """Has it converged within so many epochs?"""
        return 0 in self.counts[:epochs]


def passes(
    W: Array, X: Array, y: Array, rule: Rule, epochs: range
) -> Work[list[tuple[Array, int]]]:
    """The weights and the number of mistakes after each epoch, until one has no mistake."""
    history: list[tuple[Array, int]] = []
    for done, epoch in enumerate(epochs):
        W, count = W.copy(), 0
        for count, __ in enumerate(mistakes(W, X, y, rule, epoch), 1):
            if count % 1000 == 1:
                yield done / len(epochs)
        history.append((W, count))
        if not count:
            break
    return history


def start_for(X: Array, n_classes: int, epochs: int) -> Array:
    """The starting weights. Raises UserError if the run would be too large."""
    check_outputs(len(X), n_classes)
    W = zero_weights(X.shape[1], n_classes)
    if epochs > (most := MOST_KEPT // W.size):
        raise UserError(
            N_(
                "With this data, the weights of at most {most:,} epochs can be kept. Lower the epochs.",
                most=most,
            )
        )
    if max(X.max(), -X.min()) > 1e100:
        raise UserError(N_("These numbers are too large for a perceptron. Standardise them."))
    return W


def model_of(start: Array, history: Sequence[tuple[Array, int]], n_classes: int) -> Perceptron:
    weights, counts = [start, *(W for W, __ in history)], [count for __, count in history]
    return Perceptron(n_classes=n_classes, stages=len(history), weights=weights, counts=counts)


def rule_of(params: Settings) -> Rule:
    return Rule(**{name: value for name, value in params.items() if name != "epochs"})


def fit(X: Array, y: Array, n_classes: int, epochs: int = 20, **params: Any) -> Work[Perceptron]:
    start = start_for(X, n_classes, epochs)
    history = yield from passes(start, X, y, Rule(**params), range(1, epochs + 1))
    return model_of(start, history, n_classes)


def train(
    X: Array,
    y: Array,
    rows: Array,
    test: Array,
    n_classes: int,
    params: Settings,
    reuse: Reuse = afresh,
) -> Iterator[Perceptron]:
    """Trains on `rows`, and yields the perceptron every few epochs until it reaches `epochs`."""
    start, step = start_for(X, n_classes, params["epochs"]), min(STRETCH_ROWS // len(rows) + 1, 50)
    history, errors = list[tuple[Array, int]](), np.empty((2, 0))
    yield (model := model_of(start, history, n_classes))
    while model.stages < params["epochs"] and not model.ended_by(model.stages):
        epochs = range(model.stages + 1, model.stages + 1 + step)
        rule, W = rule_of(params), model.weights[-1]
        more, measured = reuse(stretch, X, y, rows, test, n_classes, rule, epochs, W)
        history, errors = history + more, np.hstack([errors, measured])
        yield (model := replace(model_of(start, history, n_classes), errors=errors))


def stretch(
    X: Array,
    y: Array,
    rows: Array,
    test: Array,
    n_classes: int,
    rule: Rule,
    epochs: range,
    W: Array,
) -> Work[tuple[list[tuple[Array, int]], Array]]:
    """Some more epochs from W: their weights and mistakes, and the training and test errors."""
    history = yield from passes(W, X[rows], y[rows], rule, epochs)
    model, stages = model_of(W, history, n_classes), range(1, len(history) + 1)
    return history, finish(errors_along(model, X, y, test, stages))
