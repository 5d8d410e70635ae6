"""The offer of a seeded sample, where a table is too large for this host or this method."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from algorithms.limits import TooLargeError
from algorithms.text import _
from ui.controls.panel import Panel
from ui.runtime.memory import LIMIT_BYTES

AMPLE_ROWS = min(100_000, LIMIT_BYTES // 13_000)  # a small host must have room left for the fits


@contextmanager
def offering_sample(panel: Panel) -> Iterator[None]:
    try:
        yield
    except TooLargeError as error:
        rows = min(error.rows, AMPLE_ROWS)
        rows -= rows % 10 ** (len(str(rows)) - 1)
        with panel.notices:
            st.button(
                _("Use a seeded sample of {rows:,} rows", rows=rows),
                key="take_sample",
                type="primary",
                on_click=panel.set,
                args=({error.setting: rows},),
            )
        raise


def add_read_all(panel: Panel) -> None:
    if panel["read_rows"]:
        st.button(_("Read all rows"), key="read_all", on_click=panel.set, args=({"read_rows": 0},))
