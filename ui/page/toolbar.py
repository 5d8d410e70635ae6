"""The toolbar at the top of every lab. A projector and a lesson show only part of it."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from algorithms.params import Param
from algorithms.text import _
from ui.charts.component import STEP, replay_switch
from ui.classes.handing import class_button
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.export.menu import export_menu
from ui.export.report import Frames
from ui.export.results import Export
from ui.lab import Lab
from ui.page.share import projector_switch, qr_menu, share_menu
from ui.page.to_compare import send_button


def toolbar(
    panel: Panel,
    title: object,
    export: Callable[[], Export],
    view: Sequence[Param] = (),
    replay: Frames | None = None,
    applies: bool = True,
    lab: Lab[Any, Any] | None = None,
) -> bool:
    """Draw the title, the replay switch, the `view` settings and the menus. Is the replay on?

    `applies` is whether the result can be applied to a second file. A `lab` gets the Compare button.
    """
    panel.export, screen = export, panel.screen
    replaying = replay is not None and panel.read(STEP) >= 0
    if screen.name != "whole":
        for param in view:
            if param.when(panel.values):
                panel.read(param, always_linked=True)
    if screen.name == "frame":
        return replaying
    with screen.tools or st.container(
        key="toolbar", horizontal=True, vertical_alignment="center", gap="xsmall"
    ):
        if screen.name != "lesson":
            st.subheader(plain(title), anchor=False, width="stretch")
        if replay and (screen.name != "lesson" or replaying or "step" in panel.link.supplied):
            replay_switch(panel)
        if screen.name != "lesson" and "_teaching" in st.session_state:
            class_button(panel, "to_class")
        if screen.name != "whole":
            if panel["projector"]:
                qr_menu(panel)
            projector_switch(panel)
            return replaying
        if view:
            with st.popover(_("View"), icon=":material/visibility:", key="view_menu"):
                panel.add_all(view)
        if lab:
            send_button(panel, lab)
        projector_switch(panel)
        share_menu(panel)
        export_menu(panel, str(title), export, applies, replay)
    return replaying
