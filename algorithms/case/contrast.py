"""One segment's rules, each measured again in the baskets of the other segments."""

from dataclasses import dataclass
from functools import reduce
from operator import and_

import numpy as np
import pandas as pd

from algorithms.rules.apriori import apriori
from algorithms.rules.baskets import Baskets
from algorithms.rules.itemsets import min_count
from algorithms.rules.rules import Rules, Wanted, list_rules
from algorithms.work import Array, Work

FEWEST_BASKETS = 10
STANDARD_ERRORS = 3  # more than the usual 2, because hundreds of rules are tried


@dataclass(frozen=True, eq=False)
class Contrast:
    rules: Rules
    both: Array  # (rules, segments): the baskets with both sides
    left: Array  # and those with the left side
    elsewhere: Array  # each rule's confidence in the other segments together
    gap: Array  # its confidence here minus that, less the margin of error
    apart: Array  # the rules that set the segment apart, the clearest first


def segments_of(
    baskets: Baskets, lines: pd.DataFrame, segments: pd.Series, owner: str = "household"
) -> Array:
    """Each basket's segment, from its owner's. -1 if the owner has none."""
    owners = lines.groupby(lines["basket"].astype(str))[owner].first()
    return np.asarray(owners[baskets.ids].map(segments).fillna(-1), dtype=int)


def count_by_segment(baskets: Baskets, segments: Array, k: int, itemsets: list[list[str]]) -> Array:
    """How many baskets of each segment hold each itemset, shape (itemsets, k)."""

    def bits(chosen: Array) -> int:
        return int.from_bytes(np.packbits(chosen).tobytes())

    holders = {item: bits(baskets.holding([item])) for item in set().union(*itemsets)}
    members = [bits(segments == each) for each in range(k)]
    holding = (reduce(and_, map(holders.__getitem__, items)) for items in itemsets)
    counts = [[(found & each).bit_count() for each in members] for found in holding]
    return np.array(counts, dtype=int).reshape(-1, k)


def gap_lower_bound(hits: Array, tries: Array, other_hits: Array, other_tries: Array) -> Array:
    """The difference of two shares, less its margin of error (Agresti and Caffo's interval)."""
    ours, theirs = (hits + 1) / (tries + 2), (other_hits + 1) / (other_tries + 2)
    variance = ours * (1 - ours) / (tries + 2) + theirs * (1 - theirs) / (other_tries + 2)
    return np.asarray(ours - theirs - STANDARD_ERRORS * np.sqrt(variance))


def item_shares(baskets: Baskets, segments: Array, k: int) -> tuple[Array, Array]:
    """The share of each segment's baskets that holds each item, and the same for all the others."""
    members = segments == np.arange(k)[:, None]
    counts, sizes = members.astype(int) @ baskets.holds, members.sum(axis=1, keepdims=True)
    others = (counts.sum(axis=0) - counts) / np.maximum(sizes.sum() - sizes, 1)
    return counts / np.maximum(sizes, 1), others


def contrast(
    baskets: Baskets,
    segments: Array,
    k: int,
    segment: int,
    min_support: float,
    min_confidence: float,
) -> Work[Contrast | None]:
    """The segment's rules with one item on each side, or None if the segment has too few baskets."""
    own = baskets.subset(baskets.ids[segments == segment])
    if len(own) < FEWEST_BASKETS:
        return None
    count = max(min_count(min_support, len(own)), FEWEST_BASKETS)
    itemsets = (yield from apriori(own, count, max_length=2))[0]
    rules = yield from list_rules(itemsets, itemsets.rows(count), Wanted(min_confidence, 1.0))
    sides = [rules.sides(each) for each in range(len(rules))]
    both = count_by_segment(baskets, segments, k, [x + y for x, y in sides])
    left = count_by_segment(baskets, segments, k, [x for x, y in sides])
    rest = both.sum(axis=1) - both[:, segment], left.sum(axis=1) - left[:, segment]
    gap = np.where(rest[1] > 0, gap_lower_bound(both[:, segment], left[:, segment], *rest), 0)
    order = np.argsort(-gap, kind="stable")
    elsewhere = rest[0] / np.where(rest[1] > 0, rest[1], np.nan)
    return Contrast(rules, both, left, elsewhere, gap, order[gap[order] > 0])
