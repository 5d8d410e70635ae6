"""The picture of the scores, in one, two or three dimensions, coloured by any column."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from algorithms.params import Choice, Param
from algorithms.sampling import sample_rows
from algorithms.text import N_, _, listed
from algorithms.work import Array
from datasets import Prepared
from datasets.preparation.pipeline import label
from ui.charts.board import Chart, Figure, percent
from ui.charts.marks import GREY, PALETTE, Trace, axis, colour, colours, figure, key, safe
from ui.charts.text import class_labels, clipped
from ui.charts.view import AXIS_HELP, DRAWN_ROWS, View, camera, name_tags, row_dots
from ui.labs.reduction.scene import DRAWN_AXES, Scene, drawn_scores
from ui.runtime.cache import cached

TIED = ("dataset", "file")
WIDE, NARROW = 0.95, 1.25  # how far the camera stands from one of two charts, and one of three


def view_params(data: Prepared, most: int, up: str) -> list[Param]:
    kinds = {"auto": N_("2-D, or 1-D for one component")}
    kinds |= {"1d": N_("1-D"), "2d": N_("2-D"), "3d": N_("3-D")}
    columns = {name: name for name, kind in data.dataset.kinds.items() if kind != "empty"}
    numbers = {str(each): str(each) for each in range(1, min(max(most, 2), DRAWN_AXES) + 1)}
    best = {"best": N_("The component that best separates the colours")}
    return [
        Choice("view", N_("View"), N_("Changes only the picture of the scores."), "auto", kinds),
        Choice(
            "colour",
            N_("Colour by"),
            N_("Any column, whether or not the model sees it."),
            data.recipe.target or "",
            {"": N_("Nothing"), **columns},
            resets_with=(*TIED, "target"),
        ),
        Choice("x", N_("Component across"), AXIS_HELP, "1", numbers, resets_with=TIED),
        Choice(
            "y", N_("Component up"), AXIS_HELP, up, best | numbers, resets_with=(*TIED, "algorithm")
        ),
    ]


@dataclass(frozen=True, eq=False)
class Paint:
    """The colours of the drawn rows."""

    marker: dict[str, Any]
    levels: tuple[str, ...] = ()
    codes: Array | None = None  # places in `levels`, or -1 for a missing or rare value
    column: str = ""

    def only(self, rows: Array) -> dict[str, Any]:
        """The marker for some of the drawn rows."""
        shades = self.marker["color"]
        return self.marker | ({} if isinstance(shades, str) else {"color": shades[rows]})

    def legend(self) -> list[Trace]:
        labels = class_labels(self.column, self.levels)
        keys = [key(text, colour(index)) for index, text in enumerate(labels)]
        if self.codes is not None and (self.codes < 0).any():
            keys.append(key(_("Other"), GREY))
        return keys if len(self.levels) <= len(PALETTE) else []


@cached
def paint_by(data: Prepared, column: str | None) -> Paint:
    rows = sample_rows(len(data.X), DRAWN_ROWS)
    if not column:
        return Paint({"color": colour(0)})
    if column == data.recipe.target and data.classes and data.y is not None:
        return Paint(colours(data.y[rows]), data.classes, data.y[rows], column)
    values = data.dataset.frame[column].iloc[data.rows[rows]]
    if pd.api.types.is_datetime64_any_dtype(values):
        values = values.dt.year + (values.dt.dayofyear - 1) / 366
    amounts = data.dataset.task_of(column) != "classes" or values.nunique() > len(PALETTE)
    if amounts and pd.api.types.is_numeric_dtype(values):
        title = {"text": safe(clipped(column, 24)), "side": "right"}
        bar = {"title": title, "thickness": 8, "xpad": 2}
        shades = values.replace([np.inf, -np.inf], np.nan).to_numpy(float)
        ends = {"cmin": pd.Series(shades).min(), "cmax": pd.Series(shades).max()}
        return Paint(
            {"color": shades, "colorscale": "Viridis", "colorbar": bar, "showscale": True} | ends
        )
    levels = values.value_counts().index[: len(PALETTE)].sort_values()
    codes = levels.get_indexer(values)
    return Paint(colours(codes), tuple(map(label, levels)), codes, column)


def paint_of(scene: Scene[Any]) -> Paint:
    return paint_by(scene.data, scene.settings.get("colour", scene.data.recipe.target))


def separating_axis(scene: Scene[Any], across: int) -> int:
    """The kept axis, other than `across`, whose variance the colours explain the most of."""
    paint, scores = paint_of(scene), pd.DataFrame(drawn_scores(scene)[1][:, : scene.count])
    if isinstance(paint.marker["color"], str) or scene.count < 3:
        return 1
    if paint.codes is None:
        explained = scores.assign(shade=paint.marker["color"]).corr()["shade"].iloc[:-1] ** 2
    else:
        explained = scores.groupby(paint.codes).transform("mean").var() / scores.var()
    return int(explained.fillna(0).drop(across, errors="ignore").idxmax())


def shown_axes(scene: Scene[Any], size: int = 0) -> list[int]:
    """Which axes the picture has, counted from 0."""
    there = min(len(scene.fit.values), DRAWN_AXES)
    size = size or {"1d": 1, "2d": 2, "3d": 3}.get(scene.settings.get("view", ""), 0)
    across, up = int(scene.settings.get("x", 1)) - 1, scene.settings.get("y", 2)
    wanted = [across, separating_axis(scene, across) if up == "best" else int(up) - 1, 0, 1, 2]
    return [each for each in dict.fromkeys(wanted) if each < there][: size or min(scene.count, 2)]


def score_view(scene: Scene[Any], shown: list[int], scores: Array | None = None) -> View:
    """A view whose data are the kept scores. Along a single axis, rows are scattered in height.

    `scores` replace those of the drawn rows.
    """
    rows = sample_rows(len(scene.data.X), DRAWN_ROWS)
    scores = drawn_scores(scene)[1] if scores is None else scores
    names = scene.fit.names(max(shown) + 1)
    titles = [
        names[each] + f" ({percent(scene.fit.shares[each])})" * scene.fit.has_shares
        for each in shown
    ]
    points = scores[:, shown]
    basis = np.zeros((scene.count, max(len(shown), 2)))
    for place, each in enumerate(shown):
        basis[each : each + 1, place] = 1
    if len(shown) == 1:
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(rows)) * (len(rows) > 12)
        points = np.column_stack([points, jitter])
        titles.append("")
    caption = None
    if scene.settings.get("y") == "best" and len(shown) == 2 and shown[1] > 1:
        caption = N_("{name} is shown because it best separates the colours", name=names[shown[1]])
    if dropped := [names[each] for each in shown if each >= scene.count]:
        caption = N_("not kept: {names}", names=listed(dropped))
    revision = str((scene.data.key, scene.key[1:], shown))
    return View(
        key=revision,
        origin=np.zeros(scene.count),
        basis=basis,
        titles=tuple(titles),
        rows=rows,
        points=points,
        total=len(scene.data.X),
        caption=caption,
        revision=revision,
    )


def painted_dots(scene: Scene[Any], view: View) -> list[Trace]:
    """The rows and their legend. Test rows are hollow."""
    paint = paint_of(scene)
    if not len(scene.data.test):
        return [row_dots(scene.data, view, paint.marker), *paint.legend()]
    tested = np.isin(view.rows, scene.data.test)
    hollow = {"symbol": "circle-open", "showscale": False, "opacity": 1}
    return [
        row_dots(scene.data, view, paint.only(~tested), ~tested),
        row_dots(scene.data, view, paint.only(tested) | hollow, tested),
        *paint.legend(),
        key(_("Test point"), GREY, "circle-open"),
    ]


def score_figure(
    scene: Scene[Any],
    view: View,
    title: str,
    over: Iterable[Trace] = (),
    note: str = "",
    wide: bool = False,
    **layout: Any,
) -> Figure:
    traces = [*painted_dots(scene, view), *over]
    layout["annotations"] = [*name_tags(scene.data, view), *layout.get("annotations", ())]
    if view.titles[1]:
        # Only a view of one column hides its second axis, and this one has two to show.
        drawn = replace(view, basis=np.eye(len(view.titles))).figure(traces, title, note, **layout)
        if not scene.fit.has_shares:  # the units of a map mean nothing
            for name in ("xaxis", "yaxis"):
                drawn["layout"][name]["visible"] = False
            drawn["layout"]["margin"] = {"l": 8, "b": 40}
        if not view.flat:
            drawn["layout"]["scene"]["camera"] = camera(WIDE if wide else NARROW)
        return drawn
    low, high = view.points[:, 0].min(), view.points[:, 0].max()
    pad = 0.08 * (high - low) or 1
    return figure(
        traces,
        title,
        note or str(view.caption or _("One axis; height only keeps the points apart")),
        xaxis=axis(view.titles[0], range=[low - pad, high + pad], zeroline=False),
        yaxis={"visible": False, "range": [-0.6, 0.6], "fixedrange": True},
        uirevision=view.revision,
        margin={"l": 16},
        **layout,
    )


def scores_chart(scene: Scene[Any], title: str, width: float = 1) -> Chart:
    return Chart(score_figure(scene, score_view(scene, shown_axes(scene)), title), width)
