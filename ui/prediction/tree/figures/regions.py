"""The regions into which a tree cuts the picture, with one node's highlighted."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.text import _
from algorithms.trees.nodes import DecisionTree
from algorithms.work import Array
from datasets import Prepared
from ui.charts.board import Figure, number
from ui.charts.marks import GREY, INK, Trace, axis, sketch
from ui.charts.view import View, clip
from ui.prediction.figures.boundary import boundary, is_curve, pixel_rows, ranges, split_dots
from ui.prediction.scene import Scene
from ui.prediction.tree.figures import words
from ui.runtime.cache import cached

Polygon = list[tuple[float, float]]
PIXELS = 170
OUTLINED_NODES = 200  # the cuts of later nodes show only as a change of colour


def narrowed(view: View, tree: DecisionTree, node: int, parents: Polygon) -> Polygon:
    """The part of its parent's region that goes to a node."""
    column, side = tree.column[node], 1 if tree.above[node] else -1
    across, up = view.basis[column].tolist()
    offset = float(view.origin[column] - tree.threshold[node])
    return clip(parents, side * across, side * up, side * offset)


def cut_lines(view: View, tree: DecisionTree, frame: Polygon) -> Array:
    polygons, lines = [frame], []
    for node in range(1, min(len(tree), OUTLINED_NODES)):
        parents = polygons[tree.parent[node]]
        polygons.append(narrowed(view, tree, node, parents))
        new = [corner for corner in polygons[node] if corner not in parents]
        if tree.above[node] and len(new) == 2:
            lines.append(new)
    return np.reshape(lines, (-1, 2, 2))


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, at any scale, that is large enough."""
    power = 10 ** np.floor(np.log10(least))
    return float(next(each * power for each in (1, 2, 5, 10) if each * power >= least))


@cached
def own_axes(data: Prepared, view: View) -> dict[str, dict[str, Any]]:
    """Ticks in the data's own units for an axis that shows one column, as the tree's splits are."""
    axes = {}
    for name, direction, ends in zip(("xaxis", "yaxis"), view.basis.T, ranges(view), strict=True):
        column = int(direction.argmax())
        if direction[column] != 1 or view.origin[column] or data.plan.reduce_to:
            continue
        places = np.linspace(ends[0], ends[1], 9)
        values = words.in_units(data, column, places)
        if words.is_category(data, column):
            ticks = {"tickvals": [0, 1], "ticktext": [words.answer(False), words.answer(True)]}
            axes[name] = axis(words.condition(data, column, 0.5), **ticks)
        elif not np.allclose(places, values):
            fine = np.linspace(ends[0], ends[1], 400)
            scale = words.in_units(data, column, fine)
            steps = np.array([round_step(gap) for gap in np.gradient(values)])
            rounded = np.unique((values / steps).round() * steps)
            rounded = rounded[(scale[0] <= rounded) & (rounded <= scale[-1])]
            ticks = {"tickvals": np.interp(rounded, scale, fine).tolist()}
            ticks["ticktext"] = [number(each, 8) for each in rounded]
            axes[name] = axis(data.names[column], **ticks)
    return axes


def regions(
    scene: Scene[Any],
    tree: DecisionTree,
    *notes: object,
    title: str = "",
    node: int = 0,
    points: Iterable[Trace] | None = None,
) -> Figure:
    scene, view = replace(scene, pixels=PIXELS), scene.view
    points = list(split_dots(scene) if points is None else points)
    for trace in points if node else ():
        if "customdata" in trace:
            inside = tree.reaches(node, scene.data.X[trace["customdata"]])
            trace["marker"]["opacity"] = np.where(inside, 0.95, 0.15)
    title = title or (_("Fitted curve") if is_curve(scene) else _("The regions of the tree"))
    drawn = boundary(
        scene, *notes, title=title, output=tree.predict(pixel_rows(scene)), points=points
    )
    layout = drawn["layout"]
    (left, right), (bottom, top) = (
        map(float, layout[name]["range"]) for name in ("xaxis", "yaxis")
    )
    polygon = [(left, bottom), (right, bottom), (right, top), (left, top)]
    # A fitted curve shows its own steps.
    lines = np.zeros((0, 2, 2)) if is_curve(scene) else cut_lines(view, tree, polygon)
    layout["shapes"] = [sketch(lines, GREY, 1)]
    for each in tree.path(node)[1:]:
        polygon = narrowed(view, tree, each, polygon)
    if node and polygon:
        layout["shapes"].append(sketch(np.array([[*polygon, *polygon[:2]]]), INK, 4))
    for name, ticks in own_axes(scene.data, view).items():
        layout[name] |= ticks
    return drawn
