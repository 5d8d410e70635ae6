"""Lines as shapes, which Plotly moves without drawing the points and the axes again."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from algorithms.params import Settings
from algorithms.work import Array
from ui.charts.board import Figure
from ui.charts.marks import Trace


def path_shape(lines: Iterable[Array], ends: Array, **style: Any) -> dict[str, Any]:
    """One shape for lines of shape (corners, 2), on axes with these `ends`."""
    # Rounding to far less than a pixel keeps the path's text short.
    x_digits, y_digits = (4 - int(np.floor(np.log10(span or 1))) for span in np.ptp(ends, axis=1))

    def text(line: Array) -> str:
        corners = zip(line[:, 0].round(x_digits), line[:, 1].round(y_digits), strict=True)
        return "M" + "L".join(f"{x:.12g},{y:.12g}" for x, y in corners)

    path = "".join(text(line) for line in lines if len(line))
    return {"type": "path", "path": path or "M0,0", **style}


def line_shape(trace: Trace, ends: Array) -> dict[str, Any]:
    """A shape that looks like this line, on axes with these `ends`."""
    points = np.column_stack([trace["x"], trace["y"]])
    style = {name: trace[name] for name in ("line", "fillcolor") if name in trace}
    axes = {"xref": trace.get("xaxis", "x"), "yref": trace.get("yaxis", "y")}
    return path_shape([points[np.isfinite(points).all(axis=1)]], ends, **style, **axes)


def stepped(top: float) -> float:
    """The next power of √2, so that an axis which ends there seldom changes."""
    return float(2 ** (np.ceil(2 * np.log2(top)) / 2))


def is_dragged(settings: Settings) -> bool:
    return "dragging" in settings


def with_lines_as_shapes(drawn: Figure) -> Figure:
    """For a drag, as a shape shows nothing on hover. The figure's axes must have ranges."""
    layout, traces, shapes = drawn["layout"], [], []
    for trace in drawn["data"]:
        if trace.get("mode") == "lines" and trace.get("fill", "toself") == "toself":
            names = (f"{each}axis{trace.get(f'{each}axis', each)[1:]}" for each in "xy")
            shapes.append(line_shape(trace, np.array([layout[name]["range"] for name in names])))
            trace = trace | {"x": [None], "y": [None]}  # it keeps its legend entry and its panel
        traces.append(trace)
    return {"data": traces, "layout": layout | {"shapes": [*shapes, *layout.get("shapes", ())]}}
