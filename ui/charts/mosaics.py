"""Rows of 8 x 8 pixels, laid out as tiles on one sheet."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.params import Settings
from algorithms.work import Array
from datasets import Prepared
from ui.charts.board import Figure
from ui.charts.marks import figure

SIDE = 8
PIXEL = re.compile(r"pixel_([0-7])_([0-7])")
INKS = [[0, "#f4f4f4"], [1, "#111111"]]
SIGNED = [[0, "#0072B2"], [0.5, "#f4f4f4"], [1, "#D55E00"]]


def are_images(data: Prepared) -> bool:
    return len(data.names) >= SIDE and all(PIXEL.fullmatch(name) for name in data.names)


def mosaic(data: Prepared, rows: Array, places: Sequence[tuple[float, float]]) -> Array:
    """Rows as tiles whose top left pixels are at (down, across). The rest is left blank."""
    down, across = np.array([(int(name[-3]), int(name[-1])) for name in data.names]).T
    corners = np.array(places, dtype=int)
    sheet = np.full(corners.max(axis=0) + SIDE, np.nan, dtype=np.float32)
    sheet[corners[:, :1] + down, corners[:, 1:] + across] = rows
    return sheet


def sheet_figure(sheet: Array, title: str, note: str, style: Settings, **layout: Any) -> Figure:
    trace = {"type": "heatmap", "z": sheet, "showscale": False, "hoverinfo": "skip", **style}
    hidden = {"visible": False, "fixedrange": True}
    across = hidden | {"range": [-0.5, sheet.shape[1] - 0.5]}
    down = hidden | {"range": [len(sheet) + 2, -0.5], "scaleanchor": "x"}
    margin = {"l": 4, "r": 4, "b": 8}
    return figure([trace], title, note, xaxis=across, yaxis=down, margin=margin, **layout)
