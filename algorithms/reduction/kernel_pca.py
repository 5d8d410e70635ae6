"""Kernel PCA: the eigenvectors of a centred matrix of similarities between rows."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import ArpackError, eigsh

from algorithms.curves import log_stops
from algorithms.reduction.family import Projection, check_varies, signs_like
from algorithms.sampling import sample_of
from algorithms.text import N_, UserError
from algorithms.work import Array, Reuse, Work, afresh, row_blocks

FITTED_ROWS = 2000
MOST_AXES = 20
DENSE_ROWS = 600  # above this, iterating for a few eigenvectors is quicker


@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float
    degree: int
    coef0: float

    def __call__(self, A: Array, B: Array) -> Array:
        """The similarity of each row of A to each row of B. Built in place, as it is large."""
        if self.name == "rbf":
            A, B = A - B[0], B - B[0]  # far from the origin, rounding would swallow the distances
            K = A @ (2 * B).T
            K -= (A**2).sum(axis=1)[:, None]
            K -= (B**2).sum(axis=1)
            K *= self.gamma
            return np.asarray(np.exp(np.clip(K, -200, 0, out=K), out=K))
        K = A @ (self.gamma * B).T
        K += self.coef0
        if max(K.max(initial=0), -K.min(initial=0)) > 1e100 ** (1 / self.degree):
            raise UserError(
                N_("The polynomial kernel overflows. Lower gamma or the degree, or scale the data.")
            )
        K **= self.degree
        return np.asarray(K)


def centre(K: Array, typical: Array) -> Array:
    """In place, subtract the fitted rows' mean in the kernel's space. `typical` is K's column means."""
    K -= typical
    K -= K.mean(axis=1, keepdims=True)
    return K


@dataclass(frozen=True, eq=False, kw_only=True)
class Kernelised(Projection):
    prefix = "KPC"
    kernel: Kernel
    fitted: Array  # the rows that every row is compared with
    typical: Array
    weights: Array  # (fitted rows, axes): eigenvectors over the roots of their eigenvalues
    offered: int  # how many rows there were before sampling

    def transform(self, X: Array, count: int) -> Array:
        # Centring is linear, so it is applied to the narrow product and not to the wide kernel.
        weights = self.weights[:, :count] - self.weights[:, :count].mean(axis=0)
        parts = [self.kernel(block, self.fitted) @ weights for block in row_blocks(X, 250)]
        return np.asarray(np.vstack(parts) - self.typical @ weights)


def largest_eigenpairs(K: Array, count: int) -> tuple[Array, Array]:
    size = len(K)
    if size > DENSE_ROWS:
        with suppress(ArpackError):
            start = np.random.default_rng(0).normal(size=size)
            return tuple(eigsh(K, count, which="LA", v0=start, maxiter=15, tol=1e-12))
    values, vectors = eigh(K, subset_by_index=(size - count, size - 1))
    if len(values) < count:  # LAPACK can lose eigenvalues that are all equal
        values, vectors = eigh(K)
    return values[-count:], vectors[:, -count:]


def decompose(X: Array, kernel: Kernel, reference: Array) -> tuple[Array, Array, Array, float]:
    """The centred kernel's eigenvalues and eigenvectors, largest first; `typical`; the trace.

    Each eigenvector takes the sign of the column of `reference` that is most like it.
    """
    K = kernel(X, X)
    typical, noise = K.mean(axis=0), 1e-13 * np.trace(K)
    total = float(np.trace(centre(K, typical)))
    values, vectors = largest_eigenpairs(K, min(MOST_AXES, len(X)))
    real = np.flatnonzero(values > noise)[::-1]
    return values[real], vectors[:, real] * signs_like(vectors[:, real], reference), typical, total


def ladder(usual: Kernel, kernel: Kernel) -> list[Kernel]:
    """The kernels at the gamma slider's stops, from the default to this one."""
    low, high = sorted([usual.gamma, kernel.gamma])
    ends = range_around(usual.gamma)
    stops = [each for each in log_stops(ends["low"], ends["high"]) if low <= each <= high]
    passed = [replace(kernel, gamma=each) for each in sorted(stops, reverse=usual.gamma == high)]
    return list(dict.fromkeys([usual, *passed, kernel]))


def suggested_gamma(X: Array, kernel: str) -> float:
    variance = sample_of(X, FITTED_ROWS).var(axis=0).sum()
    # In two columns a narrow kernel can follow a curve. In many, it would see no neighbours.
    sharpness = max(6 / X.shape[1], 0.5) if kernel == "rbf" else 1
    return float(f"{sharpness / (variance if variance > 1e-200 else 1):.1g}")


def fit(
    X: Array,
    y: object = None,
    kernel: str = "rbf",
    gamma: float | None = None,
    degree: int = 2,
    coef0: float = 1.0,
    steady: bool = True,
    reuse: Reuse = afresh,
) -> Work[Kernelised]:
    """Kernel PCA. If `steady`, axes keep their signs from one stop of gamma to the next."""
    check_varies(X)
    fitted, usual = sample_of(X, FITTED_ROWS), suggested_gamma(X, kernel)
    similarity = Kernel(kernel, gamma or usual, degree, coef0)
    # The last column is for an axis that runs from the middle outwards, and so follows no other.
    reference = np.column_stack([fitted, ((fitted - fitted.mean(axis=0)) ** 2).sum(axis=1)])
    rungs = ladder(Kernel(kernel, usual, 2, 1.0), similarity) if steady else [similarity]
    for index, rung in enumerate(rungs):
        yield index / len(rungs)
        values, vectors, typical, total = reuse(decompose, fitted, rung, reference)
        reference = vectors if len(values) else reference
    if not len(values):
        raise UserError(N_("To this kernel all rows look alike. Raise gamma, or scale the data."))
    notes = []
    if len(fitted) < len(X):
        notes.append(
            N_(
                "Fitted on a seeded sample of {rows:,} of the {total:,} rows; the rest are projected onto its axes.",
                rows=len(fitted),
                total=len(X),
            )
        )
    if len(values) < most(X):
        notes.append(N_("Number of components with non-zero variance: {rank}.", rank=len(values)))
    return Kernelised(
        values=values / (len(fitted) - 1),
        total=total / (len(fitted) - 1),
        rows=len(fitted),
        notes=tuple(notes),
        kernel=similarity,
        fitted=fitted,
        typical=typical,
        weights=vectors / np.sqrt(values),
        offered=len(X),
    )


def most(X: Array) -> int:
    return max(min(MOST_AXES, len(X) - 1), 1)


def range_around(usual: float) -> dict[str, Any]:
    return {
        "default": usual,
        "low": float(f"{usual / 100:.1g}"),
        "high": float(f"{usual * 30:.1g}"),
    }
