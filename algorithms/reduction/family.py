"""What every reduction returns, and the rule that fixes its signs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from algorithms.text import N_, Phrase, UserError
from algorithms.work import Array, row_blocks

MOST_WIDTH = 1500  # the side of the largest square matrix of columns that is decomposed
BLOCK_CELLS = 100_000  # stays in the processor's cache


@dataclass(frozen=True, eq=False, kw_only=True)
class Projection:
    """Every axis that was found, the most important first."""

    prefix: ClassVar[str]
    has_shares: ClassVar[bool] = True  # false for a map, whose axes have no eigenvalues
    values: Array  # the eigenvalue of each axis
    total: float  # the sum of all eigenvalues, also of those that were not computed
    rows: int  # how many rows were fitted
    notes: tuple[Phrase, ...] = ()

    @property
    def shares(self) -> Array:
        return self.values / self.total

    def names(self, count: int) -> list[str]:
        return [f"{self.prefix}{index + 1}" for index in range(count)]

    def count_for(self, n_components: float) -> int:
        """How many axes a count, or a share below 1, stands for. Never more than there are."""
        if n_components < 1:
            n_components = int(np.searchsorted(self.shares.cumsum(), n_components, "right")) + 1
        return min(int(n_components), len(self.values))

    def transform(self, X: Array, count: int) -> Array:
        """The scores of prepared rows on the first `count` axes."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class Linear(Projection):
    mean: Array  # (columns,)
    axes: Array  # (axes, columns): the loadings

    def transform(self, X: Array, count: int) -> Array:
        return np.vstack([(block - self.mean) @ self.axes[:count].T for block in blocks(X)])


def blocks(X: Array) -> Iterator[Array]:
    return row_blocks(X, max(BLOCK_CELLS // X.shape[1], 500))


def signs_of(axes: np.ndarray) -> np.ndarray:
    """+1 or -1 for each axis (a row), so that its largest loading is positive.

    Of loadings that differ only by rounding, the first decides.
    """
    size = np.abs(axes)
    largest = (size >= size.max(axis=1, keepdims=True) * (1 - 1e-9)).argmax(axis=1)
    return np.where(axes[np.arange(len(axes)), largest] < 0, -1.0, 1.0)


def signs_like(scores: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """+1 or -1 for each axis (a column), so that it runs with the reference axis most like it."""
    reference = reference - reference.mean(axis=0)
    lengths = np.linalg.norm(reference, axis=0)
    return signs_of(scores.T @ reference / np.where(lengths > 0, lengths, 1))


def check_varies(X: Array) -> None:
    if all((block == X[0]).all() for block in blocks(X)):
        raise UserError(
            N_(
                "Every row is the same, so there is no variance to find axes in. "
                "Choose other features, or data with at least two different rows."
            )
        )
