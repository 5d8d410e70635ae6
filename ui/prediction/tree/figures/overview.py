"""The first view: the regions, the tree that cuts them, and its error by size."""

import numpy as np

from algorithms.params import Settings
from algorithms.text import _, ngettext
from ui.charts.board import Board, Chart, Gesture
from ui.charts.view import NAMED_ROWS
from ui.prediction.figures.findings import joined, standing
from ui.prediction.tree.figures import words
from ui.prediction.tree.figures.diagram import LARGE, MEDIUM, Capacity, diagram
from ui.prediction.tree.figures.regions import regions
from ui.prediction.tree.figures.size import size_chart, size_finding
from ui.prediction.tree.figures.splitting import gain_bars, node_rows, split_sentence
from ui.prediction.tree.scene import (
    Grown,
    by_alpha,
    by_depth,
    chosen_node,
    has_path,
    node_of,
    own_split,
)
from ui.prediction.tree.settings import only_categories


def linked_charts(scene: Grown, node: int, capacity: Capacity) -> list[Chart]:
    """The regions and the tree. A click on either highlights a node in both."""
    data, tree = scene.data, scene.model.tree
    drawn = diagram(
        data, tree, scene.model.criterion, _("The tree"), capacity=capacity, node=node or None
    )

    def pick_node(click: Gesture) -> Settings:
        return {"node": drawn.node_at(click)}

    def pick_region(click: Gesture) -> Settings:
        at = scene.view.lift(np.array([[click.x, click.y]]))
        leaf = int(tree.apply(at if click.item is None else data.X[[int(click.item)]])[0])
        return {"node": 0 if leaf == node else leaf}

    branches = Chart(drawn.figure, 1.3, on_click=pick_node, hint=_("click a node to open it"))
    if only_categories(data):  # their 0/1 columns have no regions worth drawing
        return [branches]
    return [
        Chart(regions(scene, tree, node=node), on_click=pick_region, hint=_("click a region")),
        branches,
    ]


def node_sentence(scene: Grown, node: int) -> str:
    tree, count = scene.model.tree, len(node_rows(scene, node))
    if node:
        holds = ngettext(
            "Node {number} holds the {n:,} training row where {rule}.",
            "Node {number} holds the {n:,} training rows where {rule}.",
            count,
            number=node,
            rule=words.rule_of(scene.data, tree, node),
        )
    else:
        holds = _("The root holds all {count:,} training rows.", count=count)
    if tree.children(node):
        return holds
    value = tree.values[node].argmax() if scene.n_classes else tree.values[node]
    return joined(holds, _("It is a leaf, and predicts “{value}”.", value=scene.label(value)))


def shape_sentence(scene: Grown) -> str:
    tree = scene.model.tree
    if len(tree) == 1:
        return _("The tree is a single leaf, so it predicts the same for every point.")
    return ngettext(
        "The tree asks {n} question to sort each point into one of {leaves:,} leaves.",
        "The tree asks up to {n} questions to sort each point into one of {leaves:,} leaves.",
        int(tree.depth[-1]),
        leaves=leaf_count(scene),
    )


def leaf_count(scene: Grown) -> int:
    return int(np.count_nonzero(~scene.model.tree.is_split()))


def overview(scene: Grown) -> Board:
    data, node = scene.data, chosen_node(scene)
    validated = len(data.train) > NAMED_ROWS and has_path(data)
    charts = linked_charts(
        scene, node, MEDIUM if validated and not only_categories(data) else LARGE
    )
    finding = ""
    if validated:
        curves = by_alpha(scene) if scene.model.params["ccp_alpha"] else by_depth(scene)
        charts.append(size_chart(scene, curves, 0.7))
        finding = size_finding(scene, curves)
    elif len(data.train) <= NAMED_ROWS and scene.model.tree.children(node):
        finding = split_sentence(scene, node)
        if only_categories(data):
            charts.append(Chart(gain_bars(scene, node, own_split(scene, node)), 0.8))
    numbers = scene.headline((_("Leaves"), f"{leaf_count(scene):,}"))
    if node:
        return Board(charts, numbers, joined(node_sentence(scene, node), not validated and finding))
    return Board(charts, numbers, joined(standing(scene), shape_sentence(scene), finding))


def node_board(scene: Grown) -> Board:
    node, model = chosen_node(scene), scene.model
    totals = node_of(scene.data, model, node).tallies.sum(axis=0)
    formula = words.impurity_formula(totals, model.criterion)
    return Board(
        linked_charts(scene, node, LARGE), (), node_sentence(scene, node), formula, height=460
    )
