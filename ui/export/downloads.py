"""Downloads, and a long list of rows: the first ones on the page, and all of them in a file."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from algorithms.text import _
from datasets import to_csv, to_xlsx
from ui.runtime.progress import on_click
from ui.runtime.workers import run_if_large

SHOWN_CELLS = 20_000


def rows_shown(columns: int) -> int:
    return min(500, max(SHOWN_CELLS // columns, 10))


def show_rows(
    first: pd.DataFrame, total: int, whole: Callable[[], pd.DataFrame], name: str, **look: Any
) -> None:
    # The buttons come first, or the table would push them off a small screen.
    with st.container(horizontal=True, vertical_alignment="center"):
        download_rows(whole, name)
        if len(first) < total:
            st.caption(
                _(
                    "The first {shown:,} of {total:,} rows. The download has all.",
                    shown=len(first),
                    total=total,
                )
            )
    st.dataframe(first, hide_index=True, placeholder="—", **look)


def download_rows(rows: Callable[[], pd.DataFrame], name: str) -> None:
    download(_("Download these rows"), lambda: to_csv(rows()), f"mlscope_{name}.csv", name)
    download(_("As Excel"), lambda: workbook(rows()), f"mlscope_{name}.xlsx", f"{name}_xlsx")


def workbook(rows: pd.DataFrame) -> bytes:
    return run_if_large(to_xlsx, rows)


def download(
    label: str, make: Callable[[], str | bytes], file: str, name: str, **look: Any
) -> None:
    """A button whose file is made only on a click, which does not run the page again."""
    st.download_button(
        label, on_click(make), file, key=f"download_{name}", on_click="ignore", **look
    )
