"""A scene of an ensemble, and the same scene with another model in it."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from algorithms.boosting.ensemble import Ensemble, Median
from algorithms.boosting.insight import bias_and_variance
from algorithms.boosting.learners import Stump
from algorithms.boosting.library import bootstrap_counts
from algorithms.params import Settings, defaults_of
from algorithms.text import Phrase
from algorithms.work import Array
from datasets import Prepared
from ui.algorithm import Algorithm
from ui.charts.view import View
from ui.controls.panel import pick
from ui.labs.boosting.algorithms import ALGORITHMS
from ui.labs.boosting.path import NEAR_THE_END, path_of
from ui.prediction.fitting import fit_inputs
from ui.prediction.scene import Scene, error_curves
from ui.runtime.workers import compute

Boosted: TypeAlias = Scene[Ensemble]
SPANS = (15, 100)  # the rounds on the error chart, while it is zoomed in


def scene_of(
    data: Prepared, view: View, settings: Settings, algorithm: Algorithm, params: Settings
) -> Boosted:
    assert data.y is not None
    model = path_of(algorithm, data.X, data.y, data.train, len(data.classes), params)
    stage = model.reached(params.get("n_estimators"))
    # The finest picture that keeps up with a drag.
    pixels = 200 if isinstance(model.learners[0], Stump) else 120
    pixels = 70 if isinstance(model, Median) else pixels
    return Scene(data, view, settings, algorithm, params, model, stage, pixels)


def rival(scene: Boosted, name: str, **params: Any) -> Boosted:
    """Another algorithm on the same data, with the same seed and otherwise its defaults."""
    algorithm = ALGORITHMS[name]
    params = defaults_of(algorithm.params) | pick(scene.params, ["seed"]) | params
    return scene_of(scene.data, scene.view, scene.settings, algorithm, params)


def stages_shown(scene: Boosted) -> range:
    """The rounds on the error chart. It zooms in on the early ones, which would be too small to see."""
    last = next((span for span in SPANS if scene.stage < NEAR_THE_END * span), None)
    return range(1, scene.model.reached(last) + 1)


def errors_of(scene: Boosted) -> Array:
    """The training and test error at the stages shown, with shape (2, stages)."""
    return error_curves(scene.model, scene.data.X, scene.y, scene.data.test, stages_shown(scene))


def is_adaboost(scene: Boosted) -> bool:
    return scene.model.errors is not None


def stop_notes(scene: Boosted) -> Sequence[Phrase]:
    """Why boosting stopped early, unless that comes after the rounds that were asked for."""
    return scene.model.notes if scene.stage < scene.params.get("n_estimators", 0) else ()


def resampled(
    scene: Boosted, name: str, params: Settings, train: Array, judged: Array
) -> list[tuple[float, float]]:
    """Another algorithm's bias and variance after each round, from and on these rows."""
    fitting, judging = ((scene.data.X[rows], scene.y[rows]) for rows in (train, judged))
    task = ALGORITHMS[name].fit, params, fitting, judging, scene.n_classes
    return compute(bias_and_variance, *task, scene.settings["resamples"])


def draws_of(scene: Boosted) -> Array:
    """How often each of the trees so far drew each training row."""
    params = {"class_weight": "none", **scene.params, "n_estimators": scene.stage}
    return compute(bootstrap_counts, scene.algorithm.name, *fit_inputs(scene.data), **params)
