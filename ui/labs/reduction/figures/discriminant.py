"""LDA: its projection and boundary, with PCA beside it on the same rows."""

from itertools import pairwise
from typing import Any

import numpy as np

from algorithms.prediction.metrics import confusion
from algorithms.reduction.lda import Discriminant
from algorithms.text import _, ngettext
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table, percent
from ui.charts.marks import INK, SUGGESTED, Trace, colour, colours, coordinates, dots, key
from ui.charts.text import short_names
from ui.charts.view import View, linear_regions
from ui.labs.reduction.figures.overview import data_view, pca_chart, scree_chart
from ui.labs.reduction.figures.scores import painted_dots, score_figure, score_view, shown_axes
from ui.labs.reduction.scene import (
    Scene,
    accuracy_of,
    baseline_of,
    held_out,
    pca_beside,
    pca_predictions,
    predictions,
    scored_rows,
    share_right,
)

TABLE_CLASSES = 12
CLOSE_MEANS = 0.45  # on LD1, in standard deviations within a class


def mean_marks(fit: Discriminant, points: Array) -> list[Trace]:
    style = {"size": 14, "symbol": "diamond", "line": {"color": INK, "width": 2}, "opacity": 1}
    return [dots(points, colours(fit.classes) | style), key(_("Class mean"), INK, "diamond")]


def line_through(view: View, centre: Array, towards: Array, name: str, **line: Any) -> Trace:
    """A line across the whole picture."""
    reach = np.ptp(view.bounds(), axis=1).sum() * towards / (np.linalg.norm(towards) or 1)
    ends = coordinates(np.array([centre - reach, centre + reach]))
    style = {"color": INK, "width": 2} | line
    named = {"name": name, "showlegend": bool(name), "hoverinfo": "skip"}
    return {**ends, "mode": "lines", "line": style, **named}


def bands(slopes: Array, offsets: Array, paints: Array, ends: Array) -> list[dict[str, Any]]:
    """Shapes for the stretch of one axis on which each class has the highest score."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ties = (offsets[:, None] - offsets) / (slopes - slopes[:, None])
    cuts = np.union1d(ties[(ties > ends[0]) & (ties < ends[1])], ends)
    winners = (np.outer((cuts[1:] + cuts[:-1]) / 2, slopes) + offsets).argmax(axis=1)
    changes = [0, *(np.flatnonzero(np.diff(winners)) + 1), len(winners)]
    style = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    return [
        {"x0": cuts[first], "x1": cuts[last], "fillcolor": colour(paints[winners[first]], 0.12)}
        | {"line": {"color": colour(-1), "width": 1}, **style}
        for first, last in pairwise(changes)
    ]


def projection_chart(scene: Scene[Discriminant], boundary: bool = True) -> Chart:
    fit, shown = scene.fit, shown_axes(scene)
    view, (centres, offsets) = score_view(scene, shown), fit.rule(scene.count)
    means = fit.transform(fit.means, max(shown) + 1)[:, shown]
    shapes, note = linear_regions(view, centres, offsets, fit.classes), ""
    if len(shown) == 1:
        means = np.column_stack([means, np.zeros(len(means))])
        ends = view.bounds(margin=3)[0]
        shapes = bands(centres @ view.basis[:, 0], offsets, fit.classes, ends)
    if boundary and view.flat and set(range(scene.count)) - set(shown):
        note = _("Regions are a slice of {count} axes", count=scene.count)
    marks = mean_marks(fit, means)
    drawn = score_figure(scene, view, _("LDA"), marks, note, shapes=shapes if boundary else [])
    return Chart(drawn, 1.15)


def boundary_chart(scene: Scene[Discriminant]) -> Chart:
    fit, view = scene.fit, data_view(scene)
    centres, offsets = fit.rule(scene.count)
    weights = centres @ fit.axes[: scene.count]
    shapes = linear_regions(view, weights, offsets - weights @ fit.mean, fit.classes)
    traces = [*painted_dots(scene, view), *mean_marks(fit, view.project(fit.means))]
    if len(fit.mean) == 2:
        pc1 = pca_beside(scene).fit.axes[0]
        traces.append(line_through(view, fit.mean, fit.axes[0], "LD1"))
        traces.append(line_through(view, fit.mean, pc1, "PC1", dash="dash", color=SUGGESTED))
    note = _("regions are a slice through the mean") if view.sliced else ""
    return Chart(view.figure(traces, _("Decision boundary"), note, shapes=shapes), 1.25)


def lda_sentence(scene: Scene[Discriminant], ours: float, theirs: float | None) -> str:
    sentence = ngettext(
        "On {n} axis LDA gets {ours} right; the same classifier on PC1 gets {theirs}.",
        "On {n} axes LDA gets {ours} right; the same classifier on {n} principal components gets {theirs}.",
        scene.count,
        ours=percent(ours),
        theirs=percent(theirs),
    )
    if ours <= (guessing := baseline_of(held_out(scene))):
        sentence += " " + _(
            "LDA does not beat always answering the commonest class, which gets {baseline}.",
            baseline=percent(guessing),
        )
    # Fisher's ratio is also small when a class is rare, however far away it lies.
    apart = np.ptp(scene.fit.transform(scene.fit.means, 1))
    if scene.fit.values[0] < 0.05 and apart < CLOSE_MEANS:
        reason = _(
            "The class means almost coincide. LDA separates only means, so it cannot use a difference in spread."
        )
    elif theirs is not None and ours - theirs > 0.1:
        reason = _(
            "PCA never sees the classes, and here they do not differ along the directions of most variance."
        )
    else:
        reason = _("LD1 holds {share} of the separation.", share=percent(scene.fit.shares[0]))
    return f"{sentence} {reason}"


def lda_board(scene: Scene[Discriminant]) -> Board:
    scored = held_out(scene)
    rival, rows = pca_beside(scored), scored_rows(scored)
    ours = accuracy_of(scored, rows)
    theirs = share_right(scored, pca_predictions(rival, scored.count), rows)
    charts = [projection_chart(scene), pca_chart(scene)]
    if len(scene.data.names) == 2:
        charts.insert(0, boundary_chart(scene))
    elif len(scene.fit.values) > 1:
        charts.append(scree_chart(scene, 0.8))
    tested = len(scored.data.test) > 0
    numbers = [
        (_("Axes"), _("{count} of {most}", count=scene.count, most=len(scene.fit.values))),
        (_("Separation kept"), percent(scene.kept)),
        (_("Test accuracy") if tested else _("Training accuracy"), percent(ours)),
        (_("With PCA instead"), percent(theirs)),
        (_("Baseline accuracy"), percent(baseline_of(scored))),
    ]
    return Board(charts, numbers, lda_sentence(scene, ours, theirs))


def boundary_board(scene: Scene[Discriminant]) -> Board:
    scene = held_out(scene)
    data, rows, predicted = scene.data, scored_rows(scene), predictions(scene, scene.count)
    counts = confusion(scene.labels[rows], predicted[rows], len(data.classes))
    names = short_names(data.classes[:TABLE_CLASSES], 16)
    title = _("Test rows") if len(data.test) else _("Training rows")
    if len(names) < len(data.classes):
        title = _("{rows}, first {count} classes", rows=title, count=len(names))
    table = Table(
        [_("True ↓ Predicted →"), *names],
        [[name, *map(str, row[: len(names)])] for name, row in zip(names, counts, strict=False)],
        [(index, index + 1) for index in range(len(names))],
        title,
    )
    numbers = [
        (_("Training accuracy"), percent(accuracy_of(scene, data.train))),
        (_("Test accuracy"), percent(accuracy_of(scene, data.test))),
        (_("Baseline accuracy"), percent(baseline_of(scene))),
    ]
    sentence = _(
        "A point goes to the class whose mean is nearest on the kept axes, with a head start for larger "
        "classes. So every boundary is straight."
    )
    if len(data.test):
        sentence += " " + _(
            "This fit has seen only the {count:,} training rows.", count=len(data.train)
        )
    if len(data.names) > 2:
        sentence += " " + _(
            "The picture is a slice, so a point in the wrong region may still be right."
        )
    return Board([boundary_chart(scene)], numbers, sentence, tables=[table], height=440)
