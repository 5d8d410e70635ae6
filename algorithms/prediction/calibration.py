"""Whether events that are given a probability happen that often."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import binom

from algorithms.work import Array

MOST_GROUPS, GROUP_ROWS = 10, 25
LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Calibration:
    """Rows in groups of similar probability."""

    predicted: Array  # each group's mean probability
    events: Array  # its rows in which the event happened
    sizes: Array

    @property
    def observed(self) -> Array:
        return np.asarray(self.events / self.sizes)

    @property
    def worst(self) -> int | None:
        """Of the groups that chance cannot explain, the one farthest from its probability."""
        at_most = binom.cdf(self.events, self.sizes, self.predicted)
        at_least = binom.sf(self.events - 1, self.sizes, self.predicted)
        # Bonferroni's correction, for two tails in each group.
        unlikely = np.minimum(at_most, at_least) < LEVEL / (2 * len(self.sizes))
        gaps = np.abs(self.observed - self.predicted)
        return int((gaps * unlikely).argmax()) if unlikely.any() else None


def calibration(happened: Array, chances: Array) -> Calibration:
    """The groups of scikit-learn's `calibration_curve` by quantile, which does not give their sizes."""
    count = int(np.clip(len(chances) // GROUP_ROWS, 2, MOST_GROUPS))
    edges = np.percentile(chances, np.linspace(0, 1, count + 1) * 100)
    groups = np.unique(np.searchsorted(edges[1:-1], chances), return_inverse=True)[1]
    sizes = np.bincount(groups)
    predicted = (np.bincount(groups, chances) / sizes).clip(0, 1)
    return Calibration(predicted, np.bincount(groups, happened).astype(int), sizes)
