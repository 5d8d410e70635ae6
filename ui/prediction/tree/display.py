"""How a tree is shown: its overview, tabs and replay."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from algorithms.params import Choice, Number, Settings
from algorithms.text import N_
from algorithms.trees.splits import Split
from ui.algorithm import Display, Tab
from ui.charts.board import Board
from ui.charts.component import show_live
from ui.controls.panel import Panel
from ui.page.tabs import board_tab, show_in_tab, tab_key
from ui.prediction.explain.tabs import importance_tab
from ui.prediction.search import search_tab
from ui.prediction.settings import round_range
from ui.prediction.tabs import scores_tab
from ui.prediction.tree.figures import splitting, words
from ui.prediction.tree.figures.importance import importance_board
from ui.prediction.tree.figures.overview import node_board, node_sentence, overview
from ui.prediction.tree.figures.replay import replay
from ui.prediction.tree.figures.size import size_board
from ui.prediction.tree.scene import Grown, candidates, chosen_node, own_split
from ui.prediction.tree.settings import NODE

GRID = {
    "max_depth": "1, 2, 3, 5, 8",
    "min_samples_leaf": "1, 3, 10, 30",
    "ccp_alpha": "0, 0.001, 0.01, 0.1",
}


def add_node(panel: Panel, scene: Grown) -> Grown:
    """Draw the choice of a node, and return the scene that has it."""
    number = panel.add(replace(NODE, high=len(scene.model.tree) - 1), width=230)
    return replace(scene, settings={**scene.settings, "node": number})


def nodes_tab(panel: Panel, scene: Grown) -> None:
    scene = add_node(panel, scene)

    def draw(moved: Settings) -> Board:
        return node_board(replace(scene, settings=moved))

    show_live(panel, tab_key(panel), draw, scene.data.X.size, sliders=["node"])


def cut_slider(scene: Grown, number: int, best: Split) -> Number:
    """Across the node's values, in the data's own units."""
    column = best.columns[0]
    values = words.original(scene.data)[splitting.node_rows(scene, number), column]
    at = splitting.threshold_of(scene, best)
    # The shortest way to write the best cut that leaves every value on its own side.
    nearest = np.abs(values - at).min()
    written = (float(f"{at:.{digits}g}") for digits in range(4, 18))
    return Number(
        "cut",
        N_("Cut at"),
        N_("Rows at or below this value go to the “yes” branch. It does not change the tree."),
        next((each for each in written if abs(each - at) < nearest), at),
        *round_range(values.min(), values.max()),
        lookup=True,
        limits=(-np.inf, np.inf),
        resets_with=("dataset", "file", "node", "cut_feature"),
    )


def split_tab(panel: Panel, scene: Grown) -> None:
    data = scene.data
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scene = add_node(panel, scene)
        number = chosen_node(scene)
        splits = {data.names[each.columns[0]]: each for each in candidates(scene, number)}
        if splits:
            first = own_split(scene, number) or max(splits.values(), key=lambda each: each.gain)
            feature = Choice(
                "cut_feature",
                N_("Feature to split on"),
                N_("Try another feature at this node. It does not change the tree."),
                data.names[first.columns[0]],
                {name: words.feature_name(data, each) for name, each in splits.items()},
                resets_with=("dataset", "file", "node"),
            )
            # These reset at every node by design, so the page need not report them as lost.
            for name in ("cut_feature", "cut"):
                panel.resets.forget(name)
            split = splits[panel.add(feature, width=230)]
            if is_cut := splitting.is_cut(scene, split):
                panel.add(cut_slider(scene, number, split), width=360)
    if not splits:
        show_in_tab(panel, Board(sentence=node_sentence(scene, number)))
        return

    def draw(moved: Settings) -> Board:
        return splitting.split_board(scene, number, split, moved["cut"] if is_cut else None)

    show_live(panel, tab_key(panel), draw, data.X.size, sliders=["cut"])


def tabs_of(scene: Grown) -> dict[str, Tab]:
    return {
        "split": (N_("Why this split?"), split_tab),
        "size": (N_("How large a tree?"), board_tab(size_board)),
        "nodes": (N_("What is in a node?"), nodes_tab),
        "scores": (N_("How good is it?"), scores_tab),
        "importance": (
            N_("Which features matter?"),
            lambda panel, scene: importance_tab(panel, scene, importance_board(scene)),
        ),
        "search": (N_("Which settings are best?"), partial(search_tab, examples=GRID)),
    }


DISPLAY = Display(overview, tabs_of, replay)
