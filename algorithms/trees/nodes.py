"""A fitted decision tree as arrays, and cost-complexity pruning."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from algorithms.work import Array

ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class DecisionTree:
    """Each array has an entry for each node. Nodes are numbered level by level, from the root, 0.

    A row goes from a node's parent to the node if `(row[column] > threshold) == above`.
    """

    parent: Array  # -1 for the root
    depth: Array
    column: Array
    threshold: Array
    above: Array
    weight: Array  # of its training rows
    impurity: Array
    values: Array  # each class's share of that weight, or the mean
    # scikit-learn's tree_, which routes rows faster, and the node in which each of its own ends.
    shortcut: tuple[Any, Array] | None = None

    def __len__(self) -> int:
        return len(self.parent)

    def children(self, node: int) -> range:
        return range(*self.parent.searchsorted([node, node + 1]))

    def is_split(self) -> Array:
        return np.bincount(self.parent[1:], minlength=len(self)) > 0

    def levels(self) -> list[slice]:
        """The nodes at each depth below the root."""
        starts = self.depth.searchsorted(np.arange(1, self.depth[-1] + 2))
        return [slice(*ends) for ends in pairwise(starts.tolist())]

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def admits(self, node: int, values: Array) -> Array:
        """Which values of the node's column lead to it. Trees see them in single precision."""
        seen = values.astype(np.float32).astype(float)
        return np.asarray((seen > self.threshold[node]) == self.above[node])

    def reaches(self, node: int, X: Array) -> Array:
        """Which rows pass through the node."""
        inside = np.ones(len(X), bool)
        for each in self.path(node)[1:]:
            inside &= self.admits(each, X[:, self.column[each]])
        return inside

    def apply(self, X: Array) -> Array:
        """The node in which each row ends: a leaf, or a node with no branch for its category."""
        if self.shortcut:
            nodes, ends = self.shortcut
            return np.asarray(ends[nodes.apply(np.ascontiguousarray(X, dtype=np.float32))])
        ends, members = np.zeros(len(X), int), [np.arange(len(X))]
        for node in range(1, len(self)):
            rows = members[self.parent[node]]
            members.append(rows[self.admits(node, X[rows, self.column[node]])])
            ends[members[node]] = node
        return ends

    def predict(self, X: Array, change: Callable[[Array], Array] = np.asarray) -> Array:
        return change(self.values).take(self.apply(X), axis=0)

    def worth_splitting(self, alphas: Array) -> Array:
        """Shape (nodes, alphas): does the node's best subtree cost less than a leaf?

        The cost of a tree is the weighted impurity of its leaves, plus alpha for each of them.
        """
        cost = (self.weight * self.impurity / self.weight[0])[:, None] + alphas
        splits = np.zeros(cost.shape, bool)
        for level in reversed(self.levels()):
            parents, starts = np.unique(self.parent[level], return_index=True)
            subtree = np.add.reduceat(cost[level], starts)
            splits[parents] = (subtree < cost[parents]) | (alphas == 0)
            cost[parents] = np.minimum(subtree, cost[parents])
        return splits

    def stand_ins(self, splits: Array) -> Array:
        """For each column of `splits`: each node itself, or the leaf that takes its place."""
        nodes = np.arange(len(self))[:, None].repeat(splits.shape[1], axis=1)
        for level in self.levels():
            parents = self.parent[level]
            kept = splits[parents] & (nodes[parents] == parents[:, None])
            nodes[level] = np.where(kept, nodes[level], nodes[parents])
        return nodes

    def keeping(self, splits: Array) -> "DecisionTree":
        """The tree in which only the nodes that `splits` marks are still split."""
        stand_ins = self.stand_ins(splits[:, None])[:, 0]
        kept = stand_ins == np.arange(len(self))
        numbers = (kept.cumsum() - 1)[stand_ins]
        parent = np.append(-1, numbers[self.parent[kept][1:]])
        same = self.depth, self.column, self.threshold, self.above, self.weight, self.impurity
        depth, column, threshold, above, weight, impurity = (each[kept] for each in same)
        shortcut = (self.shortcut[0], numbers[self.shortcut[1]]) if self.shortcut else None
        return DecisionTree(
            parent, depth, column, threshold, above, weight, impurity, self.values[kept], shortcut
        )

    def pruned(self, alpha: float) -> "DecisionTree":
        """The cheapest subtree. Of two that cost the same, it is the smaller."""
        if not alpha:
            return self
        return self.keeping(self.worth_splitting(np.array([alpha * (1 + ROUNDING)]))[:, 0])

    def importances(self, columns: int) -> Array:
        """Each column's share of the impurity that the splits removed."""
        parents = self.parent[1:]
        removed = self.weight[1:] * (self.impurity[parents] - self.impurity[1:])
        # A parent's branches share its whole gain, as they may test different 0/1 columns.
        gains = np.bincount(parents, removed, len(self)).clip(0)
        shares = gains[parents] * self.weight[1:] / self.weight[parents]
        totals = np.bincount(self.column[1:], shares, columns)
        return np.asarray(totals / (totals.sum() or 1))
