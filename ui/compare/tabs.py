"""What lies under the comparison. Only the open tab does any work."""

import numpy as np

from algorithms.text import N_, _
from ui.compare.export import all_rows, output_columns
from ui.compare.gallery import show_gallery
from ui.compare.rules import show_disputes
from ui.controls import Panel
from ui.export import with_columns
from ui.figures.compare.disputes import disputes_board
from ui.figures.compare.prediction import folds_board
from ui.figures.compare.rules import RuleComparison
from ui.figures.compare.scene import Comparison
from ui.rows import rows_shown, show_rows
from ui.stage import show

GALLERIES = {"clusterers": "clustering", "classifiers": "prediction"}


def disputes_tab(panel: Panel, comparison: Comparison) -> None:
    show(panel, "tab_disputes", disputes_board(comparison))
    data, rows = comparison.data, comparison.disagreement.rows
    if not len(rows):
        return
    outputs = output_columns(comparison)
    outputs = {k: v for k, v in outputs.items() if k != "disagree" and ".probability_" not in k}
    first = rows[: rows_shown(data.dataset.frame.shape[1] + len(outputs))]
    columns = {_("Row"): data.rows[first] + 1} | {
        k: np.asarray(v)[first] for k, v in outputs.items()
    }
    frame = with_columns(data.dataset.frame.iloc[data.rows[first]], columns).infer_objects()
    # The outputs go first, where a wide table cannot push them out of sight.
    frame = frame.iloc[:, np.roll(np.arange(frame.shape[1]), len(columns))]
    show_rows(frame, len(rows), lambda: all_rows(comparison).iloc[data.rows[rows]], "disputed")


def show_tabs(panel: Panel, comparison: Comparison | RuleComparison) -> None:
    mining = isinstance(comparison, RuleComparison)
    titles = {"disputes": N_("Rules in dispute") if mining else N_("Rows in dispute")}
    if panel["family"] == "prediction":
        titles["folds"] = N_("Fold by fold")
    titles |= {"clusterers": N_("Clustering gallery"), "classifiers": N_("Classifier gallery")}
    token, place = panel.tabs(titles)
    with place:
        if token in GALLERIES:
            show_gallery(panel, GALLERIES[token])
        elif isinstance(comparison, RuleComparison):
            show_disputes(comparison)
        elif token == "folds":
            show(panel, "tab_folds", folds_board(comparison))
        else:
            disputes_tab(panel, comparison)
