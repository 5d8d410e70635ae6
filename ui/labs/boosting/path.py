"""An ensemble's whole path, fitted once, so that n_estimators only reads it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.boosting.adaboost import options_of
from algorithms.boosting.ensemble import Ensemble, bytes_of
from algorithms.boosting.trees import check_memory, check_size, is_stump
from algorithms.params import Settings
from algorithms.trees.model import TreeModel
from algorithms.work import Array
from ui.algorithm import Algorithm
from ui.labs.boosting.algorithms import MOST_ROUNDS
from ui.runtime.cache import cached
from ui.runtime.memory import LIMIT_BYTES
from ui.runtime.workers import compute, run

SMALL_CELLS = 20_000
SHORT_STRETCH, LONG_STRETCH = 25, 100  # rounds at a time; the long one is for small data
NEAR_THE_END = 0.8  # from this share of the rounds in view, the picture shows more of them


def is_small(X: Array, rows: Array, n_classes: int) -> bool:
    return bool(len(rows) * X.shape[1] * max(n_classes - 1, 1) <= SMALL_CELLS)


def path_of(
    algorithm: Algorithm, X: Array, y: Array, rows: Array, n_classes: int, params: Settings
) -> Ensemble:
    """A model of these rows with at least `n_estimators` rounds, unless it stopped early.

    Rounds are fitted a stretch at a time, each going on from the last, so none is fitted twice.
    Stumps on small data are so quick that their second stretch is all the rest.
    """
    check_size(X, n_classes)
    if not algorithm.path:
        return single_tree(algorithm, X, y, rows, n_classes, params)
    others = {name: value for name, value in params.items() if name != algorithm.path}
    step = LONG_STRETCH if is_small(X, rows, n_classes) else SHORT_STRETCH
    ends: Sequence[int] = range(step, params[algorithm.path] + step, step)
    stumps = "numbers" not in algorithm.tasks and is_stump(options_of(params))
    if stumps and step == LONG_STRETCH and params[algorithm.path] >= NEAR_THE_END * step:
        ends = step, MOST_ROUNDS
    last, stretches = None, []
    for rounds in ends:
        last = stretch(algorithm, X, y, rows, n_classes, others | {algorithm.path: rounds}, last)
        stretches.append(last)
        if last.state is None or last.stages < rounds:
            break
        check_memory(bytes_of(last.learners[-1]) * params[algorithm.path], LIMIT_BYTES)
    assert last
    return whole_model(last, stretches)[0]


@cached
def whole_model(last: Ensemble, _stretches: Sequence[Ensemble]) -> tuple[Ensemble, object]:
    """The model with every stretch's learners, and the stretches themselves.

    Holding those keeps them in use, so that a path larger than the cache is not fitted again.
    """
    learners = tuple(learner for each in _stretches for learner in each.learners)
    reuse = partial(kept_along, _stretches[0].key)
    return replace(last, learners=learners, reuse=reuse), _stretches


@cached
def kept_along(path: str, _step: Callable[[Array, int], Array], X: Array, stage: int) -> Array:
    """The totals at a checkpoint. They stay the same as more stretches are added to the path."""
    return _step(X, stage)


@cached
def single_tree(
    algorithm: Algorithm, X: Array, y: Array, rows: Array, n_classes: int, params: Settings
) -> Ensemble:
    """One tree as an ensemble of one."""
    return as_ensemble(compute(algorithm.fit, X[rows], y[rows], n_classes, **params))


@cached
def as_ensemble(model: TreeModel) -> Ensemble:
    seen, alphas = np.arange(model.n_classes), np.ones(1)
    return Ensemble(
        n_classes=model.n_classes, stages=1, seen=seen, learners=(model.tree,), alphas=alphas
    )


@cached
def stretch(
    algorithm: Algorithm,
    X: Array,
    y: Array,
    rows: Array,
    n_classes: int,
    params: Settings,
    _before: Ensemble | None,
) -> Ensemble:
    """The model after the next stretch, holding only that stretch's learners."""
    done = _before.stages if _before else 0
    # Earlier learners are only passed through, so one stands in for all, and a worker is sent no forest.
    start = _before and replace(_before, learners=_before.learners[:1] * done)
    model = run(algorithm.fit, X[rows], y[rows], n_classes, start=start, **params)
    assert isinstance(model, Ensemble)
    return replace(model, learners=model.learners[done:])
