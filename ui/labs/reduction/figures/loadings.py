"""What the axes are made of, and what is lost by keeping only some."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.isotonic import isotonic_regression

from algorithms.reduction.family import Linear
from algorithms.reduction.pca import Principal
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Figure, Table, number
from ui.charts.grids import grid_figure
from ui.charts.marks import (
    GREY,
    INK,
    axis,
    bars,
    colour,
    curve,
    dots,
    figure,
    here_dot,
    safe,
    spokes,
    strokes,
    tag,
)
from ui.charts.text import short_names
from ui.charts.view import row_names
from ui.labs.reduction.figures.overview import count_axis, count_setter
from ui.labs.reduction.figures.scores import score_figure, score_view, shown_axes
from ui.labs.reduction.scene import Scene, row_errors

ARROWS = 8
MAP_COLUMNS = 16
MAP_AXES = 8
WORST_ROWS = 8


def heat_figure(
    matrix: Array, down: Sequence[str], across: Sequence[str], title: str, note: str = ""
) -> Figure:
    """A matrix in colours around zero, with its numbers if they fit."""
    cell_format = ".2f" if 0.1 < np.abs(matrix).max() < 100 else ".3g"
    if len(down) > MAP_COLUMNS or len(across) > MAP_AXES:
        cell_format = ""
    drawn = grid_figure(matrix, down, across, title, note, cell_format)
    drawn["data"][0] |= {"colorbar": {"thickness": 8}, "xgap": 0, "ygap": 0}
    for side in drawn["layout"]["xaxis"], drawn["layout"]["yaxis"]:
        step = (len(side["tickvals"]) - 1) // MAP_COLUMNS + 1
        side |= {name: side[name][::step] for name in ("tickvals", "ticktext")}
    return drawn


def strongest(axes: Array, count: int) -> Array:
    """The columns that weigh most on these axes, in their own order."""
    return np.sort(np.argsort(-(axes**2).sum(axis=0), kind="stable")[:count])


def label_heights(tips: Array, gap: float) -> Array:
    """As near to the tips' own heights as they can be, with `gap` between those on one side."""
    heights, upwards = tips[:, 1].copy(), np.argsort(tips[:, 1])
    for right in np.unique(tips[:, 0] > 0):
        side = upwards[(tips[upwards, 0] > 0) == right]
        ladder = gap * np.arange(len(side))
        heights[side] = isotonic_regression(heights[side] - ladder) + ladder
    return heights


def biplot(scene: Scene[Linear]) -> Chart:
    shown = shown_axes(scene, 2)
    view, columns = score_view(scene, shown), strongest(scene.fit.axes[shown], ARROWS)
    tips = scene.fit.axes[shown][:, columns].T
    stretch = float(f"{0.7 * np.abs(view.points).max() / np.abs(tips).max():.2g}")
    tips = tips * stretch
    span, right = np.ptp(view.bounds(), axis=1).max(), tips[:, 0] > 0
    heights = label_heights(tips, span / 12)
    # Names stand at the chart's edges, however wide it is, on dotted lines that lead out to there.
    outwards = np.where(right, span, -span)
    bends, ends = (np.column_stack([tips[:, 0] + outwards * far, heights]) for far in (0.04, 20))
    marks = [
        strokes(np.stack([tips, bends, ends], axis=1), GREY, 1, dash="dot"),
        spokes(0 * tips, tips, INK),
        dots(tips, {"color": INK, "size": 6}),
    ]
    # On a narrow chart they lie over the points, hence the halo.
    style: dict[str, Any] = {
        "xref": "paper",
        "yanchor": "bottom",
        "borderpad": 0,
        "font": {"shadow": "auto"},
    }
    names = short_names(scene.data.names, 24)
    tags = [
        tag((side, up), safe(names[column]), xshift=8 * (not side), **style)
        for side, up, column in zip(right, heights, columns, strict=True)
    ]
    note = _("Lines are loadings × {stretch}", stretch=number(stretch))
    if len(columns) < len(scene.data.names):
        note = _("The {count} longest loadings, × {stretch}", count=ARROWS, stretch=number(stretch))
    drawn = score_figure(scene, view, _("Biplot"), marks, note, annotations=tags)
    drawn["data"][0]["marker"]["opacity"] = 0.45
    xs, ys = np.vstack([view.points, tips, bends]).T
    for name, along, room in ("xaxis", xs, span / 8), ("yaxis", ys, span / 12):
        extent = [along.min() - room, along.max() + room]
        drawn["layout"][name] |= {"range": extent, "showgrid": False}
    return Chart(drawn, 1.4)


def loadings_board(scene: Scene[Linear]) -> Board:
    axes, names = scene.fit.axes[: min(max(scene.count, 2), MAP_AXES)], scene.data.names
    columns, note = strongest(axes, MAP_COLUMNS), ""
    if len(columns) < len(names):
        note = _(
            "The {count} of {total} columns with the largest loadings",
            count=len(columns),
            total=len(names),
        )
    down, across = [names[each] for each in columns], scene.fit.names(len(axes))
    charts = [Chart(heat_figure(axes.T[columns], down, across, _("Loadings"), note))]
    if len(scene.fit.values) > 1:
        charts.insert(0, biplot(scene))
    sentence = _(
        "A score is the sum of a row's centred values, each times its loading. Columns whose lines "
        "point the same way have similar loadings."
    )
    return Board(charts, sentence=sentence, height=460)


def loadings_frame(scene: Scene[Linear]) -> pd.DataFrame:
    frame = pd.DataFrame(scene.fit.axes[: scene.count].T, columns=scene.fit.names(scene.count))
    frame.insert(0, "column", scene.data.names)
    return frame


def worst_table(scene: Scene[Principal], errors: Array) -> Table:
    data, worst = scene.data, np.argsort(-errors, kind="stable")[:WORST_ROWS]
    X = data.X[worst]
    rebuilt = scene.fit.rebuild(X, scene.count)
    columns = np.abs(X - rebuilt).argmax(axis=1)
    own = data.original(np.array([X, rebuilt]))
    was, now = (X, rebuilt) if own is None else own
    rows = [
        [name, number(error), data.names[j], number(round(before[j], 12)), number(after[j])]
        for name, error, j, before, after in zip(
            row_names(data, worst), errors[worst], columns, was, now, strict=True
        )
    ]
    header = [
        _("Row"),
        _("Squared error"),
        _("Column with the largest error"),
        _("Value"),
        _("Rebuilt as"),
    ]
    return Table(header, rows, title=_("The worst rows, with values in the data's own units"))


def reconstruction_board(scene: Scene[Principal]) -> Board:
    path, errors = scene.fit.errors[1:], row_errors(scene, scene.count)
    error = path[scene.count - 1]
    mode = "lines+markers" if len(path) <= 20 else "lines"
    traces = [
        curve(np.arange(1, len(path) + 1), path, colour(0), mode=mode),
        here_dot(scene.count, error),
    ]
    by_count = figure(
        traces,
        _("Reconstruction error"),
        xaxis=count_axis(len(path), _("Components")),
        yaxis=axis(_("Mean squared distance"), rangemode="tozero"),
    )
    charts = [
        Chart(by_count, on_click=count_setter(len(path)), hint=_("click to set how many are kept"))
    ]
    if not error:
        return Board(charts, sentence=_("These components rebuild every row exactly."))
    heights, edges = np.histogram(errors, 30, (0, errors.max() or 1))
    by_row = figure(
        [bars(colour(0), x=(edges[1:] + edges[:-1]) / 2, y=heights)],
        _("Error of each row"),
        _("Rows far to the right do not fit the pattern of the rest"),
        xaxis=axis(_("Squared distance from the rebuilt row")),
        yaxis=axis(_("Rows")),
    )
    n = scene.fit.rows
    formula = _(
        "mean of ‖x − x̂‖² = (sum of the dropped eigenvalues) × (n − 1) / n = {dropped} × {less} / {n} = {error}",
        dropped=number(error * n / (n - 1)),
        less=n - 1,
        n=n,
        error=number(error),
    )
    tables = [worst_table(scene, errors)]
    return Board([*charts, Chart(by_row)], formula=formula, tables=tables, height=320)
