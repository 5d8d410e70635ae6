"""How far a score on test rows may be from the score on all rows like them, at 95% confidence."""

import numpy as np
from scipy.stats import binomtest, t

from algorithms.work import Array

LEVEL = 0.05


def share_interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's interval."""
    low, high = binomtest(int(count), int(total)).proportion_ci(1 - LEVEL, "wilson")
    return float(low), float(high)


def mean_interval(values: Array) -> tuple[float, float]:
    """Student's interval, of two or more values."""
    half = t.ppf(1 - LEVEL / 2, len(values) - 1) * values.std(ddof=1) / np.sqrt(len(values))
    return float(values.mean() - half), float(values.mean() + half)


def beats_guess(y: Array, predicted: Array, guess: float, n_classes: int, balanced: bool) -> bool:
    """Do the predictions beat a constant guess by more than chance would explain?"""
    if not n_classes:
        return mean_interval(np.abs(y - guess) - np.abs(y - predicted))[0] > 0
    right = predicted == y
    if balanced:
        # Any constant guess has recalls that add up to 1. The margins combine as in Newcombe's method.
        classes = [right[y == each] for each in np.unique(y)]
        recalls = np.array([each.mean() for each in classes])
        lows = np.array([share_interval(each.sum(), len(each))[0] for each in classes])
        return bool(recalls.sum() - np.linalg.norm(recalls - lows) > 1)
    # McNemar's exact test, on the rows that only one of the two gets right.
    wins, losses = int(np.sum(right & (y != guess))), int(np.sum(~right & (y == guess)))
    return wins > losses and bool(binomtest(wins, wins + losses).pvalue < LEVEL)
