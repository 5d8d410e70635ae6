"""The first view of a table of many columns: how well the model predicts, and what drives it."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.sampling import sample_of
from algorithms.text import _
from ui.charts.board import Board, Chart
from ui.charts.marks import SVG_POINTS, axis, bars, colour, figure, rule, safe
from ui.charts.text import class_labels
from ui.prediction.explain.scene import Dependence, Importance
from ui.prediction.figures.classes import confusion_chart
from ui.prediction.figures.dependence import dependence_chart, effect
from ui.prediction.figures.findings import joined, performance, standing
from ui.prediction.figures.importance import importance_chart, reliance
from ui.prediction.figures.residuals import residual_charts
from ui.prediction.figures.words import capitalised, output_name, output_ticks, rows_note
from ui.prediction.scene import Scene

# Both boards together take about the room of one main picture.
HEIGHT = 250
TOP_COLUMNS = 7
BINS = 20


def compact(board: Board) -> Board:
    """At half height, with no room kept for a legend of fewer than two entries."""

    def trimmed(chart: Chart) -> Chart:
        layout = chart.figure["layout"]
        if sum(trace["showlegend"] for trace in chart.figure["data"]) > 1:
            return chart
        lower = {"margin": layout.get("margin", {}) | {"b": 45}, "showlegend": False}
        return replace(chart, figure=chart.figure | {"layout": layout | lower})

    return replace(board, charts=list(map(trimmed, board.charts)), height=HEIGHT)


def separation_chart(scene: Scene[Any]) -> Chart:
    """How far apart the model puts two classes, with the threshold between them."""
    y, chances = scene.y[scene.judged], scene.output[scene.judged, scene.positive]
    # A model that only ranks the rows may keep them all close to a half.
    reach = 0.5 if scene.model.calibrated else np.abs(chances - 0.5).max() or 0.5
    edges = np.linspace(0.5 - reach, 0.5 + reach, BINS + 1)
    # As with the threshold, a row on an edge counts as below it.
    places, middles = np.searchsorted(edges[1:-1], chances), (edges[:-1] + edges[1:]) / 2
    traces = [
        bars(
            colour(code),
            x=middles,
            y=np.bincount(places[y == code], minlength=BINS),
            name=safe(name),
            showlegend=True,
        )
        for code, name in enumerate(class_labels(scene.data.recipe.target, scene.data.classes))
    ]
    drawn = figure(
        traces,
        _("How well the classes are told apart"),
        scene.judged_name,
        xaxis=axis(capitalised(output_name(scene, scene.positive)), **output_ticks(scene)),
        yaxis=axis(_("Rows")),
        barmode="stack",
        shapes=[rule("x", scene.threshold)],
    )
    return Chart(drawn)


def summary_board(scene: Scene[Any], path: Board | None = None) -> Board:
    """`path` has the numbers, sentence and chart of a model that is fitted in stages."""
    if scene.n_classes:
        charts = [confusion_chart(scene)]
        charts += [separation_chart(scene)] if scene.n_classes == 2 and not path else []
    else:
        # Every point moves in a drag, so only a few are drawn.
        drawn = sample_of(scene.judged, SVG_POINTS)
        note = rows_note(len(drawn), len(scene.judged), scene.judged_name)
        charts = residual_charts(scene, drawn, note)
    if path:
        return compact(replace(path, charts=[charts[0], *path.charts]))
    sentence = standing(scene) or performance(scene)
    return compact(Board(charts, scene.headline(), sentence))


def drivers_board(scene: Scene[Any], found: Importance, effects: list[Dependence]) -> Board:
    charts = [replace(importance_chart(scene, found, TOP_COLUMNS), width=1.2)]
    charts += [dependence_chart(scene, each) for each in effects]
    return compact(Board(charts, sentence=joined(reliance(found), effect(scene, effects[0]))))
