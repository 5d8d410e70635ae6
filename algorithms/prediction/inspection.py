"""Permutation importance and partial dependence, by original column."""

import numpy as np
from sklearn.inspection import partial_dependence, permutation_importance

from algorithms.prediction.family import decide
from algorithms.prediction.metrics import score
from algorithms.prediction.predictor import Exchange, Predictor
from algorithms.work import Array, Work

VALUES_AT_ONCE = 4  # between two reports of progress


def importances(
    predictor: Predictor,
    rows: Array,
    y: Array,
    donors: Array,
    repeats: int,
    balanced: bool = False,
    threshold: float = 0.5,
    positive: int = 1,
) -> Work[Array]:
    """How far the score falls in each shuffle of each column, with shape (columns, repeats).

    The shuffled values are those of `donors`: the rows themselves, or as many others.
    """
    places = np.arange(len(rows))[:, None]

    def score_of(output: Array) -> float:
        return score(y, decide(output, threshold, positive), predictor.model.n_classes, balanced)

    unshuffled = score_of(predictor.output(rows))

    def scoring(exchange: Exchange, order: Array, y: Array) -> float:
        if np.array_equal(order, places):
            return unshuffled
        return score_of(exchange.predict(np.hstack([places, order])))

    falls = np.zeros((predictor.columns, repeats))
    for column in range(predictor.columns):
        yield column / predictor.columns
        # Every column is shuffled with the same seed, so one at a time gives the same result.
        exchange = Exchange(predictor, rows, donors, column)
        falls[column] = permutation_importance(
            exchange, places, y, scoring=scoring, n_repeats=repeats, random_state=0
        ).importances
    return falls


def dependence(predictor: Predictor, rows: Array, column: int, donors: Array) -> Work[Array]:
    """Each row's output with each donor's value in the column, as (outputs, rows, donors)."""
    exchange, parts = Exchange(predictor, rows, donors, column), []
    X = np.column_stack([np.arange(len(rows)), np.zeros(len(rows))])
    for start in range(0, len(donors), VALUES_AT_ONCE):
        yield start / len(donors)
        values = {1: np.arange(len(donors), dtype=float)[start : start + VALUES_AT_ONCE]}
        found = partial_dependence(exchange, X, [1], custom_values=values, kind="individual")
        parts.append(found.individual)
    return np.concatenate(parts, axis=-1)
