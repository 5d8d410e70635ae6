"""Partial dependence: the mean prediction when every row is given the same value in one column."""

from typing import Any

import numpy as np

from algorithms.text import _
from ui.charts.board import Board, Chart
from ui.charts.marks import GREY, PALETTE, axis, colour, curve, figure, named_axis, safe, strokes
from ui.charts.text import class_labels, clipped, short_names
from ui.prediction.explain.columns import categories_of
from ui.prediction.explain.scene import Dependence
from ui.prediction.figures.findings import joined, top_note
from ui.prediction.figures.words import (
    capitalised,
    is_probability,
    output_name,
    output_text,
    output_ticks,
    quoted,
    rows_note,
    value_text,
)
from ui.prediction.scene import Scene

SHOWN_CLASSES = len(PALETTE) // 2


def shown_outputs(scene: Scene[Any], found: Dependence) -> list[int]:
    """The number, the positive class, or the classes that move most, the most first."""
    if scene.n_classes <= 2:
        return [scene.positive if scene.n_classes else 0]
    return list(np.argsort(-np.ptp(found.means, axis=1), kind="stable")[:SHOWN_CLASSES])


def dependence_chart(scene: Scene[Any], found: Dependence, single_rows: bool = False) -> Chart:
    data, name, outputs = scene.data, found.name, shown_outputs(scene, found)
    notes = [rows_note(found.rows, len(data.train), _("training rows"))]
    style: dict[str, Any] = {"mode": "lines+markers", "marker": {"size": 5}}
    if name in data.plan.categories:
        x = np.arange(len(found.values))
        texts = short_names([value_text(data, name, each) for each in found.values], 14)
        across = named_axis(texts, clipped(name, 30), range=[-0.5, len(x) - 0.5], automargin=True)
        notes.append(top_note(len(x), len(categories_of(data, name))))
        style = {"mode": "markers", "marker": {"size": 13}}
    else:
        x, across = np.array(found.values), axis(clipped(name, 30), zeroline=False)
    traces, labels = [], class_labels(data.recipe.target, data.classes) if data.classes else []
    if single_rows and len(outputs) == 1:
        paths = np.stack(np.broadcast_arrays(x, found.curves[outputs[0]]), axis=-1)
        traces.append(strokes(paths, GREY, 1) | {"opacity": 0.35})
    for each in sorted(outputs):
        legend, paint = (safe(labels[each]), each) if len(outputs) > 1 else ("", 0)
        traces.append(
            curve(x, found.means[each], colour(paint), legend, line={"width": 3}, **style)
        )
    title = capitalised(output_name(scene, outputs[0]))
    if len(outputs) > 1:
        title = (
            _("Probability of each class") if is_probability(scene) else _("Score for each class")
        )
        notes.append(top_note(len(outputs), scene.n_classes))
    up = axis(**output_ticks(scene), zeroline=False)
    if is_probability(scene):
        up["rangemode"] = "tozero"
    margin = scene.legend_margin if len(outputs) > 1 else {}
    return Chart(figure(traces, title, *notes, xaxis=across, yaxis=up, margin=margin))


def effect(scene: Scene[Any], found: Dependence) -> str:
    """Where the mean prediction is lowest and highest, in words."""
    code = shown_outputs(scene, found)[0]
    means = found.means[code]
    words = {"output": output_name(scene, code), "column": quoted(found.name)}
    low, high = (output_text(scene, each) for each in (means.min(), means.max()))
    if low == high:
        return _("On average, the {output} does not change with {column}.", **words)
    at_low, at_high = (
        value_text(scene.data, found.name, found.values[each])
        for each in (means.argmin(), means.argmax())
    )
    return _(
        "On average, the {output} goes from {low} when {column} is {at_low} to {high} when it is {at_high}.",
        low=low,
        high=high,
        at_low=at_low,
        at_high=at_high,
        **words,
    )


def dependence_board(scene: Scene[Any], found: Dependence) -> Board:
    how = _(
        "Every row is given each value in turn, and keeps its other values. "
        "This shows what the model does, and not cause and effect."
    )
    lines = scene.n_classes <= 2 and _("Each grey line is one row.")
    sentence = joined(effect(scene, found), how, lines)
    return Board([dependence_chart(scene, found, single_rows=True)], sentence=sentence)
