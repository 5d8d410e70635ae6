"""Shapley values: each column's share of the gap between one row's output and the average output."""

import numpy as np
from scipy.special import comb

from algorithms.prediction.predictor import Predictor
from algorithms.work import Array, Work

EXACT_COLUMNS = 8
MOST_OUTPUTS = 30_000  # for an estimate, unless one pair of orders for each row needs more
STEPS = 8  # reports of progress


def contributions(
    predictor: Predictor, row: Array, background: Array, code: int = 0
) -> Work[tuple[float, Array]]:
    """The mean output of the background rows, and what each column adds to reach the row's output.

    A column that is "unknown" takes the background rows' values. Of probabilities, that of the
    class `code` is explained.
    """

    def output(rows: Array, known: Array) -> Array:
        found = predictor.mixed(rows, row, known)
        return found if found.ndim == 1 else found[:, code]

    count, size = predictor.columns, len(background)
    start = float(output(background, np.zeros(count, bool)).mean())
    if count <= EXACT_COLUMNS:
        subsets = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)
        payoffs = []
        for index, some in enumerate(parts := np.array_split(subsets, min(STEPS, len(subsets)))):
            yield index / len(parts)
            found = output(np.tile(background, (len(some), 1)), some.repeat(size, axis=0))
            payoffs.append(found.reshape(len(some), size).mean(axis=1))
        return start, from_subsets(subsets, np.concatenate(payoffs))

    # The columns become known in random orders, each also reversed, which cancels much of the
    # noise. The gains along any order add up to the whole gap, so the estimates do too.
    pairs = max(MOST_OUTPUTS // (2 * size * count), 1)
    ranks = np.random.default_rng(0).random((pairs * size, count)).argsort(axis=1)
    ranks, rows = np.vstack([ranks, count - 1 - ranks]), np.tile(background, (2 * pairs, 1))
    gains, before = np.zeros(count), output(rows, ranks < 0)
    for step in range(count):
        yield step / count
        after = output(rows, ranks <= step)
        gains += (after - before) @ (ranks == step)
        before = after
    return start, gains / len(rows)


def from_subsets(subsets: Array, payoffs: Array) -> Array:
    """Shapley's weighted mean of what a column adds to each subset of the others."""
    count, sizes = subsets.shape[1], subsets.sum(axis=1)
    values = np.zeros(count)
    for column, has in enumerate(subsets.T):
        # In binary order, the subsets with a column and those without it pair up.
        values[column] = (payoffs[has] - payoffs[~has]) @ (
            1 / (count * comb(count - 1, sizes[~has]))
        )
    return values
