"""Rules from itemsets: split each in every way, and keep the splits that pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from algorithms.rules.itemsets import Itemsets
from algorithms.work import Array, Work, cached_property

SPLITS_AT_ONCE = 100_000
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Wanted:
    """Which rules to keep, apart from their support. The field names are the names in a link."""

    min_confidence: float = 0.5
    min_lift: float = 0.0
    if_items: Sequence[str] = ()
    then_items: Sequence[str] = ()
    itemsets: str = "all"  # or "closed", "maximal"
    hide_redundant: bool = False
    with_items: Sequence[str] = ()  # on either side


@dataclass(frozen=True, eq=False)
class Rules:
    """Rules X → Y. Each array holds rows of `itemsets`."""

    itemsets: Itemsets
    whole: Array
    left: Array
    right: Array

    def __len__(self) -> int:
        return len(self.whole)

    def take(self, which: Array | slice) -> "Rules":
        return Rules(self.itemsets, self.whole[which], self.left[which], self.right[which])

    @cached_property
    def measures(self) -> dict[str, Array]:
        n = len(self.itemsets.baskets)
        both, x, y = (self.itemsets.counts[each] for each in (self.whole, self.left, self.right))
        with np.errstate(divide="ignore", invalid="ignore"):
            conviction = x * (n - y) / (n * (x - both))
        return {
            "count": both,
            "support": both / n,
            "confidence": both / x,
            "lift": both * n / (x * y),
            "leverage": (both * n - x * y) / n**2,
            "conviction": conviction,
        }

    def best(self, measure: str) -> Array:
        """The rules' positions, highest first. Ties keep their order."""
        return np.argsort(-self.measures[measure], kind="stable")

    def sides(self, rule: int) -> tuple[list[str], list[str]]:
        return self.itemsets.names(self.left[rule]), self.itemsets.names(self.right[rule])

    def frame(self) -> pd.DataFrame:
        rows = np.unique([self.left, self.right]).tolist()
        names = {row: ", ".join(self.itemsets.names(row)) for row in rows}
        sides = {"antecedent": self.left, "consequent": self.right}
        text = {name: [names[row] for row in side.tolist()] for name, side in sides.items()}
        return pd.DataFrame({**text, **self.measures})


def at_least(top: Array, bottom: Array, threshold: float) -> Array:
    """Whether top / bottom >= threshold, in integers: 16 of 20 meets 0.8."""
    ratio = Fraction(str(threshold))
    if max(ratio.as_integer_ratio()) * int(max(top.max(), bottom.max())) >= 2**63:
        top, bottom = top.astype(object), bottom.astype(object)
    return np.asarray(top * ratio.denominator >= bottom * ratio.numerator)


def subset_table(itemsets: Itemsets, rows: Array, size: int) -> Array:
    """Every subset of each itemset. The bits of a column's number say which members it has."""
    table = rows[:, None]
    for member in reversed(range(size)):
        lacking = itemsets.subsets[:, member][table]
        table = np.stack([lacking, table], axis=2).reshape(len(rows), -1)
    return table


def splits(itemsets: Itemsets, rows: Array, wanted: Wanted) -> Iterator[tuple[Array, Array]]:
    """Blocks of subset tables, each with which of its cells are the left side of a wanted rule."""
    has_left = itemsets.shared(wanted.if_items) == len(wanted.if_items)
    has_right = itemsets.shared(wanted.then_items) == len(wanted.then_items)
    has_left[0] = has_right[0] = False
    has_all = itemsets.shared(wanted.with_items) == len(wanted.with_items)
    listed = has_all & (itemsets.hidden_up_to(wanted.itemsets) < itemsets.counts)
    rows = rows[has_left[rows] & has_right[rows] & has_all[rows]]
    for size in range(2, itemsets.members.shape[1] + 1):
        group, step = rows[itemsets.sizes[rows] == size], max(1, SPLITS_AT_ONCE >> size)
        for start in range(0, len(group), step):
            table = subset_table(itemsets, group[start : start + step], size)
            counts = itemsets.counts[table]
            both, n = counts[:, -1:], counts[:, :1]
            passed = at_least(both, counts, wanted.min_confidence)
            passed[:, [0, -1]] = False
            if wanted.if_items or wanted.then_items:
                passed &= has_left[table] & has_right[table[:, ::-1]]
            if wanted.min_lift:
                passed &= at_least(both * n, counts * counts[:, ::-1], wanted.min_lift)
            # No part of a maximal itemset is maximal, so none of its rules is redundant.
            if wanted.hide_redundant and wanted.itemsets != "maximal":
                drop_redundant(passed, counts, has_left[table], listed[table])
            yield table, passed


def drop_redundant(passed: Array, counts: Array, has_left: Array, listed: Array) -> None:
    """Drop X → Y if a listed rule with only a part of X, and the same Y, is as confident."""
    full = counts.shape[1] - 1

    def as_good(row: Array, left: Array, part: Array) -> Array:
        whole = part | (full ^ left)
        confident = counts[row, whole] * counts[row, left] >= counts[row, full] * counts[row, part]
        return np.asarray(confident & (part != left) & has_left[row, part] & listed[row, whole])

    rows, lefts = np.nonzero(passed)
    # Dropping a single item settles most rules, which leaves few for the full search.
    for member in range(full.bit_length()):
        kept = ~as_good(rows, lefts, lefts & ~(1 << member))
        rows, lefts = rows[kept], lefts[kept]
    passed[:] = False
    columns = np.arange(full + 1)
    for left in np.unique(lefts):
        group = rows[lefts == left]
        parts = columns[columns & left == columns]
        passed[group, left] = ~as_good(group[:, None], left, parts).any(axis=1)


def tally(itemsets: Itemsets, wanted: Wanted) -> Work[Array]:
    """How many wanted rules each itemset gives, at any support, without listing them."""
    totals = np.zeros_like(itemsets.counts)
    rows = np.flatnonzero(itemsets.hidden_up_to(wanted.itemsets) < itemsets.counts)
    for table, passed in splits(itemsets, rows, wanted):
        yield table[-1, -1] / len(totals)
        totals[table[:, -1]] = np.count_nonzero(passed, axis=1)
    return totals


def list_rules(itemsets: Itemsets, rows: Array, wanted: Wanted) -> Work[Rules]:
    """The wanted rules of these itemsets, by lift, then confidence, then support."""
    found = [np.zeros((3, 0), np.int32)]
    for table, passed in splits(itemsets, rows, wanted):
        yield table[-1, -1] / len(itemsets.counts)
        row, left = np.nonzero(passed)
        found.append(np.array([table[row, -1], table[row, left], table[row, -1 - left]], np.int32))
    rules = Rules(itemsets, *np.hstack(found))
    order = np.lexsort([-rules.measures[name] for name in ("support", "confidence", "lift")])
    return rules.take(order)


def misleading(rules: Rules) -> Array:
    """Which rules hold at least half of the time, although X makes Y less likely."""
    return np.asarray((rules.measures["confidence"] >= 0.5) & (rules.measures["leverage"] < 0))


def beyond_chance(rules: Rules, rule: int) -> bool:
    """Fisher's exact test, with a Bonferroni correction for every rule that the items could form."""
    rows = [rules.whole[rule], rules.left[rule], rules.right[rule], 0]
    both, x, y, n = rules.itemsets.counts[rows].tolist()
    size = int(rules.itemsets.sizes[rules.whole[rule]])
    splits = comb(len(rules.itemsets.baskets.items), size) * (2 ** (size - 1) - 1)
    # Pairs get half of the significance level, triples a quarter, and so on.
    return bool(hypergeom.sf(both - 1, n, x, y) < SIGNIFICANCE / (splits * 2 ** (size - 1)))


def recommend(rules: Rules, basket: Sequence[str], most: int = 10) -> dict[str, int]:
    """Items that a basket lacks, each with the most confident rule for it, the shortest on a tie."""
    itemsets, shared = rules.itemsets, rules.itemsets.shared(basket)
    fits = (shared[rules.left] == itemsets.sizes[rules.left]) & (shared[rules.right] == 0)
    order = np.lexsort([itemsets.sizes[rules.whole], -rules.measures["confidence"]])
    advice: dict[str, int] = {}
    for rule in order[fits[order]].tolist():
        for name in itemsets.names(rules.right[rule]):
            advice.setdefault(name, rule)
        if len(advice) >= most:
            break
    return dict(list(advice.items())[:most])
