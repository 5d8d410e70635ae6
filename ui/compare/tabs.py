"""The tabs under the comparison."""

import numpy as np

from algorithms.compare.disagreement import matched
from algorithms.text import N_, _
from ui.algorithm import Tab
from ui.compare.comparison import Comparison
from ui.compare.export import all_rows, output_columns
from ui.compare.figures.disputes import disputes_board
from ui.compare.figures.prediction import folds_board
from ui.compare.gallery import show_gallery
from ui.compare.rules import show_disputes
from ui.controls.panel import Panel
from ui.export.downloads import rows_shown, show_rows
from ui.export.results import with_columns
from ui.page.tabs import board_tab, show_in_tab


def disputes_tab(panel: Panel, comparison: Comparison) -> None:
    show_in_tab(panel, disputes_board(comparison))
    data, rows = comparison.data, comparison.disagreement.rows
    if not len(rows):
        return
    outputs = output_columns(comparison)
    outputs = {k: v for k, v in outputs.items() if k != "disagree" and ".probability_" not in k}
    if comparison.family == "clustering":
        # Without this, a row that they disagree on could show the same cluster number twice.
        reference, *others = comparison.entries
        for each in others:
            letters = {"letter": each.letter.upper(), "first": reference.letter.upper()}
            heading = _("{letter} in {first}'s numbers", **letters)
            outputs[heading] = matched(each.output, reference.output)
    first = rows[: rows_shown(data.dataset.frame.shape[1] + len(outputs))]
    columns = {_("Row"): data.rows[first] + 1}
    columns |= {name: np.asarray(values)[first] for name, values in outputs.items()}
    frame = with_columns(data.dataset.frame.iloc[data.rows[first]], columns).infer_objects()
    # The outputs go first, where a wide table cannot push them out of sight.
    frame = frame.iloc[:, np.roll(np.arange(frame.shape[1]), len(columns))]
    show_rows(frame, len(rows), lambda: all_rows(comparison).iloc[data.rows[rows]], "disputed")


def tabs_of(family: str) -> dict[str, Tab]:
    tabs: dict[str, Tab] = {"disputes": (N_("Where do they disagree?"), disputes_tab)}
    if family == "rules":
        tabs["disputes"] = N_("Which rules differ?"), show_disputes
    if family == "prediction":
        tabs["folds"] = N_("How do the folds differ?"), board_tab(folds_board)
    tabs["clusterers"] = (
        N_("Which clustering suits which shape?"),
        lambda panel, __: show_gallery(panel, "clustering"),
    )
    tabs["classifiers"] = (
        N_("Which classifier suits which shape?"),
        lambda panel, __: show_gallery(panel, "prediction"),
    )
    return tabs
