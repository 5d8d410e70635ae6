"""Translates the names of built-in data in a finished board, so that no lab has to."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.text import CatalogueWithNames, catalogue, shown
from ui.charts.board import Board, closed_up

# The parts of a figure that are only read. A gesture reports others, such as `customdata`.
TEXT_KEYS = {"text", "ticktext", "hovertext", "hovertemplate", "label", "labels"}


def with_names_shown(board: Board) -> Board:
    if not isinstance(catalogue.get(), CatalogueWithNames):
        return board
    charts = []
    for chart in board.charts:
        data = [
            in_figure(trace) | {key: texts(trace[key]) for key in trace.keys() & {"name"}}
            for trace in chart.figure["data"]
        ]
        figure = {"data": data, "layout": in_figure(chart.figure["layout"])}
        charts.append(replace(chart, figure=figure, hint=shown(chart.hint)))
    tables = [
        replace(each, header=texts(each.header), rows=texts(each.rows), title=texts(each.title))
        for each in board.tables
    ]
    words = {name: texts(getattr(board, name)) for name in ("numbers", "sentence", "formula")}
    return replace(board, charts=charts, tables=tables, **words)


def in_figure(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: (texts if key in TEXT_KEYS else in_figure)(each) for key, each in part.items()}
    if isinstance(part, list | tuple) and part and isinstance(part[0], dict):
        return [in_figure(each) for each in part]
    return part


def texts(value: Any) -> Any:
    """A string, or nested lists of strings, with the names translated."""
    if isinstance(value, str):
        # A template leaves a space beside a name, which a Chinese name does not need.
        return value if (translated := shown(value)) is value else closed_up(translated)
    if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
        return np.array(texts(value.tolist()), dtype=object)
    if isinstance(value, list | tuple):
        return [texts(each) for each in value]
    return in_figure(value)
