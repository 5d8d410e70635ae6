"""What surrounds every page: navigation, the link, progress, and the one place for errors."""

from collections.abc import Callable
from contextvars import ContextVar
from copy import copy
from functools import cache
from typing import Any

import streamlit as st

from algorithms.params import Choice
from algorithms.text import N_, UserError, _, catalogue
from ui.charts.component import redraw_boards
from ui.controls.links import VIEW_SCOPE, Memory
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.controls.screen import Screen
from ui.controls.verbatim import Verbatim
from ui.data.upload_store import note_lost_file
from ui.locales.language import LANGUAGES, browser_language, speak
from ui.locales.tag import language_tag
from ui.page.navigation import PAGES
from ui.page.share import PROJECTOR
from ui.runtime import turns
from ui.runtime.progress import PromptError, showing_progress
from ui.runtime.server import WEB
from ui.runtime.static_files import board_script
from ui.runtime.streamlit_internals import forget_earlier_runs
from ui.teaching.glossary import glossary_script
from ui.teaching.lesson_bar import lesson_bar
from ui.teaching.theory_screen import theory_button


def web_text(*names: str) -> str:
    return "\n".join((WEB / name).read_text("utf-8") for name in names)


STYLE = web_text("page.css")
SCRIPT = web_text("history.js", "connection.js", "keyboard.js", "sidebar.js")
SCREEN_STYLES = {
    "whole": web_text("phone.css"),
    "projector": web_text("dock.css", "projector.css"),
    "frame": web_text("dock.css", "frame.css"),
    "lesson": web_text("lesson.css"),
}
# Streamlit fetches its own emoji and Material page icons from other hosts.
ICON = (WEB / "icon.svg").read_text("utf-8")
_page: ContextVar[str | None] = ContextVar("page", default=None)


@turns.server.turn()
def navigate() -> None:
    st.set_page_config(layout="wide", page_icon=ICON)
    memory: Memory = st.session_state.setdefault("_memory", Memory())
    if st.session_state.get("reconnected"):
        # The browser's address and pictures may have missed the last run.
        memory.touched = True
        redraw_boards()
    speak(language(memory))
    # A phone lists the pages in its sidebar, which would fold away those after the tenth.
    pages = list(map(copy, pages_in(catalogue.get())))
    chosen = st.navigation(pages, position="top", expanded=True)
    outer = _page.set(chosen.url_path)
    try:
        chosen.run()
    finally:
        _page.reset(outer)


@cache
def pages_in(language: object) -> list[Any]:
    """The pages, cached because making one reads the disk. Streamlit changes them, so use copies."""
    return [
        st.Page(
            page.file,
            title=str(page.title),
            url_path=page.name,
            default=page.name == "home",
            visibility="visible" if page.listed else "hidden",
        )
        for page in PAGES
    ]


def language(memory: Memory) -> str:
    """The visitor's language. The navigation needs it before any page has read its link."""
    linked = None if memory.touched else st.query_params.get("lang")
    chosen = [tokens[-1] for tokens in memory.chosen.get(VIEW_SCOPE, {}).get("lang", {}).values()]
    return next(
        each for each in (linked, *reversed(chosen), browser_language()) if each in LANGUAGES
    )


def run_page(render: Callable[[Panel], None]) -> None:
    """Every page file ends by calling this."""
    page = _page.get()
    if page is None:
        # Run as a script, as AppTest does, a page's file skips app.py.
        navigate()
        return
    # These hold their places even when empty; otherwise the charts below would be rebuilt.
    with (corner := st.container(key="progress")):
        # The charts' scripts load while the first fit runs, or while a file is being chosen.
        set_language = f'document.documentElement.lang = "{language_tag()}"'
        script = ";".join([SCRIPT, set_language, glossary_script(page), board_script()])
        st.html(Verbatim(f"<script>{script}</script>"), unsafe_allow_javascript=True)
        progress = st.empty()
    panel = Panel(page, notices=st.container(key="notices"))
    panel.places["corner"] = corner
    st.session_state["_panel"] = panel  # for a visit without a browser
    # connection.js presses this hidden button to run the page again after a reconnect.
    corner.button("↻", key="reconnected")
    note_lost_file()
    projecting = panel.read(PROJECTOR)
    names = f':root {{ --sidebar-name: "{_("Controls and pages")}"; }}'
    st.html(Verbatim(f"<style>{names}{STYLE}</style>"))
    framed = bool(st.context.is_embedded)
    st.set_page_config(initial_sidebar_state="collapsed" if projecting or framed else "auto")
    # Only a choice goes into the link, so that each student's browser can pick its own language.
    spoken = Choice("lang", N_("Language"), "", browser_language(), LANGUAGES)
    panel.add(spoken, label_visibility="collapsed", width=112, filter_mode=None)
    panel.read(spoken)
    dock = st.container(key="dock")
    if projecting or framed:
        panel.screen = Screen(
            "frame" if framed else "projector", dock, offers_tab=lambda title: False
        )
    try:
        with showing_progress(progress), lesson_bar(panel):
            st.html(Verbatim(f"<style>{SCREEN_STYLES[panel.screen.name]}</style>"))
            render(panel)
            theory_button(panel)
            for finish in panel.later:
                finish()
    except UserError as error:
        alert = panel.notices.info if isinstance(error, PromptError) else panel.notices.error
        alert(plain(error))
        panel.link.write(finished=False)
    else:
        panel.link.write(finished=True)
    # Keep the last run's drag handlers until now: a drag may have begun during this run.
    st.session_state["_followers"] = panel.followers
    forget_earlier_runs()
