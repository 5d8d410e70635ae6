"""Cross-validated accuracy of a classifier that sees only the first few axes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from algorithms.prediction.search import Fold
from algorithms.reduction.family import Projection
from algorithms.sampling import sample_rows
from algorithms.work import Array, Work, part

FOLDS = 5
FOLD_ROWS = 2000


@dataclass(frozen=True, eq=False)
class AccuracyCurve:
    counts: Array
    folds: Array  # (folds, counts)
    unreduced: float  # the mean accuracy on all the columns

    @property
    def mean(self) -> Array:
        return np.asarray(self.folds.mean(axis=0))

    @property
    def error(self) -> Array:
        """The standard error of the mean."""
        return np.asarray(self.folds.std(axis=0, ddof=1) / np.sqrt(len(self.folds)))

    @property
    def enough(self) -> int:
        """The place of the fewest components within one standard error of the best."""
        best = self.mean.argmax()
        return int((self.mean >= self.mean[best] - self.error[best] - 1e-12).argmax())


def counts_to_try(most: int) -> Array:
    """Every count up to ten, then a few more on the way to `most`."""
    later = np.geomspace(min(most, 10), most, 7).round().astype(int)
    return np.union1d(np.arange(1, min(most, 10) + 1), later)


def accuracy(classifier: str, X: Array, y: Array, X_valid: Array, y_valid: Array) -> float:
    if (y == y[0]).all():
        return float((y_valid == y[0]).mean())
    model: Any = KNeighborsClassifier(min(5, len(X)), algorithm="brute")
    if classifier == "logistic":
        model = LogisticRegression(max_iter=500)
    # One unit for all columns keeps their proportions, and lets the solver converge.
    centre, unit = X.mean(axis=0), X.std(axis=0).max() or 1
    return float(model.fit((X - centre) / unit, y).score((X_valid - centre) / unit, y_valid))


def sampled_fold(fold: Fold) -> Fold:
    X, y, X_valid, y_valid = fold
    rows, valid = sample_rows(len(X), FOLD_ROWS), sample_rows(len(X_valid), FOLD_ROWS)
    return X[rows], y[rows], X_valid[valid], y_valid[valid]


def cross_validate(
    fit: Callable[[Array, Array], Any],
    folds: Iterable[Fold],
    most: int,
    classifier: str,
) -> Work[AccuracyCurve]:
    """Accuracy by number of components, with the reduction fitted inside each fold."""
    counts, table, unreduced = counts_to_try(most), [], []
    for index, (X, y, X_valid, y_valid) in enumerate(folds):
        result: Projection = yield from part(fit(X, y), index * 4, FOLDS * 4)
        Z, Z_valid = (result.transform(each, result.count_for(most)) for each in (X, X_valid))
        scores = []
        for place, count in enumerate(counts):
            yield (index + 0.25 + 0.75 * place / len(counts)) / FOLDS
            scores.append(accuracy(classifier, Z[:, :count], y, Z_valid[:, :count], y_valid))
        table.append(scores)
        unreduced.append(accuracy(classifier, X, y, X_valid, y_valid))
    return AccuracyCurve(counts, np.array(table), float(np.mean(unreduced)))
