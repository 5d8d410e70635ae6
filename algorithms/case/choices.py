"""What the study suggests, until the visitor chooses otherwise."""

import numpy as np
import pandas as pd

from algorithms.clustering.choosing import Sweep, elbow
from algorithms.reduction.family import Projection
from algorithms.work import Reuse, afresh

LONG_TAIL = 1.0  # of skew
FEWEST_VALUES = 20
USEFUL_KS = (3, 8)  # two segments say little more than "high" and "low"


def long_tailed(numbers: pd.DataFrame) -> tuple[str, ...]:
    """Amounts that a logarithm would help. log(1 + x) hardly bends shares, which stay below 1."""
    finite = numbers.astype(float).replace([np.inf, -np.inf], np.nan)
    amounts = (finite.min() >= 0) & (finite.max() > 1) & (finite.nunique() > FEWEST_VALUES)
    return tuple(finite.columns[amounts & (finite.skew() > LONG_TAIL)])


def suggested_count(fit: Projection) -> int:
    """Few dimensions suit K-Means, so: the fewest that keep most of the variance, and at least two."""
    return max(fit.count_for(0.5), 2)


def useful_peak(swept: Sweep) -> int | None:
    """The useful k with the best Calinski-Harabasz score, unless the next k beats them all."""
    tried = (swept.ks >= USEFUL_KS[0]) & (swept.ks <= USEFUL_KS[1] + 1)
    return swept.best(np.where(tried, swept.calinski_harabasz, np.nan))


def suggested_k(swept: Sweep, reuse: Reuse = afresh) -> int:
    """A clear elbow, or else a peak of Calinski-Harabasz, or else the lowest useful k."""
    return reuse(elbow, swept) or useful_peak(swept) or min(USEFUL_KS[0], len(swept.ks))
