"""The canvas on which a visitor paints a dataset."""

from contextlib import suppress

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.clustering.starts import parse_points
from algorithms.params import Number, Settings, Text
from algorithms.text import N_, UserError, _
from algorithms.work import Array
from datasets import CANVAS, decode_drawing, encode_drawing, from_drawing, to_csv
from datasets.brush import erase, paint
from datasets.drawing import MOST_CLASSES, MOST_POINTS
from ui.charts.board import Board, Chart, Gesture
from ui.charts.component import show
from ui.charts.marks import GREY, colour, colours, dots, figure
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.export.downloads import download
from ui.page.navigation import FILES
from ui.runtime.progress import PromptError

LONG_LINK = 7_000  # characters of drawing. Many proxies refuse an address of over 8,000.
UNDO_STEPS = 50
ERASER = -1
BRUSH = Number(
    "brush", N_("Brush size"), N_("A larger brush scatters more widely."), 0.4, 0.1, 1.5, 0.1
)


class Drawing(Text):
    def parse(self, tokens: list[str]) -> str:  # type: ignore[override]
        decode_drawing(tokens[-1])
        return tokens[-1]


def add_canvas(panel: Panel, easel: DeltaGenerator | None = None) -> None:
    """Draw the tools here, and the canvas among them, or larger on the `easel`."""
    token = panel.read(Drawing("drawing", "", "", ""), always_linked=True)
    # Undo goes back no further than the drawing that the visit began with.
    history: list[str] = st.session_state.setdefault("_drawings", [token])
    if token != history[-1]:
        history[:] = [*history[-UNDO_STEPS:], token]
    points = np.array(decode_drawing(token)).reshape(-1, 3)
    tools = {**{each: str(each) for each in range(MOST_CLASSES)}, ERASER: ":material/ink_eraser:"}
    tool = st.pills(
        _("Class to paint, or the eraser"),
        list(tools),
        default=0,
        format_func=tools.__getitem__,
        required=True,
        key="tool",
        persist_state="session",
    )
    dyes = (
        f".st-key-tool button:nth-of-type({each + 1}) {{ background: {colour(each, 0.4)} !important; }}"
        for each in range(MOST_CLASSES)
    )
    st.html(f"<style>{''.join(dyes)}</style>")
    canvas = easel or st.container()
    brush, typing = st.columns(2)
    with brush:
        size = panel.add(BRUSH)

    def apply(gesture: Gesture) -> Settings:
        path = np.array(gesture.path or [(gesture.x, gesture.y)], dtype=float)
        after = erase(points, path, size) if tool == ERASER else paint(points, path, size, tool)
        return {"drawing": encode_drawing(after[:MOST_POINTS])}

    def apply_typed() -> None:
        panel.link.memory.touched = True
        # Text that is not a stroke stays in the field, where the run below explains it.
        with suppress(UserError):
            if len(path := parse_points(st.session_state["stroke"], 2)):
                panel.set(apply(Gesture(path=path.tolist())))
                st.session_state["stroke"] = ""

    def undo() -> None:
        # A second quick click can arrive before the button is disabled.
        history[:] = history[:-1] or history
        panel.set({"drawing": history[-1]})

    with canvas:
        chart = Chart(canvas_figure(points, tool), on_click=apply, on_path=apply)
        show(panel, "canvas", Board([chart]))
    typed = typing.text_input(
        _("Paint by typing"),
        key="stroke",
        help=_("A point as x,y or a stroke as x,y;x,y. Both run from 0 to 10."),
        on_change=apply_typed,
    )
    try:
        parse_points(typed, 2)
    except UserError as error:
        panel.notices.warning(plain(error))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button(_("Undo"), key="undo", on_click=undo, disabled=len(history) < 2)
        st.button(
            _("Clear"),
            key="clear",
            on_click=panel.set,
            args=({"drawing": ""},),
            disabled=not len(points),
        )
        download(
            _("CSV"),
            lambda: to_csv(from_drawing(points).frame),
            "drawing.csv",
            "drawing",
            disabled=not len(points),
        )
        if not easel:
            st.page_link(FILES["data"], label=f"{_('Enlarge')} →")
    with st.container():
        if len(points) >= MOST_POINTS:
            st.caption(_("The canvas is full at {most:,} points.", most=MOST_POINTS))
        if len(token) > LONG_LINK:
            st.caption(
                _(
                    "This drawing makes a very long link, which some web servers and chat apps "
                    "refuse. Keep the CSV too."
                )
            )
    if easel and not len(points):
        raise PromptError(_("Paint some points: drag on the canvas, or click for a single one."))
    if not len(points):
        raise PromptError(_("Paint some points on the canvas in the sidebar."))


def canvas_figure(points: Array, tool: int) -> dict:
    edge = {"range": [0, CANVAS], "fixedrange": True, "showticklabels": False, "dtick": 2}
    edge |= {"zeroline": False, "showline": True, "mirror": True, "linecolor": GREY}
    return figure(
        [dots(points[:, :2], colours(points[:, 2].astype(int)) | {"size": 5})],
        "",
        xaxis=edge,
        yaxis=edge,
        margin=dict.fromkeys("lrtb", 2),
        dragmode="drawopenpath",
        meta={"alt": _("Canvas")},
        newshape={"line": {"color": colour(tool), "width": 10}, "opacity": 0.4},
    )
