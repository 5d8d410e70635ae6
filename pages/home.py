from html import escape

import streamlit as st

from algorithms.text import N_, _, catalogue
from ui.charts.board import Board
from ui.charts.component import show
from ui.controls.panel import Panel
from ui.page.cards import FIRST_STEP, card_chart, moving_picture
from ui.page.navigation import FILES, PAGES, TITLES
from ui.page.shell import run_page, web_text

STYLE = web_text("home.css")
BESIDE_THE_LABS = {
    "lessons": N_("Short lessons take you through every lab."),
    "data": N_("Open your own spreadsheet, or draw some points."),
    "case": N_("A table of grocery shoppers, from first look to prediction."),
    "compare": N_("Set up to four methods side by side on the same data."),
}


def render(panel: Panel) -> None:
    st.html(f"<style>{STYLE}</style>")
    with st.container(key="welcome"):
        with st.container(vertical_alignment="center"):
            st.title(_("See machine learning at work"), anchor=False)
            st.write(
                _(
                    "Here K-Means is finding four groups in some points. In MLScope you can stop it at any "
                    "step, read the arithmetic, and change what it does."
                )
            )
            with st.container(key="first_step"):
                label, query = _("Start here: run it yourself"), FIRST_STEP | {"step": "0"}
                st.page_link(FILES["clustering"], label=f"**{label}** →", query_params=query)
        about = _("K-Means moves four centroids until each sits in one group of points.")
        st.html(f'<img src="{moving_picture(catalogue.get())}" alt="{escape(about)}">')
    with st.container(key="cards"):
        for lab in PAGES:
            if lab.promise:
                with st.container(key=f"tile_{lab.name}", border=True, gap=None):
                    chart = card_chart(lab.name, str(lab.title))
                    show(panel, f"card_{lab.name}", Board([chart], height=110))
                    card_words(lab.name, lab.promise)
    with st.container(key="cards_beside"):
        for name, promise in BESIDE_THE_LABS.items():
            with st.container(key=f"tile_{name}", gap=None):
                card_words(name, promise)


def card_words(page: str, promise: object) -> None:
    st.page_link(FILES[page], label=f"**{TITLES[page]}** →")
    st.caption(str(promise))


if __name__ == "__main__":
    run_page(render)
