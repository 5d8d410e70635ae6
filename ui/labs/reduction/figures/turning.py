"""Find the axis yourself: turn a line through two columns, and watch what it keeps."""

from typing import Any

import numpy as np

from algorithms.params import Choice, Number, Param, Settings
from algorithms.reduction import turning
from algorithms.sampling import sample_rows
from algorithms.text import N_, UserError, _
from datasets import Prepared
from ui.charts.board import Board, Chart, Gesture, number, percent
from ui.charts.marks import (
    SUGGESTED,
    SUGGESTION,
    SVG_POINTS,
    axis,
    colour,
    curve,
    dots,
    figure,
    here_dot,
    key,
    rule,
    spokes,
)
from ui.charts.text import drawn_note
from ui.charts.view import AXIS_HELP, View, view_of
from ui.labs.reduction.figures.discriminant import line_through
from ui.labs.reduction.figures.scores import TIED, paint_of
from ui.labs.reduction.scene import Scene
from ui.runtime.cache import cached

PROJECTED_ROWS = SVG_POINTS // 2  # each is drawn twice
ANGLE = Number(
    "angle",
    N_("Angle of your line"),
    N_("Turns the line anticlockwise, in degrees. You can also click on either chart."),
    default=120,
    low=0,
    high=180,
    lookup=True,
)


def plane_params(data: Prepared) -> list[Param]:
    if len(data.names) <= 2:
        return []
    columns = {name: name for name in data.names}
    spread = data.X[sample_rows(len(data.X), 1000)].std(axis=0)
    # The first columns, unless they hardly vary, as in the corner of a picture.
    first, second = np.argsort(spread < spread.max() / 2, kind="stable")[:2]
    return [
        Choice(name, label, AXIS_HELP, data.names[column], columns, resets_with=TIED)
        for name, label, column in [("across", N_("Across"), first), ("up", N_("Up"), second)]
    ]


@cached
def criterion_of(scene: Scene[Any], view: View) -> turning.Criterion:
    train = scene.data.train
    points = scene.data.X[np.ix_(train, view.basis.argmax(axis=0))]
    if scene.algorithm.tasks:
        return turning.fisher_ratio(points, scene.labels[train], **scene.params)
    return turning.variance(points)


def line_chart(scene: Scene[Any], view: View, criterion: turning.Criterion) -> Chart:
    towards, centre = turning.direction(scene.settings["angle"]), criterion.mean
    fitted = np.flatnonzero(np.isin(view.rows, scene.data.train))
    few = fitted[sample_rows(len(fitted), PROJECTED_ROWS)]
    points, paint = view.points[few], paint_of(scene)
    feet = centre + np.outer((points - centre) @ towards, towards)
    marker = paint.only(few)
    best = turning.direction(criterion.best)
    traces = [
        spokes(points, feet, colour(-1, 0.35), 1),
        line_through(view, centre, best, "", color=SUGGESTED, dash="dash") | SUGGESTION,
        line_through(view, centre, towards, _("Your line"), width=1.5),
        dots(points, marker | {"size": view.marker_size() - 1, "opacity": 0.4, "showscale": False}),
        dots(feet, marker | {"size": view.marker_size()}),
        *paint.legend(),
        key(f"{scene.fit.prefix}1", SUGGESTED, "square"),
    ]

    def aim(gesture: Gesture) -> Settings:
        return {"angle": round(turning.angle_of(np.array([gesture.x, gesture.y]) - centre))}

    drawn = view.figure(traces, _("Points and their projections"))
    if note := drawn_note(len(few), len(scene.data.train)):
        drawn["layout"]["title"]["subtitle"]["text"] = note
    return Chart(drawn, 1.2, on_click=aim)


def turning_board(scene: Scene[Any]) -> Board:
    settings, angle, fisher = scene.settings, scene.settings["angle"], bool(scene.algorithm.tasks)
    if len(scene.data.names) < 2:
        return Board(sentence=_("A line can only turn in two columns. Choose one more feature."))
    plane = {"view": "columns", "x": settings.get("across"), "y": settings.get("up")}
    view = view_of(scene.data, plane)
    try:
        criterion = criterion_of(scene, view)
    except UserError as error:
        return Board(sentence=_("In these two columns: {problem}", problem=error))
    name, measure = f"{scene.fit.prefix}1", _("Fisher's ratio") if fisher else _("Variance")
    yours, best = float(criterion.at(angle)), float(criterion.at(criterion.best))
    angles = np.union1d(np.arange(181), [criterion.best])
    by_angle = figure(
        [curve(angles, criterion.at(angles), colour(0)), here_dot(angle, yours)],
        _("{measure} at every angle", measure=measure),
        xaxis=axis(_("Angle, degrees"), range=[0, 180], dtick=30, fixedrange=True),
        yaxis=axis(measure, range=[0, 1.12 * best], fixedrange=True),
        shapes=[rule("x", criterion.best, name, SUGGESTED) | SUGGESTION],
    )
    x, y = (number(round(each, 9), 3) for each in turning.direction(angle))
    if fisher:
        formula = _(
            "between / within = wᵀSʙw / wᵀSᴡw = {top} / {bottom} = {value}",
            top=number(float(turning.along(criterion.top, angle))),
            bottom=number(float(turning.along(criterion.bottom, angle))),
            value=number(yours),
        )
    else:
        formula = _(
            "variance = Σ((x − mean) · w)² / (n − 1) = {top} / {less} = {value}",
            top=number(yours * (scene.fit.rows - 1)),
            less=scene.fit.rows - 1,
            value=number(yours),
        )
    formula = f"w = ({x}, {y})\n{formula}"
    if len(scene.data.names) > 2:
        formula += "\n" + _("Here {name} is that of these two columns alone.", name=name)
    away = abs((angle - criterion.best + 90) % 180 - 90)
    numbers = [
        (_("{measure} on your line", measure=measure), number(yours)),
        (_("{measure} on {name}", measure=measure, name=name), number(best)),
        (_("You have reached"), percent(yours / best)),
        (_("Degrees from {name}", name=name), f"{away:.1f}"),
    ]
    turn = Chart(by_angle, on_click=lambda at: {"angle": min(max(round(at.x), 0), 180)})
    return Board([line_chart(scene, view, criterion), turn], numbers, formula=formula, height=420)
