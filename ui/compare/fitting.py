"""From a visitor's settings to the comparison that every picture is drawn from."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.manifold import trustworthiness

from algorithms.compare import disagreement
from algorithms.compare.verdict import Verdict
from algorithms.params import Settings
from algorithms.sampling import sample_rows
from algorithms.text import N_, UserError, _
from algorithms.work import Array
from datasets import Prepared
from ui.charts.board import number
from ui.charts.view import View, flat_view
from ui.compare.baseline import BASELINE
from ui.compare.comparison import Comparison, Entry
from ui.compare.families import ALGORITHMS, LAB_OF
from ui.controls.panel import pick
from ui.data.choose import load_data
from ui.labs.clustering.scene import steady_paints
from ui.labs.reduction import scene as reduced
from ui.page.to_compare import configurations
from ui.prediction.fitting import searched
from ui.prediction.scene import Scene as Predicted
from ui.runtime.cache import cached
from ui.runtime.workers import compute_timed

Fitted = tuple[Any, float, Array, dict[str, Any]]  # an Entry's scene, seconds, output and metrics
Fit = Callable[[Any, Settings, str, Settings], Fitted]
of_clusters, of_neighbours = cached(disagreement.of_clusters), cached(disagreement.of_neighbours)


@cached
def timed_fit(data: Any, name: str, params: Settings) -> tuple[Any, float]:
    lab = LAB_OF[name]
    arguments = lab.arguments(data, params)
    result, seconds = compute_timed(ALGORITHMS[name].fit, *lab.inputs(data), **arguments)
    # Prefer a fit's own timing, which leaves out the scoring that it does along the way.
    return result, getattr(result, "seconds", None) or seconds


def timed_scene(data: Any, shared: Settings, name: str, params: Settings) -> tuple[Any, float]:
    """The algorithm's scene in the view that all configurations share, and its fit time."""
    result, seconds = timed_fit(data, name, params)
    settings = pick(shared, ["view", "x", "y"]) | {"algorithm": name, **params}
    return LAB_OF[name].scene(data, settings, result), seconds


def clustered(data: Prepared, shared: Settings, name: str, params: Settings) -> Fitted:
    scene, seconds = timed_scene(data, shared, name, params)
    return scene, seconds, scene.fit.labels, {}


def predicted(data: Prepared, shared: Settings, name: str, params: Settings) -> Fitted:
    scene, seconds = timed_scene(data, shared, name, params)
    return scene, seconds, scene.predicted, {}


def baseline_entry(data: Prepared, view: View) -> Entry:
    assert data.y is not None
    model, seconds = compute_timed(BASELINE.fit, data.X[:0], data.y[data.train], len(data.classes))
    scene = Predicted(data, view, {"algorithm": BASELINE.name}, BASELINE, {}, model, 1)
    return Entry(BASELINE.name, BASELINE, {}, scene, seconds, scene.predicted)


def projected(data: Prepared, shared: Settings, name: str, params: Settings) -> Fitted:
    scene = LAB_OF[name].fit(data, {"algorithm": name, **params})
    scores, trust = checked_scores(scene, scene.count)
    return scene, timed_fit(data, name, scene.params)[1], scores, {"trustworthiness": trust}


def checked_rows(data: Prepared) -> Array:
    return np.asarray(data.train[sample_rows(len(data.train), disagreement.NEIGHBOUR_ROWS)])


@cached
def checked_scores(scene: reduced.Scene[Any], count: int) -> tuple[Array, float | None]:
    X = scene.data.X[checked_rows(scene.data)]
    scores, neighbours = scene.fit.transform(X, count), disagreement.neighbour_count(len(X))
    return scores, trustworthiness(X, scores, n_neighbors=neighbours) if neighbours else None


def of_clusterings(data: Prepared, view: View, entries: list[Entry], __: Settings) -> Comparison:
    first, rows = entries[0], view.rows
    before = first.scene.paints[first.output[rows]]
    for place, each in enumerate(entries[1:], 1):
        paints = steady_paints(each.output[rows], each.scene.fit.count, before)
        entries[place] = replace(each, scene=replace(each.scene, paints=paints))
    rule = N_(
        "Cluster numbers are arbitrary, so each cluster is first matched with one of A's, to agree on the most points. "
        "Noise matches only noise."
    )
    found = of_clusters([each.output for each in entries])
    return Comparison("clustering", data, view, entries, found, rule)


def of_predictions(
    data: Prepared, view: View, entries: list[Entry], shared: Settings
) -> Comparison:
    baseline = baseline_entry(data, view)
    # A diverged model would disagree on every row, and hide where the others do.
    converged = [each for each in entries if not each.scene.diverged]
    compared = converged if len(converged) > 1 else entries
    outputs = [each.output for each in compared]
    if data.classes:
        found = disagreement.of_classes(outputs)
        rule = N_("A point counts if any two models predict different classes for it.")
    else:
        limit = disagreement.FAR_APART * baseline.scene.y[data.train].std()
        found = disagreement.of_numbers(outputs, limit)
        rule = N_(
            "A point counts if two predictions differ by more than {limit}, half the target's standard deviation.",
            limit=number(limit, 3),
        )
    if len(compared) < len(entries):
        rule = N_("{rule} Models that diverged are left out.", rule=rule)
    comparison = Comparison("prediction", data, view, entries, found, rule, baseline)
    folds, balanced = shared["folds"], baseline.scene.balanced
    try:
        searches = {
            each.letter: searched(each.algorithm, data, folds, each.params, {}, balanced)
            for each in comparison.contestants
        }
    except UserError as error:
        return replace(comparison, obstacle=str(error))
    scores = {letter: each.scores for letter, each in searches.items()}
    diverged = [e.letter for e in entries if e.scene.diverged or searches[e.letter].diverged]
    verdict, notes = Verdict(scores, diverged), searches[BASELINE.name].notes
    return replace(comparison, verdict=verdict, folds=folds, fold_notes=notes)


def of_reductions(data: Prepared, view: View, entries: list[Entry], __: Settings) -> Comparison:
    rows = checked_rows(data)
    rule = N_(
        "A point counts if two reductions share fewer than half of its {count} nearest neighbours.",
        count=disagreement.neighbour_count(len(rows)),
    )
    found = of_neighbours(rows, [each.output for each in entries])
    return Comparison("reduction", data, view, entries, found, rule)


BUILDERS: dict[str, tuple[Fit, Callable[..., Comparison]]] = {
    "clustering": (clustered, of_clusterings),
    "prediction": (predicted, of_predictions),
    "reduction": (projected, of_reductions),
}


def entries_of(data: Any, settings: Settings, fit: Fit) -> list[Entry]:
    entries = []
    for letter, params in configurations(settings).items():
        name = params.pop("algorithm")
        try:
            fitted = fit(data, settings, name, params)
        except UserError as error:
            raise UserError(
                _("Configuration {letter}: {reason}", letter=letter.upper(), reason=error)
            ) from None
        # Two params can share a name, as a number of components and a share of the variance do.
        local = {**settings, "algorithm": name, **params}
        declared = [each for each in LAB_OF[name].params(name, data) if each.when(local)]
        entries.append(Entry(letter, ALGORITHMS[name], params, *fitted, declared))
    return entries


def comparison_for(settings: Settings) -> Comparison:
    data, (fit, gather) = load_data(settings), BUILDERS[settings["family"]]
    return gather(data, flat_view(data, settings), entries_of(data, settings, fit), settings)
