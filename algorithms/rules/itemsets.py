"""Frequent itemsets, as either algorithm returns them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from algorithms.rules.baskets import Baskets
from algorithms.work import Array, cached_property


def min_count(support: float, baskets: int) -> int:
    """The fewest baskets that meet a support, computed exactly: in floats, 0.28 × 25 exceeds 7."""
    top, bottom = Decimal(str(support)).as_integer_ratio()
    return max(1, -(-top * baskets // bottom))


@dataclass(frozen=True, eq=False)
class Level:
    """The itemsets of k items, in dictionary order."""

    members: Array  # (itemsets, k)
    subsets: Array  # (itemsets, k): the row one level down that lacks each member
    counts: Array


def empty_level(baskets: Baskets) -> Level:
    nothing = np.zeros((1, 0), np.int32)
    return Level(nothing, nothing, np.array([len(baskets)]))


@dataclass(frozen=True, eq=False)
class Itemsets:
    """Every itemset that is in at least `floor` baskets. Row 0 is the empty set."""

    baskets: Baskets
    floor: int
    max_length: int  # 0 for no limit
    members: Array  # (itemsets, longest), padded with -1
    subsets: Array  # the same shape: the row that lacks each member
    counts: Array

    @property
    def key(self) -> tuple[str, int, int]:
        return self.baskets.key, self.floor, self.max_length

    @cached_property
    def sizes(self) -> Array:
        return np.asarray((self.members >= 0).sum(axis=1))

    @cached_property
    def best_superset(self) -> Array:
        """For each itemset, the highest count among those with one more item."""
        best = np.zeros_like(self.counts)
        np.maximum.at(best, self.subsets[self.members >= 0], np.repeat(self.counts, self.sizes))
        return best

    def hidden_up_to(self, kind: str) -> Array:
        """For each itemset, the highest threshold at which it is not of this kind (closed or maximal)."""
        hidden = np.zeros_like(self.counts)
        if kind == "maximal":
            hidden = self.best_superset.copy()
        elif kind == "closed":
            hidden = np.where(self.best_superset == self.counts, self.counts, 0)
        hidden[0] = self.counts[0]
        return hidden

    def rows(self, count: int, kind: str = "all") -> Array:
        """The itemsets of a kind ("all", "closed" or "maximal") at this threshold."""
        return np.flatnonzero((self.hidden_up_to(kind) < count) & (count <= self.counts))

    def totals(self, thresholds: Array, kind: str, weights: Array | None = None) -> Array:
        """How many itemsets there are at each threshold, or the sum of their weights."""
        size = len(self.baskets) + 1
        enter = np.bincount(self.counts, weights, size)
        leave = np.bincount(self.hidden_up_to(kind), weights, size)
        return np.asarray(np.cumsum((enter - leave)[::-1])[::-1][thresholds].astype(int))

    def names(self, row: int) -> list[str]:
        return self.baskets.names(self.members[row].tolist())

    def shared(self, names: Sequence[str]) -> Array:
        """How many of these items each itemset has."""
        known = [self.baskets.places[name] for name in names if name in self.baskets.places]
        return np.asarray(np.isin(self.members, known).sum(axis=1))


def from_levels(baskets: Baskets, levels: Sequence[Level], floor: int, max_length: int) -> Itemsets:
    starts = np.cumsum([0, *(len(level.counts) for level in levels)])
    counts = np.concatenate([level.counts for level in levels]).astype(np.int64)
    kept = counts >= floor
    kept[0] = True
    renumbered = np.cumsum(kept) - 1
    longest = sum(bool((level.counts >= floor).any()) for level in levels[1:])
    members, subsets = np.full((2, kept.sum(), longest), -1, np.int32)
    for size, level in enumerate(levels[1 : longest + 1], start=1):
        rows = np.flatnonzero(level.counts >= floor)
        places = renumbered[starts[size] + rows]
        members[places, :size] = level.members[rows]
        subsets[places, :size] = renumbered[starts[size - 1] + level.subsets[rows]]
    return Itemsets(baskets, floor, max_length, members, subsets, counts[kept])


def from_counts(
    baskets: Baskets, counts: Mapping[tuple[int, ...], int], floor: int, max_length: int
) -> Itemsets:
    """Itemsets from a mapping of sorted tuples of items to their counts."""
    levels, below = [empty_level(baskets)], dict[tuple[int, ...], int]({(): 0})
    for size in range(1, max(map(len, counts), default=0) + 1):
        members = sorted(each for each in counts if len(each) == size)
        subsets = [[below[each[:i] + each[i + 1 :]] for i in range(size)] for each in members]
        totals = [counts[each] for each in members]
        levels.append(Level(np.array(members), np.array(subsets), np.array(totals)))
        below = {each: row for row, each in enumerate(members)}
    return from_levels(baskets, levels, floor, max_length)
