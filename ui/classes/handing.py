"""Takes the view on a lab's screen to the class page, where the teacher hands it out."""

from dataclasses import dataclass

import streamlit as st

from algorithms.text import _
from ui.controls.links import DATA_SETTINGS, Tokens
from ui.controls.panel import Panel
from ui.data.upload_store import Upload
from ui.page.navigation import FILES
from ui.teaching.lab_view import current_view


@dataclass(frozen=True)
class HandedView:
    lab: str
    settings: dict[str, Tokens]
    sliders: dict[str, str]  # their labels, the algorithm's first
    upload: Upload | None


def class_button(panel: Panel, key: str) -> None:
    """The view is taken once the page has read all of its settings."""
    about = _("Hand this view to your class, or ask a quick question about it.")
    if st.button(_("Ask the class"), key, icon=":material/groups:", help=about):
        panel.later.append(lambda: take_view(panel))


def take_view(panel: Panel) -> None:
    settings, upload = current_view(panel)
    names = sorted(panel.dockable, key=lambda name: name in DATA_SETTINGS)
    sliders = {name: str(panel.params[name].label) for name in names}
    st.session_state["_handed"] = HandedView(panel.link.page, settings, sliders, upload)
    st.switch_page(FILES["class"])
