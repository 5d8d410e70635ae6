"""The Export menu. Nothing is built until a button is clicked."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from algorithms.text import _
from datasets import to_csv
from ui.controls.panel import Panel
from ui.data.choose import data_settings
from ui.export.apply import apply_dialog
from ui.export.downloads import download, workbook
from ui.export.notebook import notebook
from ui.export.report import Frames, replay_page, report
from ui.export.results import Export, results_json, script
from ui.page.share import link_of, page_address
from ui.teaching.exercise_sheet import exercise_dialog

Writer = Callable[[Export], str | bytes]
# The menu would stay open on top of the dialog that it opened.
BEHIND_DIALOG = "<style>body:has(.stDialog) [data-testid=stPopoverBody] { display: none; }</style>"


def export_menu(
    panel: Panel,
    title: str,
    build: Callable[[], Export],
    applies: bool = True,
    replay: Frames | None = None,
) -> None:
    page = page_address()

    def write(writer: Writer) -> str | bytes:
        return writer(build())

    files: list[tuple[str, str, str, Writer]] = [
        (
            "report",
            _("Report (HTML)"),
            "report.html",
            lambda export: report(title, export, panel, link_of(page, panel)),
        ),
        (
            "json",
            _("Results (JSON)"),
            "results.json",
            lambda export: results_json(export, data_settings(panel.values)),
        ),
        ("csv", _("Rows (CSV)"), "rows.csv", lambda export: to_csv(export.rows())),
        ("xlsx", _("Rows (Excel)"), "rows.xlsx", lambda export: workbook(export.rows())),
        ("code", _("Python script"), "analysis.py", script),
        (
            "notebook",
            _("Jupyter notebook"),
            "analysis.ipynb",
            lambda export: notebook(script(export)),
        ),
    ]
    with st.popover(_("Export"), icon=":material/download:", key="export"):
        for kind, label, name, writer in files:
            download(label, partial(write, writer), f"mlscope_{name}", kind, width="stretch")
        if replay:
            replay_downloads(title, replay, panel["step"] >= 0)
        if applies and st.button(_("Apply to another file…"), key="apply", width="stretch"):
            st.session_state["_applying"] = panel.link.page
        printing = st.button(_("Printable exercise…"), key="print_exercise", width="stretch")
    applying = st.session_state.get("_applying") == panel.link.page
    if printing or applying:
        st.html(BEHIND_DIALOG)
    if printing:
        panel.later.append(lambda: exercise_dialog(panel.link.page, panel.values.get("algorithm")))
    elif applying:
        panel.later.append(lambda: apply_dialog(panel, build()))


def replay_downloads(title: str, replay: Frames, playing: bool) -> None:
    file = partial(replay_page, title, replay)
    download(_("Replay (HTML)"), file, "mlscope_replay.html", "replay", width="stretch")
    # The browser draws the frames, so player.js answers this button.
    about = None if playing else _("Switch on “Step by step” first.")
    st.button(_("Replay (GIF)"), key="save_gif", help=about, disabled=not playing, width="stretch")
