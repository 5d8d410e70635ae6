"""Notes on an upload. A page shows one line that leads to the import view, and exports show all."""

import streamlit as st

from algorithms.text import Phrase, _
from ui.page.navigation import FILES


class Summary(Phrase):
    """The one-line summary of how an upload was read."""


class Detail(Phrase):
    """A note that is shown in the import view and in exports, but not in a lab."""


def import_link() -> None:
    st.page_link(FILES["data"], label=f"{_('See how the file was read')} →")
