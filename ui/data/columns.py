"""A table of a dataset's columns, and why some are left out."""

import streamlit as st

from datasets import Dataset
from ui.controls.markdown import plain
from ui.data import figures as table
from ui.data.choose import left_out_notes


def show_columns(dataset: Dataset) -> None:
    listed = table.columns(dataset)
    # The measures are text, so that each has its own precision.
    right = {name: st.column_config.Column(alignment="right") for name in listed.columns[2:-1]}
    # Streamlit would fit the names of the first rows only.
    width = min(30 + 7 * max(len(name.encode()) for name in dataset.kinds), 260)
    names = {listed.columns[0]: st.column_config.Column(width=max(width, 80))}
    st.dataframe(
        listed,
        height="content" if len(listed) <= 20 else "auto",
        hide_index=True,
        column_config=names | right,
    )
    if notes := left_out_notes(dataset):
        st.caption("  \n".join(map(plain, notes)))
