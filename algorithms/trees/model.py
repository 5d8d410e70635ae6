"""A decision tree as a model: grown once, and pruned without a new fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.boosting.trees import check_size
from algorithms.params import Settings
from algorithms.prediction.family import Model
from algorithms.prediction.imbalance import class_weights
from algorithms.trees import cart, id3
from algorithms.trees.nodes import ROUNDING, DecisionTree
from algorithms.trees.splits import SQUARED_ERROR, Node, class_tallies, number_tallies
from algorithms.work import Array, Reuse, afresh

ID3_SETTINGS = ("criterion", "max_depth", "class_weight")


def fit(X: Array, y: Array, n_classes: int, reuse: Reuse = afresh, **params: Any) -> "TreeModel":
    check_size(X, n_classes)
    tree, alpha = grown(X, y, n_classes, params, reuse), params["ccp_alpha"]
    if alpha and not is_many_way(n_classes, params) and is_tie(tree, alpha):
        tree = reuse(cart.grow, X, y, n_classes, **params)
    else:
        tree = tree.pruned(alpha)
    return TreeModel(n_classes=n_classes, stages=1, tree=tree, params=params)


def grown(
    X: Array, y: Array, n_classes: int, params: Settings, reuse: Reuse = afresh
) -> DecisionTree:
    """The tree before pruning.

    Each depth is a fit of its own. scikit-learn settles equal gains at random, so a deeper tree
    that is cut short is not always the tree that it grows to that depth.
    """
    if is_many_way(n_classes, params):
        return reuse(id3.grow, X, y, n_classes, **{name: params[name] for name in ID3_SETTINGS})
    return reuse(cart.grow, X, y, n_classes, **{**params, "ccp_alpha": 0})


def is_many_way(n_classes: int, params: Settings) -> bool:
    return bool(n_classes) and params["branching"] == "many"


def is_tie(tree: DecisionTree, alpha: float) -> bool:
    """Is a split worth exactly its cost? Then scikit-learn's own rounding has to decide."""
    slack = ROUNDING * alpha + 1e-12 * tree.impurity[0]
    splits = tree.worth_splitting(np.array([alpha - slack, alpha + slack]))
    return bool((splits[:, 0] != splits[:, 1]).any())


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeModel(Model):
    tree: DecisionTree
    params: Settings

    @property
    def criterion(self) -> str:
        return self.params["criterion"] if self.n_classes else SQUARED_ERROR

    @property
    def many_way(self) -> bool:
        return is_many_way(self.n_classes, self.params)

    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        return (self.tree.predict(X) for _ in stages)

    def node(self, number: int, X: Array, y: Array) -> Node:
        """One node's part of the training rows."""
        rows, params = np.flatnonzero(self.tree.reaches(number, X)), self.params
        if self.n_classes:
            weights = class_weights(y, params["class_weight"], self.n_classes)
            tallies = class_tallies(y[rows], weights)
        else:
            tallies = number_tallies(y[rows])
        return Node(
            rows,
            X[rows].astype(np.float32),
            tallies,
            self.criterion,
            [each.tolist() for each in id3.categories_of(X)] if self.many_way else [],
            params["min_samples_leaf"],
            params["min_weight_fraction_leaf"] * self.tree.weight[0],
        )
