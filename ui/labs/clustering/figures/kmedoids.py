"""K-Medoids: the medoids, and their building and swapping step by step."""

from collections.abc import Iterator

import numpy as np

from algorithms.clustering import kmedoids
from algorithms.clustering.family import SCIPY_METRIC
from algorithms.clustering.kmeans import assign
from algorithms.clustering.kmedoids import PAMFit
from algorithms.sampling import sample_rows
from algorithms.text import _, listed
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table, number, thin
from ui.charts.marks import GREY, INK, Trace, dots, key, spokes, strokes
from ui.charts.text import first_few
from ui.charts.view import row_names
from ui.labs.clustering import measures
from ui.labs.clustering.figures.kmeans import STAR
from ui.labs.clustering.figures.kmeans_replay import falling_chart
from ui.labs.clustering.scene import BY_HAND_ROWS, Scene

CODE = (
    "medoids = []",
    "while len(medoids) < k:",
    "    medoids.append(best_addition(X, medoids))",
    "while swap := best_swap(X, medoids):",
    "    medoids[swap.place] = swap.point",
    "labels = nearest(X, medoids)",
)


def medoid_chart(
    scene: Scene[PAMFit], medoids: list[int], labels: Array, title: str, *marks: Trace
) -> Chart:
    view, at = scene.view, scene.view.project(scene.data.X[medoids])
    links = [spokes(view.points, at[labels], GREY, 1)] if view.total <= 100 else []
    traces = [*links, scene.dots(labels), *marks, dots(at, STAR), *scene.legend()]
    return Chart(scene.figure([*traces, key(_("Medoid"), INK, "star")], title), 1.2)


def picture(scene: Scene[PAMFit]) -> Chart:
    return medoid_chart(
        scene, scene.fit.history[-1], scene.fit.labels, _("Clusters and their medoids")
    )


def headline(scene: Scene[PAMFit]) -> tuple[str, str]:
    return _("Total distance"), number(scene.fit.metrics["total_distance"])


def replay(scene: Scene[PAMFit]) -> Iterator[Board]:
    X, history, k = scene.data.X, scene.fit.history, scene.params["k"]
    rows = sample_rows(len(X), kmedoids.ROW_LIMIT)
    distances = measures.distances(X[rows], scene.fit.metric)
    places = [np.searchsorted(rows, medoids).tolist() for medoids in history]
    totals = np.array([distances[each].min(axis=0).sum() for each in places])
    for index in thin(len(history) + 1):
        step = min(index, len(history) - 1)
        medoids, marks = history[step], []
        new = next(row for row in medoids if not step or row not in history[step - 1])
        (name,) = row_names(scene.data, [new])
        nearest = distances[places[step]].min(axis=0)
        terms = first_few((number(each, 3) for each in nearest), 8, " + ")
        formula = f"Σ d(x, m) = {terms} = {number(totals[step], 6)}"
        if 0 < index < len(history):
            now, before = totals[step], totals[step - 1]
            change = f"{number(now, 6)} − {number(before, 6)} = {number(now - before)}"
            formula += f"\n{_('Change')} = {change}"
        if index == len(history):
            title, line = _("Result"), 5
            sentence = _("No swap lowers the total distance any more. This is the result.")
        elif step < k:
            title, line = _("Build {n} of {k}", n=step + 1, k=k), 2
            sentence = _(
                "Point {name} becomes a medoid, because no other point leaves a lower total distance.",
                name=name,
            )
        else:
            old = history[step - 1][medoids.index(new)]
            title, line = _("Swap {n}", n=step + 1 - k), 4
            sentence = _(
                "Of all swaps, replacing medoid {old} by point {name} lowers the total distance most.",
                old=row_names(scene.data, [old])[0],
                name=name,
            )
            marks = [strokes(scene.view.project(X[[old, new]])[None], INK, 3, dash="dot")]
        formula += "\n" + _("Medoids: {rows}", rows=listed(row_names(scene.data, medoids)))
        labels = np.zeros(len(X), dtype=int)
        drawn = scene.view.rows
        labels[drawn] = assign(X[drawn], X[medoids], SCIPY_METRIC[scene.fit.metric])[0]
        measure = _("Total distance of the sample") if scene.fit.sample else _("Total distance")
        chart = medoid_chart(scene, medoids, labels, title, *marks)
        yield Board(
            [chart, falling_chart(totals, step, measure)],
            sentence=sentence,
            formula=formula,
            tables=[by_hand(scene, distances, index)] if len(X) <= BY_HAND_ROWS else [],
            code=CODE,
            line=line,
        )


def by_hand(scene: Scene[PAMFit], distances: Array, index: int) -> Table:
    """The total distance that each possible move would leave, with the chosen one marked."""
    history = scene.fit.history
    before = history[index - 1] if index else []
    names = row_names(scene.data, range(len(distances)))
    if index < scene.params["k"]:
        totals = np.array(
            [[distances[[*before, row]].min(axis=0).sum()] for row in range(len(names))]
        )
        header, title = [_("Add point"), _("Total distance")], ""
    else:
        totals = kmedoids.totals_after_swaps(distances, before)
        header = [_("Bring in"), *(_("for {name}", name=names[each]) for each in before)]
        title = _("Total distance after each move")
    others = [row for row in range(len(names)) if row not in before]
    after = history[min(index, len(history) - 1)]
    marked = [
        (others.index(row), 1 + place * (len(before) == len(after)))
        for place, row in enumerate(after)
        if row in others
    ]
    rows = [[names[row], *map(number, totals[row])] for row in others]
    return Table(header, rows, marked, title)
