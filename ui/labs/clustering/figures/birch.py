"""BIRCH: subclusters as circles, the CF tree, and the rows arriving one by one."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.clustering import birch
from algorithms.clustering.birch import BirchFit, CFTree
from algorithms.sampling import origin_of
from algorithms.text import _
from algorithms.work import Array, Work
from ui.charts.board import Board, Chart, Table, number, thin, vector
from ui.charts.marks import (
    ACCENT,
    GREY,
    INK,
    PAPER,
    Trace,
    axis,
    colours,
    dots,
    figure,
    key,
    sketch,
    strokes,
)
from ui.charts.view import rings, row_names
from ui.labs.clustering.scene import BY_HAND_ROWS, Scene
from ui.runtime.cache import cached

DRAWN_SUBCLUSTERS = 150
REPLAYED_ROWS = 60  # few, as each frame holds a whole tree
CODE = (
    "for x in X:",
    "    leaf = tree.nearest_subcluster(x)",
    "    if leaf and radius(leaf + x) <= threshold:",
    "        leaf.add(x)",
    "    else:",
    "        tree.add_subcluster(x)",
    "        tree.split_full_nodes()",
    "labels = ward(tree.subclusters, k)",
)


def feature(tree: CFTree, entry: int) -> str:
    return f"({tree.N[entry]}, {vector(tree.LS[entry])}, {number(tree.SS[entry], 5)})"


def largest_leaves(tree: CFTree) -> Array:
    return np.sort(tree.leaves[np.argsort(-tree.N[tree.leaves], kind="stable")[:DRAWN_SUBCLUSTERS]])


def features_on_hover(tree: CFTree, entries: Array) -> Trace:
    return {
        "hovertext": np.array([f"(N, LS, SS) = {feature(tree, each)}" for each in entries]),
        "hoverinfo": "text",
    }


def subcluster_chart(
    scene: Scene[BirchFit], tree: CFTree, points: Trace, title: str, *marks: Trace
) -> Chart:
    shown = largest_leaves(tree)
    centres = tree.centres[shown]
    middles = dots(
        scene.view.project(centres), {"color": INK, "size": 5}, **features_on_hover(tree, shown)
    )
    wide = tree.N[shown] > 1
    outlines = rings(scene.view, centres[wide], tree.radii[shown][wide], corners=14)
    traces = [points, middles, *marks, *([] if scene.view.flat else [strokes(outlines, INK, 1)])]
    shapes = [sketch(outlines, INK, 1)] if scene.view.flat else []
    note = _("hover over a centre to see its (N, LS, SS)")
    if len(shown) < len(tree.leaves):
        note = _("the {n} largest subclusters drawn", n=len(shown))
    return Chart(scene.figure(traces, title, note, shapes=shapes), 1.2)


def picture(scene: Scene[BirchFit]) -> Chart:
    return subcluster_chart(
        scene, scene.fit.tree, scene.dots(), _("Subclusters and clusters"), *scene.legend()
    )


def headline(scene: Scene[BirchFit]) -> tuple[str, str]:
    return _("Subclusters"), f"{len(scene.fit.leaf_labels):,}"


def places_of(tree: CFTree) -> tuple[Array, Array, Array]:
    """Where each entry hangs, the lines to the parents, and the entries few enough to draw."""
    across = np.zeros(len(tree.N) + 1)
    across[tree.leaves] = (np.arange(len(tree.leaves)) + 0.5) / len(tree.leaves)
    parents = tree.parents % len(across)  # the root comes last
    for depth in reversed(range(tree.depths.max() + 1)):
        level = tree.depths == depth
        counts = np.bincount(parents[level], minlength=len(across))
        sums = np.bincount(parents[level], across[:-1][level], len(across))
        np.divide(sums, counts, out=across, where=counts > 0)
    places = np.column_stack([across, np.append(tree.depths + 1, 0)]).astype(np.float32)
    shown = np.arange(len(tree.N))
    while len(shown) > 2 * DRAWN_SUBCLUSTERS:
        shown = shown[tree.depths[shown] < tree.depths[shown].max()]
    return places[shown], np.stack([places[shown], places[parents[shown]]], axis=1), shown


def tree_axes(tree: CFTree) -> dict[str, Any]:
    down = axis(_("Level"), range=[tree.depths.max() + 1.3, -0.2], dtick=1, zeroline=False)
    return {"xaxis": {"visible": False, "range": [-0.03, 1.03]}, "yaxis": down}


def growing_tree(tree: CFTree, whole: CFTree) -> Chart:
    """The tree so far, drawn as lines only on the final axes to keep the replay quick."""
    lines = sketch(places_of(tree)[1].astype(float), GREY)
    root = dots(np.zeros((1, 2)), {"opacity": 0})
    note = _("each line leads to an entry; the lowest are the subclusters")
    return Chart(figure([root], _("CF tree"), note, shapes=[lines], **tree_axes(whole)))


def tree_chart(tree: CFTree, leaf_paints: Array) -> Chart:
    """Each entry is as large as the rows that it holds."""
    (places, lines, shown), paints = places_of(tree), np.full(len(tree.N), -1)
    paints[tree.leaves] = leaf_paints
    sizes = (6 + 22 * np.sqrt(tree.N[shown] / tree.N[tree.depths == 0].sum())).astype(np.uint8)
    style = {"size": sizes, "opacity": 1, "line": {"color": PAPER, "width": 0.5}}
    marker = colours(paints[shown]) | style
    traces = [strokes(lines, GREY, 1), dots(places, marker, **features_on_hover(tree, shown))]
    note = (
        _("each dot is an entry; the lowest are the subclusters")
        if len(shown) == len(tree.N)
        else _("upper levels only")
    )
    return Chart(figure(traces, _("CF tree"), note, **tree_axes(tree)))


def diagnosis(scene: Scene[BirchFit]) -> tuple[Chart, str]:
    fit = scene.fit
    sentence = _(
        "One pass summarises {rows:,} points as {count:,} subclusters, "
        "which Ward's method then merges down to k = {k}.",
        rows=len(fit.labels),
        count=len(fit.leaf_labels),
        k=scene.params["k"],
    )
    sentence += " " + _(
        "In that merging, each subcluster counts once, however many points it holds."
    )
    chart = tree_chart(fit.tree, scene.paints[fit.leaf_labels])
    return chart, str(fit.notes[0]) if fit.notes else sentence


@cached
def arrivals(X: Array, threshold: float, branching_factor: int) -> Work[dict[int, CFTree]]:
    """The tree just before and just after each replayed row, by the number of rows in it."""
    stops = {row + after for row in thin(len(X), REPLAYED_ROWS) for after in (0, 1)}
    trees, origin = {}, origin_of(X)
    for done, model in birch.feed(X, threshold, branching_factor, sorted(stops)):
        yield done / len(X)
        if done in stops:
            trees[done] = birch.snapshot(model, origin)
    return trees


def replay(scene: Scene[BirchFit]) -> Iterator[Board]:
    X, view = scene.data.X, scene.view
    trees = arrivals(X, scene.params["threshold"], scene.params["branching_factor"])
    for row in thin(len(X), REPLAYED_ROWS):
        tree = trees[row + 1]
        sizes = np.where(view.rows <= row, view.marker_size(), 0).astype(np.uint8)
        points = scene.dots(np.full(len(X), -1), size=sizes, line={"width": 0})
        star = {"symbol": "star", "size": 18, "color": ACCENT}
        newest = dots(view.project(X[[row]]), star), key(_("Newest point"), ACCENT, "star")
        title = _("{n:,} of {rows:,} points have arrived", n=row + 1, rows=len(X))
        sentence, formula, line = explain(scene, row, trees.get(row), tree)
        points_chart = subcluster_chart(scene, tree, points, title, *newest)
        yield Board(
            [points_chart, growing_tree(tree, scene.fit.tree)],
            sentence=sentence,
            formula=formula,
            tables=by_hand(scene, tree),
            code=CODE,
            line=line,
        )
    yield Board(
        [picture(scene), diagnosis(scene)[0]],
        sentence=_(
            "Ward's method merges the subclusters, and each point follows its nearest subcluster. This is the result."
        ),
        formula=f"{len(X):,} → {len(scene.fit.leaf_labels):,} → {scene.fit.count}",
        tables=by_hand(scene, scene.fit.tree),
        code=CODE,
        line=7,
    )


def explain(
    scene: Scene[BirchFit], row: int, before: CFTree | None, after: CFTree
) -> tuple[str, str, int]:
    """The sentence, the arithmetic and the line of code for one arrival."""
    point, (name,) = scene.data.X[row], row_names(scene.data, [row])
    threshold = scene.params["threshold"]
    own = f"(1, {vector(point)}, {number(point @ point, 5)})"
    if before is None:
        sentence = _(
            "The first point starts a subcluster: its count N, its sum LS and its sum of squares SS."
        )
        return sentence, f"(N, LS, SS) = {own}", 5
    entry = before.nearest_leaf(point)
    N, LS, SS = before.N[entry] + 1, before.LS[entry] + point, before.SS[entry] + point @ point
    radius = before.radius_with(entry, point)
    absorbed = len(after.leaves) == len(before.leaves)
    line = 3 if absorbed else 5
    if absorbed:
        sentence = _(
            "Point {name} joins the subcluster that the tree leads it to, whose radius stays within the "
            "threshold.",
            name=name,
        )
    else:
        sentence = _(
            "Point {name} starts a new subcluster, because joining would push the radius over the threshold.",
            name=name,
        )
    if len(after.N) - len(after.leaves) > len(before.N) - len(before.leaves):
        sentence += " " + _("Its node is now too full, and splits in two.")
        line = 6
    formula = (
        f"(N, LS, SS) = {feature(before, entry)} + {own}\n= ({N}, {vector(LS)}, {number(SS, 5)})\n"
        f"R = √[SS/N − ‖LS/N‖²] = √[{number(SS / N, 6)} − {number(LS @ LS / N**2, 6)}]"
        f" = {number(radius)} {'≤' if absorbed else '>'} {threshold:g}"
    )
    return sentence, formula, line


def by_hand(scene: Scene[BirchFit], tree: CFTree) -> list[Table]:
    if len(scene.data.X) > BY_HAND_ROWS:
        return []
    rows = [
        [str(tree.N[at]), vector(tree.LS[at]), number(tree.SS[at], 5), number(tree.radii[at], 3)]
        for at in tree.leaves
    ]
    return [Table(["N", "LS", "SS", _("Radius")], rows, title=_("Subclusters"))]
