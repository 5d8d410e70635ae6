"""Permutation importance: how far the score falls when one column is shuffled."""

from typing import Any

import numpy as np

from algorithms.text import _
from ui.charts.board import Board, Chart
from ui.charts.marks import GREY, INK, axis, bars, colour, figure
from ui.charts.text import fixed, short_names
from ui.prediction.explain.scene import Importance
from ui.prediction.figures.findings import joined, top_note
from ui.prediction.figures.words import names_down, quoted, rows_note
from ui.prediction.scene import Scene

TOP_COLUMNS = 20


def measure_name(scene: Scene[Any]) -> str:
    if scene.balanced:
        return _("balanced accuracy")
    return _("accuracy") if scene.n_classes else "R²"


def importance_chart(scene: Scene[Any], found: Importance, most: int = TOP_COLUMNS) -> Chart:
    names, means, spreads = found.names[:most], found.means[:most], found.spreads[:most]
    drivers, places = set(found.drivers), np.arange(len(names))
    whiskers = {"array": spreads, "color": INK, "thickness": 1, "width": 3}
    paints = [colour(0) if name in drivers else GREY for name in names]
    # The numbers stand beyond the whiskers, where a bar's own label would lie under them.
    labels = {"x": np.maximum(means + spreads, 0), "y": places, "mode": "text", "hoverinfo": "skip"}
    labels |= {"text": [f" {fixed(each, 3)}" for each in means], "textposition": "middle right"}
    drawn = figure(
        [
            bars(paints, orientation="h", x=means, y=places, error_x=whiskers, hoverinfo="x"),
            labels | {"cliponaxis": False},
        ],
        _("Permutation importance"),
        rows_note(found.rows, len(scene.judged), scene.judged_name),
        top_note(len(names), len(found.names)),
        xaxis=axis(_("Fall in {measure} when shuffled", measure=measure_name(scene))),
        yaxis=names_down(short_names(names, 24)),
        margin={"r": 50},
    )
    return Chart(drawn)


def reliance(found: Importance) -> str:
    """Which columns the model relies on, in words."""
    if np.isnan(found.means).all():
        return _("The target does not vary in these rows, so importance cannot be measured.")
    if not (drivers := [quoted(name) for name in found.drivers[:3]]):
        return _("No single column clearly matters to the model's score.")
    if len(drivers) == 1:
        return _("The only column that clearly matters is {first}.", first=drivers[0])
    if len(drivers) == 2:
        return _(
            "The model relies most on {first}, then {second}.", first=drivers[0], second=drivers[1]
        )
    words = dict(zip(("first", "second", "third"), drivers, strict=True))
    return _("The model relies most on {first}, then {second} and {third}.", **words)


def importance_board(scene: Scene[Any], found: Importance, own: Board | None = None) -> Board:
    """`own` shows a measure that only this kind of model has, such as the impurity removed."""
    how = _(
        "Each column is shuffled {repeats} times. Whiskers show one standard deviation, and grey bars "
        "vary too much to be told from 0. Columns that move together can hide each other's importance.",
        repeats=found.falls.shape[1],
    )
    untested = not scene.tested and _("Without test rows, this also rewards fitting noise.")
    beside = own and joined(_("The second chart comes from the fit itself."), own.sentence)
    charts = [importance_chart(scene, found), *(own.charts if own else ())]
    height = max(260, 130 + 24 * min(len(found.names), TOP_COLUMNS), own.height if own else 0)
    return Board(charts, sentence=joined(reliance(found), how, untested, beside), height=height)
