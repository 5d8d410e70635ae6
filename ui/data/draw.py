"""Painting a dataset: the tools, and the picture or canvas that takes the strokes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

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
from ui.charts.board import Board, Chart, Figure, Gesture
from ui.charts.component import show
from ui.charts.marks import GREY, axis, colour, colours, dots, figure
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.export.downloads import download
from ui.page.navigation import FILES, labs
from ui.runtime.progress import PromptError

LONG_LINK = 7_000  # characters of drawing. Many proxies refuse an address of over 8,000.
UNDO_STEPS = 50
ERASER, POINTER = -1, -2
TOOL_BUTTON = ".st-key-tool button[aria-checked]"
BORDER = {"zeroline": False, "showline": True, "mirror": True, "linecolor": GREY}
BRUSH = Number(
    "brush", N_("Brush size"), N_("A larger brush scatters more widely."), 0.4, 0.1, 1.5, 0.1
)
# phone.css then keeps these tools on screen while the sidebar is closed.
PINNED = ":root { --dock-bar: 3rem; } .st-key-tool, .st-key-undo { --pinned: visible; }"


class Drawing(Text):
    def parse(self, tokens: list[str]) -> str:  # type: ignore[override]
        decode_drawing(tokens[-1])
        return tokens[-1]


def add_canvas(panel: Panel, easel: DeltaGenerator | None = None) -> None:
    """Draw the tools here. A lab is painted on its main picture. Other pages get a canvas."""
    in_lab = panel.link.page in labs()
    token = panel.read(Drawing("drawing", "", "", ""), always_linked=True)
    # Undo goes back no further than the drawing that the visit began with.
    history: list[str] = st.session_state.setdefault("_drawings", [token])
    if token != history[-1]:
        history[:] = [*history[-UNDO_STEPS:], token]
    points = points_of(token)
    tools = {**{each: str(each) for each in range(MOST_CLASSES)}, ERASER: ":material/ink_eraser:"}
    tools |= {POINTER: ":material/arrow_selector_tool:"} if in_lab else {}
    if st.session_state.get("tool", 0) not in tools:
        del st.session_state["tool"]
    panel.values["tool"] = st.pills(
        _("Class to paint, or the eraser"),
        list(tools),
        default=0,
        format_func=tools.__getitem__,
        required=True,
        key="tool",
        help=_("The arrow puts the brush down, so that you can click the picture.")
        if in_lab
        else None,
        persist_state="session",
    )
    dyes = (
        f"{TOOL_BUTTON}:nth-of-type({each + 1}) {{ background: {colour(each, 0.4)} !important; }}"
        for each in range(MOST_CLASSES)
    )
    pinned = PINNED if in_lab else ""
    st.html(f"<style>{TOOL_BUTTON} {{ padding: 0 0.3rem; }}{''.join(dyes)}{pinned}</style>")
    canvas = easel or st.container()
    brush, typing = st.columns(2)
    with brush:
        panel.add(BRUSH)

    def apply_typed() -> None:
        panel.link.memory.touched = True
        # Text that is not a stroke stays in the field, where the run below explains it.
        with suppress(UserError):
            if len(path := parse_points(st.session_state["stroke"], 2)):
                panel.set(stroke(panel.values, Gesture(path=path.tolist())))
                st.session_state["stroke"] = ""

    def undo() -> None:
        # A second quick click can arrive before the button is disabled.
        history[:] = history[:-1] or history
        panel.set({"drawing": history[-1]})

    if not in_lab:
        with canvas:
            show(panel, "canvas", Board([paintable(Chart(canvas_figure(points)), panel.values)]))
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
        if not easel and not in_lab:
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
    if not len(points):
        raise PromptError(
            _("Paint some points: drag on the canvas, or click for a single one.")
            if easel or in_lab
            else _("Paint some points on the canvas in the sidebar.")
        )


def canvas_figure(points: Array) -> Figure:
    edge = {"range": [0, CANVAS], "fixedrange": True, "showticklabels": False, "dtick": 2}
    return figure(
        [dots(points[:, :2], colours(points[:, 2].astype(int)) | {"size": 5})],
        "",
        xaxis=edge | BORDER,
        yaxis=edge | BORDER,
        margin=dict.fromkeys("lrtb", 2),
        meta={"alt": _("Canvas")},
    )


def drawing_chart(settings: Settings) -> Chart:
    """The bare drawing, where a lab has no picture of it."""
    points = points_of(settings["drawing"])
    traces = [dots(points[:, :2], colours(points[:, 2].astype(int)) | {"size": 8})]
    across, up = (axis(name, range=[0, CANVAS], constrain="domain") for name in "xy")
    drawn = figure(traces, _("Your drawing"), xaxis=across, yaxis=up | {"scaleanchor": "x"})
    return Chart(drawn, 1.2)


def points_of(token: str) -> Array:
    return np.array(decode_drawing(token)).reshape(-1, 3)


def stroke(settings: Settings, gesture: Gesture) -> Settings:
    points, tool, size = points_of(settings["drawing"]), settings["tool"], settings["brush"]
    path = np.array(gesture.path or [(gesture.x, gesture.y)], dtype=float)
    after = erase(points, path, size) if tool == ERASER else paint(points, path, size, max(tool, 0))
    return {"drawing": encode_drawing(after[:MOST_POINTS])}


def paintable(chart: Chart, settings: Settings) -> Chart:
    if settings["tool"] == POINTER:
        return chart
    layout = chart.figure["layout"]
    brush = {"line": {"color": colour(settings["tool"]), "width": 10}, "opacity": 0.4}
    layout = layout | {"dragmode": "drawopenpath", "newshape": brush}
    layout |= {name: layout[name] | BORDER | {"constrain": "domain"} for name in ("xaxis", "yaxis")}
    answer, hint = partial(stroke, settings), _("drag to paint") if layout["title"]["text"] else ""
    drawn = chart.figure | {"layout": layout}
    return replace(chart, figure=drawn, on_click=answer, on_path=answer, hint=hint)


def with_brush(board: Board, settings: Settings) -> Board:
    """A lab's main board, with its picture of a drawing made ready for strokes."""
    if settings["dataset"] != "draw":
        return board
    charts = list(board.charts)
    shows = [bool(each.figure["layout"].get("meta", {}).get("canvas")) for each in charts]
    if not any(shows):
        charts, shows = [drawing_chart(settings), *charts], [True]
    place = shows.index(True)
    charts[place] = paintable(charts[place], settings)
    # The board's own hint may ask for a click, which would now paint.
    return replace(board, charts=charts, hint=board.hint if settings["tool"] == POINTER else "")


def keeping_canvas(render: Callable[[Panel], None], panel: Panel) -> None:
    """Render a lab. A drawing that it cannot fit yet, such as an empty one, can still be painted on."""
    try:
        render(panel)
    except UserError:
        if "brush" in panel.values and "overview" not in panel.shown:
            show(panel, "overview", with_brush(Board(), panel.values))
            labels = set(points_of(panel["drawing"])[:, 2])
            if len(labels) == 1 and panel.values.get("task") == "classes":
                raise PromptError(
                    _("Now choose another colour, and paint a second class.")
                ) from None
        raise
