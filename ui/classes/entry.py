"""What the two pages share: the keys that a browser keeps, and the component that shows a class."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal
from urllib.parse import urljoin

import streamlit as st

from algorithms.params import Text
from algorithms.text import _
from ui.classes.codes import read_code
from ui.classes.database import named_database, store
from ui.classes.limits import Visitor, joining, network_of
from ui.classes.model import NOT_IN_CLASS, TEACHER, UnknownError
from ui.controls.panel import Panel
from ui.page.share import page_address
from ui.runtime.browser_storage import storage
from ui.runtime.components import component
from ui.runtime.server import may_be_on_cloud
from ui.runtime.static_files import board_script
from ui.runtime.streamlit_internals import session_id

Role = Literal["class", "join"]  # the teacher's page or the students'
CODE = Text("code", "", "", "")
# After a button has switched to a page with no sidebar, Streamlit can leave an empty one.
NO_EMPTY_SIDEBAR = ".stSidebar:not(:has([data-testid=stSidebarNav])) { display: none; }"


def visitor() -> Visitor:
    return session_id(), network_of(st.context.ip_address)


def disk_warning() -> str:
    if named_database() or not may_be_on_cloud():
        return ""
    return _(
        "This host may have no lasting disk. Community Cloud has none, and loses every class and "
        "answer when the app sleeps or restarts. For homework there, set MLSCOPE_DATABASE_URL first."
    )


def key_for(role: Role, code: str) -> str:
    return storage().get(f"{role}/{code}").partition(" ")[0]


def keep_key(role: Role, code: str, key: str, title: str = "") -> None:
    """An empty key forgets the class."""
    storage().set(f"{role}/{code}", key and f"{key} {title}")


def join_once(code: str, name: str) -> None:
    """A double tap on Join starts a second run, which must wait for the first one's key."""
    kept, who, item = storage(), visitor(), f"join/{code}"
    with st.session_state.setdefault("_joining", threading.Lock()):
        if not kept.get(item):
            with joining(who):
                kept.set(item, f"{store().join(code, name)} {name}")


@contextmanager
def form_place(width: int) -> Iterator[None]:
    """Out of sight until the browser has said which keys it holds. Its answer runs the page again,
    which would cut short a button pressed meanwhile, and may show that no form is needed.
    """
    with st.container(key="class_form", width=width):
        hidden = "" if storage().loaded else "display: none;"
        st.html(f"<style>.st-key-class_form {{ {hidden} }} {NO_EMPTY_SIDEBAR}</style>")
        yield


def kept_classes(role: Role) -> dict[str, str]:
    """The classes that this browser has a key to, each with a label, by code."""
    return {
        code: " · ".join(filter(None, [code, text.partition(" ")[2]]))
        for name, text in storage().items.items()
        if text and name.startswith(f"{role}/") and (code := read_code(name.partition("/")[2]))
    }


def read_link(panel: Panel, role: Role) -> str:
    """The link's code. Its key, if it has one, moves from the address bar to the browser's storage."""
    key = st.query_params.pop("key", "")
    panel.link.slot("key").clear()
    code = read_code(panel.read(CODE))
    if code and key and key != key_for(role, code):
        accept_key(role, code, key)
    return code


def accept_key(role: Role, code: str, key: str) -> None:
    """The key is checked first, so that a wrong link cannot replace one that the browser has."""
    try:
        fits = (store().identify(code, key) == TEACHER) == (role == "class")
    except UnknownError:
        fits = False
    if not fits:
        raise UnknownError(NOT_IN_CLASS)
    keep_key(role, code, key)


def show_class(panel: Panel, role: Role, code: str) -> None:
    def leave() -> None:
        if st.session_state["class_screen"]["leave"]["forget"]:
            keep_key(role, code, "")
        st.session_state.pop("_teaching", None)
        panel.set({"code": ""})

    greeting = {"code": code, "key": key_for(role, code), "language": panel["lang"]}
    words = {
        "sending": _("Sending…"),
        "offline": _("No connection. Trying again…"),
        "unsent": _("Your last action is not saved yet. Keep this page open."),
        "copied": _("Copied."),
        "close": _("Close"),
    }
    greeting["address"] = urljoin(page_address(), "join")
    data = {"role": role, "greeting": greeting, "words": words}
    script = f"function boardModule() {{ return {board_script()}; }}"
    files = ["dom.js", "cells.js", "class.js", "exercise.css", "class.css"]
    screen = component("class", files, script)
    screen(key="class_screen", data=data, on_leave_change=leave)
