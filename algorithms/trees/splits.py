"""The arithmetic of a split: impurity, gain, and every cut that a node could make."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from algorithms.work import Array, Work

SQUARED_ERROR = "squared_error"
CLOSEST = np.float32(1e-7)  # scikit-learn does not cut between values that are closer


def class_tallies(y: Array, weights: Array) -> Array:
    """For each row, its weight in its class's column. Their sum is a node's weight of each class."""
    return np.asarray(np.diag(weights)[y])


def number_tallies(y: Array) -> Array:
    """For each row: 1, its distance from the mean, and the square. Their sum gives the variance."""
    return np.asarray((y - y.mean())[:, None] ** np.arange(3))


def weight_of(totals: Array, criterion: str) -> Array:
    return totals[..., 0] if criterion == SQUARED_ERROR else totals.sum(axis=-1)


def impurity(totals: Array, criterion: str) -> Array:
    """Gini impurity, entropy in bits, or variance. An empty node has none."""
    weight = weight_of(totals, criterion)
    means = totals / np.where(weight > 0, weight, 1)[..., None]
    if criterion == SQUARED_ERROR:
        return np.maximum(means[..., 2] - means[..., 1] ** 2, 0)
    if criterion == "entropy":
        return np.asarray(entr(means.clip(0, 1)).sum(axis=-1) / np.log(2))
    return np.asarray((means * (1 - means)).sum(axis=-1))


def gain(branches: Array, criterion: str) -> Array:
    """The parent's impurity less its branches' weighted mean. Branches lie along axis -2."""
    weights = weight_of(branches, criterion)
    after = (weights * impurity(branches, criterion)).sum(axis=-1) / weights.sum(axis=-1)
    return np.maximum(impurity(branches.sum(axis=-2), criterion) - after, 0)


@dataclass(frozen=True, eq=False)
class Split:
    """One column cut at a threshold, or one branch for each of a category's 0/1 columns."""

    columns: tuple[int, ...]
    threshold: float
    branches: Array  # the sum of the tallies in each; for a cut, the lower side first
    gain: float

    @property
    def many_way(self) -> bool:
        return len(self.columns) > 1


@dataclass(frozen=True, eq=False)
class Node:
    """The training rows in a node, and the rules for splitting them."""

    rows: Array  # their places among all the training rows
    X: Array  # in single precision
    tallies: Array
    criterion: str
    categories: Sequence[Sequence[int]]  # each category's columns, if splits are many-way
    least_rows: int  # in a leaf
    least_weight: float

    def cuts(self, column: int) -> tuple[Array, Array]:
        """The two values that each allowed cut passes between, shape (cuts, 2), and its gain."""
        order = self.X[:, column].argsort()
        values, below = self.X[order, column], self.tallies[order].cumsum(axis=0)
        places = np.flatnonzero(values[1:] > values[:-1] + CLOSEST)
        sides = np.stack([below[places], below[-1] - below[places]], axis=1)
        allowed = np.minimum(places + 1, len(values) - places - 1) >= self.least_rows
        allowed &= weight_of(sides, self.criterion).min(axis=1) >= self.least_weight
        between = np.column_stack([values[places], values[places + 1]]).astype(float)
        return between[allowed], gain(sides[allowed], self.criterion)

    def cut(self, column: int, threshold: float) -> Split:
        above = self.X[:, column].astype(float) > threshold
        branches = np.stack([~above, above]) @ self.tallies
        return Split((column,), threshold, branches, float(gain(branches, self.criterion)))

    def fan(self, columns: Sequence[int]) -> Split:
        """A branch for each of these 0/1 columns that occurs in the node."""
        present = [each for each in columns if self.X[:, each].any()]
        branches = self.X[:, present].T @ self.tallies
        return Split(tuple(present), 0.5, branches, float(gain(branches, self.criterion)))

    def best_splits(self) -> Work[list[Split]]:
        """Each feature's best, in the features' order, without those that cannot be split."""
        if self.categories:
            return [split for split in map(self.fan, self.categories) if split.many_way]
        splits = []
        for column in range(self.X.shape[1]):
            yield column / self.X.shape[1]
            between, gains = self.cuts(column)
            if len(gains):
                splits.append(self.cut(column, between[gains.argmax()].mean()))
        return splits
