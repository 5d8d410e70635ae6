"""A straight line of the visitor's own, with its squared errors drawn as squares."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.curves import round_scale
from algorithms.models.line import Moments, closest_column, moments_of
from algorithms.params import Number, Settings
from algorithms.sampling import sample_rows
from algorithms.text import N_, Phrase, _
from algorithms.work import Array
from datasets import Prepared
from ui.charts.board import Board, Chart, Gesture, number
from ui.charts.marks import (
    ACCENT,
    GREY,
    INK,
    SUGGESTED,
    SUGGESTION,
    axis,
    colour,
    dots,
    figure,
    sketch,
    tag,
)
from ui.charts.text import drawn_note
from ui.labs.models.figures.shared import MAIN_WIDTH, loss_contours
from ui.labs.models.units import round_for_span, units_of
from ui.prediction.figures.findings import joined
from ui.prediction.fitting import training
from ui.prediction.scene import Scene
from ui.runtime.cache import cached

DRAWN_ROWS = 60
OF_DATA = ("dataset", "file", "target", "features", "log", "reduce_to")
CLOSE = 1.01  # times the lowest error


@dataclass(frozen=True, eq=False)
class Scatter:
    """The target against the feature most correlated with it, in their own units."""

    name: str
    points: Array  # some of the training rows
    moments: Moments  # of them all

    @property
    def spreads(self) -> tuple[float, float]:
        return self.moments.variance_x**0.5 or 1, self.moments.variance_y**0.5 or 1


@cached
def scatter_of(data: Prepared) -> Scatter:
    (X, y), units = training(data), units_of(data)
    column = closest_column(X, y)
    x = units.values(X[:, column], column)
    points = np.column_stack([x, y])[sample_rows(len(x), DRAWN_ROWS)]
    return Scatter(units.names[column], points, moments_of(x, y))


def slider(name: str, label: Phrase, about: Phrase, middle: float, reach: float) -> Number:
    reach, step = round_scale(reach)
    low, default, high = (
        float(f"{round((middle + side * reach) / step) * step:.12g}") for side in (-1, 0, 1)
    )
    fixed: dict[str, Any] = {"lookup": True, "limits": (-1e70, 1e70), "resets_with": OF_DATA}
    return Number(name, label, about, default, low, high, step, **fixed)


def line_params(data: Prepared) -> tuple[Number, Number]:
    """They start on the flat line through the mean, and the best line is always within reach."""
    scatter = scatter_of(data)
    (across, up), moments = scatter.spreads, scatter.moments
    steepest = 1.5 * up / across
    height = N_("The height of your line where the feature is 0.")
    rise = N_("How much your line rises when the feature grows by 1.")
    reach = 1.5 * up + steepest * abs(moments.mean_x)
    return (
        slider("intercept", N_("Intercept"), height, moments.mean_y, reach),
        slider("slope", N_("Slope"), rise, 0, steepest),
    )


def squares_chart(scene: Scene[Any], scatter: Scatter, intercept: float, slope: float) -> Chart:
    (x, y), (across, up) = scatter.points.T, scatter.spreads
    spans = np.ptp(x) or 1, np.ptp(y) or 1
    ratio = 0.45 * spans[0] / spans[1]  # x units that are as long on screen as one y unit
    fitted = intercept + slope * x
    side = x + np.abs(y - fitted) * ratio
    corners = [(x, y), (side, y), (side, fitted), (x, fitted), (x, y)]
    squares = sketch(np.transpose(corners, (2, 0, 1)), colour(1, 0.7), 1)
    squares |= {"fillcolor": colour(1, 0.18), "fillrule": "nonzero", "layer": "below"}
    ends = np.array([x.min() - spans[0], x.max() + spans[0]])
    line = sketch(np.column_stack([ends, intercept + slope * ends])[None], ACCENT, 3)
    grips = {"left": x.min() + 0.15 * spans[0], "right": x.min() + 0.85 * spans[0]}
    handles = [
        tag((at, intercept + slope * at), "◆", name=name, font={"color": ACCENT, "size": 30})
        for name, at in grips.items()
    ]
    shown = [
        [each.min() - 0.15 * span, each.max() + 0.15 * span]
        for each, span in zip((x, y), spans, strict=True)
    ]
    square = {"scaleanchor": "x", "scaleratio": ratio}
    drawn = figure(
        [dots(scatter.points, {"color": GREY, "size": 8}, hoverinfo="x+y")],
        _("Your line and its squared errors"),
        drawn_note(len(x), len(scene.data.train)),
        xaxis=axis(scatter.name, range=shown[0], zeroline=False),
        yaxis=axis(scene.data.recipe.target, range=shown[1], zeroline=False, **square),
        shapes=[squares, line],
        annotations=handles,
    )

    def drag(to: Gesture) -> Settings:
        """The line turns about its other handle."""
        pivot = grips["right" if to.item == "left" else "left"]
        if abs(to.x - pivot) < 0.01 * spans[0]:
            return {}
        height = intercept + slope * pivot
        turned = round_for_span((to.y - height) / (to.x - pivot), up / across)
        return {"slope": turned, "intercept": round_for_span(height - turned * pivot, up)}

    return Chart(drawn, MAIN_WIDTH, on_move=drag, hint=_("drag a diamond"))


def surface_chart(data: Prepared, scatter: Scatter, intercept: float, slope: float) -> Chart:
    (spread_x, spread_y), moments = scatter.spreads, scatter.moments
    up, across = (np.linspace(each.low, each.high, 61) for each in line_params(data))
    best = dots(np.array([moments.best[::-1]]), {"color": SUGGESTED, "symbol": "x", "size": 11})
    drawn = figure(
        [
            loss_contours(across, up, moments.error(up[:, None], across)),
            best | SUGGESTION,
            dots(np.array([[slope, intercept]]), {"color": INK, "size": 13}),
        ],
        _("The error of every line"),
        _("the dot is yours, the cross the best"),
        xaxis=axis(_("Slope"), range=[across[0], across[-1]], zeroline=False),
        yaxis=axis(_("Intercept"), range=[up[0], up[-1]], zeroline=False),
    )

    def go(at: Gesture) -> Settings:
        return {
            "slope": round_for_span(at.x, spread_y / spread_x),
            "intercept": round_for_span(at.y, spread_y),
        }

    return Chart(drawn, on_click=go)


def line_board(scene: Scene[Any], intercept: float, slope: float) -> Board:
    scatter = scatter_of(scene.data)
    own, lowest = (
        scatter.moments.error(intercept, slope),
        scatter.moments.error(*scatter.moments.best),
    )
    if own <= CLOSE * lowest + 1e-6 * scatter.moments.variance_y:
        sentence = _("Your line is as good as the least squares line, or very nearly.")
    else:
        sentence = _(
            "Each square is one point's error, squared. Make their mean area as small as you can."
        )
    only = _(
        "This line uses only “{name}”, the feature most correlated with the target.",
        name=scatter.name,
    )
    sign = "−" if slope < 0 else "+"
    numbers = [
        (_("Your line"), f"ŷ = {number(intercept, 3)} {sign} {number(abs(slope), 3)} x"),
        (_("Your mean squared error"), number(own, 3)),
        (_("Lowest for a straight line"), number(lowest, 3)),
    ]
    charts = [
        squares_chart(scene, scatter, intercept, slope),
        surface_chart(scene.data, scatter, intercept, slope),
    ]
    return Board(charts, numbers, joined(sentence, len(scene.data.names) > 1 and only))
