"""Finds the columns whose long right tail a logarithm would pull in."""

import numpy as np
import pandas as pd

from datasets.dataset import MOST_CODES
from datasets.preparation.prepared import Prepared

HEAVY_SKEW = 2.0
TAIL_SKEW = 1.0  # without the largest 1% of the values, so that a few outliers are not a tail
SMALL = 30  # shares and logarithms stay below this, and log(1 + x) would bend them little
JUDGED_ROWS = 20_000


def needs_log(column: pd.Series) -> bool:
    """Is this an amount that is heavily skewed, and whose logarithm is much less so?"""
    values = column[np.isfinite(column)]
    if values.nunique() <= MOST_CODES or values.min() < 0 or values.max() < SMALL:
        return False
    before, after = values.skew(), np.log1p(values).skew()
    has_tail = values[values < values.quantile(0.99)].skew() > TAIL_SKEW
    return bool(before > HEAVY_SKEW and has_tail and -before < after < before / 2)


def skewed_columns(data: Prepared) -> tuple[str, ...]:
    """The features that need a logarithm and have none yet, judged on the training rows."""
    rows = data.rows[data.train]
    if len(rows) > JUDGED_ROWS:
        rows = np.random.default_rng(0).choice(rows, JUDGED_ROWS, replace=False)
    frame, kinds = data.dataset.frame, data.dataset.kinds
    return tuple(
        name
        for name in data.plan.numbers
        if kinds[name] == "number"
        and name not in data.recipe.log
        and needs_log(frame[name].iloc[rows].astype(float))
    )
