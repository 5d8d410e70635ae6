import streamlit as st

from algorithms.text import N_, _
from ui.charts.board import Board
from ui.charts.component import show
from ui.controls.panel import Panel
from ui.page.cards import card_chart
from ui.page.navigation import PAGES, Page
from ui.page.shell import run_page

BESIDE_THE_LABS = {
    "lessons": N_("New here? Short lessons take you through every lab."),
    "case": N_("A table of grocery shoppers, from first look to prediction."),
    "data": N_("Open your own spreadsheet, or draw some points."),
    "compare": N_("Set up to four methods side by side on the same data."),
}


def render(panel: Panel) -> None:
    st.title("MLScope", anchor=False)
    st.write(
        _("See classic machine learning at work: pick data, drag a slider, and follow every step.")
    )
    with st.container(key="cards"):
        for lab in PAGES:
            if lab.promise:
                with st.container(key=f"tile_{lab.name}", border=True, gap=None):
                    chart = card_chart(lab.name, str(lab.title))
                    show(panel, f"card_{lab.name}", Board([chart], height=180))
                    card_words(lab, lab.promise)
        with st.container(border=True, gap="small"):
            for page in reversed(PAGES):
                if page.name in BESIDE_THE_LABS:
                    with st.container(key=f"tile_{page.name}", gap=None):
                        card_words(page, BESIDE_THE_LABS[page.name])


def card_words(page: Page, promise: object) -> None:
    st.page_link(page.file, label=f"**{page.title}** →")
    st.caption(str(promise))


if __name__ == "__main__":
    run_page(render)
