"""A classifier's confusion matrix, its rates, and its ROC and precision-recall curves."""

from typing import Any

import numpy as np
from sklearn.metrics import auc, precision_recall_curve, roc_curve

from algorithms.prediction.family import decide
from algorithms.prediction.metrics import class_rates, confusion, score
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table, number
from ui.charts.grids import cells
from ui.charts.marks import GREY, INK, PALETTE, axis, colour, curve, dots, figure, named_axis, safe
from ui.charts.text import class_labels, clipped, short_names
from ui.prediction.scene import Scene
from ui.runtime.cache import cached

CURVE_POINTS = 1000


def confusion_chart(scene: Scene[Any], counts: Array | None = None) -> Chart:
    counts = scene.confusion if counts is None else counts
    names = short_names(scene.data.classes, 14)
    target = clipped(scene.data.recipe.target or "", 24)
    grid = cells(counts, [colour(0, 0.03), colour(0, 0.65)], "%{z}" * (len(names) <= 15), zmin=0)
    across = named_axis(names, _("Predicted {target}", target=target))
    up = named_axis(
        names, _("Actual {target}", target=target), autorange="reversed", automargin=True
    )
    return Chart(figure([grid], _("Confusion matrix"), scene.judged_name, xaxis=across, yaxis=up))


def curve_charts(scene: Scene[Any], counts: Array) -> list[Chart]:
    """Each class against the rest; of two classes, only the positive one."""
    y, output, two = scene.y[scene.judged], scene.output[scene.judged], scene.n_classes == 2
    rocs, precisions, areas = [curve([0, 1], [0, 1], GREY, line={"dash": "dot"})], [], []
    positive, labels = scene.positive, class_labels(scene.data.recipe.target, scene.data.classes)
    for each in [positive] if two else np.unique(y):
        truth, chance = y == each, output[:, each].round(12)  # as in rare_metrics
        if truth.all() or not truth.any():
            return []
        (false, true, recall, precision), under = class_curves(truth, chance)
        areas.append(under)
        name = safe(labels[each]) if scene.n_classes <= len(PALETTE) else ""
        rocs.append(curve(false, true, colour(each), name))
        steps = {"shape": "hv"}
        precisions.append(curve(recall, precision, colour(each), name, line=steps))
    if two:
        precision, recall, __ = class_rates(counts)[positive]
        others = counts[1 - positive]
        dot = {"color": INK, "size": 11}
        named = {"name": _("At this threshold"), "showlegend": True}
        rocs.append(dots(np.array([[others[positive] / others.sum(), recall]]), dot, **named))
        precisions.append(dots(np.array([[recall, precision]]), dot, **named))
    area, average = (f"{each:.3f}" for each in np.mean(areas, axis=0))
    how, unit = "" if two else _("mean of the classes"), {"range": [-0.03, 1.03]}

    def chart(traces: list[Any], title: str, note: str, across: str, up: str) -> Chart:
        axes = {"xaxis": axis(across, **unit), "yaxis": axis(up, **unit)}
        return Chart(figure(traces, title, note, how, **axes, margin=scene.legend_margin))

    roc_note = _("area under it (AUC) {area}", area=area)
    precision_note = _("average precision {value}", value=average)
    return [
        chart(rocs, _("ROC curve"), roc_note, _("False positive rate"), _("Recall")),
        chart(precisions, _("Precision and recall"), precision_note, _("Recall"), _("Precision")),
    ]


@cached
def class_curves(truth: Array, chance: Array) -> tuple[list[Array], tuple[float, float]]:
    """The x and y of the ROC and the precision-recall curve; then the AUC and average precision."""
    false, true, __ = roc_curve(truth, chance)
    precision, recall, __ = precision_recall_curve(truth, chance)
    # This sum is average_precision_score, which would work out the curve a second time.
    average = float(-np.sum(np.diff(recall) * precision[:-1]))
    return [thinned(each) for each in (false, true, recall, precision)], (auc(false, true), average)


def thinned(values: Array) -> Array:
    return values[np.linspace(0, len(values) - 1, min(len(values), CURVE_POINTS)).astype(int)]


def classes_board(scene: Scene[Any], threshold: float = 0.5) -> Board:
    rows, two = scene.judged, scene.n_classes == 2
    predicted, positive = decide(scene.output[rows], threshold, scene.positive), scene.positive
    counts = confusion(scene.y[rows], predicted, scene.n_classes)
    rates, sizes = class_rates(counts), counts.sum(axis=1)
    overall = rates[positive] if two else np.nan_to_num(rates[sizes > 0]).mean(axis=0)
    names = [_("Precision"), _("Recall"), _("F1")]
    labels = [scene.score_names()[scene.tested], *names]
    values = map(scene.score_text, [counts.trace() / len(rows), *overall])
    numbers = list(zip(labels, values, strict=True))
    if scene.balanced:
        balanced = score(scene.y[rows], predicted, scene.n_classes, balanced=True)
        numbers.insert(0, (scene.score_names(True)[scene.tested], scene.score_text(balanced)))
    if two:
        sentence = _(
            "On the {count:,} {rows}, a row is called “{name}” when its probability is above {threshold}. "
            "Precision, recall and F1 are those of “{name}”. The threshold also applies to "
            "the scores above and to the exports.",
            count=len(rows),
            rows=scene.judged_name,
            name=scene.data.classes[positive],
            threshold=number(threshold),
        )
        if not scene.model.calibrated:
            sentence += " " + _(
                "This model's probabilities only rank the rows, and here run from {low} to {high}.",
                low=f"{scene.output[rows, positive].min():.3f}",
                high=f"{scene.output[rows, positive].max():.3f}",
            )
    else:
        sentence = _(
            "On the {count:,} {rows}. Precision, recall and F1 are the means over the classes present, "
            "where an undefined rate counts as 0.",
            count=len(rows),
            rows=scene.judged_name,
        )
    lines = [
        [name, *map(scene.score_text, each), f"{size:,}"]
        for name, each, size in zip(scene.data.classes, rates, sizes, strict=True)
    ]
    charts = [confusion_chart(scene, counts), *curve_charts(scene, counts)]
    return Board(charts, numbers, sentence, tables=[Table([_("Class"), *names, _("Rows")], lines)])
