"""Fisher's linear discriminant analysis. Scatter becomes covariance by dividing by n."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.reduction.family import MOST_WIDTH, Linear, check_varies, signs_like, signs_of
from algorithms.text import N_, UserError
from algorithms.work import Array, Work, row_blocks


def scatter_matrices(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, ...]:
    """The classes, their sizes and means, and the within- and between-class scatter."""
    classes, sizes = np.unique(y, return_counts=True)
    means, within = np.zeros((len(classes), X.shape[1])), np.zeros((X.shape[1], X.shape[1]))
    for index, each in enumerate(classes):
        rows = X[y == each] - X[0]  # so that a constant column is exactly 0
        means[index] = rows.mean(axis=0)
        rows -= means[index]
        within += rows.T @ rows
    offsets = means - sizes @ means / len(X)
    return classes, sizes, means + X[0], within, (offsets.T * sizes) @ offsets


def shrunk(within: np.ndarray, shrinkage: float) -> np.ndarray:
    """The scatter, moved towards a sphere with the same trace."""
    sphere = np.eye(len(within)) * np.trace(within) / len(within)
    return np.asarray((1 - shrinkage) * within + shrinkage * sphere)


def fisher_axes(within: np.ndarray, between: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Solve between @ w = ratio * within @ w, with w @ within @ w = 1. Largest ratios first.

    Directions in which no row differs are left out. A ratio with nothing to divide by is infinite.
    """
    total = within + between
    unit = np.sqrt(np.where(total.diagonal() > 0, total.diagonal(), 1))
    spread, basis = np.linalg.eigh(total / np.outer(unit, unit))
    real = spread > 1e-11 * spread[-1]
    basis = basis[:, real] / np.sqrt(spread[real]) / unit[:, None]  # total is the identity here
    parts, rotation = np.linalg.eigh(basis.T @ between @ basis)
    useful = parts > max(1e-10 * parts[-1], 1e-20)
    parts, axes = parts[useful][::-1], (basis @ rotation[:, useful]).T[::-1]
    inside = ((axes @ within) * axes).sum(axis=1)
    finite = inside > 1e-12
    inside = np.where(finite, inside, 1)
    return np.where(finite, parts / inside, np.inf), axes / np.sqrt(inside)[:, None]


def discriminants(
    sizes: np.ndarray, means: np.ndarray, within: np.ndarray, between: np.ndarray, shrinkage: float
) -> tuple[np.ndarray, np.ndarray]:
    """Fisher's ratios and axes, scaled so that the pooled variance within a class is 1."""
    ratios, axes = fisher_axes(within, between)
    axes = axes * signs_of(axes)[:, None]
    if shrinkage and len(axes):
        # Signs follow the fit without shrinkage, so that the picture does not mirror.
        offsets = means - sizes @ means / sizes.sum()
        reference = offsets @ axes.T
        ratios, axes = fisher_axes(shrunk(within, shrinkage), between)
        axes = axes * signs_like(offsets @ axes.T, reference)[:, None]
    return ratios[: len(sizes) - 1], axes[: len(sizes) - 1] * np.sqrt(sizes.sum())


def class_offsets(centres: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """A row goes to the class with the largest scores @ centre + offset: the nearest, by prior."""
    return np.asarray(np.log(sizes / sizes.sum()) - (centres**2).sum(axis=1) / 2)


@dataclass(frozen=True, eq=False, kw_only=True)
class Discriminant(Linear):
    prefix = "LD"
    classes: Array
    sizes: Array
    means: Array  # (classes, columns)
    within: Array  # sums of squares, before shrinkage
    between: Array

    def rule(self, count: int) -> tuple[Array, Array]:
        """Each class's weights on the first `count` scores, which are its mean, and its offset."""
        centres = self.transform(self.means, count)
        return centres, class_offsets(centres, self.sizes)

    def predict(self, X: Array, count: int) -> Array:
        centres, offsets = self.rule(count)
        parts = row_blocks(X, 10_000)
        best = [(self.transform(part, count) @ centres.T + offsets).argmax(1) for part in parts]
        return np.asarray(self.classes[np.concatenate(best)])


def fit(X: Array, y: Array, shrinkage: float = 0.0) -> Work[Discriminant]:
    if len(np.unique(y)) < 2:
        raise UserError(N_("LDA needs at least two classes. Choose another target, or use PCA."))
    if X.shape[1] > MOST_WIDTH:
        raise UserError(
            N_(
                "LDA handles up to {most:,} columns, and the data has {width:,}. Choose fewer features.",
                most=MOST_WIDTH,
                width=X.shape[1],
            )
        )
    check_varies(X)
    classes, sizes, means, within, between = scatter_matrices(X, y)
    yield 0.5
    if np.trace(within) <= 1e-24 * np.trace(between):
        raise UserError(
            N_("The rows of each class are all alike, so LDA has no scatter to divide by. Use PCA.")
        )
    ratios, axes = discriminants(sizes, means, within, between, shrinkage)
    if not len(ratios):
        raise UserError(
            N_(
                "All classes have the same mean. LDA separates means, so it has no axis to find "
                "here. Try kernel PCA, or other features."
            )
        )
    if np.isinf(ratios).any():
        raise UserError(
            N_(
                "The within-class scatter is singular: in some direction the classes differ but do not "
                "spread, so Fisher's ratio is infinite. There may be too few rows for the columns, or a "
                "column that gives the class away. Raise Shrinkage, or choose fewer features."
            )
        )
    notes = []
    if len(ratios) < most(X, y):
        notes.append(
            N_("The class means lie on one line, so there is only one axis.")
            if len(ratios) == 1
            else N_(
                "The class means span only {count} directions, one axis each.", count=len(ratios)
            )
        )
    elif len(classes) == 2:
        notes.append(N_("Two classes give one axis: LDA finds at most one fewer than the classes."))
    elif X.shape[1] == 1:
        notes.append(N_("One column gives one axis."))
    if not (within + between).diagonal().all():
        notes.append(N_("Constant columns get no weight."))
    return Discriminant(
        values=ratios,
        total=float(ratios.sum()),
        rows=len(X),
        notes=tuple(notes),
        mean=X.mean(axis=0),
        axes=axes,
        classes=classes,
        sizes=sizes,
        means=means,
        within=within,
        between=between,
    )


def most(X: Array, y: Any) -> int:
    return int(max(min(np.count_nonzero(np.bincount(y)) - 1, X.shape[1]), 1))
