"""Apriori: join, prune, count and keep, a level at a time, on all candidates at once."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from algorithms.rules.baskets import Baskets
from algorithms.rules.itemsets import Itemsets, Level, empty_level, from_levels
from algorithms.work import Array, Work

MOST_ITEMSETS = 100_000
SLAB = 16_384  # baskets turned into bits at a time, which bounds memory
BLOCK_WORDS = 40_000  # small enough to stay in the processor's cache
MOST_PAIRS = 60_000_000  # pairs of items inside baskets that are worth visiting one by one


@dataclass(frozen=True)
class Round:
    joined: int
    counted: int
    kept: int


def most_joins(baskets: Baskets, limit: int) -> int:
    """The most candidates allowed in a level. It is lower with more baskets, as counting takes longer."""
    return min(10 * limit, limit * 100_000 // max(len(baskets), 1))


def apriori(
    baskets: Baskets, floor: int, max_length: int = 0, limit: int = MOST_ITEMSETS
) -> Work[tuple[Itemsets, list[Round]]]:
    """The itemsets in at least `floor` baskets, and the work done in each level.

    If there would be more than `limit` itemsets, `floor` is raised until there are not.
    The result holds the floor that was used, and every itemset that reaches it.
    """
    items = np.arange(len(baskets.items), dtype=np.int32)[:, None]
    levels = [empty_level(baskets)]
    level, rounds = Level(items, np.zeros_like(items), baskets.counts), list[Round]()
    joined = counted = len(items)
    while joined:
        floor = floor_within([*(each.counts for each in levels[1:]), level.counts], floor, limit)
        kept = level.counts >= floor
        levels.append(Level(level.members[kept], level.subsets[kept], level.counts[kept]))
        rounds.append(Round(joined, counted, int(kept.sum())))
        if len(rounds) == max_length:
            break
        last, share = levels[-1], len(rounds) / (len(rounds) + 3)
        if len(rounds) == 1 and is_sparse(baskets, last):
            joined = counted = joins(last, floor)
            level, floor = yield from count_pairs(baskets, last, floor, limit)
            continue
        floor = floor_for_joins(last, floor, most_joins(baskets, limit))
        left, right = join(last, floor)
        members, subsets = prune(last, left, right, floor, len(items))
        joined, counted = len(left), len(members)
        level = Level(members, subsets, (yield from count(baskets, members, subsets[:, -1], share)))
    return from_levels(baskets, levels, floor, max_length), rounds


def floor_within(counts: list[Array], floor: int, limit: int) -> int:
    """The lowest threshold, from `floor` up, that at most `limit` of the counts reach."""
    every = np.concatenate(counts)
    if len(every) <= limit:
        return floor
    return max(floor, int(np.partition(every, -limit - 1)[-limit - 1]) + 1)


def joins(level: Level, floor: int) -> int:
    siblings = np.bincount(level.subsets[level.counts >= floor, -1])
    return int((siblings * (siblings - 1) // 2).sum())


def floor_for_joins(level: Level, floor: int, most: int) -> int:
    if joins(level, floor) <= most:
        return floor
    floors = range(floor, int(level.counts.max()) + 2)
    return floors[bisect_left(floors, True, key=lambda each: joins(level, each) <= most)]


def join(level: Level, floor: int) -> tuple[Array, Array]:
    """Every two frequent itemsets that differ only in their last item."""
    rows = np.flatnonzero(level.counts >= floor)
    prefix, places = level.subsets[rows, -1], np.arange(len(rows))
    later = np.searchsorted(prefix, prefix, side="right") - places - 1
    left = np.repeat(places, later)
    right = left + 1 + np.arange(len(left)) - np.repeat(np.cumsum(later) - later, later)
    return rows[left], rows[right]


def prune(level: Level, left: Array, right: Array, floor: int, items: int) -> tuple[Array, Array]:
    """The members and subsets of those joined itemsets whose subsets are all frequent."""
    last = level.members[:, -1]
    keys = level.subsets[:, -1].astype(np.int64) * items + last
    found: list[Array] = []
    for dropped in range(level.members.shape[1] - 1):
        wanted = level.subsets[left, dropped].astype(np.int64) * items + last[right]
        rows = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        frequent = (keys[rows] == wanted) & (level.counts[rows] >= floor)
        found.append(rows)
        if not frequent.all():
            left, right, *found = (each[frequent] for each in (left, right, *found))
    members = np.column_stack([level.members[left], last[right]])
    return members, np.column_stack([*found, right, left]).astype(np.int32)


def count_bits(words: Array) -> Array:
    """The number of 1 bits in each row. NumPy 1, which a script may run on, has no `bitwise_count`."""
    if hasattr(np, "bitwise_count"):
        return np.bitwise_count(words).sum(axis=1, dtype=np.uint16)
    return np.unpackbits(words.view(np.uint8), axis=1).sum(axis=1, dtype=np.uint16)


def count(baskets: Baskets, members: Array, prefixes: Array, share: float) -> Work[Array]:
    """How many baskets hold each candidate: AND its items' bits, a bit for each basket."""
    used = np.bincount(members.ravel(), minlength=len(baskets.items)) > 0
    members, counts = (np.cumsum(used) - 1)[members], np.zeros(len(members), np.int64)
    fresh = np.diff(prefixes, prepend=-1) != 0
    # Neighbouring candidates share all but their last item, so that part is computed once.
    heads, head_of = members[fresh, :-1], np.cumsum(fresh) - 1
    for first in range(0, len(baskets) if len(members) else 0, SLAB):
        slab = baskets.holds[first : first + SLAB][:, np.flatnonzero(used)].tocoo()
        words = slab.shape[0] // 64 + 1
        bits = np.zeros(slab.shape[1] * words, np.uint64)
        bit = np.uint64(1) << (slab.row % 64).astype(np.uint64)
        np.add.at(bits, slab.col * words + slab.row // 64, bit)
        table, step = bits.reshape(-1, words), BLOCK_WORDS // words
        for start in range(0, len(members), step):
            yield share
            block = slice(start, start + step)
            which = head_of[block]
            common = np.bitwise_and.reduce(table[heads[which[0] : which[-1] + 1].T])
            both = table[members[block, -1]]
            both &= common[which - which[0]]
            counts[block] += count_bits(both)
    return counts


def is_sparse(baskets: Baskets, singles: Level) -> bool:
    """Is it less work to visit the pairs in each basket than to test every pair of items?"""
    sizes = np.diff(baskets.holds[:, singles.members[:, 0]].indptr).astype(np.int64)
    return bool(0 < (sizes**2).sum() < min(MOST_PAIRS, len(singles.counts) ** 2 * len(sizes) / 128))


def count_pairs(
    baskets: Baskets, singles: Level, floor: int, limit: int
) -> Work[tuple[Level, int]]:
    """The frequent pairs, from the product of the table with itself, and the floor that they need."""
    holds = baskets.holds[:, singles.members[:, 0]]
    holders = holds.T.tocsr()
    blocks = np.cumsum(holders @ np.diff(holds.indptr).astype(np.int64)) // 1_000_000
    pairs = np.zeros((3, 0), np.int64)  # first, second, count
    # Start with the commonest items, which come last: they raise the floor soonest.
    for block in np.unique(blocks)[::-1]:
        yield 0.25
        rows = np.flatnonzero((blocks == block) & (singles.counts >= floor))
        both = (holders[rows] @ holds).tocoo()
        kept = np.flatnonzero((both.data >= floor) & (rows[both.row] < both.col))
        pairs = np.hstack([pairs, [rows[both.row[kept]], both.col[kept], both.data[kept]]])
        floor = floor_within([singles.counts, pairs[2]], floor, limit)
        pairs = pairs[:, pairs[2] >= floor]
    pairs = pairs[:, np.lexsort(pairs[1::-1])]
    return Level(singles.members[pairs[:2].T, 0], pairs[1::-1].T, pairs[2]), floor
