"""Logistic regression: a sigmoid for two classes, and a softmax for more."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn import clone, config_context
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from algorithms.models.common import NOT_CONVERGED, check_classes, kept_rows, probabilities
from algorithms.models.descent import Loss, Weighted
from algorithms.prediction.imbalance import class_weights
from algorithms.text import N_
from algorithms.work import Array

DESCENT_CELLS = 1_000_000  # rows × weights, in one step of gradient descent


def fit_logistic(
    X: np.ndarray, y: np.ndarray, penalty: str, C: float, class_weight: str
) -> Pipeline:
    """Centring, and without a penalty also scaling, help the solver and leave the model the same."""
    model = LogisticRegression(C=np.inf if penalty == "none" else C, solver="newton-cg", tol=1e-9)
    model.set_params(class_weight=None if class_weight == "none" else class_weight)
    counts = np.unique(y, return_counts=True)[1]
    if penalty == "l1":
        passes = min(max(200_000_000 // (X.size * len(counts)), 20), 5000)
        model.set_params(l1_ratio=1, solver="saga", tol=1e-6, max_iter=passes, random_state=0)
        if model.get_params().get("penalty") == "l2":  # before scikit-learn 1.8
            model.set_params(penalty="elasticnet")
    pipeline = make_pipeline(StandardScaler(with_std=penalty == "none"), model).fit(X, y)
    if not model.coef_.any():  # saga then stops before the intercept has converged
        logs = np.log(counts) * (class_weight == "none")
        model.intercept_ = np.diff(logs) if len(logs) == 2 else logs - logs.mean()
    return pipeline


@dataclass(frozen=True, eq=False, kw_only=True)
class Logistic(Weighted):
    """Its terms are the standardised columns. Two classes have one score, that of the second."""

    seen: Array
    centre: Array
    spread: Array
    class_weights: Array

    def unscaled(self) -> tuple[Array, Array]:
        """The intercepts and weights for the columns as they came."""
        weights = self.theta[1:] / self.spread[:, None]
        return self.theta[0] - self.centre @ weights, weights

    def scores(self, X: Array) -> Array:
        return np.asarray(self.theta[0] + (X - self.centre) @ self.unscaled()[1])

    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        return (probabilities(self.scores(X), self.seen, self.n_classes) for __ in stages)

    def loss_on(self, X: Array, y: Array) -> tuple[Loss, int]:
        rows = kept_rows(y, self.n_classes, max(DESCENT_CELLS // self.theta.size, 200))
        return self.log_loss_of(X[rows], y[rows]), len(rows)

    def log_loss_of(self, X: Array, y: Array) -> Loss:
        terms = np.vstack([np.ones(len(X)), ((X - self.centre) / self.spread).T])
        truth, shares = self.seen[:, None] == y, self.class_weights[y]
        shares, scored = shares / shares.sum(), self.theta.shape[1]

        def log_loss(theta: Array) -> tuple[float, Array]:
            scores = np.zeros(truth.shape)
            scores[-scored:] = theta.T @ terms
            scores -= scores.max(axis=0)
            totals = (powers := np.exp(scores)).sum(axis=0)
            loss = (np.log(totals) - (scores * truth).sum(axis=0)) @ shares
            return float(loss), terms @ ((powers / totals - truth)[-scored:] * shares).T

        return log_loss

    def has_converged(self, X: Array, y: Array) -> bool:
        """Would a step of gradient descent leave the weights where they are?"""
        gradient = self.log_loss_of(X, y)(self.theta)[1]
        return bool(np.abs(self.shrunk(self.theta - gradient, 1) - self.theta).max() < 1e-3)


def fit(
    X: Array,
    y: Array,
    n_classes: int,
    C: float = 1.0,
    penalty: str = "l2",
    class_weight: str = "none",
) -> Logistic:
    check_classes(y)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        pipeline = fit_logistic(X, y, penalty, C, class_weight)
        separated = penalty == "none" and keeps_growing(pipeline, X, y)
    scaler, model = pipeline
    spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    weights = (model.coef_ * spread / (scaler.scale_ if penalty == "none" else 1)).T
    per_unit, strength = np.append(0, 1 / spread)[:, None], 1 / (C * len(X))
    found = Logistic(
        n_classes=n_classes,
        stages=1,
        theta=np.vstack([model.intercept_, weights]),
        l1=per_unit * (strength if penalty == "l1" else 0),
        l2=per_unit**2 * (strength / 2 if penalty == "l2" else 0),
        seen=model.classes_,
        centre=scaler.mean_,
        spread=spread,
        class_weights=class_weights(y, class_weight, n_classes),
    )
    if separated:
        note = N_(
            "The features separate some or all of the training rows perfectly. Without a penalty the "
            "weights then grow without end, so their sizes mean nothing. Choose a penalty."
        )
    elif not found.has_converged(X, y):
        note = NOT_CONVERGED
    else:
        return found
    return replace(found, notes=(note,))


def keeps_growing(pipeline: Pipeline, X: Array, y: Array) -> bool:
    """Whether the weights grow without end. If they do not, stopping sooner hardly changes a score."""
    sooner = clone(pipeline).set_params(logisticregression__tol=1e-6).fit(X, y)
    return bool(np.abs(sooner.decision_function(X) - pipeline.decision_function(X)).max() > 2)
