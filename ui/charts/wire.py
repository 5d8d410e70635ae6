"""Boards as the browser receives them. An array is sent once, however many frames use it."""

import base64
import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.work import Array
from ui.charts.board import Board, full_digits
from ui.charts.names import with_names_shown

GESTURES = ("click", "move", "path")


@dataclass(frozen=True)
class Encoded:
    """Boards as pieces of JSON, so that each browser can be sent only the arrays that it lacks."""

    frames: str
    figures: str
    arrays: Mapping[str, str]

    def text(self, held: Collection[str] = ()) -> str:
        """`held` names the arrays that the browser already has."""
        arrays = ",".join(
            f'"{name}":{"null" if name in held else text}' for name, text in self.arrays.items()
        )
        return f'{{"frames":{self.frames},"figures":{self.figures},"arrays":{{{arrays}}}}}'


def encode(boards: Iterable[Board]) -> str:
    return in_pieces(boards).text()


def in_pieces(boards: Iterable[Board]) -> Encoded:
    arrays: dict[str, str] = {}
    figures: dict[str, int] = {}

    def refer(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return as_plain(value)
        content = repr(value.tolist()).encode() if value.dtype.hasobject else value.tobytes()
        name = hashlib.sha256(f"{value.dtype}{value.shape}".encode() + content).hexdigest()[:16]
        if name not in arrays:
            arrays[name] = to_json(pack(value), as_plain)
        return {"$": name}

    frames = []
    for board in map(with_names_shown, boards):
        # A figure stays text, so that one comparison tells the browser whether it has changed.
        texts = [to_json(chart.figure, refer) for chart in board.charts]
        charts = [
            {
                "figure": figures.setdefault(text, len(figures)),
                "width": chart.width,
                "hint": chart.hint,
                "main": chart.main,
                "gestures": [name for name in GESTURES if getattr(chart, f"on_{name}")],
            }
            for chart, text in zip(board.charts, texts, strict=True)
        ]
        tables = [vars(table) for table in board.tables]
        digits = [full_digits(value) for __, value in board.numbers]
        frames.append(vars(board) | {"charts": charts, "tables": tables, "digits": digits})
    return Encoded(to_json(frames, refer), to_json(list(figures), refer), arrays)


def as_plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def to_json(value: Any, default: Any) -> str:
    text = json.dumps(value, default=default, separators=(",", ":"), ensure_ascii=False)
    if "NaN" in text or "Infinity" in text:
        # Python writes these as bare words, which are not JSON.
        return json.dumps(json.loads(text, parse_constant=lambda word: None))
    return text


def pack(array: Array) -> Any:
    """An array in plotly.js's typed form, which has no 64-bit integers, truth values or text."""
    if array.dtype.kind not in "biuf" or not array.size:
        return array.tolist()
    if array.dtype.kind == "b":
        array = array.astype(np.uint8)
    elif array.dtype.kind != "f" and array.itemsize == 8:
        array = array.astype(np.int32 if np.abs(array).max() < 2**31 else np.float64)
    return {
        "dtype": f"{array.dtype.kind}{array.itemsize}",
        "bdata": base64.b64encode(array.tobytes()).decode(),
        "shape": ",".join(map(str, array.shape)),
    }
