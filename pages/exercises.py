from dataclasses import replace

import streamlit as st

from algorithms.params import Choice
from algorithms.text import N_, _
from datasets.builtin.practice import EXERCISE
from ui.controls.panel import Panel
from ui.page.shell import run_page
from ui.teaching.exercise_screen import show_exercise
from ui.teaching.exercise_sheet import class_downloads, sheet_download, variant_input
from ui.teaching.exercises import exercise_titles

VARIANT = replace(EXERCISE, name="variant", resets_with=())


def render(panel: Panel) -> None:
    st.subheader(_("Exercises"), anchor=False)
    choice = Choice("exercise", N_("Exercise"), "", "kmeans", exercise_titles())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = panel.add(choice, width=300, filter_mode=None)
        variant = panel.read(VARIANT, always_linked=True)
        if st.session_state.get("variant") != variant:
            st.session_state["variant"] = variant
        variant_input(
            "variant", on_change=lambda: panel.set({"variant": st.session_state["variant"]})
        )
        with st.popover(_("On paper"), icon=":material/print:", key="paper"):
            sheet_download(name, variant, with_key=True)
            class_downloads(name, variant)
    st.caption(
        _(
            "A cell is marked when you leave it. You may type fractions or a decimal comma. If you round, "
            "keep three decimals. Your answers stay in this browser: after a replay, use its Back button."
        )
    )
    show_exercise(name, variant)


if __name__ == "__main__":
    run_page(render)
