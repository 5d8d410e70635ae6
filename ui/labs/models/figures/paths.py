"""Lines as shapes, which Plotly moves without drawing the points and the axes again."""

from typing import Any

import numpy as np

from algorithms.work import Array
from ui.charts.board import Figure
from ui.charts.marks import Trace
from ui.prediction.scene import Scene


def line_shape(trace: Trace, ends: Array) -> dict[str, Any]:
    """A shape that looks like this line, on axes with these `ends`."""
    points = np.column_stack([trace["x"], trace["y"]])
    x, y = (
        # Rounding to far less than a pixel keeps the path's text short.
        values.round(4 - int(np.floor(np.log10(span or 1)))).tolist()
        for values, span in zip(
            points[np.isfinite(points).all(axis=1)].T, np.ptp(ends, axis=1), strict=True
        )
    )
    path = "L".join(f"{across:.12g},{up:.12g}" for across, up in zip(x, y, strict=True))
    axes = {"xref": trace.get("xaxis", "x"), "yref": trace.get("yaxis", "y")}
    return {"type": "path", "path": f"M{path or '0,0'}", "line": trace["line"], **axes}


def stepped(top: float) -> float:
    """The next power of √2, so that an axis which ends there seldom changes."""
    return float(2 ** (np.ceil(2 * np.log2(top)) / 2))


def is_dragged(scene: Scene[Any]) -> bool:
    return "dragging" in scene.settings


def with_lines_as_shapes(drawn: Figure) -> Figure:
    """For a drag, as a shape shows nothing on hover. The figure's axes must have ranges."""
    layout, traces, shapes = drawn["layout"], [], []
    for trace in drawn["data"]:
        if trace.get("mode") == "lines" and "fill" not in trace:
            names = (f"{each}axis{trace.get(f'{each}axis', each)[1:]}" for each in "xy")
            shapes.append(line_shape(trace, np.array([layout[name]["range"] for name in names])))
            trace = trace | {"x": [None], "y": [None]}  # it keeps its legend entry and its panel
        traces.append(trace)
    return {"data": traces, "layout": layout | {"shapes": [*shapes, *layout.get("shapes", ())]}}
