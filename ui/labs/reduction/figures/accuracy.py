"""Reduction as a first step: how many components does a classifier need?"""

from dataclasses import replace
from functools import partial
from typing import Any

from algorithms.params import Settings
from algorithms.reduction import ALGORITHMS
from algorithms.reduction.accuracy import FOLD_ROWS, FOLDS, AccuracyCurve, cross_validate
from algorithms.text import UserError, _
from algorithms.work import Work
from datasets import Prepared, prepare
from ui.charts.board import Board, Chart, percent
from ui.charts.marks import ACCENT, GREY, axis, colour, curve, figure, rule
from ui.labs.reduction.figures.overview import count_axis, count_setter
from ui.labs.reduction.scene import Scene, held_out
from ui.runtime.cache import cached

MOST_COUNT = 100


@cached
def accuracy_curve(
    data: Prepared, algorithm: str, params: Settings, most: int, classifier: str
) -> Work[AccuracyCurve]:
    # Signs mean nothing to a classifier, and steady ones cost kernel PCA many fits.
    quick = {"steady": False} if algorithm == "kernel-pca" else {}
    fit = partial(ALGORITHMS[algorithm].fit, **params, **quick)
    return (yield from cross_validate(data.folds(FOLDS), fit, most, classifier))


@cached
def with_split(data: Prepared) -> Prepared:
    """The other labs test on the rows held out here, so those must not help to choose a count."""
    return data if data.recipe.task else prepare(data.dataset, replace(data.recipe, task="classes"))


def accuracy_board(scene: Scene[Any]) -> Board:
    data, classifier = held_out(scene).data, scene.settings["classifier"]
    if len(data.classes) < 2:
        said = _(
            "Accuracy needs at least two classes. Choose True labels under “Prepare the data”, or "
            "other data."
        )
        return Board(sentence=said)
    most = min(len(scene.fit.values), MOST_COUNT)
    try:
        data = with_split(data)
        ours = accuracy_curve(data, scene.settings["algorithm"], scene.params, most, classifier)
        curves = [(scene.algorithm.title, ours)]
        if scene.settings["algorithm"] != "pca":
            plain = accuracy_curve(data, "pca", {}, min(most, len(data.names)), classifier)
            curves.append((ALGORITHMS["pca"].title, plain))
    except UserError as error:
        return Board(sentence=_("Cross-validation is not possible: {problem}", problem=error))
    traces = [
        curve(each.counts, each.mean, colour(index), str(title), mode="lines+markers")
        | {"error_y": {"array": each.error, "thickness": 1, "color": colour(index)}}
        for index, (title, each) in enumerate(curves)
    ]
    ends = [1, most] if most > 1 else [0.5, 1.5]
    traces.append(curve(ends, [ours.unreduced] * 2, GREY, _("No reduction"), line={"dash": "dot"}))
    note = _(
        "{folds} folds of {rows:,} training rows; bars are one standard error",
        folds=FOLDS,
        rows=len(data.train),
    )
    late = scene.count > 0.8 * most
    drawn = figure(
        traces,
        _("Cross-validated accuracy"),
        note,
        xaxis=count_axis(most, _("Components")),
        yaxis=axis(_("Accuracy"), tickformat=".1~%"),
        shapes=[rule("x", scene.count, _("Kept"), ACCENT, xanchor="right" if late else "left")],
    )
    said = _(
        "The fewest components within one standard error of the best: {count}, at {score}. "
        "Without reduction the classifier scores {unreduced}.",
        count=ours.counts[ours.enough],
        score=percent(ours.mean[ours.enough]),
        unreduced=percent(ours.unreduced),
    )
    said += " " + _("Each fold finds its own scaling and axes.")
    if len(data.train) > FOLD_ROWS:
        said += " " + _("It uses a sample of at most {rows:,} rows.", rows=FOLD_ROWS)
    return Board([Chart(drawn, on_click=count_setter(most))], sentence=said)
