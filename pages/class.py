import streamlit as st

from algorithms.text import _
from ui.classes.entry import form_place, key_for, read_link, show_class
from ui.classes.forms import hand_form, return_form, start_form
from ui.controls.panel import Panel
from ui.page.shell import run_page
from ui.runtime.browser_storage import synchronise


def render(panel: Panel) -> None:
    code, view = read_link(panel, "class"), st.session_state.get("_handed")
    if view:
        with form_place(640):
            hand_form(panel, view, code)
    elif key_for("class", code):
        st.session_state["_teaching"] = True  # so the labs offer “Ask the class”
        show_class(panel, "class", code)
    else:
        with form_place(640):
            if code:
                st.info(_("Only the teacher's key opens this class. Students join at /join."))
            start_form(panel)
            return_form(panel)
    synchronise(panel, must_load=True)


if __name__ == "__main__":
    run_page(render)
