"""What a network is asked to learn: its inputs, its targets, and how it is to be trained."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.network.backprop import forward, layers_of, respond
from algorithms.prediction.imbalance import class_weights
from algorithms.work import Array, row_blocks

EXTRAS: dict[str, Callable[[Array], Array]] = {
    "squares": np.square,
    "product": lambda X: X[:, :1] * X[:, 1:2],
    "sines": np.sin,
}
LARGEST_SUM = 1e100
VALUES_AT_ONCE = 15_000  # in the widest layer, which then stays in the processor's cache


@dataclass(frozen=True)
class Plan:
    """The hyperparameters, apart from the number of epochs."""

    hidden_layer_sizes: tuple[int, ...] = (8, 8)
    activation: str = "tanh"
    solver: str = "adam"
    learning_rate: float = 0.01
    batch_size: int = 32
    l1: float = 0.0
    alpha: float = 0.0  # L2
    early_stopping: bool = False
    validation_fraction: float = 0.1
    n_iter_no_change: int = 10
    inputs: tuple[str, ...] = ()
    seed: int = 0
    class_weight: str = "none"


@dataclass(frozen=True)
class Problem:
    plan: Plan
    n_classes: int
    sizes: tuple[int, ...]  # neurons in each layer, from the inputs to the outputs
    # A number is learnt as (y − centre) / spread, so that one learning rate suits any unit.
    centre: float
    spread: float
    by_class: tuple[float, ...] = ()  # each class's weight in the loss, if they differ

    def inputs(self, X: Array) -> Array:
        return with_extras(X, self.plan.inputs)

    def targets(self, y: Array) -> Array:
        """What the output neurons should give, shape (rows, outputs)."""
        if self.n_classes > 2:
            return np.eye(self.n_classes)[y]
        return (y[:, None] - self.centre) / self.spread

    def row_weights(self, targets: Array) -> Array | None:
        if not self.by_class:
            return None
        codes = targets.argmax(axis=1) if self.n_classes > 2 else targets[:, 0].astype(int)
        return np.take(self.by_class, codes)

    def sums(self, theta: Array, inputs: Array) -> Array:
        """The last layer's sums."""
        layers, size = layers_of(theta, self.sizes), max(VALUES_AT_ONCE // max(self.sizes), 64)
        parts = row_blocks(inputs, size)
        return np.concatenate([forward(layers, part, self.plan.activation)[-1] for part in parts])

    def output(self, theta: Array, X: Array) -> Array:
        """Each class's probability, or the number in its own unit."""
        with np.errstate(all="ignore"):
            # The last epoch before an overflow can have sums too large to square.
            z = np.nan_to_num(self.sums(theta, self.inputs(X))).clip(-LARGEST_SUM, LARGEST_SUM)
        output = respond(z, self.n_classes)
        if not self.n_classes:
            return output[:, 0] * self.spread + self.centre
        return np.hstack([1 - output, output]) if self.n_classes == 2 else output


def with_extras(X: Array, names: tuple[str, ...]) -> Array:
    extras = [make(X) for name, make in EXTRAS.items() if name in names]
    return np.hstack([X, *extras]) if extras else X


def pose(X: Array, y: Array, n_classes: int, plan: Plan) -> Problem:
    """The network's sizes, the target's scale and the class weights, for these training rows."""
    width = with_extras(X[:1], plan.inputs).shape[1]
    sizes = (width, *plan.hidden_layer_sizes, n_classes if n_classes > 2 else 1)
    scale = (0.0, 1.0) if n_classes else (float(y.mean()), float(y.std()) or 1.0)
    by_class = () if plan.class_weight == "none" else class_weights(y, plan.class_weight, n_classes)
    return Problem(plan, n_classes, sizes, *scale, tuple(by_class))


def hold_out(y: Array, plan: Plan) -> tuple[Array, Array]:
    """The rows to learn from and those to validate on, which are spread evenly over the target."""
    order = np.random.default_rng(plan.seed).permutation(len(y))
    order = order[np.argsort(y[order], kind="stable")]
    count = max(round(plan.validation_fraction * len(y)), 1)
    held = np.sort(order[((np.arange(count) + 0.5) * len(y) / count).astype(int)])
    return np.delete(np.arange(len(y)), held), held
