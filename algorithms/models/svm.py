"""A support vector machine, in bounded time. More than two classes vote in pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from algorithms.models.common import (
    NOT_CONVERGED,
    check_classes,
    kept_rows,
    probabilities,
    sample_notes,
)
from algorithms.prediction.family import Model
from algorithms.sampling import by_columns
from algorithms.text import N_, UserError
from algorithms.work import Array, slices

MOST_STEPS = 500_000
MOST_WORK = 400_000_000  # the solver's steps × the rows that each one looks at
LARGEST_KERNEL = 1e37  # the solver keeps them in float32


def fit_svm(
    X: np.ndarray,
    y: np.ndarray,
    C: float,
    kernel: str,
    gamma: float,
    degree: int,
    class_weight: str,
) -> SVC:
    steps = min(MOST_WORK // (len(X) * (len(np.unique(y)) - 1)), MOST_STEPS)
    model = SVC(C=C, kernel=kernel, gamma=gamma, degree=degree, coef0=1, max_iter=steps)
    model.set_params(break_ties=True, class_weight=None if class_weight == "none" else class_weight)
    return model.fit(X, y)


@dataclass(frozen=True, eq=False, kw_only=True)
class Machine(Model):
    svc: SVC
    rows: Array  # the training rows that it learned from
    calibrated: ClassVar[bool] = False

    @property
    def binary(self) -> bool:
        return len(self.svc.classes_) == 2

    @property
    def support(self) -> Array:
        """The training rows that are its support vectors."""
        return np.asarray(self.rows[self.svc.support_])

    def similarities(self, A: Array, B: Array) -> Array:
        """The kernel's value for each row of A and each row of B."""
        svc = self.svc
        if svc.kernel != "rbf":
            return A @ B.T if svc.kernel == "linear" else (svc.gamma * A @ B.T + 1) ** svc.degree
        A, B = A - B[0], B - B[0]  # far from zero, squares would lose digits
        # One product gives −gamma |a − b|² for every pair.
        left = np.column_stack([A, (A**2).sum(axis=1), np.ones(len(A))])
        right = np.column_stack([-2 * B, np.ones(len(B)), (B**2).sum(axis=1)])
        powers = left @ (-svc.gamma * right.T)
        # Below this, exp is slow and the result as good as 0.
        return np.asarray(np.exp(powers.clip(-700, 0, out=powers), out=powers))

    def decisions(self, X: Array) -> Array:
        """scikit-learn's `decision_function`. For two classes this is several times quicker."""
        svc, vectors = self.svc, self.svc.support_vectors_
        with np.errstate(over="ignore", invalid="ignore"):
            parts = [
                self.similarities(X[rows], vectors) @ svc.dual_coef_[0] + svc.intercept_[0]
                if self.binary
                else svc.decision_function(X[rows])
                for rows in slices(len(X), 8 * len(vectors) + len(svc.intercept_))
            ]
        return np.asarray(np.nan_to_num(np.concatenate(parts)))

    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        return (
            probabilities(self.decisions(X), self.svc.classes_, self.n_classes) for __ in stages
        )

    def margin_width(self) -> float:
        """2 / |w| for two classes, in the kernel's space. NaN if w is 0."""
        svc = self.svc
        squared = svc.dual_coef_[0] @ (self.decisions(svc.support_vectors_) - svc.intercept_[0])
        return float(2 / np.sqrt(squared)) if squared > 0 else np.nan


def usual_gamma(X: Array) -> float:
    """scikit-learn's gamma="scale", to two digits."""
    return float(f"{1 / (X.shape[1] * X.var()):.2g}") if np.ptp(X) else 1.0


def row_limit(X: Array) -> int:
    return by_columns(X, {100: 4000}, 2000)


def fit(
    X: Array,
    y: Array,
    n_classes: int,
    C: float = 1.0,
    kernel: str = "rbf",
    gamma: float | None = None,
    degree: int = 3,
    class_weight: str = "none",
) -> Machine:
    check_classes(y)
    rows, gamma = kept_rows(y, n_classes, row_limit(X)), gamma or usual_gamma(X)
    longest = (X[rows] ** 2).sum(axis=1).max()
    base, power = (gamma * longest + 1, degree) if kernel == "poly" else (longest, 1)
    if kernel != "rbf" and base > LARGEST_KERNEL ** (1 / power):
        raise UserError(
            N_("The kernel's values are too large to compute with. Standardise the features.")
        )
    with config_context(skip_parameter_validation=True):
        svc = fit_svm(X[rows], y[rows], C, kernel, gamma, degree, class_weight)
    notes = sample_notes(len(rows), len(X))
    if svc.fit_status_:
        notes += (NOT_CONVERGED,)
    return Machine(n_classes=n_classes, stages=1, notes=notes, svc=svc, rows=rows)
