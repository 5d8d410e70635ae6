"""The further fits that the pictures need, each made once for all visitors."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.models import knn, linear, smo
from algorithms.models.common import kept_rows
from algorithms.models.descent import Descent, Weighted, descend
from algorithms.models.lift import Lifted, lift
from algorithms.models.svm import Machine
from algorithms.prediction.family import Model
from algorithms.text import UserError
from algorithms.work import Array
from datasets import Prepared
from ui.charts.view import view_of
from ui.data.choose import prepared
from ui.prediction.fitting import FOLDS, fitted, folds_of, searched, training
from ui.prediction.scene import Scene
from ui.runtime.cache import cached
from ui.runtime.workers import compute

LIFTED_ROWS = 400


@cached
def caching_searches(model: knn.Neighbours) -> knn.Neighbours:
    return replace(model, reuse=compute)


def with_cache(model: Model) -> Model:
    """The model, with its searches cached if it is k-nearest neighbours."""
    return caching_searches(model) if isinstance(model, knn.Neighbours) else model


def stored_rows(model: Model) -> int:
    """How many training rows the model compares each new row with."""
    if isinstance(model, knn.Neighbours):
        return len(model.index.rows)
    return len(model.support) if isinstance(model, Machine) else 0


def refitted(scene: Scene[Any], data: Prepared | None = None, **changes: Any) -> Scene[Any]:
    """The same algorithm on other data, or with other hyperparameters."""
    data, params = data or scene.data, {**scene.params, **changes}
    model = with_cache(fitted(scene.algorithm, data, params))
    return replace(scene, data=data, view=view_of(data, scene.settings), params=params, model=model)


def rescaled(scene: Scene[Any], scale: str) -> Scene[Any]:
    return refitted(scene, prepared(scene.data.dataset, replace(scene.data.recipe, scale=scale)))


def validated(scene: Scene[Any]) -> float:
    """The mean score in cross-validation, or NaN if there are too few rows for that."""
    try:
        search = searched(scene.algorithm, scene.data, FOLDS, scene.params, {}, scene.balanced)
    except UserError:
        return np.nan
    return float(search.means)


def rows_are_independent(data: Prepared) -> bool:
    """If not, leaving one row out would leave its copies, its group or its future in."""
    return data.copies is None and data.recipe.split in ("random", "first")


@cached
def validated_by_folds(data: Prepared, errors: Array, fold_errors: Any, *args: Any) -> Array:
    """`errors` with the leave-one-out curve replaced by the mean of the folds' curves."""
    curves = [compute(fold_errors, fold, *args) for fold in folds_of(data)]
    curves = [each for each in curves if not np.isnan(each).any()]  # a fold without the rare class
    mean = np.mean(curves, axis=0) if curves else np.full(errors.shape[1], np.nan)
    return np.stack([errors[0], mean])


def errors_by_k(scene: Scene[knn.Neighbours]) -> Array:
    """The training and validation error, with shape (2, values of k)."""
    data, model, classes = scene.data, scene.model, scene.n_classes
    X = training(data)[0]
    errors = compute(knn.errors_by_k, model.index, X, classes, model.weights, scene.balanced)
    if rows_are_independent(data):
        return errors
    options = model.weights, scene.params["metric"], scene.balanced
    return validated_by_folds(data, errors, knn.fold_errors, classes, errors.shape[1], *options)


def errors_by_degree(scene: Scene[linear.Polynomial]) -> Array:
    """The training and validation RMSE, with shape (2, degrees)."""
    errors = compute(linear.errors_by_degree, *training(scene.data))
    if rows_are_independent(scene.data):
        return errors
    return validated_by_folds(scene.data, errors, linear.fold_errors, errors.shape[1])


def weight_path(scene: Scene[linear.Polynomial], penalty: str) -> tuple[Array, Array]:
    return compute(linear.weight_path, *training(scene.data), scene.params["degree"], penalty)


def descent_of(scene: Scene[Weighted], rate: float) -> Descent:
    return compute(descend, scene.model, *training(scene.data), rate)


def first_pair(scene: Scene[Machine]) -> Machine:
    return compute(smo.first_pair, scene.model, *training(scene.data))


def solver_steps(scene: Scene[Machine]) -> list[smo.Step]:
    return compute(smo.steps_of, scene.model, *training(scene.data))


def lifted(scene: Scene[Machine], machine: Machine) -> tuple[Array, Lifted]:
    """Some rows of X that a machine for two classes learned from, and their lift."""
    rows = scene.data.train[machine.rows]
    rows = rows[kept_rows(scene.y[rows], scene.n_classes, LIFTED_ROWS)]
    return rows, compute(lift, scene.view.project(scene.data.X[rows]), scene.y[rows])
