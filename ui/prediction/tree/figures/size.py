"""Training and validation error as the tree deepens, or is pruned."""

import numpy as np

from algorithms.params import Settings
from algorithms.prediction.metrics import standard_error
from algorithms.text import _
from ui.charts.board import Board, Chart, Gesture, number
from ui.charts.marks import INK, SUGGESTION, axis, curve, figure, key, rule
from ui.prediction.figures.curves import TRAINING, VALIDATION, error_axis
from ui.prediction.figures.findings import joined
from ui.prediction.tree.scene import (
    PATH_CELLS,
    PATH_ROWS,
    Curves,
    Grown,
    by_alpha,
    by_depth,
    has_path,
)


def place_of(scene: Grown, curves: Curves) -> int:
    return list(curves.values).index(scene.model.params[curves.setting])


def size_chart(scene: Grown, curves: Curves, width: float = 1) -> Chart:
    """The slider's stops stand evenly along the axis, so that "no limit" and 0 have a place."""
    values, deepens = curves.values, curves.setting == "max_depth"
    places = np.arange(len(values))
    if deepens:
        ticks = {place: str(value or "∞") for place, value in enumerate(values) if value % 2 == 0}
        title, across = _("Error by depth"), "max_depth"
    else:
        powers = [place for place in places[2:].tolist() if np.log10(values[place]) % 1 == 0]
        ticks = {place: number(values[place]) for place in [0, *powers]}
        title, across = _("Error by pruning"), "ccp_alpha"
    style = {"mode": "lines+markers" if deepens else "lines", "hoverinfo": "y"}
    traces = [curve(places, curves.errors[0], TRAINING, _("Training"), **style)]
    if (best := curves.best) is not None:
        traces.append(curve(places, curves.errors[1], VALIDATION, _("Validation"), **style))
        star = {"symbol": "star", "size": 15, "color": INK}
        mark = curve([best], [curves.errors[1, best]], mode="markers", marker=star, hoverinfo="y")
        traces += [mark | SUGGESTION, key(_("Lowest"), INK, "star")]
    # With fixed ranges, Plotly moves the dashed line without drawing the axes again.
    ends, top = [-0.04 * len(values), 1.04 * len(values) - 1], np.nanmax(curves.errors) or 1
    drawn = figure(
        traces,
        title,
        xaxis=axis(
            across, tickvals=list(ticks), ticktext=list(ticks.values()), range=ends, zeroline=False
        ),
        yaxis=error_axis(scene, scene.weighted) | {"range": [-0.02 * top, 1.05 * top]},
        shapes=[rule("x", place_of(scene, curves))],
    )

    def use(click: Gesture) -> Settings:
        return {curves.setting: values[np.abs(places - click.x).argmin()]}

    return Chart(drawn, width, on_click=use, hint=_("click to use a value"))


def size_finding(scene: Grown, curves: Curves) -> str:
    """That the tree overfits or underfits, if another is better by over one standard error."""
    if (best := curves.best) is None:
        return ""
    here = place_of(scene, curves)
    now, lowest = curves.errors[1, [here, best]]
    y = scene.y[scene.data.train]
    if now - lowest <= standard_error(now, y, scene.n_classes, scene.weighted):
        return ""
    words = {
        "measure": _("balanced error") if scene.weighted else scene.error_name,
        "now": scene.error_text(now),
        "lowest": scene.error_text(lowest),
    }
    if (best < here) == (curves.setting == "max_depth"):
        return _(
            "It overfits: a smaller tree lowers the validation {measure} from {now} to {lowest}.",
            **words,
        )
    return _(
        "It underfits: a larger tree lowers the validation {measure} from {now} to {lowest}.",
        **words,
    )


def size_board(scene: Grown) -> Board:
    if not has_path(scene.data):
        sentence = _(
            "These curves take at most {rows:,} training rows, and rows × features (or × classes) up to {cells:,}. "
            "On more, use the grid search.",
            rows=PATH_ROWS,
            cells=PATH_CELLS,
        )
        return Board(sentence=sentence)
    depth, alpha = by_depth(scene), by_alpha(scene)
    how = _("There are too few training rows to hold some out for validation.")
    if depth.folds == 1:
        how = _("Validation error is measured on a part of the training rows that was held out.")
    elif depth.folds:
        how = _(
            "Validation error is the mean over {count} folds of the training rows, each held out in turn.",
            count=depth.folds,
        )
    sentence = joined(
        _(
            "A larger tree fits its training rows better, so choose its size by the validation error."
        ),
        how,
        _("Each chart moves one setting and keeps the other."),
    )
    return Board([size_chart(scene, depth), size_chart(scene, alpha)], sentence=sentence)
