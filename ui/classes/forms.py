"""The teacher's forms: starting a class, returning to one, and handing out a view."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from functools import partial
from typing import Any

import streamlit as st

from algorithms.params import Choice, Choices
from algorithms.text import N_, UserError, _
from ui.classes.codes import read_code
from ui.classes.database import store
from ui.classes.entry import accept_key, disk_warning, keep_key, kept_classes, key_for, visitor
from ui.classes.handing import HandedView
from ui.classes.limits import STARTS
from ui.classes.model import KEPT_DAYS, LONGEST_DAYS, Activity, Plan, end_of, plan_of
from ui.classes.steering import hand_out
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.page.navigation import FILES
from ui.teaching.exercises import exercise_titles
from ui.teaching.lesson_format import LONGEST_TEXT, Step
from ui.teaching.lessons import lessons
from ui.teaching.step_editor import lines_of

MOST_CHOICES = 8


@contextmanager
def showing_errors() -> Iterator[None]:
    """Beside the form, which keeps what was typed."""
    try:
        yield
    except UserError as error:
        st.error(plain(error))


def menu(label: str, options: dict[str, str], **look: Any) -> str:
    # Streamlit may call the previous run's format_func with an option that it lacks.
    return st.selectbox(label, [*options], format_func=lambda each: options.get(each, each), **look)


def open_class(panel: Panel, code: str) -> None:
    panel.set({"code": code})
    st.rerun()


def start(plan: Plan, due: str = "") -> str:
    STARTS.spend(visitor())
    code, key = store(create=True).start(plan, due)
    title = " · ".join(filter(None, [plan.lesson.heading, str(date.today())]))
    keep_key("class", code, key, title)
    return code


def start_form(panel: Panel) -> None:
    st.subheader(_("Start a class"), anchor=False)
    st.write(
        _("Students join on their phones with a short code, and you see what the room thinks.")
    )
    course = lessons()
    options = {"none": _("No lesson")} | {name: each.heading for name, each in course.items()}
    linked = panel.read(Choice("lesson", "", "", next(iter(course)), options))
    # The key "lesson" belongs to the card that a lesson has on other pages.
    name = menu(_("Lesson"), options, index=list(options).index(linked))
    about = N_("Each student gets their own numbers, and the server marks them.")
    chosen = panel.add(Choices("exercise", N_("Exercises"), about, (), exercise_titles()))
    day = None
    if st.toggle(_("Homework: students go at their own pace until a date"), key="homework"):
        today = date.today()
        last = today + timedelta(LONGEST_DAYS)
        day = st.date_input(_("Last day"), today + timedelta(7), today, last, key="due", width=200)
        if warning := disk_warning():
            st.warning(plain(warning))
    if st.button(_("Start the class"), "start_class", type="primary"):
        with showing_errors():
            due = end_of(day, st.context.timezone) if day else ""
            open_class(panel, start(plan_of(course.get(name), chosen), due))
    st.caption(
        _(
            "Names and answers are kept on this server, and deleted {days} days after the class "
            "starts or the homework ends.",
            days=KEPT_DAYS,
        )
    )


def return_form(panel: Panel) -> None:
    if classes := kept_classes("class"):
        st.subheader(_("Your classes"), anchor=False)
    for code, label in classes.items():
        st.button(plain(label), f"open_{code}", on_click=panel.set, args=[{"code": code}])
    with st.expander(_("Open a class with its teacher's key")), st.form("return", border=False):
        # Masked, as this page may be on a projector.
        pasted = st.text_input(
            _("Paste the key here"), type="password", key="teacher_key", autocomplete="off"
        )
        if st.form_submit_button(_("Open"), key="open_with_key"):
            with showing_errors():
                typed, __, key = pasted.strip().partition("-")  # as class.js copies it
                accept_key("class", code := read_code(typed), key)
                open_class(panel, code)
    st.page_link(FILES["join"], label=f"{_('Join a class as a student')} →")


def hand_form(panel: Panel, view: HandedView, current: str) -> None:
    st.subheader(_("Ask the class"), anchor=False)
    classes = dict(sorted(kept_classes("class").items(), key=lambda each: each[0] != current))
    code = menu(_("Which class?"), classes | {"": _("A new class")})
    ask = st.text_input(
        _("Question"),
        key="question_text",
        max_chars=LONGEST_TEXT,
        placeholder=_("Leave it empty to hand out only the view."),
    ).strip()
    typed = st.text_area(
        _("Choices, one on each line"), f"{_('Yes')}\n{_('No')}", key="choices", max_chars=1000
    )
    choices = lines_of(typed) if ask else []
    label, sliders = _("Slider that the students can move"), {"": _("None"), **view.sliders}
    control = menu(label, sliders, index=1 if view.sliders else 0, key="handed_slider")
    if ask and control:
        st.caption(_("Students answer first. They get the slider when you press Reveal."))
    agreed = True
    if view.upload:
        warning = _(
            "Every student in the class will be able to see and download all of {file}, even the "
            "columns that this view leaves out. It is stored with the class until that is deleted.",
            file=view.upload.name,
        )
        st.warning(plain(warning))
        agreed = st.checkbox(_("Share this file with the class"), key="share_file")
    with st.container(horizontal=True):
        sending = st.button(_("Send to the class"), "hand_out", type="primary", disabled=not agreed)
        st.button(_("Cancel"), "cancel", on_click=st.session_state.pop, args=["_handed", None])
    if sending and agreed:
        with showing_errors():
            if ask and not 2 <= len(choices) <= MOST_CHOICES:
                raise UserError(_("A question needs 2 to {most} choices.", most=MOST_CHOICES))
            step = Step(view.lab, view.settings, control, "", ask=ask, choices=choices)
            activity = Activity(0, step, handed=True, file=view.upload.key if view.upload else "")
            code = code or start(Plan())
            change = partial(hand_out, activity=activity)
            store().steer(code, key_for("class", code), change, view.upload)
            del st.session_state["_handed"]
            open_class(panel, code)
