"""The colours and marks that every figure is made of."""

import base64
import html
import io
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from PIL import Image

from algorithms.text import shown
from algorithms.work import Array
from ui.charts.board import Figure
from ui.charts.text import clipped, dotted

Trace = dict[str, Any]

# Okabe and Ito's colour-blind safe set, then Paul Tol's, without those that vanish on either theme.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#AA4499", "#999933"),
    *("#44BB99", "#EE6677", "#8877DD", "#DDCC77", "#117733", "#FFAABB", "#AA7744", "#99DDFF"),
)
GREY = "#8c939b"
# The browser fills these in from the theme.
INK = "var(--st-text-color)"
PAPER = "var(--st-background-color)"
ACCENT = "var(--st-primary-color)"
SUGGESTED = "#D55E00"
# Goes on every trace, shape and annotation that marks a suggested value. A challenge hides those.
SUGGESTION = {"name": "suggestion"}
SVG_POINTS = 300  # above this WebGL is quicker
_SCALE = [[i / len(PALETTE), each] for i, each in enumerate((GREY, *PALETTE))]


def safe(text: object) -> str:
    """Text escaped for Plotly, which would otherwise read HTML tags in it."""
    return html.escape(str(text), quote=False)


def two_lines(name: str, width: int) -> str:
    """A long name for an axis, wrapped once and then cut short."""
    first, *rest = textwrap.wrap(shown(name), width) or [""]
    return "<br>".join(safe(line) for line in (first, clipped(" ".join(rest), width)) if line)


def colour(index: int, opacity: float = 1) -> str:
    """The colour of a cluster or class. -1 is grey."""
    code = PALETTE[index % len(PALETTE)] if index >= 0 else GREY
    return "rgba({},{},{},{})".format(*bytes.fromhex(code[1:]), opacity)


def colours(indices: Array) -> dict[str, Any]:
    """Marker settings that colour each point by its index, at a byte a point."""
    codes = np.where(indices < 0, 0, indices % len(PALETTE) + 1).astype(np.uint8)
    return {"color": codes, "colorscale": _SCALE, "cmin": 0, "cmax": len(PALETTE)}


def coordinates(points: Array) -> Trace:
    kind = {"type": "scatter3d"} if points.shape[1] == 3 else {}
    return kind | dict(zip("xyz", points.T, strict=False))


def dots(points: Array, marker: dict[str, Any], **more: Any) -> Trace:
    """Markers at points of shape (n, 2) or (n, 3)."""
    if points.shape[1] == 3:
        # 3-D draws markers at twice their size, and knows fewer shapes.
        symbol = marker.get("symbol", "circle")
        known = {"x-thin": "x", "star": "diamond", "x": "diamond"}.get(symbol, symbol)
        marker = marker | {"size": marker.get("size", 6) / (4 if known == "x" else 2)}
        marker["symbol"] = known
    return {**coordinates(points), "mode": "markers", "marker": marker, "hoverinfo": "skip", **more}


def ring_dots(
    points: Array, color: str = INK, size: Any = 18, width: float = 2, **more: Any
) -> Trace:
    """Rings that highlight some points."""
    ring = {"symbol": "circle-open", "size": size, "color": color, "line": {"width": width}}
    return dots(points, ring, **more)


def many_rings(points: Array, size: float) -> Trace:
    """Thin rings that can change without the other points being drawn again. See ui/web/rings.js."""
    return ring_dots(points, size=size, width=size / 12, meta="rings")


def here_dot(x: float, y: float) -> Trace:
    """A dot that marks the current setting on a curve."""
    return curve([x], [y], mode="markers", marker={"size": 13, "color": ACCENT})


def bars(color: str | list[str], **more: Any) -> Trace:
    return {"type": "bar", "marker": {"color": color}, **more}


def curve(x: Any, y: Any, color: str = ACCENT, name: str = "", **more: Any) -> Trace:
    line = {"color": color, "width": 2} | more.pop("line", {})
    named = {"name": name, "showlegend": bool(name), "hoverinfo": "x+y"}
    return {"x": np.asarray(x), "y": np.asarray(y), "mode": "lines", "line": line} | named | more


def strokes(paths: Array, color: str, width: float = 1.5, **line: Any) -> Trace:
    """Many separate lines as one trace. `paths` has shape (lines, corners, 2 or 3)."""
    gaps = np.full((len(paths), 1, paths.shape[2]), np.nan)
    points = np.concatenate([paths, gaps], axis=1).reshape(-1, paths.shape[2])
    style = {"color": color, "width": width, **line}
    return {**coordinates(points), "mode": "lines", "line": style, "hoverinfo": "skip"}


def spokes(starts: Array, ends: Array, color: str, width: float = 1.5, **line: Any) -> Trace:
    """A straight line from each start to its end. Either may be one point that all share."""
    return strokes(np.stack(np.broadcast_arrays(starts, ends), axis=1), color, width, **line)


def sketch(paths: Array, color: str, width: float = 1.5) -> dict[str, Any]:
    """Like `strokes`, as a shape. Where ranges are fixed, Plotly redraws shapes without the axes."""
    # Rounding to less than a pixel keeps the path's text short.
    paths = (
        paths.round(4 - int(np.log10(min(filter(None, np.ptp(paths, axis=(0, 1))), default=1))))
        if paths.size
        else np.zeros((1, 1, 2))
    )
    path = "".join("M" + "L".join(f"{x:.12g},{y:.12g}" for x, y in line) for line in paths.tolist())
    return {"type": "path", "path": path, "line": {"color": color, "width": width}}


def underlay(picture: Image.Image, ends: Array) -> dict[str, Any]:
    """A layout image between `ends`, shape (2, 2). It changes without Plotly redrawing the points."""
    picture.save(file := io.BytesIO(), "PNG", compress_level=2)
    (left, right), (bottom, top) = ends.tolist()
    place = {"x": left, "y": top, "sizex": right - left, "sizey": top - bottom}
    source = "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
    style = {"xref": "x", "yref": "y", "sizing": "stretch", "layer": "below"}
    return {"source": source, **place, **style}


def svg_address(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def key(name: str, color: str, symbol: str = "circle") -> Trace:
    """A legend entry with no points of its own."""
    marker = {"color": color, "symbol": symbol, "size": 9, "line": {"color": color, "width": 1.5}}
    entry = {"name": safe(name), "showlegend": True, "legendrank": 1}
    return {"x": [None], "y": [None], "mode": "markers", "marker": marker, **entry}


def rule(
    axis: str, value: float, text: str = "", color: str = INK, end: float = np.inf, **line: Any
) -> dict[str, Any]:
    """A shape: the line across the whole chart where `axis` ("x" or "y") equals `value`.

    Near the `end` of the x axis, the text stands to the left of the line.
    """
    other = "y" if axis == "x" else "x"
    ends = {f"{axis}0": value, f"{axis}1": value, f"{other}0": 0, f"{other}1": 1}
    label = {"text": text, "textposition": "start", "font": {"color": color}, "textangle": 0}
    if axis == "x":
        label |= {
            "textposition": "end",
            "xanchor": "right" if value > 0.8 * end else "left",
            "yanchor": "top",
        }
    else:
        label |= {"xanchor": "left", "yanchor": line.pop("yanchor", "bottom")}
    style = {"color": color, "width": 1.5, "dash": "dash", **line}
    return {"type": "line", f"{other}ref": "paper", **ends, "line": style, "label": label}


def tag(at: Sequence[float] | Array, text: str, color: str = INK, **more: Any) -> dict[str, Any]:
    """An annotation: a few words at a point."""
    place = dict(zip("xyz", map(float, at), strict=False))
    return {**place, "text": text, "showarrow": False, "font": {"color": color}, **more}


def axis(title: object = "", **more: Any) -> dict[str, Any]:
    return {"title": {"text": safe(title)}, **more}


def named_axis(names: Iterable[object], title: object = "", **more: Any) -> dict[str, Any]:
    """An axis with a name at each of 0, 1, 2 and so on."""
    written = [safe(name) for name in names]
    ticks = {"tickvals": list(range(len(written))), "ticktext": written}
    return axis(title, **ticks | {"showgrid": False, "zeroline": False} | more)


def subtitle(*notes: object) -> str:
    line = shown(dotted(*notes))
    return line[:1].upper() + line[1:]


def figure(traces: Iterable[Trace], title: str, *notes: object, **layout: Any) -> Figure:
    """A figure. The title and the notes under it are also its text alternative.

    Zoom is kept for as long as `uirevision` stays the same. By default that is the axes' titles.
    """
    data: list[Trace] = [{"type": "scatter", "showlegend": False} | trace for trace in traces]
    flat = [trace for trace in data if trace["type"] == "scatter" and "legendrank" not in trace]
    if sum(len(each["x"]) for each in flat if each.get("mode") == "markers") > SVG_POINTS:
        # WebGL lies on top of SVG, so all traces switch together to keep their order.
        for trace in flat:
            trace["type"] = "scattergl"
    heading = {"text": safe(title), "subtitle": {"text": safe(subtitle(*notes))}}
    revision = str([layout.get(name, {}).get("title") for name in ("xaxis", "yaxis")])
    legend = any(trace["showlegend"] for trace in data)
    base = {"title": heading, "uirevision": revision, "showlegend": legend}
    return {"data": data, "layout": base | layout}
