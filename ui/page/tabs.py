"""The tabs under a lab's main pictures. Only the open one does any work."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from algorithms.params import Param
from algorithms.text import UserError, _
from ui.algorithm import Tab
from ui.charts.board import Board
from ui.charts.component import show
from ui.controls.markdown import plain
from ui.controls.panel import Panel

# Fills a tab, given what the lab draws its pictures from.
Fill = Callable[[Panel, Any], None]


def show_tabs(panel: Panel, scene: object, tabs: Mapping[str, Tab], ready: bool = True) -> None:
    token, place = panel.tabs({name: title for name, (title, __) in tabs.items()})
    if not ready:
        # It takes the place of the container below, so that no chart of an older model lingers.
        place.caption(_("This appears when training ends or is paused."))
        return
    with place, st.container():
        try:
            tabs[token][1](panel, scene)
        except UserError as error:
            # At the top of the page it would be out of sight, and would seem to be about the model.
            st.error(plain(error))


def tab_key(panel: Panel) -> str:
    """The key of the open tab's board, by which style sheets and the report know it."""
    return f"tab_{panel['tab']}"


def show_in_tab(panel: Panel, board: Board) -> None:
    show(panel, tab_key(panel), board)


def board_tab(draw: Callable[[Any], Board], *controls: Param) -> Fill:
    """A tab of one board, under any controls of its own."""

    def fill(panel: Panel, scene: Any) -> None:
        if controls:
            panel.add_row(controls, scene.data.X)
        show_in_tab(panel, draw(scene))

    return fill
