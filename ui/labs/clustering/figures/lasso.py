"""A lasso is kept as its outline, so that it also catches the rows that are not drawn."""

from dataclasses import replace

import numpy as np

from algorithms.clustering.starts import write_points
from algorithms.params import Settings, Text
from algorithms.text import N_
from algorithms.work import Array
from ui.charts.board import Chart, Gesture
from ui.labs.clustering.algorithms import UNITS

LASSO = Text(
    "lasso",
    N_("Outline"),
    N_("Draw on the chart, or type the corners as x,y;x,y;x,y."),
    "",
    resets_with=(*UNITS, "view", "x", "y"),
)
CORNERS = 40


def with_lasso(chart: Chart) -> Chart:
    def catch(gesture: Gesture) -> Settings:
        corners = np.array(gesture.path[:: len(gesture.path) // CORNERS + 1])
        return {"lasso": write_points(corners), "tab": "rows"} if len(corners) else {}

    return replace(chart, on_path=catch)


def inside(points: Array, corners: Array) -> Array:
    """By the even-odd rule: a ray from an inner point crosses the outline an odd number of times."""
    (x, y), odd = points.T, np.zeros(len(points), dtype=bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return odd
