"""The sidebar's Theory button, and the dialog that it opens."""

import re
from urllib.parse import parse_qs

import streamlit as st

from algorithms.text import _
from ui.charts.board import Board
from ui.charts.component import show
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.locales.language import speak
from ui.page.navigation import FILES
from ui.teaching.exercise_sheet import exercise_controls
from ui.teaching.exercises import exercises
from ui.teaching.theory import Preset, theories
from ui.teaching.theory_picture import theory_chart

# The button is drawn last, and lifted into the sidebar's empty header so that it is in sight.
BUTTON_STYLE = """<style>
.st-key-theory { position: absolute; top: 0.2rem; z-index: 1; }
.st-key-theory button { min-height: 1.6rem; }
.st-key-theory p { font-weight: 600; text-decoration: underline; }
.st-key-theory p { max-width: 13.2rem; white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }
</style>"""
SCREEN_STYLE = """<style>
.st-key-theory_screen, .st-key-theory_screen .stVerticalBlock { gap: 0.6rem; }
.st-key-theory_screen .stHorizontalBlock { row-gap: 0.6rem; }
.st-key-theory_screen .stHorizontalBlock:not(:has(.stColumn)):has(.katex) { align-items: baseline; }
.st-key-theory_screen :is(p, li) { font-size: 1rem; line-height: 1.4; }
.st-key-theory_screen [data-testid="stMarkdownContainer"] { margin-bottom: 0; }
.st-key-theory_screen [data-testid="stMarkdownContainer"] :is(p, ol, ul, li) { margin-block: 0; }
.st-key-theory_screen .katex-display { margin: 0; padding: 0.3rem 0; overflow: auto hidden; }
.st-key-theory_screen .katex-display > .katex { white-space: normal; }
</style>"""


def theory_button(panel: Panel) -> None:
    name = panel.values.get("algorithm")
    if name not in theories() or panel.screen.name == "lesson":  # which has no sidebar
        return
    st.html(BUTTON_STYLE)
    title = _(theories()[name].title)
    label = _("Theory: {algorithm}", algorithm=title)
    if st.sidebar.button(plain(label), key="theory", type="tertiary"):
        # The rerun lets a network go on training.
        st.dialog(plain(title), width="large", on_dismiss="rerun")(show_screen)(panel, name)


def show_screen(panel: Panel, name: str) -> None:
    speak()
    theory = theories()[name]
    st.html(SCREEN_STYLE)
    with st.container(key="theory_screen"):
        method, picture = st.columns(2, gap="medium")
        with method:
            st.markdown(plain(_(theory.idea)))
            section(_("Steps"), theory.steps, "1.")
            for formula in theory.formulas:
                # On a phone, a line breaks between its equations and not inside one.
                with st.container(horizontal=True, horizontal_alignment="center", gap="medium"):
                    for equation in formula.split(r"\qquad"):
                        st.latex(equation.strip(" ,"), width="content")
            st.markdown(plain(_(theory.symbols)))
        good, bad, cost = st.columns(3, gap="medium")
        with good:
            section(_("Strengths"), theory.strengths, "-")
        with bad:
            section(_("Weaknesses"), theory.weaknesses, "-")
        with cost:
            section(_("Cost"), [theory.cost], "")
        works, fails = st.columns(2, gap="medium", border=True)
        with works:
            show_preset(panel, name, theory.works, _("Works well"), ":material/check_circle:")
        with fails:
            show_preset(panel, name, theory.fails, _("Fails here"), ":material/cancel:")
        if name in exercises():
            exercise_controls(name)
        # Last, so that the words need not wait for its fit.
        with picture:
            show(panel, "theory_picture", Board([theory_chart(name, theory)], height=390))
        del panel.shown["theory_picture"]  # a report is of the lab, not of this screen


def section(heading: str, lines: list[str], bullet: str) -> None:
    items = "\n".join(f"{bullet} {plain(_(line))}" for line in lines)
    items = re.sub(r"O\\\(.*?\)", lambda cost: cost[0].replace(" ", "\N{NO-BREAK SPACE}"), items)
    st.markdown(f"**{plain(heading)}**\n\n{items}")


def show_preset(panel: Panel, name: str, preset: Preset, label: str, icon: str) -> None:
    query = {"algorithm": [name]} | parse_qs(preset.query)
    if projecting := panel.link.in_use.get("projector"):
        query["projector"] = projecting
    st.page_link(
        FILES[panel.link.page], label=f"**{plain(label)}** →", icon=icon, query_params=query
    )
    st.markdown(plain(_(preset.reason)))
