"""Least squares on polynomial terms, with a ridge or lasso penalty."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from sklearn import config_context
from sklearn.linear_model import Lasso, LinearRegression, Ridge, lars_path, lasso_path
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from algorithms.models.common import one_hot_groups
from algorithms.models.descent import Loss, Weighted
from algorithms.prediction.metrics import error
from algorithms.prediction.search import Fold
from algorithms.sampling import sample_rows
from algorithms.text import N_, Phrase, UserError
from algorithms.work import Array, Work, slices

MOST_DEGREE, MOST_TERMS, MOST_CELLS = 15, 300, 10_000_000
CHECKED_ROWS = 20_000
RANK_TOLERANCE = 1e-11
FARTHEST = 1e8  # standard deviations; a higher power of more could overflow
PATH_STOPS = 37
MOST_BENDS = 2000  # of the lasso path


def term_count(columns: int, degree: int) -> int:
    return math.comb(columns + degree, degree) - 1


def lasso_passes(terms: int) -> int:
    return min(max(50_000_000 // terms**2, 500), 100_000)


def regression(columns: int, degree: int, penalty: str, alpha: float) -> Pipeline:
    """The terms are standardised, so that a penalty treats them all alike."""
    if penalty == "l2":
        last = Ridge(alpha)
    elif penalty == "l1":
        passes = lasso_passes(term_count(columns, degree))
        last = Lasso(alpha, precompute=True, max_iter=passes, tol=1e-6)
    else:
        last = LinearRegression()
        if "tol" in last.get_params():  # its default would drop the highest powers
            last.set_params(tol=RANK_TOLERANCE)
    powers = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(StandardScaler(), powers, StandardScaler(), last)


@dataclass(frozen=True, eq=False, kw_only=True)
class Polynomial(Weighted):
    columns: StandardScaler
    powers: PolynomialFeatures
    terms: StandardScaler
    gram: Array  # the covariances of the standardised terms
    moments: Array  # and theirs with the target
    mean: float  # of the target
    variance: float

    def unscaled(self) -> tuple[float, Array]:
        """The intercept and weights for the terms before they were standardised."""
        weights = self.theta[1:, 0] / self.terms.scale_
        return self.theta[0, 0] - self.terms.mean_ @ weights, weights

    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        intercept, weights = self.unscaled()
        X = ((X - self.columns.mean_) / self.columns.scale_).clip(-FARTHEST, FARTHEST)
        parts = [self.powers.transform(X[rows]) @ weights for rows in slices(len(X), len(weights))]
        return (intercept + np.concatenate(parts) for __ in stages)

    def mean_squared_error(self, theta: Array) -> tuple[float, Array]:
        """On the training rows, with its gradient."""
        miss, weights = theta[0, 0] - self.mean, theta[1:, 0]
        slopes = self.gram @ weights - self.moments
        loss = miss**2 + weights @ (slopes - self.moments) + self.variance
        return max(float(loss), 0), 2 * np.append(miss, slopes)[:, None]

    def loss_on(self, X: Array, y: Array) -> tuple[Loss, int]:
        return self.mean_squared_error, len(X)

    def surface(self, theta: Array, pair: list[int], across: Array, up: Array) -> Array:
        """The penalised loss over a grid of two of the weights, with the others as in `theta`."""
        loss, gradient = self.mean_squared_error(theta)
        curvature = np.pad(self.gram, (1, 0))
        curvature[0, 0] = 1
        grid, here = np.stack(np.meshgrid(across, up), axis=-1), theta[pair, 0]
        moves = grid - here
        rise = moves @ gradient[pair, 0] + (moves @ curvature[np.ix_(pair, pair)] * moves).sum(-1)
        rise += (np.abs(grid) - np.abs(here)) @ self.l1[pair, 0]
        rise += (grid**2 - here**2) @ self.l2[pair, 0]
        return np.asarray(loss + self.penalty(theta) + rise)

    def coefficients(self, offset: Array, scale: Array) -> tuple[float, Array]:
        """The intercept and each term's coefficient, multiplied out for columns offset + scale × X."""
        centre, spread = offset + scale * self.columns.mean_, scale * self.columns.scale_
        (intercept, weights), powers = self.unscaled(), self.powers.powers_
        totals = {each.tobytes(): 0.0 for each in [0 * powers[0], *powers]}
        with np.errstate(all="ignore"):
            for weight, power in zip(weights, powers, strict=True):
                used, lower = np.flatnonzero(power), power.copy()
                for exponents in product(*(range(each + 1) for each in power[used])):
                    lower[used] = exponents
                    ways = math.prod(map(math.comb, power[used], lower[used]))
                    rest = (-centre / spread)[used] ** (power - lower)[used]
                    factor = (rest / spread[used] ** lower[used]).prod()
                    totals[lower.tobytes()] += weight * ways * factor
        constant, *found = totals.values()
        return intercept + constant, np.array(found)


def highest_degree(rows: int, columns: int) -> int:
    most = min(MOST_TERMS, MOST_CELLS // rows)
    return max(d for d in range(1, MOST_DEGREE + 1) if d == 1 or term_count(columns, d) <= most)


def fit(
    X: Array, y: Array, n_classes: int, degree: int = 1, penalty: str = "none", alpha: float = 1.0
) -> Polynomial:
    if degree > (highest := highest_degree(*X.shape)):
        raise UserError(
            N_(
                "Degree {degree} makes {terms:,} terms, too many for this table. "
                "Lower the degree to {highest}, or choose fewer features.",
                degree=degree,
                terms=term_count(X.shape[1], degree),
                highest=highest,
            )
        )
    columns, powers, terms, last = regression(X.shape[1], degree, penalty, alpha)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        Z = terms.fit_transform(powers.fit_transform(columns.fit_transform(X)))
        last.fit(Z, y)
    penalised = np.append(0, np.ones(Z.shape[1]))[:, None]
    return Polynomial(
        n_classes=0,
        stages=1,
        notes=notes_of(last, X, Z.shape[1]),
        theta=np.append(last.intercept_, last.coef_)[:, None],
        l1=penalised * (2 * alpha if penalty == "l1" else 0),
        l2=penalised * (alpha / len(X) if penalty == "l2" else 0),
        columns=columns,
        powers=powers,
        terms=terms,
        gram=Z.T @ Z / len(X),
        moments=Z.T @ (y - y.mean()) / len(X),
        mean=float(y.mean()),
        variance=float(y.var()),
    )


def notes_of(last: Lasso | LinearRegression | Ridge, X: Array, terms: int) -> tuple[Phrase, ...]:
    if isinstance(last, Lasso) and last.n_iter_ >= last.max_iter:
        return (N_("The lasso did not converge. Raise alpha, or lower the degree."),)
    if not isinstance(last, LinearRegression) or last.rank_ >= terms - len(one_hot_groups(X)):
        return ()
    if terms >= len(X):
        note = N_(
            "There are more weights than training rows, so many fits are equally good. "
            "This is the one with the smallest weights. Try a penalty."
        )
    else:
        note = N_(
            "Some terms are constant or are combinations of the others, so their coefficients are not unique."
        )
    return (note,)


def errors_by_degree(X: Array, y: Array) -> Work[Array]:
    """Without a penalty: the training and leave-one-out RMSE for degree 1, 2, …

    Leaving a row out divides its residual by 1 − its leverage, so nothing is fitted again.
    """
    highest, rows = highest_degree(*X.shape), sample_rows(len(X), CHECKED_ROWS)
    Z = regression(X.shape[1], highest, "none", 0)[:-1].fit_transform(X[rows])
    centred, errors = y[rows] - y[rows].mean(), np.full((2, highest), np.nan)
    for degree in range(1, highest + 1):
        yield (degree - 1) / highest
        basis, sizes, __ = np.linalg.svd(Z[:, : term_count(X.shape[1], degree)], False)
        basis = basis[:, sizes > RANK_TOLERANCE * sizes[0]]
        residuals = centred - basis @ (centred @ basis)
        room = 1 - 1 / len(rows) - (basis**2).sum(axis=1)
        errors[0, degree - 1] = np.sqrt(np.mean(residuals**2))
        if room.min() > 1e-12:
            errors[1, degree - 1] = np.sqrt(np.mean((residuals / room) ** 2))
    return errors


def fold_errors(fold: Fold, highest: int) -> Work[list[float]]:
    """Without a penalty: the RMSE on a fold's held-out rows, for degree 1 to `highest`."""
    X, y, X_valid, y_valid = fold
    rows, errors = sample_rows(len(X), CHECKED_ROWS), []
    for degree in range(1, highest + 1):
        yield (degree - 1) / highest
        errors.append(error(y_valid, fit(X[rows], y[rows], 0, degree).predict(X_valid), 0))
    return errors


def alpha_range(y: Array, penalty: str) -> tuple[float, float]:
    """From almost no penalty to one that shrinks every weight to about 0. The lasso's has y's units."""
    if penalty != "l1":
        return 1e-4, 1e5
    power = math.ceil(math.log10(y.std() or 1))
    return float(f"1e{power - 4}"), float(f"1e{power}")


def weight_path(X: Array, y: Array, degree: int, penalty: str) -> Work[tuple[Array, Array]]:
    """Values of alpha, falling, and the weights at each, with shape (terms, alphas)."""
    yield 0
    Z, centred = regression(X.shape[1], degree, "none", 0)[:-1].fit_transform(X), y - y.mean()
    low, high = alpha_range(y, penalty)
    alphas = np.geomspace(high, low, PATH_STOPS)
    if penalty == "l1":
        return alphas, lasso_weights(Z, centred, alphas)
    values, vectors = np.linalg.eigh(Z.T @ Z)
    return alphas, vectors @ ((centred @ Z @ vectors)[:, None] / (values[:, None] + alphas))


def lasso_weights(Z: Array, y: Array, alphas: Array) -> Array:
    """The lasso's weights at each alpha, for centred Z and y. NaN where no solver finds them.

    Coordinate descent, which fits the model, is slow to converge on similar terms such as high
    powers. Least angle regression is exact there, but can fail on terms that are fully dependent.
    """
    passes = lasso_passes(Z.shape[1]) // 5
    __, weights, gaps = lasso_path(Z, y, alphas=alphas, precompute=True, max_iter=passes, tol=1e-6)
    if not (missed := gaps > 1e-4 * y.var()).any():
        return np.asarray(weights)
    # Of terms that are the same, as a 0/1 column and its square are, only the first is used.
    gram = Z.T @ Z / len(y)
    distinct = ~np.triu(np.abs(gram) > 1 - 1e-9, 1).any(axis=0)
    unit = alphas[-1]  # lars_path has an absolute tolerance on alpha
    bends, __, path = lars_path(
        Z[:, distinct], y / unit, Gram="auto", alpha_min=1, method="lasso", max_iter=MOST_BENDS
    )
    exact = np.zeros_like(weights)
    exact[distinct] = [unit * np.interp(-alphas / unit, -bends, each) for each in path]
    exact[np.abs(exact) < 1e-9 * unit] = 0  # rounding leaves a trace of a term that was dropped
    # At the optimum, no term's covariance with the residuals is above alpha.
    covariances = (y @ Z / len(y))[:, None] - gram @ exact
    exact[:, np.abs(covariances).max(axis=0) > 1.01 * alphas] = np.nan
    return np.where(missed, exact, weights)
