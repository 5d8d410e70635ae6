"""What every reduction declares and returns, and the rule that fixes its signs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from algorithms.params import Choice, Number, Param
from algorithms.text import N_, Phrase, UserError, _
from algorithms.work import Array, Work

MOST_WIDTH = 1500  # the side of the largest square matrix of columns that is decomposed
BLOCK_CELLS = 100_000  # stays in the processor's cache

KEEP = Choice(
    "keep",
    N_("Keep"),
    N_("Say how many components you want, or how much of the variance they must hold."),
    "count",
    {"count": N_("A number of components"), "share": N_("A share of the variance")},
)
COUNT = Number(
    "n_components",
    N_("Components"),
    N_("More components lose less of the data, and simplify it less."),
    default=2,
    low=1,
    high=2,
    lookup=True,
    resets_with=("dataset", "file", "algorithm", "keep"),
)
SHARE = replace(
    COUNT,
    label=N_("Share of the variance"),
    help=N_("A larger share takes more components: the fewest that together exceed it."),
    default=0.95,
    low=0.05,
    high=0.99,
    step=0.01,
    limits=(1e-9, 1 - 1e-9),
)


def count_param(most: int, default: int = 2) -> Number:
    return replace(COUNT, default=min(default, most), high=min(most, 100), limits=(1, most))


@dataclass(frozen=True, eq=False, kw_only=True)
class Projection:
    """Every axis that was found, the most important first."""

    prefix: ClassVar[str]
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


@dataclass(frozen=True)
class Algorithm:
    title: Phrase
    heading: Phrase
    params: tuple[Param, ...]  # all but n_components
    fit: Callable[..., Work[Any]]  # takes X, y and the params by name; gives a Projection
    most: Callable[[Array, Any], int]  # given X and y: the largest n_components
    # Takes the projection, the count and the params; defines `scores` and `metrics`.
    code: Callable[..., str]
    supervised: bool = False
    count: int = 2  # the default n_components

    @property
    def tasks(self) -> tuple[str, ...]:
        return ("classes",) * self.supervised


def blocks(X: Array, rows: int = 0) -> Iterator[Array]:
    rows = rows or max(BLOCK_CELLS // X.shape[1], 500)
    return (X[start : start + rows] for start in range(0, max(len(X), 1), rows))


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
            _(
                "Every row is the same, so there is no variance to find axes in. "
                "Choose other features, or data with at least two different rows."
            )
        )
