"""K-Means: centroids and their regions, several starts side by side, and the probe."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.clustering import kmeans, starts
from algorithms.clustering.family import Clustering, unit_rows
from algorithms.clustering.kmeans import KMeansFit
from algorithms.curves import round_scale
from algorithms.params import Settings, Text
from algorithms.sampling import sample_of
from algorithms.text import N_, _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Gesture, Table, number, setting, vector
from ui.charts.marks import GREY, INK, PAPER, Trace, dots, key, spokes, tag
from ui.charts.view import DRAWN_ROWS, View, circles, linear_regions
from ui.labs.clustering import measures
from ui.labs.clustering.algorithms import INIT, UNITS
from ui.labs.clustering.scene import Scene, steady_paints

PROBE = Text(
    "probe",
    N_("New point"),
    N_("Click the chart, or type one number for each prepared column, with commas between."),
    "",
    resets_with=UNITS,
)
COMPARED_STARTS = 6
CROWD = 100  # points
STAR = {"symbol": "star", "size": 19, "color": INK, "line": {"color": PAPER, "width": 1}}


def centre_dots(scene: Scene[Clustering], centres: Array, size: int = 16) -> Trace:
    paints = [scene.colour(each) for each in range(len(centres))]
    marker = {"color": paints, "size": size, "symbol": "x", "line": {"color": INK, "width": 1.5}}
    if len(scene.view.rows) > CROWD:
        # In a crowd of its own colour, a centroid would vanish.
        marker |= {"color": INK, "line": {"color": PAPER, "width": 1.5}}
    return dots(scene.view.project(centres), marker)


def regions(scene: Scene[Clustering], centres: Array) -> list[dict[str, Any]]:
    """Where each centre is the nearest. With cosine distance the centres have equal lengths."""
    if scene.fit.metric == "cosine":
        weights, offsets = centres, np.zeros(len(centres))
    else:
        # Measured from the first centre, so that data far from zero loses no precision.
        weights = centres - centres[0]
        offsets = -(weights**2).sum(axis=1) / 2 - weights @ centres[0]
    return linear_regions(scene.view, weights, offsets, scene.paints[: len(centres)])


def slice_note(view: View) -> str:
    return _("boundaries are a slice through the mean") if view.sliced and view.flat else ""


def canopy_marks(scene: Scene[KMeansFit]) -> list[Trace]:
    params, points = scene.params, kmeans.points_for(scene.data.X, scene.fit.metric)
    found = measures.canopies(points, params["t1"], params["t2"], params["seed"])
    centres = points[[each.row for each in found]]
    return [
        circles(scene.view, centres, params["t1"], GREY, dash="dash")
        | {"name": "T1", "showlegend": True},
        circles(scene.view, centres, params["t2"], INK) | {"name": "T2", "showlegend": True},
    ]


def centres_chart(scene: Scene[Any], *marks: Trace, **layout: Any) -> Chart:
    centres = scene.fit.centres
    traces = [scene.dots(), *marks, centre_dots(scene, centres)]
    traces += [*scene.legend(), key(_("Centroid"), INK, "x")]
    title, shapes = _("Clusters and their boundaries"), regions(scene, centres)
    return Chart(scene.figure(traces, title, slice_note(scene.view), shapes=shapes, **layout), 1.2)


def picture(scene: Scene[KMeansFit]) -> Chart:
    if scene.params["init"] == "canopy":
        return centres_chart(scene, *canopy_marks(scene))
    if scene.params["init"] != "placed" or not scene.view.flat:
        return centres_chart(scene)
    chart = centres_chart(scene, annotations=handles(scene))
    return with_placing(scene, replace(chart, hint=_("drag a ◆, or click to place the nearest")))


def handles(scene: Scene[KMeansFit]) -> list[dict[str, Any]]:
    """The starting centroids, as annotations that can be dragged."""
    font = {"size": 38, "shadow": "0 0 2px black"}
    return [
        tag(at, "◆", name=f"start {each}", font={"color": scene.colour(each), **font})
        for each, at in enumerate(scene.view.project(scene.fit.start))
    ]


def with_placing(scene: Scene[KMeansFit], chart: Chart) -> Chart:
    """Let a drag, or with placed starts a click, move a starting centroid."""
    view, start = scene.view, scene.fit.start

    def put(which: int, at: Array) -> Settings:
        moved = start.copy()
        moved[which] += view.basis @ (at - view.project(start[which]))
        return {"init": "placed", "start_points": starts.write_points(moved)}

    def drag(gesture: Gesture) -> Settings:
        kind, __, which = str(gesture.item).partition(" ")
        return put(int(which), np.array([gesture.x, gesture.y])) if kind == "start" else {}

    def click(gesture: Gesture) -> Settings:
        at = np.array([gesture.x, gesture.y])
        return put(int(np.linalg.norm(view.project(start) - at, axis=1).argmin()), at)

    return replace(
        chart, on_move=drag, on_click=click if scene.params["init"] == "placed" else None
    )


def sse_headline(scene: Scene[Clustering]) -> tuple[str, str]:
    label = _("SSE of the unit points") if scene.fit.metric == "cosine" else _("SSE (inertia)")
    return label, number(scene.fit.metrics["inertia"])


def starts_board(scene: Scene[KMeansFit]) -> Board:
    """Single runs from different seeds, to show the local optima that n_init guards against."""
    params = {name: scene.params[name] for name in ("k", "metric", "max_iter")}
    init = scene.params["init"] if scene.params["init"] in kmeans.RANDOM_STARTS else "random"
    X = sample_of(scene.data.X, DRAWN_ROWS)
    runs = measures.single_runs(X, COMPARED_STARTS, **params, init=init)
    results = [float(run.metrics["inertia"] or 0) for run in runs]
    before = scene.paints[scene.fit.labels[scene.view.rows]]
    step = math.ceil(len(X) / 280)  # few enough points that six charts need no WebGL
    charts = []
    for seed, (run, sse) in enumerate(zip(runs, results, strict=True)):
        own = replace(scene, fit=run, paints=steady_paints(run.labels, params["k"], before))
        labels = np.zeros(len(scene.data.X), dtype=int)
        labels[scene.view.rows] = run.labels
        start, end = scene.view.project(run.start), scene.view.project(run.centres)
        points = own.dots(labels, slice(None, None, step), size=5)
        traces = [points, spokes(start, end, INK, 1, dash="dot"), centre_dots(own, run.centres, 12)]
        title = _("Seed {seed}: SSE {sse}", seed=seed, sse=number(sse))
        note = _("1 in {step} points drawn", step=step) if step > 1 else ""
        drawn = scene.view.figure(traces, title, note, shapes=regions(own, run.centres))
        charts.append(Chart(drawn, on_click=setting(init=init, n_init=1, seed=seed)))
    lowest = sum(sse <= min(results) * 1.001 for sse in results)
    values = {"runs": len(runs), "init": INIT.options[init], "best": number(min(results))}
    sentence = _(
        "The start matters here: the best SSE, {best}, is reached by {lowest} of {runs} starts ({init}), "
        "and the worst ends at {worst}.",
        lowest=lowest,
        worst=number(max(results)),
        **values,
    )
    if lowest == len(runs):
        sentence = _("All {runs} starts ({init}) reach about the same SSE, {best}.", **values)
    sentence += " " + _("Dotted lines show how far each centroid moved.")
    if len(X) < len(scene.data.X):
        sentence += " " + _("These runs use a sample of {rows:,} points.", rows=len(X))
    return Board(charts, sentence=sentence, hint=_("Click a run to use it."), columns=3, height=310)


def probe_board(scene: Scene[Any]) -> Board:
    view, centres, X = scene.view, scene.fit.centres, scene.data.X
    given = starts.parse_points(scene.settings["probe"], X.shape[1])
    probe = given[0] if len(given) else view.lift(view.bounds().mean(axis=1))
    distances = np.linalg.norm(centres - probe, axis=1)
    if scene.fit.metric == "cosine":
        distances = 1 - centres @ unit_rows(probe[None])[0]
    nearest, at = int(distances.argmin()), view.project(probe[None])
    ends = view.project(centres)
    marks = spokes(at, ends, GREY, dash="dot"), spokes(at, ends[nearest], INK, 3), dots(at, STAR)
    chart = centres_chart(scene, *marks, key(_("New point"), INK, "star"))
    rows = [
        [scene.name(each), number(distance, 5), vector(centres[each])]
        for each, distance in enumerate(distances)
    ]
    sentence = _(
        "A new point at {point} would join cluster {name}, whose centroid is the nearest, {distance} away.",
        point=vector(probe),
        name=scene.name(nearest),
        distance=number(distances[nearest]),
    )

    def move(click: Gesture) -> Settings:
        # No finer than a click can aim.
        step = round_scale(float(np.ptp(view.bounds(), axis=1).max()))[1]
        point = view.lift(np.round(np.array([click.x, click.y]) / step) * step)
        return {"probe": starts.write_points(point[None])}

    table = Table([_("Cluster"), _("Distance"), _("Centroid")], rows, [(nearest, 1)])
    return Board(
        [replace(chart, on_click=move)],
        sentence=sentence,
        tables=[table],
        hint=_("Click the chart to move the point."),
        height=440,
    )
