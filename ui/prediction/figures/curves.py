"""Training and test curves along a model's path."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Chart, Gesture
from ui.charts.marks import ACCENT, SUGGESTED, axis, colour, curve, figure, rule
from ui.prediction.scene import Scene

TRAINING, VALIDATION, TEST = ACCENT, colour(2), SUGGESTED
FEW_STAGES = 25  # a curve with no more has a marker at each
LARGEST_POWER = 250  # of ten, with room for a tick beyond it


def error_axis(scene: Scene[Any], balanced: bool = False) -> dict[str, Any]:
    if scene.n_classes:
        # Whole percentages would label the ticks of a small error 1%, 1%, 2%, 2%.
        title = _("Balanced error rate") if balanced or scene.balanced else _("Error rate")
        return axis(title, tickformat=".2~%", rangemode="tozero")
    return axis(_("RMSE"), rangemode="tozero")


def log_axis(values: Array) -> dict[str, Any]:
    """For a curve that blows up. Plotly's own padding would pass the largest float."""
    powers = np.log10(values[np.isfinite(values) & (values > 0)])
    pad = 0.05 * np.ptp(powers)
    ends = [powers.min() - pad, min(powers.max() + pad, LARGEST_POWER)]
    return {"type": "log", "exponentformat": "power", "range": ends}


def stage_chart(
    scene: Scene[Any],
    stages: Sequence[int] | Array,
    curves: Sequence[tuple[str, str, Array]],
    title: str,
    yaxis: dict[str, Any],
    setting: str | None = None,
    end: int = 0,
) -> Chart:
    """Curves (name, colour, values) with the scene's stage marked, and room up to stage `end`.

    A click gives the nearest stage to `setting`, by default the algorithm's path.
    """
    stages, setting = np.asarray(stages), setting or scene.algorithm.path
    few, end = len(stages) <= FEW_STAGES, max(end, int(stages[-1]), 1)
    traces = [
        curve(stages, values, color, name, mode="lines+markers" if few else "lines")
        for name, color, values in curves
        if not np.isnan(values).all()
    ]
    across = axis(scene.algorithm.unit, range=[0, 1.02 * end], zeroline=False)
    across |= {"dtick": 1} if end <= 8 else {}
    drawn = figure(traces, title, xaxis=across, yaxis=yaxis, shapes=[rule("x", scene.stage)])

    def go(click: Gesture) -> dict[str, int]:
        return {str(setting): int(stages[np.abs(stages - click.x).argmin()])}

    hint = _("click an epoch to see it") if setting == "epochs" else _("click a round to see it")
    return Chart(drawn, on_click=go, hint=hint) if setting else Chart(drawn)
