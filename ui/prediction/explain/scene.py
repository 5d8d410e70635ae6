"""A scene's explanations, each worked out once for all visitors, on a sample if the table is large."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.prediction import costs, inspection, shapley
from algorithms.prediction.predictor import Predictor
from algorithms.sampling import sample_rows
from algorithms.work import Array, Work, afresh
from ui.prediction.explain.columns import cells, changed, coded, coded_rows, grid_of, owners
from ui.prediction.fitting import folds_of
from ui.prediction.scene import Scene
from ui.prediction.settings import THRESHOLD
from ui.runtime.cache import cached
from ui.runtime.workers import compute, run

FEWEST_ROWS, MOST_ROWS, MOST_CELLS = 200, 1000, 12_000
MOST_COMPARISONS = 24_000_000  # cells × the training rows with which a model compares each row
FEWEST_MOVED = 4  # in a sign test, a loss of this many rows or fewer may be chance
MANY_COLUMNS = 20  # more than this are shuffled half as often
REPEATS = 10
BACKGROUND_ROWS = 100
INDIVIDUAL_CURVES = 40


@dataclass(frozen=True, eq=False)
class Importance:
    names: tuple[str, ...]  # the most important first
    falls: Array  # of the score, with shape (columns, repeats)
    rows: int

    @property
    def means(self) -> Array:
        return np.asarray(self.falls.mean(axis=1))

    @property
    def spreads(self) -> Array:
        return np.asarray(self.falls.std(axis=1))

    @property
    def drivers(self) -> list[str]:
        """The columns whose mean fall is over twice its spread, and more than a few rows could cause."""
        clear = self.means > np.maximum(2 * self.spreads, FEWEST_MOVED / self.rows) + 1e-9
        return [name for name, holds in zip(self.names, clear, strict=True) if holds]


@dataclass(frozen=True, eq=False)
class Dependence:
    name: str
    values: list[Any]
    means: Array  # shape (outputs, values); a number is one output
    curves: Array  # of some single rows, with shape (outputs, rows, values)
    rows: int


@dataclass(frozen=True, eq=False)
class Contributions:
    code: int  # the class whose probability is explained
    start: float  # the mean output of the background rows
    pushes: Array  # in the order of the features
    rows: int


def model_key(scene: Scene[Any]) -> tuple[Any, ...]:
    """All that decides the model. Its own key would not do, as a network gets a new one in each run."""
    return scene.data, scene.algorithm, scene.params, scene.stage


def predictor_of(scene: Scene[Any]) -> Predictor:
    data, model = scene.data, scene.model
    if hasattr(model, "reuse"):  # made-up rows would only crowd the cache
        model = replace(model, reuse=afresh)
    reduction = data.pipeline[-1] if data.pipeline and data.plan.reduce_to else None
    return Predictor(model, scene.stage, owners(data), reduction)


def sampled(scene: Scene[Any], rows: Array, limit: int = 0) -> Array:
    """At most `limit` of these rows, by default as many as the model can predict quickly."""
    most = min(MOST_CELLS, MOST_COMPARISONS // max(scene.stored_rows, 1))
    usual = np.clip(most // len(scene.data.features), FEWEST_ROWS, MOST_ROWS)
    return np.asarray(rows[sample_rows(len(rows), limit or int(usual))])


def importance_of(scene: Scene[Any]) -> Importance:
    return cached_importance(model_key(scene), scene.threshold, scene)


@cached
def cached_importance(key: object, threshold: float, _scene: Scene[Any]) -> Importance:
    data, y, judged = _scene.data, _scene.y, _scene.judged
    rows = donors = sampled(_scene, judged)
    if _scene.balanced and len(rows) < len(judged):
        # A plain sample could miss the rare class. The shuffled values still come from one.
        classes = np.unique(y[judged])
        share = len(rows) // len(classes)
        rows = np.concatenate([sampled(_scene, judged[y[judged] == k], share) for k in classes])
        donors = sampled(_scene, judged, len(rows))
    repeats = REPEATS if len(data.features) <= MANY_COLUMNS else REPEATS // 2
    task = coded_rows(data, rows), y[rows], coded_rows(data, donors), repeats, _scene.balanced
    falls = run(inspection.importances, predictor_of(_scene), *task, threshold, _scene.positive)
    order = np.argsort(-falls.mean(axis=1), kind="stable")
    return Importance(tuple(data.features[each] for each in order), falls[order], len(rows))


def dependence_of(scene: Scene[Any], name: str) -> Dependence:
    return cached_dependence(model_key(scene), name, scene)


@cached
def cached_dependence(key: object, name: str, _scene: Scene[Any]) -> Dependence:
    data = _scene.data
    rows, values = sampled(_scene, data.train), grid_of(data, name)
    donors = coded(data, changed(cells(data, rows[:1].repeat(len(values))), {name: values}))
    task = coded_rows(data, rows), data.features.index(name), donors
    curves = run(inspection.dependence, predictor_of(_scene), *task)
    some = curves[:, sample_rows(len(rows), INDIVIDUAL_CURVES)]
    return Dependence(name, values, curves.mean(axis=1), some, len(rows))


def coded_row(scene: Scene[Any], row: int, changes: Mapping[str, Any]) -> Array:
    if not changes:
        return coded_rows(scene.data, np.array([row]))
    return coded(scene.data, changed(cells(scene.data, [row]), changes))


def output_with(scene: Scene[Any], row: int, changes: Mapping[str, Any]) -> Array:
    """The output, as a table of one row, for a row of X with some of its original values changed."""
    if not changes:
        return scene.output[[row]]
    return predictor_of(scene).output(coded_row(scene, row, changes))


def explained_class(scene: Scene[Any], row: int) -> int:
    """The positive one of two classes, or of more, the one predicted for the unchanged row."""
    return int(scene.predicted[row]) if scene.n_classes > 2 else scene.positive


def background_of(scene: Scene[Any], code: int) -> Array:
    """Training rows spread evenly from the lowest output to the highest, so their mean is typical."""
    train = scene.data.train
    count, output = min(len(train), BACKGROUND_ROWS), scene.output[train]
    order = np.argsort(output[:, code] if scene.n_classes else output, kind="stable")
    return np.asarray(train[order[((np.arange(count) + 0.5) * len(train) / count).astype(int)]])


def contributions_of(scene: Scene[Any], row: int, changes: Mapping[str, Any]) -> Contributions:
    point, code = coded_row(scene, row, changes), explained_class(scene, row)
    return cached_contributions(model_key(scene), point, code, scene)


@cached
def cached_contributions(key: object, point: Array, code: int, _scene: Scene[Any]) -> Contributions:
    background = coded_rows(_scene.data, background_of(_scene, code))
    start, pushes = run(shapley.contributions, predictor_of(_scene), point, background, code)
    return Contributions(code, start, pushes, len(background))


@dataclass(frozen=True, eq=False)
class Mistakes:
    """On training rows, each predicted by a model that was fitted without it."""

    thresholds: list[float]
    counts: Array  # the false positives and false negatives at each
    rows: int


def mistakes_of(scene: Scene[Any]) -> Mistakes | None:
    """None if there are too few rows for folds."""
    return cached_mistakes(model_key(scene), scene) if folds_of(scene.data) else None


@cached
def cached_mistakes(key: object, _scene: Scene[Any]) -> Work[Mistakes]:
    algorithm, params, folds = _scene.algorithm, _scene.params, folds_of(_scene.data)
    outputs, stage = [], params.get(algorithm.path or "")
    for index, fold in enumerate(folds):
        yield index / len(folds)
        outputs.append(compute(costs.held_out_output, algorithm.fit, fold, params, stage))
    y, thresholds = np.concatenate([fold[3] for fold in folds]), THRESHOLD.stops()
    counts = costs.mistakes(y, np.vstack(outputs), thresholds, _scene.positive)
    return Mistakes(thresholds, counts, len(y))
