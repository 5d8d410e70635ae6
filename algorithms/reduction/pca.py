"""Principal component analysis. Variances and covariances divide by n - 1."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA

from algorithms.reduction.family import MOST_WIDTH, Linear, blocks, check_varies, signs_of
from algorithms.text import N_, UserError
from algorithms.work import Array, Work, row_blocks

EPSILON = np.finfo(float).eps
PARTIAL_SOLVERS = ("randomized", "arpack")
PARTIAL_AXES = 50


@dataclass(frozen=True, eq=False, kw_only=True)
class Principal(Linear):
    prefix = "PC"
    whiten: bool

    def transform(self, X: Array, count: int) -> Array:
        # An axis without variance holds only rounding errors, which whitening would blow up.
        values = self.values[:count]
        spread = np.where(values > 0, np.sqrt(values) if self.whiten else 1, np.inf)
        return np.asarray(super().transform(X, count) / spread)

    def rebuild(self, X: Array, count: int) -> Array:
        """The rows reconstructed from the first `count` components."""
        return np.asarray(self.mean + super().transform(X, count) @ self.axes[:count])

    def row_errors(self, X: Array, count: int) -> Array:
        """Each row's squared distance from its reconstruction."""
        if count >= X.shape[1]:
            return np.zeros(len(X))
        gaps = (block - self.rebuild(block, count) for block in blocks(X))
        return np.concatenate([(gap**2).sum(axis=1) for gap in gaps])

    @property
    def errors(self) -> Array:
        """The mean of `row_errors` over the fitted rows, for 0, 1, 2, ... components."""
        unseen = self.total - self.values.sum()
        dropped = np.append(self.values[::-1].cumsum()[::-1], 0)
        dropped += unseen if unseen > 1e-12 * self.total else 0
        # The mean divides by n, and the eigenvalues by n - 1.
        return np.asarray(dropped * (self.rows - 1) / self.rows)


def by_covariance(X: Array, mean: Array, careful: bool) -> Work[tuple[Array, Array]]:
    """Eigenvalues and axes. Centring comes first, or a large mean would swallow the variance."""
    scatter, done = np.zeros((X.shape[1], X.shape[1])), 0
    for block in blocks(X):
        yield done / len(X)
        centred = block - mean
        scatter += centred.T @ centred
        done += len(block)
    values, vectors = np.linalg.eigh(scatter / (len(X) - 1))
    values[values < values[-1] * EPSILON * len(values)] = 0
    # The covariance squares the condition number, so tiny variances come out wrong.
    variances = scatter.diagonal() / (len(X) - 1)
    sizes = np.append(values[values > 0], variances[variances > (1e-12 * mean) ** 2])
    if careful and (sizes < 1e-9 * values[-1]).any():
        return (yield from by_svd(X, mean))
    return values[::-1][: len(X)], vectors.T[::-1][: len(X)]


def by_svd(X: Array, mean: Array) -> Work[tuple[Array, Array]]:
    """The same from the singular values. Tall data is folded into its triangle R, block by block."""
    folded, done = X[:0], 0
    for block in row_blocks(X, max(2000, 2 * X.shape[1])):
        yield done / len(X)
        folded = np.vstack([folded, block - mean])
        if len(folded) > X.shape[1]:
            folded = np.asarray(np.linalg.qr(folded, mode="r"))
        done += len(block)
    singular, axes = np.linalg.svd(folded, full_matrices=False)[1:]
    # Centring leaves errors in proportion to the mean, and n centred rows span n - 1 directions.
    noise = EPSILON * (singular[0] * max(X.shape) + np.abs(axes) @ np.abs(mean) * len(X) ** 0.5)
    singular[singular < noise] = 0
    singular[len(X) - 1 :] = 0
    order = np.argsort(-singular, kind="stable")
    return singular[order] ** 2 / (len(X) - 1), axes[order]


def by_approximation(X: Array, solver: str, seed: int) -> tuple[Array, Array]:
    count = min(PARTIAL_AXES, min(X.shape) - (solver == "arpack"))
    if count < 1:
        raise UserError(N_("ARPACK needs at least two columns. Choose another solver."))
    model = PCA(count, svd_solver=solver, random_state=seed).fit(X)
    values = model.explained_variance_
    noise = values[0] * (EPSILON * max(X.shape)) ** 2
    return np.where(values < noise, 0, values), model.components_


def fit(
    X: Array, y: object = None, whiten: bool = False, svd_solver: str = "auto", seed: int = 0
) -> Work[Principal]:
    check_varies(X)
    (n, width), mean, notes = X.shape, X.mean(axis=0), []
    side = width if svd_solver == "covariance_eigh" else min(n, width)
    if svd_solver in PARTIAL_SOLVERS:
        values, axes = by_approximation(X, svd_solver, seed)
        total = sum(((block - mean) ** 2).sum() for block in blocks(X)) / (n - 1)
        if len(values) < side:
            notes.append(
                N_("This solver finds only the first {count} components.", count=len(values))
            )
    elif side > MOST_WIDTH:
        raise UserError(
            N_(
                "This solver handles up to {most:,} columns, and the data has {width:,}. "
                "Choose the randomized solver under “More settings”, or fewer features.",
                most=MOST_WIDTH,
                width=width,
            )
        )
    else:
        quick = svd_solver == "covariance_eigh" or (svd_solver == "auto" and n >= 10 * width)
        work = by_covariance(X, mean, svd_solver == "auto") if quick else by_svd(X, mean)
        values, axes = yield from work
        total = values.sum()
    if not total > 0:
        raise UserError(N_("The rows differ only by rounding. Choose other features."))
    if not values.all():
        notes.append(
            N_(
                "Number of components with non-zero variance: {rank}. The rest score 0, because columns are "
                "constant or follow from others, or because n rows span at most n − 1 directions.",
                rank=np.count_nonzero(values),
            )
        )
    return Principal(
        values=values,
        total=float(total),
        rows=n,
        notes=tuple(notes),
        mean=mean,
        axes=axes * signs_of(axes)[:, None],
        whiten=whiten,
    )
