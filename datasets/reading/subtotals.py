"""The search for rows that close a block of rows with its sum or mean.

The arrays have a row for each of the table's columns.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.work import Array
from datasets.reading.agreement import (
    DOUBTFUL,
    JUDGED_ROWS,
    SURE,
    evidence,
    kind_of,
    rounds_to,
    slack_of,
    units_of,
)

JUDGED_BLOCKS = 20


class Block(NamedTuple):
    end: int  # the place of the row that closes it
    kind: str
    size: int = 0  # its rows of data. A total of several blocks has none of its own
    passed: int = 0  # the rows between the last block and this one, which have no subtotal


def subtotals(X: Array, bar: float) -> dict[int, str]:
    """The rows that each close a block, if such blocks make up the table.

    Sums may leave up to half of it out, if the evidence for each reaches the `bar` on average.
    """
    blocks, digits = list[Block](), 0.0
    for block in blocks_of(X):
        blocks.append(block)
        digits += evidence_for(block, X) if len(blocks) <= JUDGED_BLOCKS else 0
        if digits < (0 if len(blocks) < JUDGED_BLOCKS else SURE):
            return {}
    kinds = {block.kind for block in blocks if block.size > 1}
    if len(blocks) < 2 or len(kinds) != 1 or digits < SURE or is_series(X, blocks):
        return {}
    below = max(X.shape[1] - blocks[-1].end - 3, 0)  # two rows may sum up the whole table
    if left_out := below + sum(block.passed for block in blocks):
        most = kinds == {"total"} and 2 * left_out < X.shape[1]
        if not most or digits < bar * min(len(blocks), JUDGED_BLOCKS):
            return {}
    return {block.end: block.kind for block in blocks}


def blocks_of(X: Array) -> Iterator[Block]:
    """The blocks from the top down, for as long as another can be found."""
    units, count = units_of(X[:, :30]).min(axis=1), X.shape[1]
    start, reach, kinds = 0, JUDGED_ROWS, set[str]()
    section: list[int] = []  # the rows of data since the last total of several blocks
    while start < count - 1:
        ahead = X[:, start : start + JUDGED_ROWS]
        # To save time, look for a block about as long as the last one first.
        first = first_block(ahead[:, :reach], units) or first_block(ahead, units)
        if first and (first[0] == 1 or kinds <= {first[1]}):
            passed, (size, kind) = 0, first
        elif later := later_block(ahead, units):
            (passed, size), kind = later, "total"
        else:
            return
        yield Block(end := start + passed + size, kind, size, passed)
        section += range(start, end)
        kinds |= {kind} if size > 1 else set()
        start, reach = end + 1, 100 + 5 * size
        tried = start < count and len(section) <= JUDGED_ROWS
        if tried and evidence(X[:, start], X[:, section]) >= SURE:
            yield Block(start, kind_of(X[:, start], X[:, section], False))
            start, section = start + 1, []


def evidence_for(block: Block, X: Array) -> float:
    # A running sum passes each value once, but any row has its chance to be near the mean.
    chances = 10 * block.size if block.kind == "mean" and block.size else 1 + block.passed
    rows = X[:, block.end - block.size : block.end]
    return evidence(X[:, block.end], rows) - math.log10(chances)


def is_series(X: Array, blocks: list[Block]) -> bool:
    """Whether the rows after the subtotals are sums of those above too, as Fibonacci's numbers are."""
    before, last = blocks[-2].end, blocks[-1].end
    row, above = X[:, last - 1], X[:, before : last - 1]
    return bool(np.allclose(row, above.sum(axis=1), rtol=1e-9, atol=0))


def first_block(X: Array, units: Array) -> tuple[int, str] | None:
    """The place of the row that agrees best with all above it, and whether it is a total or a mean."""
    known = ~np.isnan(X)
    X, unit = np.where(known, X, 0), units[:, None]
    x, sums, sizes = X[:, 1:], X[:, :-1].cumsum(axis=1), known[:, :-1].cumsum(axis=1)
    # Rounding explains only a difference that is small beside the value.
    off, small = np.abs(x - sums), np.abs(x) / 100
    mean = np.abs(x - sums / sizes) <= np.minimum(2 * small, 0.5)
    mean[mean] = rounds_to((sums / sizes)[mean], x[mean])
    rounded = off <= np.minimum(slack_of(unit, sizes), small)
    # An exact sum counts for more than a sum of rounded values, and that for more than a mean.
    marks = np.select([x == 0, off < unit / 2, rounded, mean], [0, 3, 2, 1])
    scores = marks.sum(axis=0) * ((marks > 0).sum(axis=0) > (x != 0).sum(axis=0) / 2)
    if not scores.any():
        return None
    # Of equals the last, since a row within a block may be the sum of those above it by chance.
    best = int(np.flatnonzero(scores == scores.max())[-1])
    return best + 1, "total" if marks[:, best].max() > 1 else "mean"


def later_block(X: Array, units: Array) -> tuple[int, int] | None:
    """The start and size of the first block with an exact sum, after rows that have no subtotal."""
    whole, ends = np.nan_to_num(X / units[:, None]).round(), np.arange(X.shape[1])
    starts = np.zeros(X.shape, int)  # of the block that each cell is the sum of, if any
    for x, found in zip(whole, starts, strict=True):
        above = x.cumsum() - x
        sums, places = np.unique(above, return_index=True)
        at = np.searchsorted(sums, above - x).clip(max=len(sums) - 1)
        found[:] = places[at] * ((sums[at] == above - x) & (places[at] < ends - 1) & (x != 0))
    agreed = np.flatnonzero(2 * (starts > 0).sum(axis=0) > (whole != 0).sum(axis=0))
    if not len(agreed):
        return None
    end = int(agreed[starts.max(axis=0)[agreed].argmin()])
    start = int(starts[:, end].max())
    likely = evidence(X[:, end], X[:, start:end]) - math.log10(end) >= DOUBTFUL
    return (start, end - start) if likely else None
