"""The tabs under the boosting lab's main pictures."""

from dataclasses import replace
from functools import partial
from typing import cast

import streamlit as st

from algorithms.boosting.trees import grows_trees
from algorithms.text import N_, _
from ui.algorithm import Tab
from ui.charts.view import NAMED_ROWS
from ui.controls.panel import Panel
from ui.labs.boosting.figures import learners, rivals, rows, votes
from ui.labs.boosting.path import as_ensemble
from ui.labs.boosting.scene import Boosted, is_adaboost, rival
from ui.page.navigation import FILES
from ui.page.tabs import Fill, board_tab, show_in_tab
from ui.prediction import tree
from ui.prediction.explain.tabs import importance_tab
from ui.prediction.search import search_tab
from ui.prediction.tabs import scores_tab, slider_tab
from ui.prediction.tree.scene import Grown

GRID = {
    "n_estimators": "10, 25, 50, 100",
    "learning_rate": "0.1, 0.3, 0.5, 1",
    "max_depth": "1, 2, 3, 5, 8",
    "min_samples_leaf": "1, 3, 10, 30",
}
BOSTON_STUDY: dict[str, str | list[str]] = {
    "dataset": "boston",
    "features": [
        *("CRIM", "ZN", "INDUS", "CHAS", "NOX", "RM", "AGE", "DIS", "RAD", "TAX", "PTRATIO"),
        *("B", "LSTAT"),
    ],
    "scale": "none",
    "algorithm": "r2",
    "n_estimators": "30",
    "view": "columns",
    "x": "LSTAT",
    "y": "RM",
    "tab": "search",
    "grid_x": "n_estimators",
    "grid_y": "learning_rate",
    "grid_x_values": "50,60,70,80",
    "grid_y_values": "0.5,0.6,0.7,0.8,0.9",
    "search": "true",
}


def boston_link() -> None:
    label = _("The course's Boston study, with a grid search")
    st.page_link(
        FILES["boosting"], label=label, icon=":material/school:", query_params=BOSTON_STUDY
    )


def scores(panel: Panel, scene: Boosted) -> None:
    trees = {}
    if not scene.n_classes and scene.algorithm.path:
        trees[_("One full tree")] = rival(scene, "tree").predicted
        if grows_trees(scene.params) and (depth := scene.params["max_depth"]):
            name = _("One tree of depth {depth}", depth=depth)
            trees[name] = rival(scene, "tree", max_depth=depth).predicted
    scores_tab(panel, scene, trees)


def each_learner(panel: Panel, scene: Boosted) -> None:
    if scene.stage == 1:
        show_in_tab(panel, learners.learners_board(scene, 1))
    else:
        slider = replace(learners.ROUND, high=scene.stage)
        slider_tab(panel, scene, slider, learners.learners_board)


def each_vote(panel: Panel, scene: Boosted) -> None:
    panel.add(replace(votes.ROW, high=int(scene.data.rows[-1]) + 1), width=360)
    show_in_tab(panel, votes.votes_board(scene))


def importance(panel: Panel, scene: Boosted) -> None:
    own = rows.importance_board(scene)
    if scene.diverged:
        show_in_tab(panel, own)
    else:
        importance_tab(panel, scene, own)


def search(panel: Panel, scene: Boosted) -> None:
    search_tab(panel, scene, GRID)
    if panel["dataset"] != "boston":
        boston_link()


def tabs_of(scene: Boosted) -> dict[str, Tab]:
    tabs: dict[str, Tab] = {}
    if is_adaboost(scene) and len(scene.data.train) <= NAMED_ROWS:
        tabs["table"] = N_("How is it worked by hand?"), board_tab(rows.by_hand_board)
    tabs |= {
        "scores": (N_("How good is it?"), scores),
        "learners": (N_("What did each round learn?"), each_learner),
        "votes": (N_("Why this prediction?"), each_vote),
        "margins": (N_("Which points are hard?"), board_tab(rows.hardest_board)),
        "importance": (N_("Which features matter?"), importance),
        "search": (N_("Which settings are best?"), search),
        "bagging": (N_("Bagging or boosting?"), board_tab(rivals.bagging_board, rivals.RESAMPLES)),
    }
    if is_adaboost(scene) and scene.n_classes:
        tabs["variants"] = N_("SAMME or SAMME.R?"), board_tab(rivals.variants_board)
    return tabs


def tree_tabs(scene: Grown) -> dict[str, Tab]:
    """A tree's own tabs, and then the others of an ensemble that has only this tree."""
    tabs, model = dict(tree.DISPLAY.tabs(scene)), as_ensemble(scene.model)
    alone = replace(cast(Boosted, scene), model=model)
    for token, (title, fill) in tabs_of(alone).items():
        tabs.setdefault(token, (title, partial(fill_with, fill, alone)))
    return tabs


def fill_with(fill: Fill, scene: Boosted, panel: Panel, __: Grown) -> None:
    fill(panel, scene)
