"""Painted points as a dataset, and as a token that travels in a link."""

import base64
from collections.abc import Sequence

import numpy as np
import pandas as pd

from algorithms.text import N_, UserError
from algorithms.work import Array
from datasets.dataset import Dataset, digest

CANVAS = 10  # both coordinates run from 0 to this
MOST_CLASSES = 6
MOST_POINTS = 5000
TICKS = 100  # per unit: coordinates keep two decimals, so a point packs into three bytes
SIDE = CANVAS * TICKS + 1
GRID = (SIDE, SIDE, MOST_CLASSES)

Points = Sequence[Sequence[float]] | Array  # rows of x, y, class


def snap(points: Points) -> Array:
    """Points as whole ticks on the canvas, so that a link restores exactly what was fitted."""
    try:
        rows = np.array(points, dtype=float).reshape(len(points), 3)
    except (TypeError, ValueError):
        rows = np.full((1, 3), np.nan)
    if not (np.isfinite(rows).all() and np.isin(rows[:, 2], range(MOST_CLASSES)).all()):
        raise UserError(N_("This drawing is damaged. Clear it and draw again."))
    if len(rows) > MOST_POINTS:
        raise UserError(
            N_("A drawing holds at most {most:,} points. Erase some.", most=MOST_POINTS)
        )
    rows[:, :2] = rows[:, :2].clip(0, CANVAS) * TICKS
    return rows.round().astype(int)


def encode_drawing(points: Points) -> str:
    """Four URL-safe characters a point."""
    cells = np.ravel_multi_index(tuple(snap(points).T), GRID)
    return base64.urlsafe_b64encode(b"".join(int(cell).to_bytes(3) for cell in cells)).decode()


def decode_drawing(token: str) -> list[tuple[float, float, int]]:
    """The points of a token. Raises ValueError for a bad one, as a Param does."""
    packed = base64.b64decode(token, altchars="-_", validate=True)
    if len(packed) % 3 or len(packed) > 3 * MOST_POINTS:
        raise ValueError(token)
    cells = np.frombuffer(packed, np.uint8).reshape(-1, 3) @ np.array([1 << 16, 1 << 8, 1])
    x, y, labels = np.unravel_index(cells, GRID)
    return list(zip((x / TICKS).tolist(), (y / TICKS).tolist(), labels.tolist(), strict=True))


def csv_code(text: str) -> str:
    return f"import io\n\nimport pandas as pd\n\nframe = pd.read_csv(io.StringIO({text!r}))\n"


def from_drawing(points: Points) -> Dataset:
    x, y, labels = snap(points).T
    if not len(labels):
        raise UserError(N_("The canvas is empty. Paint some points on it."))
    frame = pd.DataFrame({"x": x / TICKS, "y": y / TICKS, "class": labels})
    count = len(np.unique(labels))
    return Dataset(
        name="draw",
        key=digest("draw", frame.to_numpy().tobytes()),
        frame=frame,
        kinds={"x": "number", "y": "number", "class": "category"},
        features=("x", "y"),
        write_code=lambda: csv_code(frame.to_csv(index=False, lineterminator="\n")),
        target="class",
        clusters=count if count > 1 else None,
    )
