"""What an ensemble has learned: margins, feature importance, and bias and variance."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.boosting.ensemble import Ensemble, Gradient, trees_of
from algorithms.boosting.learners import Linear, Stump
from algorithms.params import Settings
from algorithms.prediction.family import Fit
from algorithms.trees.cart import by_levels
from algorithms.trees.nodes import DecisionTree
from algorithms.trees.splits import impurity
from algorithms.work import Array, Work, part


def margins(support: Array, y: Array) -> Array:
    """The true class's support less its strongest rival's. Below 0, the row is misclassified."""
    own = np.arange(support.shape[1]) == y[:, None]
    return np.asarray(support[own] - np.where(own, -np.inf, support).max(axis=1))


def importances(model: Ensemble, stage: int, X: Array) -> Array:
    """Each feature's share of the impurity removed, with the learners weighted by their α."""
    if isinstance(model, Gradient):
        # Each tree counts by the impurity that it removes, which only scikit-learn's trees record.
        trees = model.state.estimators_[:stage].ravel()
        totals = sum(tree.tree_.compute_feature_importances(normalize=False) for tree in trees)
    else:
        # A first learner that ends the boosting can have α = 0, and still makes the predictions.
        alphas, spreads = model.alphas[:stage] if stage > 1 else [1], X.std(axis=0)
        totals = sum(
            alpha * shares(each, spreads)
            for alpha, each in zip(alphas, model.learners, strict=False)
        )
    return np.asarray(totals / (np.sum(totals) or 1))


def shares(learner: Any, spreads: Array) -> Array:
    """One learner's feature importances. `spreads` are the features' standard deviations."""
    if isinstance(learner, Stump):
        return np.asarray(np.arange(len(spreads)) == learner.feature, dtype=float)
    if isinstance(learner, DecisionTree):
        return learner.importances(len(spreads))
    if isinstance(learner, Linear):
        effects = np.abs(np.atleast_2d(learner.model.coef_)).sum(axis=0) * spreads
        return np.asarray(effects / (effects.sum() or 1))
    return np.asarray(learner.nodes.compute_feature_importances())


def nodes_of(model: Ensemble, index: int) -> DecisionTree:
    """The tree of one round, node by node. Of gradient boosting's several, the last class's."""
    learner = trees_of(model.learners[index])[-1]
    if isinstance(learner, DecisionTree):
        return learner
    if nodes := learner.nodes:
        voting = learner.values.ndim > 1
        return by_levels(nodes, model.widen(nodes.value[:, 0]) if voting else nodes.value[:, 0, 0])
    sides = model.widen(learner.values) * learner.weights[:, None]
    totals = np.vstack([sides.sum(axis=0), sides])
    return DecisionTree(
        parent=np.array([-1, 0, 0]),
        depth=np.array([0, 1, 1]),
        column=np.full(3, learner.feature),
        threshold=np.full(3, learner.threshold),
        above=np.array([False, False, True]),
        weight=totals.sum(axis=1),
        impurity=impurity(totals, "gini"),
        values=totals / totals.sum(axis=1, keepdims=True),
    )


def out_of_bag(model: Ensemble, X: Array, counts: Array) -> Iterator[tuple[Array, Array]]:
    """After each tree: the rows that some tree has left out, and those trees' mean output for them."""
    X, totals, voters = model.inputs(X), np.zeros(1), np.zeros(len(X))
    for index, drawn in enumerate(counts):
        totals = totals + model.votes(X, index).T * (drawn == 0)
        voters = voters + (drawn == 0)
        rows = np.flatnonzero(voters)
        means = (totals[..., rows] / voters[rows]).T
        yield rows, model.widen(means)


def residuals(model: Ensemble, X: Array, y: Array, stage: int) -> Iterator[Array]:
    """What gradient boosting has left to fit after 0 to `stage` rounds.

    For classes it is 1 or 0, for the last class, less that class's probability.
    """
    for totals in model.totals(X, range(stage + 1)):
        output = model.finish(totals, 1)
        yield (y == model.seen[-1]) - output[:, -1] if model.n_classes else y - output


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
    """The rows of each sample. Each class is drawn separately, so that no sample loses one."""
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
    """The squared bias and the variance after each round, over fits to bootstrap samples."""
    (X, y), rounds = train, params.get("n_estimators", 1)
    predictions = np.empty((rounds, resamples, len(judged[1])))
    for sample, rows in enumerate(bootstrap_samples(y, n_classes, resamples)):
        model = yield from part(fit(X[rows], y[rows], n_classes, **params), sample, resamples)
        stages = [model.reached(stage + 1) for stage in range(rounds)]
        predictions[:, sample] = list(model.predictions(judged[0], stages))
    return [decompose(each, judged[1], n_classes) for each in predictions]
