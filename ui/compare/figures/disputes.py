"""Where the configurations disagree."""

import numpy as np

from algorithms.text import _
from ui.charts.board import Board, Chart, Table
from ui.charts.marks import GREY, SUGGESTED, key
from ui.charts.view import row_dots
from ui.compare.comparison import Comparison
from ui.compare.figures.clustering import pair_scores, two_decimals


def disputes_board(comparison: Comparison) -> Board:
    data, view, found = comparison.data, comparison.view, comparison.disagreement
    disputed = np.isin(view.rows, found.rows)
    agreed = np.isin(view.rows, found.checked) & ~disputed
    traces = [
        row_dots(data, view, {"color": GREY, "opacity": 0.4}, agreed),
        row_dots(data, view, {"color": SUGGESTED, "symbol": "diamond"}, disputed),
        key(_("They agree"), GREY),
        key(_("They disagree"), SUGGESTED, "diamond"),
    ]
    tables = []
    if comparison.family == "clustering":
        pairs = [[pair.upper(), two_decimals(ari)] for pair, ari in pair_scores(comparison).items()]
        header, values = zip(*pairs, strict=True)
        tables.append(Table([_("Pair"), *header], [[_("ARI between them"), *values]]))
    chart = Chart(view.figure(traces, _("Where they disagree")))
    return Board([chart], sentence=f"{comparison.dispute()} {comparison.rule}", tables=tables)
