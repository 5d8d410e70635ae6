"""The trees of every depth, with their training and validation error at any pruning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from uuid import uuid4

import numpy as np

from algorithms.params import Settings
from algorithms.prediction.imbalance import class_weights, rare_class
from algorithms.prediction.search import Fold
from algorithms.trees.model import grown
from algorithms.trees.nodes import ROUNDING, DecisionTree
from algorithms.work import Array, Reuse, Work, afresh


@dataclass(frozen=True, eq=False)
class Trial:
    """A tree, and the rows that it is judged on."""

    tree: DecisionTree
    ends: Array  # the node in which each row ends
    y: Array

    def errors(self, alphas: Array, balanced: bool) -> Array:
        """The error rate or the RMSE after pruning with each alpha."""
        tree, ends, y = self.tree, self.ends[:, None], self.y[:, None]
        if alphas.any():
            ends = tree.stand_ins(tree.worth_splitting(alphas * (1 + ROUNDING)))[self.ends]
        if tree.values.ndim == 1:
            return np.sqrt(np.mean((tree.values[ends] - y) ** 2, axis=0))
        weights = class_weights(self.y, "balanced" if balanced else "none")[self.y]
        return np.asarray(weights @ (tree.values.argmax(axis=1)[ends] != y) / len(y))


@dataclass(frozen=True, eq=False)
class Path:
    training: Mapping[int, Trial]  # by max_depth
    validation: Mapping[int, Sequence[Trial]]  # one for each fold
    balanced: bool  # with a rare class, every class counts the same
    key: str = field(default_factory=lambda: uuid4().hex, init=False)  # for the cache

    def errors(self, depth: int, alphas: Array) -> Array:
        """Shape (2, alphas): the training error, and the folds' mean. Without folds that is NaN."""
        folds = [each.errors(alphas, self.balanced) for each in self.validation[depth]]
        mean = np.mean(folds, axis=0) if folds else np.full(len(alphas), np.nan)
        return np.stack([self.training[depth].errors(alphas, self.balanced), mean])


def validate(
    folds: Sequence[Fold], n_classes: int, params: Settings, depths: Sequence[int]
) -> Work[dict[int, list[Trial]]]:
    trials: dict[int, list[Trial]] = {depth: [] for depth in depths}
    for index, (X, y, X_valid, y_valid) in enumerate(folds):
        tree = None
        for place, depth in enumerate(depths):
            yield (index + place / len(depths)) / len(folds)
            # A tree that stopped short of its limit would not grow under a higher one.
            if tree is None or tree.depth[-1] == depths[place - 1]:
                tree = grown(X, y, n_classes, {**params, "max_depth": depth})
                trial = Trial(tree, tree.apply(X_valid), y_valid)
            trials[depth].append(trial)
    return trials


def fit_path(
    X: Array,
    y: Array,
    n_classes: int,
    folds: Sequence[Fold],
    params: Settings,
    depths: Sequence[int],
    reuse: Reuse = afresh,
) -> Path:
    """`depths` rise, and may end with 0, for no limit."""
    balanced = bool(n_classes) and rare_class(y) is not None
    folds = [fold for fold in folds if not balanced or np.ptp(fold[3])]
    training = {}
    for depth in depths:
        tree = grown(X, y, n_classes, {**params, "max_depth": depth}, reuse)
        training[depth] = Trial(tree, tree.apply(X), y)
    return Path(training, reuse(validate, folds, n_classes, params, depths), balanced)
