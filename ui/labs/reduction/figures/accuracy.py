"""Reduction as a first step: how many components does a classifier need?"""

from typing import Any

from algorithms.reduction.accuracy import FOLD_ROWS, FOLDS
from algorithms.text import UserError, _
from ui.charts.board import Board, Chart, percent
from ui.charts.marks import ACCENT, GREY, axis, colour, curve, figure, rule
from ui.labs.reduction.algorithms import ALGORITHMS
from ui.labs.reduction.figures.overview import count_axis, count_setter
from ui.labs.reduction.scene import Scene, accuracy_curve, held_out, with_split

MOST_COUNT = 100


def accuracy_board(scene: Scene[Any]) -> Board:
    data, classifier = held_out(scene).data, scene.settings["classifier"]
    if len(data.classes) < 2:
        sentence = _(
            "Accuracy needs at least two classes. Choose True labels under “Prepare the data”, or "
            "other data."
        )
        return Board(sentence=sentence)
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
    drawn = figure(
        traces,
        _("Cross-validated accuracy"),
        note,
        xaxis=count_axis(most, _("Components")),
        yaxis=axis(_("Accuracy"), tickformat=".1~%"),
        shapes=[rule("x", scene.count, _("Kept"), ACCENT, end=most)],
    )
    sentence = _(
        "Keeping {count} is enough: it scores {score}, within one standard error of the best. "
        "Without reduction the classifier scores {unreduced}.",
        count=ours.counts[ours.enough],
        score=percent(ours.mean[ours.enough]),
        unreduced=percent(ours.unreduced),
    )
    sentence += " " + _("Each fold finds its own scaling and axes.")
    if data.copies is not None:
        sentence += " " + _("Copies of a row stay in the same fold.")
    if len(data.train) > FOLD_ROWS:
        sentence += " " + _("It uses a sample of at most {rows:,} rows.", rows=FOLD_ROWS)
    return Board([Chart(drawn, on_click=count_setter(most))], sentence=sentence)
