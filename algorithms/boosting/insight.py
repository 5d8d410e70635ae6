"""What an ensemble has learned: margins, feature importance, and bias and variance."""

from typing import Any

import numpy as np

from algorithms.boosting.ensemble import Ensemble, Gradient, Team
from algorithms.boosting.learners import Linear, Stump
from algorithms.params import Settings
from algorithms.prediction.family import Fit
from algorithms.work import Array, Work, part


def margins(support: Array, y: Array) -> Array:
    """The true class's support less its strongest rival's. Below 0, the row is misclassified."""
    own = np.arange(support.shape[1]) == y[:, None]
    return np.asarray(support[own] - np.where(own, -np.inf, support).max(axis=1))


def importances(model: Ensemble, stage: int, X: Array) -> Array:
    """Each feature's share of the impurity removed, with the learners weighted by their α."""
    if isinstance(model, Gradient):
        # Its trees count by what they remove, which a Stump does not record.
        trees = model.state.estimators_[:stage].ravel()
        totals = sum(tree.tree_.compute_feature_importances(normalize=False) for tree in trees)
    else:
        alphas, spreads = model.alphas[:stage] if stage > 1 else [1], X.std(axis=0)
        totals = sum(
            alpha * shares(each, spreads)
            for alpha, each in zip(alphas, model.learners, strict=False)
        )
    return np.asarray(totals / (np.sum(totals) or 1))


def shares(learner: Any, spreads: Array) -> Array:
    assert not isinstance(learner, Team)
    if isinstance(learner, Stump):
        return np.asarray(np.arange(len(spreads)) == learner.feature, dtype=float)
    if isinstance(learner, Linear):
        effects = np.abs(np.atleast_2d(learner.model.coef_)).sum(axis=0) * spreads
        return np.asarray(effects / (effects.sum() or 1))
    return np.asarray(learner.nodes.compute_feature_importances())


def decompose(predictions: Array, y: Array, n_classes: int) -> tuple[float, float]:
    """Squared bias (with the noise) and variance of predictions of shape (resamples, rows).

    They add up to the mean squared error, or for classes to the error rate (Kohavi and Wolpert).
    """
    if not n_classes:
        return np.mean((predictions.mean(axis=0) - y) ** 2), predictions.var(axis=0).mean()
    parts = [decompose(predictions == k, y == k, 0) for k in range(n_classes)]
    bias, variance = np.sum(parts, axis=0) / 2
    return bias, variance


def bootstrap_samples(y: Array, n_classes: int, count: int) -> list[Array]:
    """Classes are drawn apart, so that no sample loses one."""
    rng = np.random.default_rng(0)
    groups = [np.flatnonzero(y == k) for k in np.unique(y)] if n_classes else [np.arange(len(y))]
    return [np.concatenate([rng.choice(g, len(g)) for g in groups]) for __ in range(count)]


def bias_and_variance(
    fit: Fit,
    params: Settings,
    train: tuple[Array, Array],
    judged: tuple[Array, Array],
    n_classes: int,
    resamples: int,
) -> Work[list[tuple[float, float]]]:
    """After every round of a model that is fitted to bootstrap samples of the rows."""
    (X, y), rounds = train, params.get("n_estimators", 1)
    predictions = np.empty((rounds, resamples, len(judged[1])))
    for sample, rows in enumerate(bootstrap_samples(y, n_classes, resamples)):
        model = yield from part(fit(X[rows], y[rows], n_classes, **params), sample, resamples)
        stages = [model.reached(stage + 1) for stage in range(rounds)]
        predictions[:, sample] = list(model.predictions(judged[0], stages))
    return [decompose(each, judged[1], n_classes) for each in predictions]
