"""The tabs under a lab's main pictures. Only the open one does any work."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.params import Choice, Param
from algorithms.text import UserError, _
from ui.algorithm import Tab
from ui.charts.board import Board
from ui.charts.component import show, show_shared
from ui.controls.markdown import plain
from ui.controls.panel import Panel

# Fills a tab, given what the lab draws its pictures from.
Fill = Callable[[Panel, Any], None]
MOST_TABS = 5


def show_tabs(panel: Panel, scene: object, tabs: Mapping[str, Tab], ready: bool = True) -> None:
    titles = {name: str(title) for name, (title, __) in tabs.items()}
    st.session_state["_tabs"] = {title: name for name, title in titles.items()}
    offered = {name: title for name, title in titles.items() if panel.screen.offers_tab(title)}
    first = next(iter(offered or titles))
    token = panel.read(Choice("tab", "", "", first, titles))
    if offered:
        place = tab_bar(panel, offered if token in offered else titles, token)
    elif panel.screen.tab_is_picture or (panel.screen.name == "projector" and token != first):
        place = st.container(key="open_tab")
    else:
        return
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


def tab_bar(panel: Panel, titles: Mapping[str, str], token: str) -> DeltaGenerator:
    """Draw the tabs, and return the open one's container. Any that do not fit go under "More…"."""
    names = list(titles)
    rest = names[MOST_TABS - 1 :] if len(names) > MOST_TABS else []
    heads = {titles[name]: name for name in names if name not in rest}
    if rest:
        heads[_("More…")] = rest[0]
    head = _("More…") if token in rest else titles[token]
    state = st.session_state
    if state.get("tab") != head:
        state["tab"] = head
    # The browser switches tab whenever `default` changes, so it changes only with the titles.
    if state.get("_tab_heads") != (panel.link.page, heads):
        state.update(_tab_heads=(panel.link.page, heads), _first_tab=head)
    places = st.tabs(
        list(heads),
        key="tab",
        default=state["_first_tab"],
        on_change=lambda: panel.link.choose("tab", [heads[state["tab"]]], ()),
    )
    place = places[list(heads).index(head)]
    if token in rest:
        if state.get("more_tabs") != token:
            state["more_tabs"] = token
        place.pills(
            _("More…"),
            rest,
            format_func=lambda name: titles.get(name, name),
            key="more_tabs",
            required=True,
            label_visibility="collapsed",
            on_change=lambda: panel.link.choose("tab", [state["more_tabs"]], ()),
        )
    return place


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
        show_shared(panel, tab_key(panel), lambda: draw(scene))

    return fill
