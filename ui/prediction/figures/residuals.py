"""A regression's predictions against the truth, its residuals, and its scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from algorithms.prediction.metrics import number_metrics
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table, number
from ui.charts.marks import INK, Trace, axis, curve, dots, figure, rule
from ui.charts.text import drawn_note
from ui.prediction.figures.curves import TEST, TRAINING
from ui.prediction.scene import Scene


def side_dots(scene: Scene[Any], drawn: Array, across: Array, up: Array) -> list[Trace]:
    tested = np.isin(drawn, scene.data.test)
    sides: list[tuple[Array, str, dict[str, Any]]] = [
        (drawn[~tested], _("Training"), {"color": TRAINING, "opacity": 0.6}),
        (drawn[tested], _("Test"), {"color": TEST, "symbol": "diamond"}),
    ]
    shown = {"showlegend": True, "hoverinfo": "x+y"}
    return [
        dots(np.column_stack([across[rows], up[rows]]), marker | {"size": 6}, name=name, **shown)
        for rows, name, marker in sides
        if len(rows)
    ]


def residual_charts(scene: Scene[Any], drawn: Array | None = None, note: str = "") -> list[Chart]:
    """Of the view's rows, or of those `drawn`, which the `note` describes."""
    data, y, predicted = scene.data, scene.y, scene.predicted
    actual = axis(_("Actual {target}", target=data.recipe.target))
    guessed = axis(_("Predicted {target}", target=data.recipe.target))
    ends = [y.min(), y.max()]
    if drawn is None:
        drawn, note = scene.view.rows, drawn_note(len(scene.view.rows), len(y))
    against = figure(
        [*side_dots(scene, drawn, y, predicted), curve(ends, ends, INK, line={"dash": "dash"})],
        _("Predicted against actual"),
        note,
        xaxis=actual,
        yaxis=guessed,
    )
    residuals = figure(
        side_dots(scene, drawn, predicted, y - predicted),
        _("Residuals"),
        note,
        xaxis=guessed,
        yaxis=axis(_("Actual − predicted")),
        shapes=[rule("y", 0)],
    )
    return [Chart(against), Chart(residuals)]


def residuals_board(scene: Scene[Any], rivals: Mapping[str, Array] | None = None) -> Board:
    """`rivals` holds other models' predictions for every row, by name."""
    data, y, predicted = scene.data, scene.y, scene.predicted
    header = [_("Model"), _("Training R²"), _("Training RMSE"), _("Training MAE")]
    header += [_("Test R²"), _("Test RMSE"), _("Test MAE")]
    lines = []
    baseline = {_("Baseline"): np.full(len(y), scene.guess)}
    for name, each in {str(scene.algorithm.title): predicted, **(rivals or {}), **baseline}.items():
        texts = (
            scene.score_text(value) if key.endswith("r2") and value is not None else number(value)
            for rows in (data.train, data.test)
            for key, value in number_metrics(y[rows], each[rows]).items()
        )
        lines.append([name, *texts])
    sentence = _(
        "A perfect prediction lies on the dashed line. A pattern in the residuals is something "
        "that the model has missed."
    )
    return Board(residual_charts(scene), (), sentence, tables=[Table(header, lines)])
