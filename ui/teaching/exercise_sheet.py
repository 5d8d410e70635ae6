"""The controls that choose an exercise's sheet, download it, and lead to it from a lab."""

from typing import Any

import streamlit as st

from algorithms.text import _
from datasets.builtin.practice import EXERCISE
from ui.export.downloads import download
from ui.locales.language import speak
from ui.page.navigation import FILES
from ui.page.share import page_address
from ui.teaching.exercise_paper import class_set, exercise_page
from ui.teaching.exercises import VARIANTS, exercise_titles, exercises, lab_of, replay_query

USUAL_CLASS, LARGEST_CLASS = 30, 100


def variant_input(key: str, **options: Any) -> int:
    label, about = str(EXERCISE.label), str(EXERCISE.help)
    return int(st.number_input(label, 0, VARIANTS - 1, help=about, key=key, width=150, **options))


def sheet_download(name: str, variant: int, with_key: bool) -> None:
    address, key = page_address(), "exercise" if with_key else "sheet"
    download(
        _("Exercise with answer key (HTML)") if with_key else _("Exercise without its key (HTML)"),
        lambda: exercise_page(name, variant, address, with_key),
        f"mlscope_{key}_{name}_{variant}.html",
        key,
        icon=":material/print:",
    )


def class_downloads(name: str, variant: int) -> None:
    """The files to hand out, in which no sheet comes with its key."""
    address = page_address()
    sheet_download(name, variant, with_key=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        size = st.number_input(
            _("Number of students"), 2, LARGEST_CLASS, USUAL_CLASS, key="class_size", width=150
        )
        download(
            _("Class set (ZIP)"),
            lambda: class_set(name, variant, size, address),
            f"mlscope_class_set_{name}_{variant}.zip",
            "class_set",
            icon=":material/folder_zip:",
        )
    st.caption(
        _(
            "Open a file in a browser and print it. A class set has a different exercise for each student, "
            "from this number on, with the sheets in one file and the keys in another."
        )
    )


def exercise_controls(name: str) -> int:
    """For a dialog: the exercise's number, its file, and the ways to its page and its replay."""
    lab, exercise = exercises()[name]
    in_use = st.query_params.get("dataset") == exercise.settings["dataset"]
    shown = st.query_params.get("data_seed", "") if in_use else ""
    with st.container(key="exercise_row", horizontal=True, vertical_alignment="bottom"):
        variant = variant_input(f"exercise_{name}", value=int(shown) if shown.isdecimal() else 0)
        links = {
            "exercises": (_("Work it on screen"), {"exercise": name, "variant": str(variant)}),
            lab.name: (_("Replay it in the lab"), replay_query(name, variant)),
        }
        for page, (label, query) in links.items():
            # connection.js finds a link again by the key around it.
            with st.container(key=f"exercise_in_{page}", width="content"):
                st.page_link(FILES[page], label=f"{label} →", query_params=query)
        sheet_download(name, variant, with_key=True)
    return variant


def exercise_dialog(lab: str, algorithm: str | None) -> None:
    """Opens on this algorithm's exercise, or else on the lab's first."""
    names = list(exercises())
    first = max(names, key=lambda name: (name == algorithm, lab_of(name) == lab))

    @st.dialog(_("Printable exercise"), width="medium")
    def dialog() -> None:
        speak()
        titles = exercise_titles()
        chosen = st.selectbox(
            _("Exercise"), names, names.index(first), titles.__getitem__, key="exercise"
        )
        class_downloads(chosen, exercise_controls(chosen))

    dialog()
