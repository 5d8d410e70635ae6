from itertools import groupby

import streamlit as st

from algorithms.text import _, ngettext
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.page.navigation import FILES, TITLES
from ui.page.shell import run_page, web_text
from ui.runtime.browser_storage import storage, synchronise
from ui.teaching.draft import PREVIEW, load_draft
from ui.teaching.lesson_bar import progress_in
from ui.teaching.lesson_format import Lesson
from ui.teaching.lesson_links import link_to
from ui.teaching.lessons import built_in_course, lessons, own_course
from ui.teaching.progress import Progress

STYLE = web_text("course.css")


def render(panel: Panel) -> None:
    st.html(f"<style>{STYLE}</style>")
    course = lessons()
    if name := panel["lesson"]:
        lesson = load_draft().lesson() if name == PREVIEW else course[name]
        show_recap(panel, lesson, list(course.values()))
    else:
        show_course(panel, list(course.values()))
    synchronise(panel)


def part_of(lesson: Lesson) -> str:
    if lesson.part:
        return lesson.translated(lesson.part)
    if not lesson.built_in:
        return _("This course's own lessons")
    return str(TITLES[lesson.steps[0].lab])


def show_course(panel: Panel, course: list[Lesson]) -> None:
    progress = Progress(storage())
    with st.container(key="course_head"):
        st.subheader(_("Lessons"), anchor=False)
        st.write(
            _("Each step sets up a real lab. Predict, move one control, and read what happened.")
        )
        show_next(panel, course, progress)
        for file, fault in (own_course().faults | built_in_course().faults).items():
            st.warning(plain(_("{file} was skipped. {fault}", file=file, fault=fault)))
    # The course may return to a part, so a part's name is not a unique key.
    parts = groupby(enumerate(course, 1), lambda each: part_of(each[1]))
    for index, (part, group) in enumerate(parts):
        st.subheader(plain(part), anchor=False)
        with st.container(key=f"cards_{index}"):
            for number, lesson in group:
                show_tile(panel, lesson, number, progress.steps_left(lesson))
    with st.container(key="course_tools", horizontal=True, vertical_alignment="center"):
        st.page_link(FILES["write"], label=f"{_('Write a lesson')} →")
        if progress.has_begun():
            with st.popover(_("Start again"), type="tertiary"):
                st.write(_("This browser will forget your predictions and what you have done."))
                st.button(_("Forget my progress"), "forget_progress", on_click=progress.forget)


def show_next(panel: Panel, course: list[Lesson], progress: Progress) -> None:
    """The link to the first lesson, or to the step at which the student left off."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if lesson := progress.next_lesson(course):
            label = _("Start: {lesson}", lesson=lesson.heading)
            if progress.has_begun():
                label = _("Continue: {lesson}", lesson=lesson.heading)
            with st.container(key="course_next", width="content"):
                link_to(panel, lesson, progress.steps_left(lesson)[0], f"**{plain(label)}** →")
        if progress.has_begun():
            done = sum(not progress.steps_left(lesson) for lesson in course)
            st.caption(_("Lessons done: {done} of {count}", done=done, count=len(course)))


def show_tile(panel: Panel, lesson: Lesson, number: int, left: list[int]) -> None:
    count = len(lesson.steps)
    state = ngettext("{n} step", "{n} steps", count)
    if not left:
        state = f":green[**✓ {_('Done')}**]"
    elif len(left) < count:
        begun = _("{done} of {count} steps done", done=count - len(left), count=count)
        state = f":primary[**{begun}**]"
    with st.container(key=f"tile_{number}", border=True, gap=None):
        link_to(panel, lesson, left[0] if left else 1, f"**{number}\\. {plain(lesson.heading)}**")
        st.caption(f"{plain(lesson.translated(lesson.about))}  \n{state}")


def show_recap(panel: Panel, lesson: Lesson, course: list[Lesson]) -> None:
    left = progress_in(lesson).steps_left(lesson)
    with st.container(key="recap"):
        st.caption(_("Recap") if left else f":green[**✓ {_('Lesson done')}**]")
        st.subheader(plain(lesson.heading), anchor=False)
        if sentences := [*filter(None, lesson.recap or [lesson.about])]:
            st.markdown("\n".join(f"- {plain(lesson.translated(each))}" for each in sentences))
        if left:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.caption(_("Still to do:"), width="content")
                for number in left:
                    link_to(panel, lesson, number, _("Step {number}", number=number))
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(key="course_next", width="content"):
                if lesson.name == PREVIEW:
                    st.page_link(FILES["write"], label=f"**{_('Edit the lesson')}** →")
                elif following := course[course.index(lesson) + 1 :]:
                    label = plain(_("Next lesson: {lesson}", lesson=following[0].heading))
                    link_to(panel, following[0], 1, f"**{label}** →")
            with st.container(key="lesson_back", width="content"):
                link_to(panel, lesson, len(lesson.steps), _("Back"))
            st.page_link(FILES["lessons"], label=_("All lessons"))


if __name__ == "__main__":
    run_page(render)
