"""Naive Bayes: a normal distribution for each number, and a table of counts for each category."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from algorithms.models.common import one_hot_groups, probabilities
from algorithms.prediction.family import Model
from algorithms.sampling import sample_rows
from algorithms.work import Array

RANKED_ROWS = 500


class Normal(NamedTuple):
    column: int
    means: np.ndarray  # for each class
    variances: np.ndarray

    def log_likelihoods(self, X: np.ndarray) -> np.ndarray:
        """Shape (classes, rows)."""
        means, variances = self.means[:, None], self.variances[:, None]
        squares = (X[:, self.column] - means) ** 2 / variances
        return np.asarray(-0.5 * (squares + np.log(2 * np.pi * variances)))


class Category(NamedTuple):
    columns: list[int]  # one for each of its values
    counts: np.ndarray  # shape (classes, values)
    log_shares: np.ndarray  # likewise, after smoothing

    def log_likelihoods(self, X: np.ndarray) -> np.ndarray:
        """Shape (classes, rows). A value that no training row has counts the same for every class."""
        flags = X[:, self.columns]
        return np.where(flags.any(axis=1), self.log_shares[:, flags.argmax(axis=1)], 0)


def fit_bayes(
    X: np.ndarray, y: np.ndarray, alpha: float, var_smoothing: float, class_weight: str
) -> tuple[np.ndarray, list]:
    """The priors of the classes in y, and each feature's distributions. A constant has none."""
    counts, groups = np.unique(y, return_counts=True)[1], one_hot_groups(X)
    priors = counts / len(y) if class_weight == "none" else np.full(len(counts), 1 / len(counts))
    numbers = np.flatnonzero(np.ptp(X[:, : groups[0][0] if groups else None], axis=0))
    features: list[Normal | Category] = []
    if len(numbers):
        normal = GaussianNB(var_smoothing=var_smoothing).fit(X[:, numbers], y)
        features += map(Normal, numbers.tolist(), normal.theta_.T, normal.var_.T)
    if groups:
        codes = np.column_stack([X[:, each].argmax(axis=1) for each in groups])
        with np.errstate(divide="ignore"):
            tables = CategoricalNB(alpha=alpha, force_alpha=True).fit(codes, y)
        features += map(Category, groups, tables.category_count_, tables.feature_log_prob_)
    return priors, features


def log_products(priors: np.ndarray, features: list, X: np.ndarray) -> np.ndarray:
    """The log of prior × likelihoods, shape (rows, classes). If all are 0, the priors decide."""
    start = np.log(priors)[:, None] + np.zeros(len(X))
    totals = sum((feature.log_likelihoods(X) for feature in features), start)
    return np.where(np.isneginf(totals).all(axis=0), start, totals).T


@dataclass(frozen=True, eq=False, kw_only=True)
class Bayes(Model):
    seen: Array
    priors: Array
    features: list[Normal | Category]
    ranking: Array  # indices of `features`, the most informative first

    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        products = log_products(self.priors, self.features, X)
        return (probabilities(products, self.seen, self.n_classes) for __ in stages)


def information(feature: Normal | Category, priors: Array, X: Array, codes: Array) -> float:
    """The mean log probability that this feature alone gives to each row's own class."""
    products = feature.log_likelihoods(X) + np.log(priors)[:, None]
    return float(np.mean(products[codes, np.arange(len(X))] - logsumexp(products, axis=0)))


def fit(
    X: Array,
    y: Array,
    n_classes: int,
    alpha: float = 1.0,
    var_smoothing: float = 1e-9,
    class_weight: str = "none",
) -> Bayes:
    priors, features = fit_bayes(X, y, alpha, var_smoothing, class_weight)
    (seen, codes), rows = np.unique(y, return_inverse=True), sample_rows(len(X), RANKED_ROWS)
    some = X[rows], codes[rows]
    ranking = np.argsort([-information(each, priors, *some) for each in features], kind="stable")
    return Bayes(
        n_classes=n_classes, stages=1, seen=seen, priors=priors, features=features, ranking=ranking
    )
