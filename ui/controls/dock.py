"""The sliders that matter, kept beside the picture when the sidebar is out of sight."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.text import UserError, _
from ui.controls.panel import Panel
from ui.runtime.streamlit_internals import nowhere

IN_A_ROW = 2
DATA_SLIDERS = ("n_samples", "noise", "test_size", "label_noise")


@contextmanager
def docking(panel: Panel) -> Iterator[list[list[str]]]:
    """Draw the sidebar inside this block, then add a list of param names for each algorithm shown.

    On a projector or in a frame, the chosen sliders go into the dock. The choice is known only when
    the block ends, so all sliders are drawn then. On a phone, the style sheet pins them instead.
    """
    algorithms: list[list[str]] = []
    panel.waiting = {} if panel.screen.name in ("projector", "frame") else None
    try:
        with sidebar(panel), data_sliders_last(panel):
            yield algorithms
    except UserError:
        place_sliders(panel, [])
        raise
    panel.dockable = [name for name in panel.sliders if not panel.params[name].folded]
    place_sliders(panel, rows_of(panel, algorithms))


def sidebar(panel: Panel) -> DeltaGenerator:
    """A lesson shows no sidebar, so its controls there only read their settings."""
    return nowhere() if panel.screen.name == "lesson" else st.sidebar


@contextmanager
def data_sliders_last(panel: Panel) -> Iterator[None]:
    """Put the data's sliders below all that this block draws, so that the algorithm comes first."""
    first, heading, last = st.container(), st.empty(), st.container(key="data_sliders")
    panel.control_places |= dict.fromkeys(DATA_SLIDERS, last)
    with first:
        yield
    if any(name in panel.sliders for name in DATA_SLIDERS):
        heading.caption(_("Adjust the data"))


def rows_of(panel: Panel, algorithms: Sequence[Sequence[str]]) -> list[list[str]]:
    """The sliders to dock: those that the link names or leaves unhidden, or each algorithm's first two."""
    if chosen := [name for name in panel["sliders"] if name in panel.dockable]:
        return [chosen[:IN_A_ROW]]
    if panel["hide"] and len(panel.dockable) <= IN_A_ROW:
        return [panel.dockable]
    return [[name for name in panel.dockable if name in own][:IN_A_ROW] for own in algorithms]


def place_sliders(panel: Panel, rows: Sequence[Sequence[str]]) -> None:
    docked = [name for row in rows for name in row]
    waiting, panel.waiting = panel.waiting or {}, None
    for name, (place, draw) in waiting.items():
        with panel.screen.dock if panel.screen.dock and name in docked else place:
            draw()
    rules = [
        f".st-key-{re.sub(r'[^A-Za-z0-9_-]', '-', name)} "
        f"{{ --pinned: visible; --column: {column}; --in-row: {len(row)}; }}"
        for row in rows
        for column, name in enumerate(row)
    ]
    count = math.ceil(len(docked) / IN_A_ROW)
    st.html(f"<style>:root {{ --dock-rows: {count}; }} {' '.join(rules)}</style>")
