"""The first view of a table of many columns: how well the model predicts, and what drives it."""

from dataclasses import replace
from typing import Any

from algorithms.prediction.metrics import confusion
from ui.charts.board import Board, Chart
from ui.prediction.explain.scene import Dependence, Importance
from ui.prediction.figures.classes import confusion_chart, curve_charts
from ui.prediction.figures.dependence import dependence_chart, effect
from ui.prediction.figures.findings import joined, performance, standing
from ui.prediction.figures.importance import importance_chart, reliance
from ui.prediction.figures.residuals import residual_charts
from ui.prediction.scene import Scene

# Both boards together take about the room of one main picture.
HEIGHT = 250
TOP_COLUMNS = 7


def compact(board: Board) -> Board:
    """At half height, with no room kept for a legend that a chart lacks."""

    def trimmed(chart: Chart) -> Chart:
        layout = chart.figure["layout"]
        margin = layout.get("margin", {}) | ({} if layout["showlegend"] else {"b": 45})
        return replace(chart, figure=chart.figure | {"layout": layout | {"margin": margin}})

    return replace(board, charts=list(map(trimmed, board.charts)), height=HEIGHT)


def summary_board(scene: Scene[Any], path: Board | None = None) -> Board:
    """`path` has the numbers, sentence and chart of a model that is fitted in stages."""
    if scene.n_classes:
        counts = confusion(scene.y[scene.judged], scene.predicted[scene.judged], scene.n_classes)
        charts = [confusion_chart(scene, counts)]
        charts += curve_charts(scene, counts)[:1] if scene.n_classes == 2 and not path else []
    else:
        charts = residual_charts(scene)
    if path:
        return compact(replace(path, charts=[charts[0], *path.charts]))
    sentence = standing(scene) or performance(scene)
    return compact(Board(charts, scene.headline(), sentence))


def drivers_board(scene: Scene[Any], found: Importance, effects: list[Dependence]) -> Board:
    charts = [replace(importance_chart(scene, found, TOP_COLUMNS), width=1.2)]
    charts += [dependence_chart(scene, each) for each in effects]
    return compact(Board(charts, sentence=joined(reliance(found), effect(scene, effects[0]))))
