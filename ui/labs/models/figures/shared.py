"""Marks and charts that several of the models use."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.params import Settings
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Chart, Figure, Gesture, number
from ui.charts.marks import (
    INK,
    SUGGESTED,
    SUGGESTION,
    Trace,
    axis,
    bars,
    colour,
    curve,
    figure,
    named_axis,
    rule,
    tag,
)
from ui.charts.text import clipped
from ui.labs.models.fits import rows_are_independent
from ui.labs.models.query import QUERY, picture_has_all_features, point_text, query_of, row_text
from ui.prediction.figures.boundary import is_curve, places, ranges
from ui.prediction.figures.curves import TRAINING, VALIDATION, error_axis
from ui.prediction.scene import Scene

MAIN_WIDTH = 1.3
SHOWN_CLASSES = 6


def class_name(scene: Scene[Any], code: Any) -> str:
    return clipped(scene.label(code), 20)


def top_indices(chances: Array, most: int = SHOWN_CLASSES) -> Array:
    """The indices of the highest values, in ascending order."""
    return np.sort(np.argsort(-chances, kind="stable")[:most])


def chance_text(chance: float) -> str:
    """A percentage that is never rounded to 0% or 100%."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "< 1%" if chance < 0.5 else "> 99%"
    return f"{chance:.0%}"


def exp_text(power: float, digits: int = 4) -> str:
    """e to this power, even where a float could not hold it."""
    if np.isfinite(power) and abs(power) > 700:
        return f"10^{number(power / np.log(10))}"
    return number(float(np.exp(power)), digits)


def query_output(scene: Scene[Any]) -> Any:
    return scene.model.output(query_of(scene).X, scene.stage)[0]


def query_place(scene: Scene[Any]) -> Array:
    at = scene.view.project(query_of(scene).X)[0]
    return np.array([at[0], query_output(scene)]) if is_curve(scene) else at


def query_chart(scene: Scene[Any], drawn: Figure) -> Chart:
    """The picture with a star on the query point, which a drag or a click moves."""
    star = tag(query_place(scene), "★", name=QUERY.name, font={"color": INK, "size": 24})
    drawn["layout"]["annotations"] = [*drawn["layout"].get("annotations", ()), star]
    data, view = scene.data, scene.view

    def click(at: Gesture) -> Settings:
        if picture_has_all_features(data):
            return {QUERY.name: point_text(data, view.lift(np.array([at.x, at.y])))}
        gaps = (places(scene) - (at.x, at.y)) / np.ptp(ranges(view), axis=1)
        return {QUERY.name: row_text(data, view.rows[np.linalg.norm(gaps, axis=1).argmin()])}

    def drag(at: Gesture) -> Settings:
        return click(at) if at.item == QUERY.name else {}

    hint = (
        _("click or drag to move the star")
        if picture_has_all_features(data)
        else _("click a point to move the star there")
    )
    return Chart(drawn, MAIN_WIDTH, on_click=click, on_move=drag, hint=hint)


def chances_chart(
    scene: Scene[Any], chances: Array, title: str, shown: Array | None = None
) -> Chart:
    """A bar for each of the likeliest classes, or for those `shown`."""
    shown = top_indices(chances) if shown is None else shown
    written = {"text": [chance_text(each) for each in chances[shown]], "textposition": "outside"}
    heights = {"x": np.arange(len(shown)), "y": chances[shown], "hoverinfo": "y"}
    across = named_axis(
        [class_name(scene, each) for each in shown], scene.data.recipe.target, automargin=True
    )
    up = axis(_("Probability"), range=[0, 1.1], tickformat=".0%")
    traces = [bars([colour(each) for each in shown], **heights, **written)]
    return Chart(figure(traces, title, xaxis=across, yaxis=up), 0.8)


def validation_chart(
    scene: Scene[Any], errors: Array, setting: str, names: Sequence[str], checked: int, **up: Any
) -> Chart:
    """Training and validation error as a setting goes 1, 2, … `names` title the chart and its axis."""
    data, values = scene.data, np.arange(1, errors.shape[1] + 1)
    mode = "lines+markers" if len(values) <= 20 else "lines"
    held_out = _("Validation (leave-one-out)") if rows_are_independent(data) else _("Validation")
    traces = [
        curve(values, errors[0], TRAINING, _("Training"), mode=mode),
        curve(values, errors[1], VALIDATION, held_out, mode=mode),
    ]
    shapes = [rule("x", min(scene.params[setting], len(values)))]
    ties = values[errors[1] == np.nanmin(errors[1], initial=np.inf)]
    # On a long flat stretch, one marked value would seem better than its equals.
    if len(values) > 1 and 0 < len(ties) <= max(len(values) // 4, 1):
        best = int(ties[(len(ties) - 1) // 2])
        mark = rule("x", best, _("lowest"), SUGGESTED, len(values), dash="dot")
        shapes.append(mark | SUGGESTION)
    across = axis(names[1], range=[0.5, len(values) + 0.5], zeroline=False)
    across |= {"dtick": 1} if len(values) <= 15 else {}
    note = sample_note(checked, len(data.train))
    drawn = figure(
        traces, names[0], note, xaxis=across, yaxis=error_axis(scene) | up, shapes=shapes
    )

    def go(click: Gesture) -> Settings:
        return {setting: int(np.clip(round(click.x), 1, len(values)))}

    return Chart(drawn, on_click=go, hint=_("click to use a value"))


def sample_note(used: int, total: int) -> str:
    return _("on {used:,} of the training rows", used=used) if used < total else ""


def loss_contours(across: Array, up: Array, losses: Array) -> Trace:
    """A loss surface, as evenly spaced rings that fade with height."""
    depths = np.sqrt((losses - losses.min()) / (np.ptp(losses) or 1)).astype(np.float32)
    return {
        "type": "contour",
        **{"x": across, "y": up, "z": depths},
        "colorscale": [[0, colour(0)], [1, colour(0, 0.2)]],
        "contours": {"start": 0.04, "end": 1, "size": 0.08, "coloring": "lines"},
        "line": {"width": 1.5},
        "showscale": False,
        "hoverinfo": "skip",
    }
