"""The tabs under the boosting lab's main pictures."""

from dataclasses import replace

import streamlit as st

from algorithms.boosting.trees import grows_trees
from algorithms.text import N_, _
from ui.algorithm import Tab
from ui.charts.view import NAMED_ROWS
from ui.controls.panel import Panel
from ui.labs.boosting.figures import learners, rivals, rows, votes
from ui.labs.boosting.scene import Boosted, is_adaboost, rival
from ui.page.navigation import FILES
from ui.page.tabs import board_tab, show_in_tab
from ui.prediction.search import search_tab
from ui.prediction.tabs import scores_tab, slider_tab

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


def search(panel: Panel, scene: Boosted) -> None:
    search_tab(panel, scene, GRID)
    if panel["dataset"] != "boston":
        boston_link()


def tabs_of(scene: Boosted) -> dict[str, Tab]:
    tabs: dict[str, Tab] = {}
    if is_adaboost(scene) and len(scene.data.train) <= NAMED_ROWS:
        tabs["table"] = N_("By hand"), board_tab(rows.by_hand_board)
    hard = N_("Margins and hard rows") if scene.n_classes else N_("Hard rows")
    tabs |= {
        "scores": (N_("Scores"), scores),
        "learners": (N_("Learners"), each_learner),
        "votes": (N_("Votes"), board_tab(votes.votes_board)),
        "margins": (hard, board_tab(rows.hardest_board)),
        "importance": (N_("Features"), board_tab(rows.importance_board)),
    }
    if is_adaboost(scene) and scene.n_classes:
        tabs["variants"] = N_("SAMME and SAMME.R"), board_tab(rivals.variants_board)
    tabs["bagging"] = N_("Bagging and boosting"), board_tab(rivals.bagging_board, rivals.RESAMPLES)
    return tabs | {"search": (N_("Grid search"), search)}
