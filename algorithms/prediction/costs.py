"""The decision threshold at which mistakes cost least."""

from collections.abc import Sequence

import numpy as np

from algorithms.params import Settings
from algorithms.prediction.family import Fit, decide
from algorithms.prediction.search import Fold
from algorithms.work import Array, Work, part


def held_out_output(fit: Fit, fold: Fold, params: Settings, stage: int | None) -> Work[Array]:
    """The probabilities of two classes for a fold's validation rows."""
    X, y, X_valid, __ = fold
    model = yield from part(fit(X, y, 2, **params), 0, 1)
    return np.asarray(model.output(X_valid, stage))


def mistakes(y: Array, output: Array, thresholds: Sequence[float], positive: int) -> Array:
    """The false positives and false negatives at each threshold, with shape (thresholds, 2)."""
    truth = y == positive
    calls = (decide(output, each, positive) == positive for each in thresholds)
    return np.array([[np.sum(called & ~truth), np.sum(truth & ~called)] for called in calls])


def cheapest(costs: Array) -> int:
    """The place of the lowest cost. Of equals it is the middle one, which has room on both sides."""
    lowest = np.flatnonzero(np.isclose(costs, costs.min(), rtol=1e-12, atol=0))
    return int(lowest[len(lowest) // 2])
