"""Links to a lesson's steps. The recap comes after the last step, on the lessons page."""

import streamlit as st

from ui.controls.panel import Panel
from ui.page.navigation import FILES
from ui.teaching.lesson_format import Lesson


def page_of(lesson: Lesson, number: int) -> str:
    return lesson.steps[number - 1].lab if number <= len(lesson.steps) else "lessons"


def address(panel: Panel, lesson: Lesson, number: int) -> dict[str, list[str]]:
    view = {name: panel.link.in_use.get(name) for name in ("lang", "projector")}
    own = {"lesson": [lesson.name], "lesson_step": [str(number)]}
    return own | {name: tokens for name, tokens in view.items() if tokens}


def go_to(panel: Panel, lesson: Lesson, number: int) -> None:
    st.switch_page(FILES[page_of(lesson, number)], query_params=address(panel, lesson, number))


def link_to(panel: Panel, lesson: Lesson, number: int, label: str) -> None:
    file = FILES[page_of(lesson, number)]
    st.page_link(file, label=label, query_params=address(panel, lesson, number))
