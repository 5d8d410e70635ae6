"""What naive Bayes has learned: each class's distribution of each feature."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy.stats import norm

from algorithms.models.bayes import Bayes, Category, Normal
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Chart
from ui.charts.marks import Trace, axis, bars, colour, curve, figure, named_axis, rule, sketch
from ui.charts.paths import is_dragged, stepped, with_lines_as_shapes
from ui.charts.text import clipped
from ui.labs.models.query import query_of
from ui.labs.models.units import units_of
from ui.prediction.figures.boundary import target_keys
from ui.prediction.figures.findings import top_note
from ui.prediction.fitting import training
from ui.prediction.scene import Scene

Fitted: TypeAlias = Scene[Bayes]
Feature: TypeAlias = Normal | Category
# Traces, their two axes, and where the query point is along the first, if anywhere.
Subplot: TypeAlias = tuple[list[Trace], dict[str, Any], dict[str, Any], float | None]
DEVIATIONS = np.linspace(-4, 4, 49)
BELL = norm.pdf(DEVIATIONS)
DRAWN_CLASSES, BINS = 16, 20


def feature_name(scene: Fitted, feature: Feature) -> str:
    units = units_of(scene.data)
    if isinstance(feature, Normal):
        return clipped(units.names[feature.column], 30)
    named = (name for name, columns in units.categories.items() if columns == feature.columns)
    return clipped(next(named, " / ".join(units.names[each] for each in feature.columns)), 30)


def in_own_units(scene: Fitted, feature: Normal) -> tuple[Array, Array, float]:
    """Each class's mean and standard deviation, and the query point's value."""
    units, column = units_of(scene.data), feature.column
    means, value = (
        units.values(each, column) for each in (feature.means, query_of(scene).X[0, column])
    )
    return means, units.scale[column] * np.sqrt(feature.variances), float(value)


def value_place(scene: Fitted, feature: Category) -> int | None:
    """Which of its values the query point has, if the training rows have that one."""
    flags = query_of(scene).X[0, feature.columns]
    return int(flags.argmax()) if flags.any() else None


def normal_subplot(scene: Fitted, feature: Normal, histograms: bool) -> Subplot:
    (means, deviations, value), units = in_own_units(scene, feature), units_of(scene.data)
    (X, y), column, traces = training(scene.data), feature.column, []
    values = units.values(X[:, column], column)
    low, high = min(values.min(), value), max(values.max(), value)
    for code, mean, deviation in zip(
        scene.model.seen[:DRAWN_CLASSES], means, deviations, strict=False
    ):
        if histograms:
            edges = np.linspace(values.min(), values.max(), BINS + 1)
            shares = np.histogram(values[y == code], edges)[0] / np.count_nonzero(y == code)
            heights = np.append(shares, 0) * BINS / (np.ptp(values) or 1)
            filled = {"fill": "tozeroy", "fillcolor": colour(code, 0.22), "hoverinfo": "skip"}
            traces.append(curve(edges, heights, line={"shape": "hv", "width": 0}, **filled))
        traces.append(
            curve(mean + deviation * DEVIATIONS, BELL / deviation, colour(code), line={"width": 3})
        )
    # A class in which the feature hardly varies would flatten all the other curves.
    top = (1.5 if histograms else 1.1) * BELL.max() / max(deviations.min(), deviations.max() / 8)
    top = stepped(top) if is_dragged(scene.settings) else top
    across = axis(range=[low - 0.15 * (high - low), high + 0.15 * (high - low)], zeroline=False)
    return traces, across, axis(_("Density"), range=[0, top], nticks=4), value


def category_subplot(scene: Fitted, feature: Category) -> Subplot:
    name, at = feature_name(scene, feature), np.arange(len(feature.columns))
    traces = [
        bars(colour(code), x=at, y=np.exp(shares), hoverinfo="y")
        for code, shares in zip(scene.model.seen[:DRAWN_CLASSES], feature.log_shares, strict=False)
    ]
    values = [clipped(scene.data.names[i].removeprefix(f"{name} = "), 12) for i in feature.columns]
    up = axis(_("Share of the class"), range=[0, 1], tickformat=".0%", nticks=3)
    return traces, named_axis(values), up, value_place(scene, feature)


def distributions_chart(
    scene: Fitted, features: Sequence[Feature], columns: int = 1, histograms: bool = False
) -> Chart:
    """A subplot for each feature, with the query point's value marked."""
    traces, shapes, layout = target_keys(scene), [], dict[str, Any]()
    for place, feature in enumerate(features):
        if isinstance(feature, Normal):
            own, across, up, value = normal_subplot(scene, feature, histograms)
        else:
            own, across, up, value = category_subplot(scene, feature)
        n = str(place + 1) if place else ""
        traces += [each | {"xaxis": f"x{n}", "yaxis": f"y{n}"} for each in own]
        layout[f"xaxis{n}"] = across | axis(feature_name(scene, feature))
        layout[f"yaxis{n}"] = up | (axis() if place % columns else {})
        if value is not None:
            shapes.append(rule("x", value, "★") | {"xref": f"x{n}", "yref": f"y{n} domain"})
    rows = -(-len(features) // columns)
    if len(features) > 1:
        gaps = {"xgap": 0.22, "ygap": 0.42}
        layout["grid"] = {"rows": rows, "columns": columns, "pattern": "independent"} | gaps
    note = top_note(len(features), len(scene.model.features)) if len(features) > 1 else ""
    title = _("Each class's distribution")
    drawn = figure(traces, title, note, shapes=shapes, **layout)
    return Chart(with_lines_as_shapes(drawn) if is_dragged(scene.settings) else drawn)


def ellipses(scene: Fitted) -> list[dict[str, Any]]:
    """Each class's normal distribution in the picture, at one and two standard deviations."""
    normals, view = [each for each in scene.model.features if isinstance(each, Normal)], scene.view
    turn, shapes = np.linspace(0, 2 * np.pi, 41), []
    basis = view.basis[[each.column for each in normals]]
    for place, code in enumerate(scene.model.seen[:DRAWN_CLASSES] if len(normals) > 1 else ()):
        centre = view.origin.copy()
        centre[[each.column for each in normals]] = [each.means[place] for each in normals]
        variances = np.array([each.variances[place] for each in normals])
        sizes, axes = np.linalg.eigh(basis.T * variances @ basis)
        ring = np.column_stack([np.cos(turn), np.sin(turn)]) * np.sqrt(sizes.clip(0)) @ axes.T
        shapes.append(sketch(view.project(centre) + np.array([ring, 2 * ring]), colour(code), 2))
    return shapes
