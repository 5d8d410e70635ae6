"""The tabs under the rules lab's main pictures."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from algorithms.params import Choice, Choices, Flag, Number
from algorithms.rules import Rules
from algorithms.rules.rules import misleading
from algorithms.text import N_, Phrase, _, shown
from datasets.dataset import digest
from ui.algorithm import Tab
from ui.charts.component import show_shared
from ui.controls.panel import Panel
from ui.labs.rules.algorithms import TIED
from ui.labs.rules.data import item_options
from ui.labs.rules.export import itemset_frame
from ui.labs.rules.figures import detail, pictures, scatter
from ui.labs.rules.figures.words import find_rule, token_of
from ui.labs.rules.figures.work import work_board
from ui.labs.rules.scene import Scene
from ui.page.tabs import Fill, board_tab, tab_key

LISTED = 1000
MEASURES = {
    "lift": N_("Lift"),
    "confidence": N_("Confidence"),
    "support": N_("Support"),
    "leverage": N_("Leverage"),
    "conviction": N_("Conviction"),
}
HEADINGS = MEASURES | {
    "antecedent": N_("If (X)"),
    "consequent": N_("Then (Y)"),
    "count": N_("Baskets"),
    "itemset": N_("Itemset"),
    "length": N_("Length"),
}
SORT = Choice(
    "sort", N_("Rank by"), N_("The measure whose highest rules come first."), "lift", MEASURES
)
TOP = Number(
    "top", N_("Rules drawn"), N_("More shows more links, in a more crowded picture."), 12, 1, 50
)
MISLEADING = Flag(
    "misleading",
    N_("Only misleading rules"),
    N_("Confident, but with a lift below 1: the right side is simply common anyway."),
    False,
)


def chosen_rule(panel: Panel, rules: Rules, otherwise: int) -> int:
    chosen = find_rule(rules, panel["rule"])
    return int(otherwise) if chosen is None else chosen


def show_frame(frame: pd.DataFrame, total: int, **options: Any) -> None:
    columns: dict[str, Any] = {name: str(HEADINGS.get(name, name)) for name in frame}
    for name, dtype in zip(frame, frame.dtypes, strict=True):
        if dtype.kind in "iuf":
            decimals = "%.4f" if name in ("support", "leverage") else "%.2f"
            form = decimals if dtype.kind == "f" else "%,d"
            columns[name] = st.column_config.NumberColumn(columns[name], format=form, width=78)
        elif dtype.kind != "b":
            frame = frame.assign(**{name: frame[name].map(shown)})
            # The grid would size a column by a sample of its rows, and cut longer sides short.
            columns[name] = st.column_config.TextColumn(columns[name], width=280)
    height = min(285, 38 + 35 * len(frame))
    st.dataframe(frame, hide_index=True, column_config=columns, height=height, **options)
    if len(frame) < total:
        st.caption(
            _("The table holds the first {shown:,} of {total:,}.", shown=len(frame), total=total)
        )


def rules_tab(panel: Panel, rules: Rules) -> None:
    misleads = misleading(rules)
    panel.add_row([SORT, MISLEADING] if misleads.any() else [SORT])
    order = rules.best(panel["sort"])
    order = order[misleads[order]] if panel.values.get("misleading") else order
    listed = rules.take(order[:LISTED])
    # A selection is a row number, so it must not outlive the rows that it was made among.
    key = "table_" + digest(rules.itemsets.key, listed.left.tobytes(), listed.right.tobytes())

    def choose() -> None:
        if cells := st.session_state[key].selection.cells:
            panel.set({"rule": token_of(listed, cells[0][0])})

    show_frame(listed.frame(), len(order), key=key, on_select=choose, selection_mode="single-cell")
    chosen = chosen_rule(panel, rules, order[0])
    show_shared(panel, tab_key(panel), lambda: detail.rule_board(rules, chosen))


def network_tab(panel: Panel, rules: Rules) -> None:
    panel.add_row([SORT, TOP])
    top = rules.best(panel["sort"])[: panel["top"]]
    chosen = chosen_rule(panel, rules, top[0])
    show_shared(panel, tab_key(panel), lambda: pictures.network_board(rules, top, chosen))


def strength_tab(panel: Panel, rules: Rules) -> None:
    chosen, least = chosen_rule(panel, rules, 0), panel["min_confidence"]
    show_shared(panel, tab_key(panel), lambda: scatter.scatter_board(rules, chosen, least))


def matrix_tab(panel: Panel, rules: Rules) -> None:
    panel.add_row([SORT])
    order = rules.best(panel["sort"])
    chosen = chosen_rule(panel, rules, order[0])
    show_shared(panel, tab_key(panel), lambda: pictures.matrix_board(rules, order, chosen))


def advice_tab(panel: Panel, rules: Rules) -> None:
    options, example = item_options(rules.itemsets.baskets), tuple(rules.sides(0)[0])
    label, about = N_("Given this basket, what else?"), N_("More items let more rules apply.")
    basket = panel.add(Choices("basket", label, about, example, options, resets_with=TIED))
    show_shared(panel, tab_key(panel), lambda: detail.advice_board(rules, basket))


def itemsets_tab(panel: Panel, scene: Scene) -> None:
    mined, rows = scene.mined, scene.mined.rows
    lengths = np.bincount(mined.path.sizes[rows])
    options: dict[str, Phrase | str] = {
        "": N_("Any"),
        **{str(size): f"{size} ({count:,})" for size, count in enumerate(lengths) if count},
    }
    about = N_("Shows only the itemsets of this size.")
    panel.add_row([Choice("length", N_("Items in the itemset"), about, "", options)])
    rows = rows[mined.path.sizes[rows] == int(panel["length"])] if panel["length"] else rows
    commonest = rows[np.argsort(-mined.path.counts[rows], kind="stable")]
    # The counts come first, as a phone has room for one column of numbers.
    order = ["itemset", "count", "support", "length"]
    show_frame(itemset_frame(mined, commonest[:LISTED])[order], len(rows))


def of_rules(tab: Callable[[Panel, Rules], None]) -> Fill:
    def draw(panel: Panel, scene: Scene) -> None:
        if scene.mined.rules:
            tab(panel, scene.mined.rules)
        else:
            st.caption(_("No rules are listed at these settings."))

    return draw


TABS: dict[str, Tab] = {
    "rules": (N_("Which rules were found?"), of_rules(rules_tab)),
    "advice": (N_("What else will they buy?"), of_rules(advice_tab)),
    "network": (N_("How are items linked?"), of_rules(network_tab)),
    "strength": (N_("How strong are the rules?"), of_rules(strength_tab)),
    "itemsets": (N_("Which itemsets are frequent?"), itemsets_tab),
    "items": (
        N_("Which items are common?"),
        board_tab(lambda scene: pictures.items_board(scene.mined)),
    ),
    "work": (
        N_("Which algorithm does less work?"),
        board_tab(lambda scene: work_board(scene.mined)),
    ),
    "matrix": (N_("What leads to what?"), of_rules(matrix_tab)),
}
