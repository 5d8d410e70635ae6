"""Our Streamlit components, each registered once for a server."""

import weakref
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from ui.runtime.server import WEB
from ui.runtime.streamlit_internals import component_registry

Component = Callable[..., Any]
_registered: weakref.WeakKeyDictionary[Any, dict[str, Component]] = weakref.WeakKeyDictionary()


def component(name: str, files: Sequence[str] = (), script: str = "") -> Component:
    """A component made of these scripts and style sheets of `ui/web`, and then `script`."""
    known = _registered.setdefault(component_registry(), {})
    if name not in known:
        js, css = (
            "\n".join((WEB / file).read_text("utf-8") for file in files if file.endswith(kind))
            for kind in (".js", ".css")
        )
        known[name] = st.components.v2.component(
            name, js=f"{js}\n{script}", css=css or None, isolate_styles=False
        )
    return known[name]
