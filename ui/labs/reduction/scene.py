"""Everything that a picture of a reduction is drawn from."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from algorithms.params import Settings
from algorithms.prediction.metrics import baseline_accuracy
from algorithms.reduction import lda, tsne
from algorithms.reduction.accuracy import FOLDS, AccuracyCurve, cross_validate, sampled_fold
from algorithms.reduction.family import Projection
from algorithms.reduction.pca import Principal
from algorithms.sampling import nearest_among, sample_of, sample_rows
from algorithms.text import UserError, _
from algorithms.work import Array, Work, finish
from datasets import Prepared
from ui.algorithm import Algorithm
from ui.charts.view import DRAWN_ROWS
from ui.data.choose import prepared, training_rows
from ui.labs.reduction.algorithms import ALGORITHMS, components_param
from ui.runtime.cache import cached
from ui.runtime.workers import compute, run

Fit = TypeVar("Fit", bound=Projection, covariant=True)
DRAWN_AXES = 20


@dataclass(frozen=True, eq=False)
class Scene(Generic[Fit]):
    data: Prepared
    settings: Settings
    params: Settings  # those that the fit was given, which n_components is not among
    fit: Fit
    count: int  # how many axes are kept
    split: Prepared | None = None  # the same rows with some held out, if `data` holds out none

    @property
    def key(self) -> tuple[object, ...]:
        """The cache key. It leaves out n_components, so cached values serve every count."""
        return self.data.key, self.settings["algorithm"], tuple(self.params.items())

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.settings["algorithm"]]

    @property
    def kept(self) -> float:
        return float(self.fit.shares[: self.count].sum())

    @property
    def labels(self) -> Array:
        assert self.data.y is not None
        return self.data.y

    def transform(self, X: Array) -> Array:
        """The kept scores of prepared rows, such as `data.transform(frame)` gives."""
        return self.fit.transform(X, self.count)


def scene_of(data: Prepared, settings: Settings) -> Scene[Any]:
    """`settings` holds `algorithm`, and whichever hyperparameters are not at their defaults."""
    algorithm = ALGORITHMS[settings["algorithm"]]
    params = {each.name: settings[each.name] for each in algorithm.params if each.name in settings}
    fit = fitted(data, settings["algorithm"], params)
    count = settings.get("n_components") or components_param(algorithm.name, data).default
    return Scene(data, settings, params, fit, fit.count_for(count))


def pca_beside(scene: Scene[Any]) -> Scene[Principal]:
    """PCA of the same training rows, with as many components."""
    return scene_of(scene.data, {**scene.settings, "algorithm": "pca", "n_components": scene.count})


def held_out(scene: Scene[Any]) -> Scene[Any]:
    """The fit that accuracy is measured on: one that has not seen the test rows, if there is one."""
    if scene.split is not None:
        with suppress(UserError):
            return scene_of(scene.split, scene.settings)
    return scene


def check_classes(data: Prepared) -> None:
    if data.recipe.task != "classes":
        raise UserError(
            _(
                "LDA separates classes, and “{column}” holds amounts. Choose a Target that names "
                "classes under “Prepare the data”, or use PCA.",
                column=data.recipe.target,
            )
        )


@cached
def fitted(data: Prepared, algorithm: str, params: Settings) -> Projection:
    if ALGORITHMS[algorithm].tasks:
        check_classes(data)
    result: Projection = compute(ALGORITHMS[algorithm].fit, *training_rows(data), **params)
    return result


@cached
def drawn_scores(scene: Scene[Any]) -> Work[tuple[Array, Array]]:
    """The rows that are drawn, and their scores on every axis that can be."""
    rows = sample_rows(len(scene.data.X), DRAWN_ROWS)
    count, parts = min(DRAWN_AXES, len(scene.fit.values)), []
    for start in range(0, len(rows), 1000):
        yield start / len(rows)
        parts.append(scene.fit.transform(scene.data.X[rows[start : start + 1000]], count))
    return rows, np.vstack(parts)


@cached
def drawn_places(data: Prepared, fitted: Array) -> Array:
    """For each drawn row, the nearest of the rows that a map was fitted on."""
    return np.asarray(run(nearest_among, fitted, sample_of(data.X, DRAWN_ROWS), "euclidean")[1])


@cached
def pca_trustworthiness(data: Prepared, ranks: Array) -> float | None:
    """The trustworthiness of two principal components, on the same rows as the map's."""
    with suppress(UserError):
        scene = scene_of(data, {"algorithm": "pca"})
        return tsne.trustworthiness(ranks, scene.transform(sample_of(data.X, len(ranks))))
    return None


@cached
def row_errors(scene: Scene[Principal], count: int) -> Array:
    return scene.fit.row_errors(scene.data.X, count)


@cached
def predictions(scene: Scene[lda.Discriminant], count: int) -> Array:
    return scene.fit.predict(scene.data.X, count)


@cached
def pca_predictions(scene: Scene[Principal], count: int) -> Array | None:
    """LDA's predictions from the first principal components, if it can be fitted to them."""
    scores, train = scene.fit.transform(scene.data.X, count), scene.data.train
    try:
        classifier = finish(lda.fit(scores[train], scene.labels[train]))
    except UserError:
        return None
    return classifier.predict(scores, count)


def share_right(scene: Scene[Any], predicted: Array | None, rows: Array) -> Any:
    if predicted is None or not len(rows):
        return None
    return float((predicted[rows] == scene.labels[rows]).mean())


def accuracy_of(scene: Scene[lda.Discriminant], rows: Array) -> Any:
    """LDA's accuracy on these rows, or None if there are none."""
    return share_right(scene, predictions(scene, scene.count), rows)


def scored_rows(scene: Scene[Any]) -> Array:
    return scene.data.test if len(scene.data.test) else scene.data.train


def baseline_of(scene: Scene[Any]) -> float:
    return baseline_accuracy(scene.labels, scene.data.train, scored_rows(scene)) or 0


@cached
def accuracy_curve(
    data: Prepared, algorithm: str, params: Settings, most: int, classifier: str
) -> AccuracyCurve:
    # A classifier ignores the axes' signs, and keeping them steady costs kernel PCA many fits.
    quick = {"steady": False} if algorithm == "kernel-pca" else {}
    fit = partial(ALGORITHMS[algorithm].fit, **params, **quick)
    return run(cross_validate, fit, list(map(sampled_fold, data.folds(FOLDS))), most, classifier)


@cached
def with_split(data: Prepared) -> Prepared:
    """The data with the other labs' test rows held out, so that they do not choose a count."""
    return (
        data if data.recipe.task else prepared(data.dataset, replace(data.recipe, task="classes"))
    )
