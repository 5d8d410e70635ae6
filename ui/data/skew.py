"""The offer to take the logarithm of heavily skewed columns."""

import streamlit as st

from algorithms.text import _, listed, ngettext
from datasets import Prepared
from datasets.preparation.skew import skewed_columns
from ui.charts.text import clipped
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.runtime.cache import cached

skewed_in = cached(skewed_columns)


def suggest_log(panel: Panel, data: Prepared) -> None:
    if "log" in panel.hidden or not (skewed := skewed_in(data)):
        return
    said = ngettext(
        "{n} column is heavily skewed ({columns}), so a few large values can decide the result.",
        "{n} columns are heavily skewed ({columns}), so a few large values can decide the result.",
        len(skewed),
        columns=listed([clipped(name, 24) for name in skewed], 3),
    )
    st.caption(plain(said))
    st.button(
        _("Take the log"),
        key="take_log",
        help=_("Replaces x by log(1 + x) in these columns. Undo it under “Prepare the data”."),
        on_click=panel.set,
        args=({"log": (*panel["log"], *skewed)},),
    )
