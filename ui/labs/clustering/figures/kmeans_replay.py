"""K-Means step by step: assign, move, and again."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from algorithms.clustering.kmeans import KMeansFit, lloyd, points_for, refill, tolerance_for
from algorithms.clustering.scores import squared_offsets
from algorithms.sampling import sample_rows
from algorithms.text import _
from algorithms.work import Array, Work
from ui.charts.board import Board, Chart, thin
from ui.charts.marks import (
    ACCENT,
    GREY,
    INK,
    PAPER,
    Trace,
    axis,
    colour,
    curve,
    dots,
    figure,
    key,
    rule,
    sketch,
    spokes,
)
from ui.charts.view import DRAWN_ROWS
from ui.labs.clustering.figures.kmeans import (
    canopy_marks,
    centre_dots,
    handles,
    regions,
    slice_note,
    with_placing,
)
from ui.labs.clustering.figures.kmeans_arithmetic import Step, by_hand, explain
from ui.labs.clustering.scene import BY_HAND_ROWS, Scene
from ui.runtime.cache import cached

CODE = (
    "centroids = choose_starts(X, k)",
    "while True:",
    "    labels = nearest(X, centroids)",
    "    if no_label_changed(labels):",
    "        return labels",
    "    centroids = [X[labels == j].mean(axis=0)",
    "                 for j in range(k)]",
)
LINES = {"start": 0, "assign": 2, "move": 5}


@cached
def steps(X: Array, start: Array, max_iter: int, spherical: bool) -> Work[list[Step]]:
    drawn, k = sample_rows(len(X), DRAWN_ROWS), len(start)
    before, old = np.full(len(X), -1), start
    found = [Step("start", start, before[drawn], np.zeros(k), np.nan)]
    for move, (centres, labels, sse) in enumerate(
        lloyd(X, start, max_iter, tolerance_for(X), spherical)
    ):
        yield move / (move + 10)
        if move:
            before = refill(before, squared_offsets(X, old, before), k)
            moved_sse = squared_offsets(X, centres, before).sum()
            found.append(
                Step("move", centres, before[drawn].astype(np.int8), np.bincount(before), moved_sse)
            )
        changed = labels != before
        # A starting row is at distance 0 from its centroid, so it is a poor example.
        off_centre = cdist(X[:50], start).min(axis=1) > 0
        example = int((changed if move else off_centre).argmax())
        sizes = np.bincount(labels, minlength=k)
        shown = labels[drawn].astype(np.int8)
        found.append(Step("assign", centres, shown, sizes, sse, int(changed.sum()), example))
        before, old = labels, centres
    return found


def step_title(kind: str) -> str:
    return {
        "start": _("Place the starting centroids"),
        "assign": _("Assign each point to its nearest centroid"),
        "move": _("Move each centroid to the mean of its points"),
    }[kind]


def replay(scene: Scene[KMeansFit]) -> Iterator[Board]:
    view, fit = scene.view, scene.fit
    X = points_for(scene.data.X, fit.metric)
    run = steps(X, fit.start, scene.params["max_iter"], fit.metric == "cosine")
    errors = np.array([step.sse for step in run])
    trail = np.stack([view.project(step.centres) for step in run], axis=1)
    labels = np.full(len(X), -1)
    for index in thin(len(run)):
        step = run[index]
        labels[view.rows] = step.labels
        traces = [scene.dots(labels), *scene.legend()]
        if len(X) <= 100 and index:
            traces.insert(0, spokes(view.points, trail[step.labels, index], GREY, 1))
        if not index and scene.params["init"] == "canopy":
            traces += canopy_marks(scene)
        movable = not index
        if not movable:
            traces += [key(_("Centroid"), INK, "x"), *trail_marks(trail[:, : index + 1 : 2])]
            traces.append(centre_dots(scene, step.centres))
        # The boundaries are those by which the points were last assigned.
        borders = regions(scene, run[index - (step.kind == "move")].centres) if index else []
        borders.append(sketch(trail[:, : index + 1 : 2], INK, 2))
        title = step_title(step.kind)
        note = "" if movable else slice_note(view)
        picture = Chart(
            scene.figure(traces, title, note, shapes=borders, annotations=handles(scene) * movable),
            1.5,
            hint=_("drag a ◆ to start elsewhere") * movable,
        )
        sentence, formula = explain(scene, X, step, last=index == len(run) - 1)
        yield Board(
            [with_placing(scene, picture), falling_chart(errors, index, _("SSE"))],
            sentence=sentence,
            formula=formula,
            tables=[by_hand(scene, X, step)] if len(X) <= BY_HAND_ROWS else [],
            code=CODE,
            line=4 if index == len(run) - 1 else LINES[step.kind],
        )


def trail_marks(trail: Array) -> list[Trace]:
    """Where the centroids stood before each move. `trail` has shape (centroids, places, 2)."""
    if trail.shape[1] < 2:
        return []
    marker = {"color": PAPER, "size": 8, "opacity": 1, "line": {"color": INK, "width": 2}}
    earlier = dots(trail[:, :-1].reshape(-1, 2), marker)
    return [earlier, key(_("Its earlier places"), INK, "circle-open")]


def falling_chart(values: Array, index: int, measure: str) -> Chart:
    """A replay's objective, drawn up to this step."""
    places = np.arange(len(values))
    done = np.column_stack([places, values])[: index + 1]
    shapes = [sketch(done[None, ~np.isnan(done[:, 1])], ACCENT, 3), rule("x", index, color=ACCENT)]
    along = axis(_("Step"), range=[-0.5, len(values) - 0.5])
    if len(values) < 10:
        along["dtick"] = 1
    up = axis(measure, range=[0, 1.05 * np.nanmax(values) or 1])
    whole, title = curve(places, values, colour(-1, 0.5)), _("{measure} by step", measure=measure)
    return Chart(figure([whole], title, xaxis=along, yaxis=up, shapes=shapes))
