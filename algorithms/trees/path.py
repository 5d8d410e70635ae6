"""The trees of every depth, with their training and validation error at any pruning."""

from collections.abc import Iterator, Mapping, Sequence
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


def trials(
    fold: Fold, n_classes: int, params: Settings, depths: Sequence[int], reuse: Reuse = afresh
) -> Iterator[tuple[int, Trial]]:
    """Each depth, and the fold's tree of that depth."""
    X, y, X_judged, y_judged = fold
    growing = True
    for depth in depths:
        if growing:
            tree = grown(X, y, n_classes, {**params, "max_depth": depth}, reuse)
            trial = Trial(tree, tree.apply(X_judged), y_judged)
            # A tree that stopped short of its limit would not grow under a higher one.
            growing = tree.depth[-1] == depth
        yield depth, trial


def validate(
    folds: Sequence[Fold], n_classes: int, params: Settings, depths: Sequence[int]
) -> Work[dict[int, list[Trial]]]:
    found: dict[int, list[Trial]] = {depth: [] for depth in depths}
    for index, fold in enumerate(folds):
        yield index / len(folds)
        for place, (depth, trial) in enumerate(trials(fold, n_classes, params, depths), 1):
            found[depth].append(trial)
            yield (index + place / len(depths)) / len(folds)
    return found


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
    training = dict(trials((X, y, X, y), n_classes, params, depths, reuse))
    return Path(training, reuse(validate, folds, n_classes, params, depths), balanced)
