"""Straight lines through one column, judged by their mean squared error."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.work import Array


@dataclass(frozen=True)
class Moments:
    """The means, variances and covariance, from which any line's error follows."""

    mean_x: float
    mean_y: float
    variance_x: float
    variance_y: float
    covariance: float

    def error(self, intercept: Any, slope: Any) -> Any:
        miss = self.mean_y - intercept - slope * self.mean_x
        spread = self.variance_y - 2 * slope * self.covariance + slope**2 * self.variance_x
        return np.maximum(spread, 0) + miss**2

    @property
    def best(self) -> tuple[float, float]:
        """The least squares intercept and slope."""
        slope = self.covariance / (self.variance_x or 1)
        return self.mean_y - slope * self.mean_x, slope


def moments_of(x: Array, y: Array) -> Moments:
    covariance = np.mean((x - x.mean()) * (y - y.mean()))
    return Moments(*map(float, (x.mean(), y.mean(), x.var(), y.var(), covariance)))


def closest_column(X: Array, y: Array) -> int:
    """The column that is most correlated with y."""
    spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    return int(np.abs((y - y.mean()) @ (X - X.mean(axis=0)) / spread).argmax())
