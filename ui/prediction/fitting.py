"""A model's training rows, and fits beside the one on screen, such as those of cross-validation."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from algorithms.params import Settings
from algorithms.prediction.family import check_outputs
from algorithms.prediction.search import Fold, Search, grid_search
from algorithms.text import UserError
from algorithms.work import Array, Work
from datasets import Prepared
from ui.algorithm import Algorithm
from ui.data.choose import training_rows
from ui.runtime.cache import cached
from ui.runtime.workers import compute

FOLDS = 3
ALL_FOLDS_CELLS = 100_000  # with more training cells, only the first fold is used


@cached
def training(data: Prepared) -> tuple[Array, Array]:
    """The training rows' X and y, cached so that a drag does not copy and hash them again."""
    X, y = training_rows(data)
    assert y is not None
    return X, y


def fit_inputs(data: Prepared) -> tuple[Array, Array, int]:
    """What an algorithm's `fit` takes before its hyperparameters."""
    check_outputs(len(data.X), len(data.classes))
    return *training(data), len(data.classes)


def searched(
    algorithm: Algorithm,
    data: Prepared,
    count: int,
    params: Settings,
    grid: Mapping[str, Sequence[Any]],
    balanced: bool = False,
) -> Search:
    """Each fold's fit is cached too, so a search that was stopped goes on where it left off."""
    # The order of the grid's axes matters, which the cache would not see in a mapping.
    return search_along(algorithm, data, count, params, list(grid.items()), balanced)


@cached
def search_along(
    algorithm: Algorithm,
    data: Prepared,
    count: int,
    params: Settings,
    axes: list[Any],
    balanced: bool,
) -> Work[Search]:
    task = data.folds, count, len(data.classes), params, dict(axes), balanced
    return grid_search(algorithm.fit, algorithm.path, *task, reuse=compute)


def fitted(algorithm: Algorithm, data: Prepared, params: Settings) -> Any:
    """A model of the training rows."""
    return compute(algorithm.fit, *fit_inputs(data), **params)


@cached
def folds_of(data: Prepared) -> list[Fold]:
    """The folds on which a validation curve is measured."""
    small = len(data.train) * len(data.names) <= ALL_FOLDS_CELLS
    try:
        return list(islice(data.folds(FOLDS), FOLDS if small else 1))
    except UserError:  # too few rows, which leaves the training error to show
        return []
