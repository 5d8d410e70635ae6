"""Weak learners. Each predicts: class probabilities (rows, classes) or numbers (rows,).

`predict` returns `change` of those, which a tree works out once for each leaf and not for each row.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import helmert
from sklearn import config_context
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from algorithms.boosting.trees import UNLIMITED, is_stump
from algorithms.work import Array

TIE = 1e-12
SORTED_CELLS = 3_000_000


@dataclass(frozen=True, eq=False)
class Stump:
    feature: int
    threshold: np.float64
    values: Array  # at or below the threshold, and above it
    nodes: Any = None  # scikit-learn's tree_, if it grew this stump
    weights: Any = None  # if not, the weight on each side

    def predict(self, X: Array, change: Callable[[Array], Array] = np.asarray) -> Array:
        # Without the cast, NumPy 1 rounds the threshold to the rows' float32.
        above = X[:, self.feature].astype(float) > self.threshold
        return change(self.values).take(above.view(np.uint8), axis=0)


@dataclass(frozen=True, eq=False)
class Tree:
    nodes: Any  # scikit-learn's tree_
    values: Array  # for each node

    def predict(self, X: Array, change: Callable[[Array], Array] = np.asarray) -> Array:
        return change(self.values).take(self.nodes.apply(X), axis=0)


@dataclass(frozen=True, eq=False)
class Linear:
    model: Any

    def predict(self, X: Array, change: Callable[[Array], Array] = np.asarray) -> Array:
        return change(getattr(self.model, "predict_proba", self.model.predict)(X))


def from_library(tree: Any) -> Stump | Tree:
    nodes = tree.tree_
    values = nodes.value[:, 0] if isinstance(tree, DecisionTreeClassifier) else nodes.value[:, 0, 0]
    if nodes.node_count == 3:
        return Stump(int(nodes.feature[0]), nodes.threshold[0], values[1:].copy(), nodes)
    return Tree(nodes, values)


def stump_finder(
    X: Array, y: Array, least_rows: int = 1, least_weight: float = 0
) -> Callable[[Array], Stump | None]:
    """Sorts each column once. The result finds the split of least Gini impurity for any weights.

    Each side has at least `least_rows` rows, and `least_weight` as its share of the weight.
    It gives None for a tie, which only rounding and scikit-learn's random order would settle.
    """
    count = y.max() + 1
    order = np.argsort(np.ascontiguousarray(X.T), axis=1)
    ranked = np.take_along_axis(X.T, order, axis=1)
    # scikit-learn does not cut between values that are closer than 1e-7, so no gain is left there.
    floors = np.full(order.shape, np.inf)
    floors[:, :-1][ranked[:, 1:] > ranked[:, :-1] + np.float32(1e-7)] = TIE
    floors[:, : least_rows - 1] = floors[:, -least_rows:] = np.inf
    # Gini impurity is the variance of the classes as corners of a simplex. With its coordinates
    # centred, a split gains (their sum on the left)² / (left weight × right weight).
    corners = helmert(count).take(y, axis=1)
    # Paired as complex numbers, two running sums take no longer than one.
    terms = np.zeros(((count + 1) // 2, len(y)), complex)
    sums = np.empty((len(terms), *order.shape), complex)
    term_parts, (left, *sum_parts) = (
        [part for pair in each for part in (pair.real, pair.imag)][:count] for each in (terms, sums)
    )
    gains, spare = np.empty((2, *order.shape))

    def find(weights: Array) -> Stump | None:
        total = weights.sum()
        term_parts[0][:] = weights
        for part, corner in zip(term_parts[1:], corners, strict=True):
            part[:] = weights * (corner - corner @ weights / total)
        terms.take(order, axis=1, out=sums, mode="clip").cumsum(axis=2, out=sums)
        np.square(sum_parts[0], out=gains)
        for part in sum_parts[1:]:
            np.add(gains, np.square(part, out=spare), out=gains)
        np.multiply(np.subtract(total, left, out=spare), left, out=spare)
        np.divide(gains, np.maximum(spare, floors, out=spare), out=gains)
        if least_weight:
            gains[np.minimum(left, total - left) < least_weight * total - TIE] = 0
        feature, place = divmod(int(gains.argmax()), len(y))
        best = gains[feature, place]
        if best < TIE or np.count_nonzero(gains > best - TIE) > 1:
            return None
        threshold = ranked[feature, place : place + 2].sum(dtype=float) / 2
        cells = y + count * (X[:, feature].astype(float) > threshold)
        masses = np.bincount(cells, weights, 2 * count).reshape(2, count)
        sides = masses.sum(axis=1)
        if any(side[-1] - side[-2] < TIE for side in map(sorted, masses.tolist())):
            return None
        if least_weight and sides.min() < least_weight * total + TIE:
            return None
        return Stump(feature, threshold, masses / sides[:, None], weights=sides)

    return find


def classifier(X: Array, y: Array, tree: dict | None, rng: Any) -> Callable[[Array], Any]:
    """Fits a tree with these options, or without any a linear model, to weighted rows."""
    limits = UNLIMITED | (tree or {})
    sides = limits["min_samples_leaf"], limits["min_weight_fraction_leaf"]
    quick = is_stump(tree) and limits["min_samples_split"] <= len(y)
    quick = quick and X.size * y.max() <= SORTED_CELLS
    find_stump = stump_finder(X, y, *sides) if quick else lambda weights: None

    def learn(weights: Array) -> Any:
        seed = rng.randint(2**31 - 1)
        if tree is None:
            # The weights add up to 1, so this C is the usual penalty.
            model = LogisticRegression(C=len(y), max_iter=500)
            return Linear(model.fit(X, y, sample_weight=weights))
        return find_stump(weights) or grow(
            DecisionTreeClassifier(**tree, random_state=seed), X, y, weights
        )

    return learn


def regressor(X: Array, y: Array, tree: dict | None, rng: Any) -> Callable[[Array], Any]:
    """Fits a tree or a linear model to rows that are drawn by their weights, as in AdaBoost.R2."""

    def learn(weights: Array) -> Any:
        seed = None if tree is None else rng.randint(2**31 - 1)
        rows = rng.choice(len(y), len(y), p=weights)
        if tree is None:
            return Linear(LinearRegression().fit(X[rows], y[rows]))
        return grow(DecisionTreeRegressor(**tree, random_state=seed), X[rows], y[rows], None)

    return learn


def grow(tree: Any, X: Array, y: Array, weights: Array | None) -> Stump | Tree:
    # On small data, the library's checks take longer than the tree.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return from_library(tree.fit(X, y, sample_weight=weights, check_input=False))
