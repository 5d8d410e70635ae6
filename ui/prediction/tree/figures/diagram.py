"""A tree as boxes and branches. Of a large tree, it shows the part around one node."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.text import _
from algorithms.trees.nodes import DecisionTree
from algorithms.work import Array
from datasets import Prepared
from ui.charts.board import Figure, Gesture, number
from ui.charts.marks import (
    ACCENT,
    GREY,
    INK,
    PALETTE,
    PAPER,
    Trace,
    colour,
    dots,
    figure,
    key,
    safe,
    strokes,
    tag,
)
from ui.charts.text import class_labels, shown_length
from ui.prediction.tree.figures import words

COUNTED_CLASSES = 4  # with more, a box gives only its total
SMALL_TYPE, USUAL_WIDTH = 11, 1.25  # in pixels; and the usual type's width, as a multiple
NAME_LETTERS = 18
PHONE_LETTERS = 70  # that fit across a phone, in small type
LABEL_DROP = 0.52  # of a level: how far below a node its branches are named
LOWER = 0.85  # of a level: how far every other leaf of a crowded row hangs down


@dataclass(frozen=True)
class Capacity:
    """How much of a tree a chart has room for."""

    levels: int
    leaves: int
    letters: int  # that fit across it, in small type


SMALL, MEDIUM, LARGE = Capacity(2, 4, 50), Capacity(3, 8, 76), Capacity(3, 8, 100)


@dataclass(frozen=True, eq=False)
class Diagram:
    figure: Figure
    places: dict[int, tuple[float, float]]  # of the nodes that are drawn

    def node_at(self, click: Gesture) -> int:
        offsets = np.array(list(self.places.values())) - (click.x, click.y)
        return list(self.places)[np.hypot(*(offsets * (5, 1)).T).argmin()]


def drawn_leaves(below: dict[int, list[int]]) -> int:
    return 1 + sum(len(each) - 1 for each in below.values())


def opened(tree: DecisionTree, node: int, capacity: Capacity) -> dict[int, list[int]]:
    """The branches drawn under each open node, from the top one. `node` and its own are in sight."""
    path = tree.path(node)

    def branches(parent: int) -> list[int]:
        ranked = sorted(tree.children(parent), key=lambda n: (n not in path, -tree.weight[n]))
        return sorted(ranked[: capacity.leaves])

    needed = [each for each in path if tree.children(each)]
    below = {each: branches(each) for each in needed}
    for start in (-2, -1):
        if len(below) > capacity.levels or drawn_leaves(below) > capacity.leaves:
            below = {each: below[each] for each in needed[start:]}
    waiting = list(below)[:1]
    for each in waiting:
        more = branches(each)
        shallow = tree.depth[each] - tree.depth[waiting[0]] < capacity.levels
        narrow = drawn_leaves(below) + len(more) - 1 <= capacity.leaves
        if each not in below and more and shallow and narrow:
            below[each] = more
        waiting += below.get(each, [])
    return below


def laid_out(
    below: dict[int, list[int]], staggered: bool = False
) -> dict[int, tuple[float, float]]:
    """The leaves stand in order from x = 0, and each parent over its branches, one level up.

    Boxes on one level are at least 1 apart. If `staggered`, every other leaf of a row hangs lower.
    """
    places: dict[int, tuple[float, float]] = {}
    leaves: list[int] = []

    def place(node: int, level: float) -> float:
        if node in below:
            across = [place(each, level + 1) for each in below[node]]
            places[node] = (across[0] + across[-1]) / 2, -level
        else:
            x, y = places[leaves[-1]] if leaves else (-1, -level)
            beside = y == -level
            lowered = staggered and beside and bool(leaves)
            places[node] = x + (1 if beside or staggered else 0.5), -level - LOWER * lowered
            leaves.append(node)
        return places[node][0]

    place(next(iter(below), 0), 0)
    return places


def width_of(places: Mapping[int, tuple[float, float]]) -> float:
    """How many boxes would stand side by side."""
    return 1 + max(x for x, __ in places.values())


def contents(tree: DecisionTree, node: int, counted: bool) -> str:
    """How much of each class a node holds, in the classes' colours."""
    values, weight = tree.values[node], tree.weight[node]
    if np.ndim(values) == 0 or (counted and len(values) > COUNTED_CLASSES):
        return f"n = {weight:,.0f}"
    listed = range(len(values)) if len(values) <= COUNTED_CLASSES else [values.argmax()]
    parts = {k: f"{values[k] * weight:.0f}" if counted else f"{values[k]:.0%}" for k in listed}
    return " / ".join(painted(text, index) for index, text in parts.items())


def painted(text: str, index: int) -> str:
    return f'<span style="color:{PALETTE[index % len(PALETTE)]}"><b>{text}</b></span>'


def question_text(data: Prepared, tree: DecisionTree, first: int, value: float, width: int) -> str:
    """The question of the node whose first branch is `first`, on two lines if longer than `width`."""
    column = tree.column[first]
    if column != tree.column[first + 1]:
        return safe(words.shortened(words.category(data, column)[0], NAME_LETTERS))
    text = words.condition(data, column, value, width=NAME_LETTERS)
    name = (
        words.category(data, column)[0] if words.is_category(data, column) else data.names[column]
    )
    head = words.shortened(name, NAME_LETTERS)
    if len(text) > width and text.startswith(head):
        return f"{safe(head)}<br>{safe(text.removeprefix(head).strip())}"
    return safe(text)


def branch_label(data: Prepared, tree: DecisionTree, node: int) -> str:
    first, second, *__ = tree.children(tree.parent[node])
    if tree.column[first] != tree.column[second]:
        return safe(words.shortened(words.category(data, tree.column[node])[1], 12))
    return words.answer(words.says_yes(data, tree.column[node], tree.above[node]))


def branch_labels(
    data: Prepared, tree: DecisionTree, edges: Mapping[int, Any], font: dict[str, Any]
) -> Trace:
    """One trace, which Plotly draws far faster than annotations. Blank discs break the lines."""
    starts, ends = np.reshape(list(edges.values()), (-1, 2, 2)).transpose(1, 0, 2)
    places = starts + (ends - starts) * LABEL_DROP / (starts - ends)[:, 1:]
    texts = [branch_label(data, tree, child) for child in edges]
    return dots(
        places, {"color": PAPER, "size": 17}, mode="markers+text", text=texts, textfont=font
    )


def diagram(
    data: Prepared,
    tree: DecisionTree,
    criterion: str,
    title: str,
    *notes: object,
    capacity: Capacity = MEDIUM,
    node: int | None = None,
) -> Diagram:
    """The tree's figure, with `node` and the path to it highlighted."""
    below, path = opened(tree, node or 0, capacity), [] if node is None else tree.path(node)
    top = next(iter(below), 0)
    drawn = [top, *(child for each in below.values() for child in each)]
    counts: Array = tree.values[drawn].T * tree.weight[drawn]
    counted = tree.values.ndim == 1 or np.allclose(counts, counts.round(), rtol=0, atol=1e-6)
    heads, measure = headings(data, tree, below, drawn), words.impurity_name(criterion)
    texts = {
        each: f"<b>{head}</b><br>{contents(tree, each, counted)}<br>{measure} {impurity_text(tree, each)}"
        for each, head in heads.items()
    }
    ends = [text for each, text in texts.items() if each not in below]
    needed = width_of(laid_out(below)) * (max(map(letters, ends)) + 2)
    tall = tree.depth[drawn].max() - tree.depth[top] > 2 and "<br>" in "".join(heads.values())
    font: dict[str, Any] = {"color": INK}
    if tall or needed * USUAL_WIDTH > capacity.letters:
        font["size"] = SMALL_TYPE
    else:
        needed *= USUAL_WIDTH
    staggered = needed > min(capacity.letters, PHONE_LETTERS)
    places = laid_out(below, staggered)
    # A staggered box can be wider than its place.
    width, edge = width_of(places), 0.9 if staggered else 0.5
    places = {each: ((x + edge) / (width - 1 + 2 * edge), y) for each, (x, y) in places.items()}
    style: dict[str, Any] = {"font": font, "borderpad": 2, "bgcolor": PAPER}
    boxes = [
        tag(at, texts[each], **style, **border(tree, each, each == node))
        for each, at in places.items()
    ]
    edges = {child: (places[each], places[child]) for each in below for child in below[each]}
    labels = branch_labels(data, tree, edges, font)
    if top:
        places[above := int(tree.parent[top])] = places[top][0], LOWER
        edges[top] = places[above], places[top]
        boxes.append(tag(places[above], _("↑ node {number}", number=above), ACCENT, bgcolor=PAPER))
    lines = [
        strokes(np.reshape([at for n, at in edges.items() if (n in path) == on], (-1, 2, 2)), *pen)
        for on, pen in [(False, (GREY, 1.5)), (True, (INK, 3.5))]
    ]
    hidden = any(len(below[each]) < len(tree.children(each)) for each in below)
    heights = [y for __, y in places.values()]
    lowest, highest = min(*heights, -1.5) - 0.45, max(0.45, max(heights) + 0.2)
    made = figure(
        [*lines, labels, *class_keys(data, tree)],
        title,
        *notes,
        "" if counted else _("shares of the weight"),
        _("largest branches only") if hidden else "",
        xaxis={"visible": False, "range": [0, 1]},
        yaxis={"visible": False, "range": [lowest, highest]},
        annotations=boxes,
        margin={"l": 2, "r": 2, "b": 22},
        uirevision=str((top, title)),
    )
    return Diagram(made, places)


def headings(
    data: Prepared, tree: DecisionTree, below: dict[int, list[int]], drawn: list[int]
) -> dict[int, str]:
    """Each box's first line: a question or a prediction."""
    firsts = [tree.children(each)[0] for each in below]
    thresholds = words.in_units(data, tree.column[firsts], tree.threshold[firsts])
    width = 13 if len(drawn) - len(below) > 5 else 18
    heads = {
        each: question_text(data, tree, first, threshold, width)
        for each, first, threshold in zip(below, firsts, thresholds, strict=True)
    }
    return {each: heads.get(each) or prediction(data, tree, each) for each in drawn}


def prediction(data: Prepared, tree: DecisionTree, node: int) -> str:
    if tree.children(node):
        return _("more…")
    if tree.values.ndim == 1:
        return number(tree.values[node], 3)
    name = data.classes[tree.values[node].argmax()]
    # A bare "1" or "yes" would pass for a count or a branch.
    named = f"{data.recipe.target} = {name}"
    return safe(named if len(named) <= 12 else words.shortened(name, 10))


def letters(text: str) -> int:
    """The length of a box's longest line."""
    return max(shown_length(re.sub("<.*?>", "", line)) for line in text.split("<br>"))


def border(tree: DecisionTree, node: int, chosen: bool) -> dict[str, Any]:
    if chosen or tree.children(node):
        return {"bordercolor": INK if chosen else GREY, "borderwidth": 4 if chosen else 1}
    paint = colour(tree.values[node].argmax()) if tree.values.ndim > 1 else ACCENT
    return {"bordercolor": paint, "borderwidth": 2}


def impurity_text(tree: DecisionTree, node: int) -> str:
    value = tree.impurity[node]
    if tree.values.ndim > 1:
        return f"{value:.2f}" if value else "0"
    # scikit-learn's running sums leave a trace of variance among equal numbers.
    return number(value * (value > 1e-9 * tree.impurity[0]), 2)


def class_keys(data: Prepared, tree: DecisionTree) -> list[Trace]:
    """The legend of the coloured counts."""
    if tree.values.ndim == 1 or len(data.classes) > COUNTED_CLASSES:
        return []
    labels = class_labels(data.recipe.target, data.classes)
    return [key(label, colour(k), "square") for k, label in enumerate(labels)]


def empty_diagram() -> Figure:
    """The place of a tree that has yet to be grown."""
    hidden = {"xaxis": {"visible": False}, "yaxis": {"visible": False}}
    return figure([], _("No tree yet"), **hidden)
