"""The row at the top of every lab."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from algorithms.params import Param
from algorithms.text import _
from ui.charts.component import replay_switch
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.export.menu import export_menu
from ui.export.results import Export
from ui.lab import Lab
from ui.page.share import projector_switch, share_menu
from ui.page.to_compare import send_button


def toolbar(
    panel: Panel,
    title: object,
    export: Callable[[], Export],
    view: Sequence[Param] = (),
    has_replay: bool = True,
    applies: bool = True,
    lab: Lab[Any, Any] | None = None,
) -> bool:
    """Draw the title, the replay switch, the `view` settings and the menus. Is the replay on?

    `applies` is whether the result can be applied to a second file. A `lab` gets the Compare button.
    """
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.subheader(plain(title), anchor=False, width="stretch")
        replaying = has_replay and replay_switch(panel)
        if view:
            with st.popover(_("View"), icon=":material/visibility:", key="view_menu"):
                panel.add_all(view)
        if lab:
            send_button(panel, lab)
        projector_switch(panel)
        share_menu(panel)
        export_menu(panel, str(title), export, applies)
    return replaying
