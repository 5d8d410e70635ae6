"""A fitted model as a function of a table's original columns, which is what explanations vary."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from algorithms.prediction.family import Model
from algorithms.work import Array, slices


@dataclass(frozen=True, eq=False)
class Predictor:
    """It takes coded rows: scaled and one-hot encoded, but not yet reduced by PCA.

    Coding treats each column by itself, so exchanging the coded cells that come from a column is
    the same as exchanging its value, and far quicker than coding the rows again.
    """

    model: Model
    stage: int
    owners: Array  # for each coded column, the original column that it comes from
    reduction: Any = None  # the fitted PCA, if there is one

    @property
    def columns(self) -> int:
        return int(self.owners[-1]) + 1

    def output(self, coded: Array) -> Array:
        X = coded if self.reduction is None else self.reduction.transform(coded.copy())
        return self.model.output(X, self.stage)

    def mixed(self, rows: Array, donors: Array, taken: Array) -> Array:
        """The output for rows that take the original columns marked in `taken` from the donors.

        `donors` is one row or one for each, and so is `taken`.
        """
        donors = np.broadcast_to(donors, rows.shape)
        taken = np.broadcast_to(taken, (len(rows), self.columns))
        return np.concatenate(
            [
                self.output(np.where(taken[part][:, self.owners], donors[part], rows[part]))
                for part in slices(*rows.shape)
            ]
        )


class Exchange(RegressorMixin, BaseEstimator):
    """A predictor as an estimator for scikit-learn's inspection tools, which vary one cell at a time.

    A category has several coded cells, so this takes places instead: the first column of X names
    a row, and the last names the donor of that row's value in one original column.
    """

    def __init__(self, predictor: Predictor, rows: Array, donors: Array, column: int) -> None:
        self.predictor, self.rows, self.donors, self.column = predictor, rows, donors, column

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Array, y: Array) -> "Exchange":
        return self

    def predict(self, X: Array) -> Array:
        places, taken = X.astype(int), np.arange(self.predictor.columns) == self.column
        return self.predictor.mixed(self.rows[places[:, 0]], self.donors[places[:, -1]], taken)
