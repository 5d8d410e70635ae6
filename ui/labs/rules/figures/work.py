"""The work that each algorithm does for the same answer."""

import numpy as np

from algorithms.rules import Mined
from algorithms.text import _
from ui.charts.board import Board, Chart, Table
from ui.charts.marks import GREY, PALETTE, axis, bars, figure
from ui.labs.rules.scene import run_apriori, run_fp_growth


def work_board(mined: Mined) -> Board:
    task = mined.path.baskets, mined.count, mined.path.max_length
    (first, rounds), (second, growth) = run_apriori(*task), run_fp_growth(*task)
    for part in ("members", "counts"):
        assert np.array_equal(getattr(first, part), getattr(second, part)), "the miners disagree"
    counted, found = sum(each.counted for each in rounds), len(first.counts) - 1
    lines = [
        (_("Passes over the baskets"), sum(each.counted > 0 for each in rounds), 2),
        (_("Candidates made"), sum(each.joined for each in rounds), None),
        (_("Pruned without counting"), sum(each.joined - each.counted for each in rounds), None),
        (_("Candidates counted"), counted, None),
        (_("Nodes in the FP-tree"), None, growth.nodes),
        (_("Conditional trees"), None, growth.conditional_trees),
        (_("Nodes in conditional trees"), None, growth.conditional_nodes),
        (_("Frequent itemsets"), found, len(second.counts) - 1),
    ]
    rows = [[name, *("—" if v is None else f"{v:,}" for v in values)] for name, *values in lines]
    series = {
        _("Made"): ([each.joined for each in rounds], GREY),
        _("Counted"): ([each.counted for each in rounds], PALETTE[1]),
        _("Frequent"): ([each.kept for each in rounds], PALETTE[0]),
    }
    sizes = list(range(1, len(rounds) + 1))
    labelled = {"texttemplate": "%{x:,}", "textposition": "outside", "cliponaxis": False}
    traces = [
        bars(paint, x=values, y=sizes, orientation="h", name=name, showlegend=True, **labelled)
        for name, (values, paint) in series.items()
    ]
    chart = figure(
        traces,
        _("Apriori's candidates, level by level"),
        xaxis={"visible": False},
        yaxis=axis(_("Items in the itemset"), dtick=1, autorange="reversed", ticklabelstandoff=6),
        margin={"r": 60, "b": 40},
    )
    sentence = _(
        "Both find the same {found:,} itemsets with the same counts. Apriori counts {counted:,} candidates in the "
        "baskets. FP-growth makes none: it packs {entries:,} items of baskets into a tree of {nodes:,} nodes.",
        found=found,
        counted=counted,
        entries=int(first.counts[first.sizes == 1].sum()),
        nodes=growth.nodes,
    )
    table = Table(
        ["", _("Apriori"), _("FP-growth")], rows, [(len(rows) - 1, 1), (len(rows) - 1, 2)]
    )
    return Board(
        [Chart(chart)], sentence=sentence, tables=[table], height=max(260, 100 + 52 * len(sizes))
    )
