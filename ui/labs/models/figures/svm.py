"""A support vector machine: its margin, its support vectors, and where the points fall."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from contourpy import contour_generator
from PIL import Image

from algorithms.models.common import probabilities
from algorithms.models.svm import Machine
from algorithms.sampling import sample_of
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Figure, number
from ui.charts.marks import (
    GREY,
    INK,
    Trace,
    axis,
    bars,
    colour,
    curve,
    figure,
    key,
    many_rings,
    named_axis,
    rule,
    safe,
)
from ui.charts.paths import is_dragged, path_shape, stepped, with_lines_as_shapes
from ui.charts.text import class_labels
from ui.labs.models.figures.shared import MAIN_WIDTH, class_name, top_indices
from ui.prediction.figures.boundary import boundary, pixel_rows, ranges, split_dots
from ui.prediction.figures.findings import joined, standing
from ui.prediction.scene import Scene

Fitted: TypeAlias = Scene[Machine]
COARSE, FINE = 48, 144  # pixels at which the decision value is computed, and drawn
RINGED = 600
BINS = np.linspace(-3, 3, 31)
TOLERANCE = 2e-3  # of the solver, on a decision value


def pair_sentence(scene: Fitted) -> str:
    """With more than two classes, which of them the replay and the lift show."""
    first, second = (class_name(scene, each) for each in scene.model.svc.classes_[:2])
    text = _("This SVM separates the classes “{first}” and “{second}”.", first=first, second=second)
    return "" if scene.model.binary else text


def margin_lines(scene: Fitted, values: Array) -> list[dict[str, Any]]:
    """Shapes where a grid of decision values, from the top down, is −1, 1 and at the threshold."""
    (left, right), (bottom, top) = ends = ranges(scene.view)
    values = values.repeat(COARSE, axis=0) if len(values) == 1 else values
    down, across = ((np.arange(count) + 0.5) / count for count in values.shape)
    grid = contour_generator(left + across * (right - left), top - down * (top - bottom), values)
    lines = [(-1, 1, "dash"), (1, 1, "dash"), (scene.cut, 2.5, "solid")]
    lines += [(0, 1, "dot")] if scene.cut else []  # the middle of the margin
    return [
        path_shape(
            map(np.asarray, grid.lines(level)),
            ends,
            line={"color": INK, "width": width, "dash": dash},
        )
        for level, width, dash in lines
        if np.isfinite(level)
    ]


def picture(scene: Fitted, title: str = "", points: Sequence[Trace] | None = None) -> Figure:
    """`points` replace the training and test rows."""
    model, view = scene.model, scene.view
    vectors = view.project(sample_of(model.svc.support_vectors_, RINGED))
    traces = [*(split_dots(scene) if points is None else points)]
    traces += [many_rings(vectors, view.marker_size() + 6)]
    traces += [key(_("Support vector"), INK, "circle-open")]
    some = _("{count} support vectors ringed", count=RINGED) * (len(model.support) > RINGED)
    if not model.binary:
        return boundary(
            scene, some, title=title or _("Boundary and support vectors"), points=traces
        )
    values = model.decisions(pixel_rows(replace(scene, pixels=COARSE))).clip(-30, 30)
    lines = round(len(values) ** 0.5) if len(view.basis) > 1 else 1
    values = values.astype(np.float32).reshape(lines, -1)
    shapes = margin_lines(scene, values)
    if lines > 1:
        values = np.asarray(Image.fromarray(values).resize((FINE, FINE), Image.Resampling.BICUBIC))
    output = probabilities(values.ravel(), model.svc.classes_, scene.n_classes)
    title = title or _("Boundary, margin and support vectors")
    return boundary(scene, some, title=title, output=output, points=traces, shapes=shapes)


def decision_values(scene: Fitted, rows: Array) -> Array:
    """Read back from the scene's output, so that no kernel is computed twice."""
    first, second = scene.output[rows][:, scene.model.svc.classes_].T.clip(1e-300)
    return np.asarray(np.log(second / first))


def decisions_chart(scene: Fitted, values: Array, y: Array) -> Chart:
    traces, labels = [], class_labels(scene.data.recipe.target, scene.data.classes)
    for each in scene.model.svc.classes_:
        counts = np.histogram(values[y == each].clip(BINS[0], BINS[-1]), BINS)[0]
        style = {"fill": "toself", "fillcolor": colour(each, 0.35), "hoveron": "points"}
        heights = np.pad(counts.repeat(2), 1)
        traces.append(curve(BINS.repeat(2), heights, colour(each), safe(labels[each]), **style))
    top = stepped(1.03 * max(each["y"].max() for each in traces))
    band = {"type": "rect", "x0": -1, "x1": 1, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    band |= {"fillcolor": colour(-1, 0.15), "line": {"width": 0}}
    band["label"] = {"text": _("margin"), "textposition": "top left"}
    ticks = {"tickvals": list(range(-3, 4)), "ticktext": ["≤ −3", "−2", "−1", "0", "1", "2", "≥ 3"]}
    drawn = figure(
        traces,
        _("Where the training points fall"),
        xaxis=axis(_("Decision value f(x)"), range=[-3.05, 3.05], zeroline=False, **ticks),
        yaxis=axis(_("Points"), range=[0, top]),
        shapes=[band, rule("x", 0, dash="solid")],
    )
    return Chart(with_lines_as_shapes(drawn) if is_dragged(scene.settings) else drawn)


def counts_chart(scene: Fitted) -> Chart:
    svc = scene.model.svc
    shown = top_indices(svc.n_support_, 12)
    classes, at = svc.classes_[shown], np.arange(len(shown))
    sizes = np.bincount(scene.y[scene.data.train[scene.model.rows]])[classes]
    traces = [
        bars(colour(-1, 0.25), x=at, y=sizes, hoverinfo="y"),
        bars(
            [colour(each) for each in classes], x=at, y=svc.n_support_[shown], texttemplate="%{y}"
        ),
        key(_("Training points"), GREY, "square"),
    ]
    across = named_axis([class_name(scene, each) for each in classes], scene.data.recipe.target)
    title = _("Support vectors in each class")
    return Chart(figure(traces, title, xaxis=across, yaxis=axis(_("Points")), barmode="overlay"))


def overview(scene: Fitted) -> Board:
    model, rows = scene.model, scene.data.train[scene.model.rows]
    words = {"count": len(model.support), "total": len(rows)}
    own = [(_("Support vectors"), f"{len(model.support):,}")]
    if model.binary:
        values, y = decision_values(scene, rows), scene.y[rows]
        margins = np.where(y == model.svc.classes_[1], values, -values)
        beside = decisions_chart(scene, values, y)
        own.append((_("Margin width"), number(model.margin_width(), 3)))
        text = _(
            "The boundary depends only on the support vectors, {count:,} of the {total:,} training points. "
            "Of these, {inside:,} are inside the margin and {wrong:,} on the wrong side.",
            inside=np.count_nonzero((margins >= 0) & (margins < 1 - TOLERANCE)),
            wrong=np.count_nonzero(margins < 0),
            **words,
        )
    else:
        beside = counts_chart(scene)
        text = _(
            "Each pair of classes has its own boundary, and the pairs vote. "
            "The boundaries depend only on the support vectors, {count:,} of the {total:,} training points.",
            **words,
        )
    charts = [Chart(picture(scene), MAIN_WIDTH), beside]
    return Board(charts, scene.headline(*own), joined(standing(scene), text))
