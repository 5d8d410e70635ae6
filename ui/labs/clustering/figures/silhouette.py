"""One point's silhouette, worked out on the main picture."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.clustering.scores import PointSilhouette
from algorithms.params import Settings, Text
from algorithms.sampling import sample_rows
from algorithms.text import N_, _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Gesture, number
from ui.charts.marks import INK, ring_dots, spokes
from ui.charts.text import first_few, fixed
from ui.charts.view import row_names
from ui.labs.clustering import measures
from ui.labs.clustering.scene import Scene

POINT = Text(
    "point",
    N_("Work out the silhouette of"),
    N_("Click a point in the main picture, or type its row number."),
    "",
    resets_with=("dataset", "file", "n_samples"),
)
SPOKES, TERMS = 60, 4


def chosen_row(scene: Scene[Any]) -> int | None:
    """The row of X that the setting names, if it names one."""
    text = scene.settings.get("point", "").strip()
    if not (text.isdecimal() and len(text) < 10):
        return None
    return next(iter(np.flatnonzero(scene.data.rows == int(text) - 1).tolist()), None)


def mean_line(name: str, distances: Array, mean: float) -> str:
    terms = first_few(map(number, distances), TERMS, " + ")
    return f"{name}(i) = ({terms}) / {len(distances):,} = {number(mean)}"


def words(scene: Scene[Any], row: int, found: PointSilhouette) -> tuple[str, str]:
    labels, (name,) = scene.fit.labels, row_names(scene.data, [row])
    if np.isnan(found.a):
        alone = _("Point {name} is alone in its cluster, so its silhouette is 0.", name=name)
        return alone, "s(i) = 0"
    values = {"name": name, "s": fixed(found.value, 2)}
    if found.value < 0:
        verdict = _(
            "Point {name} would fit another cluster better: its silhouette is {s}.", **values
        )
    elif found.value < 0.25:
        verdict = _("Point {name} lies between two clusters: its silhouette is {s}.", **values)
    else:
        verdict = _("Point {name} fits its cluster: its silhouette is {s}.", **values)
    reason = _(
        "Its mean distance is a = {a} within cluster {own} and b = {b} to the next nearest cluster, {rival}.",
        a=number(found.a, 3),
        b=number(found.b, 3),
        own=scene.name(labels[row]),
        rival=scene.name(found.rival),
    )
    mates = (labels == labels[row]) & (np.arange(len(labels)) != row)
    a, b, larger = map(number, (found.a, found.b, max(found.a, found.b)))
    lines = [
        mean_line("a", found.distances[mates], found.a),
        mean_line("b", found.distances[labels == found.rival], found.b),
        f"s(i) = (b − a) / max(a, b) = ({b} − {a}) / {larger} = {number(found.value)}",
    ]
    return f"{verdict} {reason}", "\n".join(lines)


def with_spokes(scene: Scene[Any], chart: Chart, row: int, clusters: list[int]) -> Chart:
    """Ring the point, and join it to some points of these clusters."""
    X, labels, drawn = scene.data.X, scene.fit.labels, scene.view.rows
    at, under, data = scene.view.project(X[[row]]), [], chart.figure["data"]
    for cluster in clusters:
        members = scene.view.points[labels[drawn] == cluster]
        ends = members[sample_rows(len(members), SPOKES)]
        under.append(spokes(at, ends, scene.colour(cluster, 0.5), 1))
    kind = {"type": data[0]["type"], "showlegend": False}
    traces = [*(kind | each for each in under), *data, kind | ring_dots(at, INK, 20, 3)]
    return replace(chart, figure=chart.figure | {"data": traces})


def with_silhouette(scene: Scene[Any], board: Board) -> Board:
    """Let a click on the first chart choose a point, and work out the one that is chosen."""
    (picture, *others), row = board.charts, chosen_row(scene)

    def choose(click: Gesture) -> Settings:
        unchosen = click.item is None or click.item == row
        return {"point": "" if unchosen else str(scene.data.rows[int(click.item)] + 1)}

    if scene.view.flat and not picture.on_click:
        picture = replace(picture, on_click=choose)
        hint = _("Click a point to work out its silhouette.")
        board = replace(board, hint=hint if row is None else _("Click it again to go back."))
    if row is None:
        return replace(board, charts=[picture, *others])
    labels, clusters, formula = scene.fit.labels, [], ""
    sentence = _("This point has no silhouette: it is noise, or there is no second cluster.")
    if found := measures.point_silhouette(scene.data.X, labels, scene.fit.metric, row):
        clusters, (sentence, formula) = [labels[row], found.rival], words(scene, row, found)
    charts = [with_spokes(scene, picture, row, clusters), *others]
    return replace(board, charts=charts, sentence=sentence, formula=formula, formula_below=True)
