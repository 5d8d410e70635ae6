"""ID3: a tree for a table of categories, with a branch for each value of the best column."""

from collections import deque

import numpy as np

from algorithms.prediction.imbalance import class_weights
from algorithms.trees.nodes import DecisionTree
from algorithms.trees.splits import class_tallies, gain, impurity
from algorithms.work import Array, Work


def grow(
    X: Array, y: Array, n_classes: int, criterion: str, max_depth: int, class_weight: str
) -> Work[DecisionTree]:
    """X has a 0/1 column for each value of each category. Of equal gains, the first is taken."""
    tallies = class_tallies(y, class_weights(y, class_weight, n_classes))
    categories, settled = categories_of(X), 0
    nodes: list[tuple[int, int, int, Array]] = []
    waiting = deque([(-1, 0, 0, np.arange(len(y)))])
    while waiting:
        yield settled / len(y)
        parent, depth, column, rows = waiting.popleft()
        nodes.append((parent, depth, column, tallies[rows].sum(axis=0)))
        options = []
        if np.ptp(y[rows]) and depth < (max_depth or np.inf):
            totals = X[rows].T @ tallies[rows]
            present = [columns[totals[columns].any(axis=1)] for columns in categories]
            options = [columns for columns in present if len(columns) > 1]
        if not options:
            settled += len(rows)
            continue
        best = max(options, key=lambda columns: gain(totals[columns], criterion).round(12))
        waiting += [(len(nodes) - 1, depth + 1, each, rows[X[rows, each] == 1]) for each in best]
    parents, depths, columns, totals = map(np.array, zip(*nodes, strict=True))
    weight, above = totals.sum(axis=1), np.ones(len(nodes), bool)
    shares, impurities = totals / weight[:, None], impurity(totals, criterion)
    return DecisionTree(parents, depths, columns, above / 2, above, weight, impurities, shares)


def categories_of(X: Array) -> list[Array]:
    """The 0/1 columns of each category. They stand together, and hold one 1 for every row."""
    before = X.sum(axis=0).cumsum() - X.sum(axis=0)
    starts = np.flatnonzero(np.diff(before // len(X))) + 1
    return np.split(np.arange(X.shape[1]), starts)
