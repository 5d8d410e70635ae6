"""The dendrogram of AGNES or DIANA, coloured like the points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.clustering.tree import TreeFit, count_at, height_for
from algorithms.params import Settings
from algorithms.sampling import sample_rows
from algorithms.text import _, ngettext
from algorithms.work import Array
from ui.charts.board import Chart, Figure, Gesture, number
from ui.charts.marks import ACCENT, PALETTE, axis, colour, dots, figure, rule, safe, sketch
from ui.charts.text import clipped, dotted, fixed
from ui.charts.view import row_names
from ui.labs.clustering import measures
from ui.labs.clustering.algorithms import MOST_CLUSTERS
from ui.labs.clustering.scene import BY_HAND_ROWS, Scene, Votes
from ui.runtime.cache import cached

WHOLE_ROWS = 50  # more rows than this are drawn as branches
BRANCHES = 20
NARROW_LEAVES = 30  # more leaves than this need a wider chart for their names


@dataclass(frozen=True, eq=False)
class Layout:
    leaves: Array  # the nodes along the bottom, from left to right
    sizes: Array  # rows under each
    merges: Array  # the rows of the tree that are drawn
    links: Array  # their outlines, shape (merges, 4, 2)


@cached
def layout_of(tree: Array, branches: int) -> Layout:
    rows = len(tree) + 1
    first = 0 if rows <= WHOLE_ROWS else max(rows - branches, 0)
    leaves, waiting = [], [2 * rows - 2]
    while waiting:
        if (node := waiting.pop()) < rows + first:
            leaves.append(node)
        else:
            waiting += tree[node - rows, 1::-1].astype(int).tolist()
    places = {node: (float(x), 0.0) for x, node in enumerate(leaves)}
    links = []
    for merge in range(first, rows - 1):
        left, right = (places[int(child)] for child in tree[merge, :2])
        height = tree[merge, 2]
        links.append([left, (left[0], height), (right[0], height), right])
        places[rows + merge] = (left[0] + right[0]) / 2, height
    sizes = np.concatenate([np.ones(rows), tree[:, 3]]).astype(int)[leaves]
    return Layout(
        np.array(leaves), sizes, np.arange(first, rows - 1), np.reshape(links, (-1, 4, 2))
    )


def layout_for(scene: Scene[TreeFit]) -> Layout:
    return layout_of(scene.fit.tree, BRANCHES if scene.fit.count <= BRANCHES else 100)


def width_for(tree: Array) -> float:
    return 2.6 if NARROW_LEAVES < len(tree) + 1 <= WHOLE_ROWS else 1


def tree_figure(
    scene: Scene[TreeFit],
    paint_of: Callable[[Array], Array],
    shown: Array | slice = slice(None),
    shapes: Sequence[dict[str, Any]] = (),
    note: str = "",
    cut: bool = True,
    named: int = WHOLE_ROWS,
) -> Figure:
    """`paint_of` gives the colours of nodes. `shown` picks among the merges of the layout.

    With more than `named` leaves there is no room for their names.
    """
    tree, layout = scene.fit.tree, layout_for(scene)
    rows = len(tree) + 1
    links, paints = layout.links[shown], paint_of(rows + layout.merges[shown])
    top = max(height_for(tree, 1), scene.fit.height) * 1.05 or 1
    # Each leaf has a foot, or a cluster that is a single branch would show no colour.
    feet = np.column_stack([np.arange(len(layout.leaves)), np.zeros(len(layout.leaves))])
    outline = np.array([(-0.15, 0), (0.15, 0), (0.15, -top / 150), (-0.15, -top / 150)])
    links = np.vstack([links, feet[:, None] + outline])
    paints = np.append(paints, paint_of(layout.leaves))
    # Shapes only, and always as many, so that a move of the cut leaves the axes alone.
    lines = [sketch(links[paints == each], colour(each), 2) for each in range(-1, len(PALETTE))]
    if len(layout.leaves) == rows:
        names = row_names(scene.data, sample_rows(len(scene.data.X), rows)[layout.leaves])
        ticks, title = [safe(clipped(name, 14)) for name in names], _("Each point")
    else:
        ticks, title = [f"{size:,}" for size in layout.sizes], _("Points in each branch")
        note = dotted(_("the top {n} branches", n=len(layout.leaves)), note)
    longest = max(map(len, ticks))
    crowded = len(ticks) * (longest + 1) > 50
    bottom = axis(title, range=[-1, len(ticks)], showgrid=False, zeroline=False)
    if len(ticks) <= named:
        bottom |= {"tickvals": feet[:, 0].tolist(), "ticktext": ticks, "tickangle": -90 * crowded}
        bottom["tickfont"] = {"size": 12 if crowded else 14}
    else:
        bottom["visible"] = False
    return figure(
        [dots(feet, {"opacity": 0})],
        _("Dendrogram"),
        note,
        xaxis=bottom,
        margin={"b": max(70, 40 + 6 * longest)},
        yaxis=axis(_("Height"), range=[-top / 40, top]),
        shapes=[*lines, *shapes, *[rule("y", scene.fit.height, color=ACCENT)] * cut],
    )


def clear_cut(scene: Scene[TreeFit]) -> int | None:
    fit = scene.fit
    return measures.clear_cut(scene.data.X, fit.tree, scene.params.get("linkage"), fit.metric)


def advice(scene: Scene[TreeFit]) -> Votes:
    return {_("Dendrogram"): clear_cut(scene)}


def divisive_headline(scene: Scene[TreeFit]) -> tuple[str, str]:
    return _("Divisive coefficient"), fixed(scene.fit.metrics["divisive_coefficient"], 2)


def diagnosis(scene: Scene[TreeFit]) -> tuple[Chart, str]:
    fit = scene.fit
    note = _("of a sample of {rows:,}", rows=fit.sample) if fit.sample else ""
    drawn = tree_figure(scene, lambda nodes: scene.paints[fit.node_labels[nodes]], note=note)

    def set_cut(click: Gesture) -> Settings:
        if scene.params["cut"] == "k":
            return {"k": min(count_at(fit.tree, click.y), MOST_CLUSTERS)}
        return {"height": float(f"{max(click.y, 0):.3g}")}

    sentence = ngettext(
        "Cutting at height {height} leaves {n:,} cluster.",
        "Cutting at height {height} leaves {n:,} clusters.",
        fit.count,
        height=number(fit.height, 3),
    )
    if count_at(fit.tree, fit.height) != fit.count:
        sentence = _(
            "Several merges share the height {height}, so no cut by height gives exactly {k} clusters; "
            "the last merges were undone.",
            height=number(fit.height, 3),
            k=fit.count,
        )
    if k := clear_cut(scene):
        sentence += " " + _(
            "The clearest cut is at k = {k}, where the next merge is {factor} times as high as the last.",
            k=k,
            factor=fixed(fit.tree[1 - k, 2] / fit.tree[-k, 2], 1),
        )
    elif len(fit.tree) >= BY_HAND_ROWS:  # fewer points are no evidence either way
        sentence += " " + _("No cut of this tree stands out.")
    if fit.seconds and len(fit.tree) >= 5_000:
        sentence += " " + _(
            "Merging {rows:,} points took {seconds} s.",
            rows=len(fit.tree) + 1,
            seconds=number(fit.seconds, 2),
        )
    width, hint = width_for(fit.tree), _("click to move the cut")
    return Chart(drawn, width, on_click=set_cut, hint=hint, main=width > 1), sentence
