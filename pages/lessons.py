from itertools import groupby

import streamlit as st

from algorithms.text import _
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.page.navigation import PAGES
from ui.page.shell import run_page
from ui.teaching.lesson_bar import link_to
from ui.teaching.lessons import lessons


def render(panel: Panel) -> None:
    st.subheader(_("Lessons"), anchor=False)
    st.write(_("Each step sets up a real lab. Predict, move one control, and read what happened."))
    titles = {page.name: page.title for page in PAGES}
    numbered = enumerate(lessons().values(), 1)
    # The course may return to a lab, so a lab's name is not a unique key.
    for index, (lab, group) in enumerate(groupby(numbered, lambda each: each[1].steps[0].lab)):
        st.markdown(f"##### {plain(titles[lab])}")
        with st.container(key=f"cards_{index}"):
            for number, lesson in group:
                with st.container(key=f"tile_{lesson.name}", border=True, gap=None):
                    link_to(panel, lesson, 1, f"**{plain(f'{number}. {_(lesson.title)}')}**")
                    st.caption(plain(_(lesson.about)))


if __name__ == "__main__":
    run_page(render)
