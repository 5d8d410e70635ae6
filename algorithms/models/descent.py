"""Gradient descent, for a model whose scores are weighted sums of standardised terms."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.prediction.family import Model
from algorithms.work import Array, Work

STEPS = 100
DIVERGED = 1e6  # times the loss at the start
# Takes the weights to the loss, without its penalty, and the gradient of that.
Loss = Callable[[Array], tuple[float, Array]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Weighted(Model):
    """Its fit minimises the loss plus the sum of l1 |w| + l2 w²."""

    theta: Array  # a column for each score; the intercept, and then a row for each term
    l1: Array  # a row for each of theta's, with 0 for the intercept
    l2: Array

    @abstractmethod
    def loss_on(self, X: Array, y: Array) -> tuple[Loss, int]:
        """The loss function for these training rows, and how many of them it uses."""

    def penalty(self, theta: Array) -> float:
        return float((self.l1 * np.abs(theta) + self.l2 * theta**2).sum())

    def shrunk(self, theta: Array, rate: float) -> Array:
        """The penalty's part of a step. Unlike a step along its gradient, this never passes 0."""
        size = np.maximum(np.abs(theta) - rate * self.l1, 0) / (1 + 2 * rate * self.l2)
        return np.asarray(np.sign(theta) * size)


@dataclass(frozen=True, eq=False)
class Descent:
    """Each array has an entry for the start, and one for each step."""

    rate: float
    thetas: Array
    gradients: Array
    losses: Array  # with the penalty
    lowest: float  # the fitted model's
    rows: int

    @property
    def diverged(self) -> bool:
        return bool(self.losses[-1] > 2 * self.losses[0])

    @property
    def overshot(self) -> bool:
        return bool((np.diff(self.losses) > 1e-9 * self.losses[0]).any())

    @property
    def arrival(self) -> int | None:
        """The step from which the loss stays within 0.1% of its whole way down to the minimum."""
        far = self.losses - self.lowest > 1e-3 * abs(self.losses[0] - self.lowest)
        return None if far[-1] else int(np.flatnonzero(far).max(initial=-1)) + 1


def descend(model: Weighted, X: Array, y: Array, rate: float) -> Work[Descent]:
    loss_at, rows = model.loss_on(X, y)
    theta, path = np.zeros_like(model.theta), []
    for step in range(STEPS + 1):
        yield step / STEPS
        loss, gradient = loss_at(theta)
        path.append((theta, gradient, loss + model.penalty(theta)))
        if loss > DIVERGED * path[0][2]:
            break
        theta = model.shrunk(theta - rate * gradient, rate)
    thetas, gradients, losses = map(np.array, zip(*path, strict=True))
    lowest = loss_at(model.theta)[0] + model.penalty(model.theta)
    return Descent(rate, thetas, gradients, losses, lowest, rows)
