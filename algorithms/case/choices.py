"""What the study suggests, until the visitor chooses otherwise."""

import numpy as np
import pandas as pd

from algorithms.clustering.choosing import Sweep, elbow
from algorithms.reduction.family import Projection
from algorithms.work import Reuse, afresh

HIGH_SKEW = 1.0
FEWEST_VALUES = 20
USEFUL_KS = (3, 8)  # two segments say little more than "high" and "low"


def skewed_columns(numbers: pd.DataFrame) -> tuple[str, ...]:
    """The columns worth a log transform. Proportions are left out, as log(1 + x) hardly changes them."""
    finite = numbers.astype(float).replace([np.inf, -np.inf], np.nan)
    amounts = (finite.min() >= 0) & (finite.max() > 1) & (finite.nunique() > FEWEST_VALUES)
    return tuple(finite.columns[amounts & (finite.skew() > HIGH_SKEW)])


def suggested_count(fit: Projection) -> int:
    """The fewest components that keep over half of the variance, and at least two."""
    return max(fit.count_for(0.5), 2)


def useful_peak(swept: Sweep) -> int | None:
    """The k in USEFUL_KS with the best Calinski-Harabasz score, or None if it is still rising."""
    tried = (swept.ks >= USEFUL_KS[0]) & (swept.ks <= USEFUL_KS[1] + 1)
    return swept.best(np.where(tried, swept.calinski_harabasz, np.nan))


def suggested_k(swept: Sweep, reuse: Reuse = afresh) -> int:
    """A clear elbow, or else a peak of Calinski-Harabasz, or else the lowest useful k."""
    return reuse(elbow, swept) or useful_peak(swept) or min(USEFUL_KS[0], len(swept.ks))
