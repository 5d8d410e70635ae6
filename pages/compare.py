from dataclasses import replace
from functools import partial

import streamlit as st

from algorithms.params import Settings
from algorithms.text import _
from datasets import Prepared
from datasets.baskets import Reading
from ui.charts.board import Board
from ui.charts.component import show_live, show_notes
from ui.charts.view import view_params
from ui.compare import rules
from ui.compare.comparison import Comparison
from ui.compare.export import export_of, notes_of
from ui.compare.figures import clustering, prediction, reduction
from ui.compare.figures.rules import RuleComparison
from ui.compare.figures.rules import overview as rules_overview
from ui.compare.fitting import comparison_for
from ui.compare.ranking.page import EVERY_MODEL, show_ranking
from ui.compare.sidebar import add_family, add_sidebar
from ui.compare.tabs import tabs_of
from ui.controls.dock import docking
from ui.controls.panel import Panel
from ui.page.shell import run_page
from ui.page.tabs import show_tabs
from ui.page.to_compare import LETTERS, remember
from ui.page.toolbar import toolbar

OVERVIEWS = {
    "clustering": clustering.overview,
    "prediction": prediction.overview,
    "reduction": reduction.overview,
}


def render(panel: Panel) -> None:
    with st.sidebar:
        family = None if panel.add(EVERY_MODEL) else add_family(panel)
    if family is None:
        show_ranking(panel)
        return
    with docking(panel) as algorithms:
        data = add_sidebar(panel)
        algorithms += [
            [name for name in panel.params if name[:2] == f"{each}."] for each in LETTERS
        ]
    remember(panel)
    comparison = compare_rules(panel, data) if family == "rules" else compare_fits(panel, data)
    show_tabs(panel, comparison, tabs_of(family))


def as_equals(board: Board) -> Board:
    """The board with every chart marked as main, so that small screens drop none of them."""
    return replace(board, charts=[replace(chart, main=True) for chart in board.charts])


def compare_rules(panel: Panel, reading: Reading) -> RuleComparison:
    comparison = rules.comparison_for(reading, panel.values)
    export = partial(rules.export_of, reading, comparison, panel.values)
    toolbar(panel, _("Side by side"), export, applies=False)
    cells = reading.baskets.holds.nnz * len(comparison.entries)
    sliders = [name for name in panel.sliders if "." in name]

    def draw(settings: Settings) -> Board:
        compared = rules.comparison_for(reading, settings)
        return as_equals(rules_overview(compared, "dragging" not in settings))

    show_live(panel, "compared", draw, cells, sliders)
    show_notes(rules.notes_of(reading, comparison))
    return comparison


def compare_fits(panel: Panel, data: Prepared) -> Comparison:
    view, overview = view_params(data, solid=False), OVERVIEWS[panel["family"]]
    toolbar(panel, _("Side by side"), lambda: export_of(comparison), view)
    comparison = comparison_for(panel.values)
    cells = data.X.size * len(comparison.entries)
    show_live(
        panel, "compared", lambda settings: as_equals(overview(comparison_for(settings))), cells
    )
    show_notes(notes_of(comparison))
    return comparison


if __name__ == "__main__":
    run_page(render)
