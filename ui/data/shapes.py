"""Small pictures of the commonest shapes. A click on one chooses it as the data."""

from functools import cache

import numpy as np
import streamlit as st

from datasets import BUILT_IN
from ui.charts.marks import PALETTE, svg_address
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.controls.verbatim import Verbatim
from ui.runtime.server import WEB

SHAPES = ("blobs", "moons", "circles", "spirals", "xor", "smiley", "curve")
POINTS, SIDE = 150, 90


def shape_picture(name: str) -> str:
    """The shape's own points, as an SVG image."""
    source = BUILT_IN[name]
    frame = source.load(n_samples=POINTS).frame
    points = frame.iloc[:, :2].to_numpy(float) * [1, -1]
    places = (SIDE * (points - points.min(axis=0)) / np.ptp(points, axis=0)).round().astype(int)
    classes = frame["y"].to_numpy() if source.task == "classes" else np.zeros(POINTS, int)
    paths = "".join(
        f'<path stroke="{PALETTE[each]}" d="'
        + "".join(f"M{x} {y}h0" for x, y in places[classes == each])
        + '"/>'
        for each in np.unique(classes)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-10 -10 {SIDE + 20} {SIDE + 20}" '
        f'stroke-width="7" stroke-linecap="round">{paths}</svg>'
    )


@cache
def style() -> str:
    pictures = "".join(
        f".st-key-shape_{name} {{ --picture: url({svg_address(shape_picture(name))}); }}"
        for name in SHAPES
    )
    return f"<style>{(WEB / 'shapes.css').read_text('utf-8')}{pictures}</style>"


def add_shapes(panel: Panel) -> None:
    if "dataset" in panel.hidden or panel["dataset"] not in (*BUILT_IN, "draw"):
        return
    st.html(Verbatim(style()))
    with st.container(key="shapes", horizontal=True):
        for name in SHAPES:
            title = plain(BUILT_IN[name].title)
            st.button(
                title,
                key=f"shape_{name}",
                help=title,
                type="primary" if name == panel["dataset"] else "secondary",
                on_click=panel.set,
                args=({"dataset": name},),
            )
