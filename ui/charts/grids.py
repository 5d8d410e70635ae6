"""Heat maps: grids of shaded cells, whose places are counted from 0."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.work import Array
from ui.charts.board import Figure, Gesture
from ui.charts.marks import INK, Trace, figure, named_axis
from ui.charts.text import short_names

DARK = "#111111"  # text on cells that are light in either theme


def cells(
    values: Array, paints: Sequence[str], cell_text: str = "", ink: str = INK, **more: Any
) -> Trace:
    """A heat map coloured by `paints`. `cell_text` is Plotly's template for a cell's text."""
    scale = [[place / (len(paints) - 1), paint] for place, paint in enumerate(paints)]
    style = {"colorscale": scale, "showscale": False, "hoverinfo": "z", "xgap": 1, "ygap": 1}
    written = {"texttemplate": cell_text, "textfont": {"color": ink}} if cell_text else {}
    return {"type": "heatmap", "z": values, **style, **written, **more}


def cell_frame(column: float, row: float, color: str = INK, width: float = 3) -> dict[str, Any]:
    """A shape: the outline of one cell."""
    corners = {"x0": column - 0.5, "x1": column + 0.5, "y0": row - 0.5, "y1": row + 0.5}
    return {"type": "rect", **corners, "line": {"color": color, "width": width}}


def cell_at(click: Gesture, columns: int, rows: int) -> list[int]:
    """The column and row nearest to a click."""
    return [
        min(max(round(at), 0), count - 1) for at, count in [(click.x, columns), (click.y, rows)]
    ]


def grid_figure(
    values: Array,
    rows: Sequence[str],
    columns: Sequence[str],
    title: str,
    note: str,
    cell_format: str,
    limit: float | None = None,
    across: str = "",
) -> Figure:
    """A named grid of numbers: blue below zero and red above."""
    limit = limit or float(np.abs(np.nan_to_num(values)).max(initial=0)) or 1
    paints, text = ("#5a9fd4", "#f0f0f0", "#e8775c"), cell_format and f"%{{z:{cell_format}}}"
    grid = cells(values, paints, text, DARK, zmin=-limit, zmax=limit, showscale=not text)
    down, along = short_names(rows, 24), short_names(columns, 24)
    # Slanted names run off a narrow chart.
    xaxis = named_axis(along, across, automargin=True, autotickangles=[0, 90])
    yaxis = named_axis(down, automargin=True, autorange="reversed")
    return figure([grid], title, note, xaxis=xaxis, yaxis=yaxis)
