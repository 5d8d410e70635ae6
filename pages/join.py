import streamlit as st

from algorithms.params import Number
from algorithms.text import UserError, _
from ui.classes.codes import LONGEST_NAME, read_code
from ui.classes.database import shared_file, store
from ui.classes.entry import form_place, join_once, kept_classes, key_for, read_link, show_class
from ui.classes.forms import open_class, showing_errors
from ui.classes.steering import MOST_ACTIVITIES
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.data.upload_store import OWN_FILE
from ui.page.navigation import FILES
from ui.page.shell import run_page
from ui.runtime.browser_storage import synchronise

OPEN = Number("open", "", "", 0, 0, MOST_ACTIVITIES)


def render(panel: Panel) -> None:
    code, place = read_link(panel, "join"), panel.read(OPEN)
    if not key_for("join", code):
        with form_place(420):
            join_form(panel, code)
    elif place:
        open_in_lab(panel, code, place)
    else:
        show_class(panel, "join", code)
    synchronise(panel, must_load=True)


def join_form(panel: Panel, linked: str) -> None:
    st.subheader(_("Join a class"), anchor=False)
    with st.form("join_form", border=False):
        typed = st.text_input(_("Class code"), linked, key="class_code", autocomplete="off")
        name = st.text_input(_("Your name or nickname"), key="student_name", max_chars=LONGEST_NAME)
        pressed = st.form_submit_button(_("Join"), key="join", type="primary", width="stretch")
    if pressed:
        with showing_errors():
            join_once(code := read_code(typed), name)
            open_class(panel, code)
    st.caption(_("Only your teacher sees your name and your answers, and may show them in class."))
    for code, label in kept_classes("join").items():
        back = _("Return to {name}", name=label)
        st.button(plain(back), f"open_{code}", on_click=panel.set, args=[{"code": code}])


def open_in_lab(panel: Panel, code: str, place: int) -> None:
    """Go to a view that the teacher handed out, with its table."""
    panel.link.slot("open").clear()
    store().identify(code, key_for("join", code))
    activity = store().read(code, ())[0].plan.find(place)
    if not activity or not activity.handed:
        raise UserError(_("The teacher has not handed out this view."))
    if activity.file:
        st.session_state[OWN_FILE] = shared_file(code, activity.file)
    st.switch_page(FILES[activity.step.lab], query_params=dict(activity.step.settings))


if __name__ == "__main__":
    run_page(render)
