"""A lab's picture as a small image: a gallery has far more of them than a browser has WebGL contexts."""

import base64
import io

import numpy as np
from PIL import Image, ImageDraw

from algorithms.work import Array
from ui.charts.marks import GREY, PALETTE

SIDE = 200
RADIUS = 2.5


def thumbnail(points: Array, paints: Array, ends: Array, shading: str = "") -> str:
    """The points drawn over `shading`, as a data URL. `ends` has each axis's lowest and highest value."""
    picture = Image.new("RGBA", (SIDE, SIDE))
    if shading:
        picture = Image.open(io.BytesIO(base64.b64decode(shading.partition(",")[2])))
        picture = picture.convert("RGBA").resize((SIDE, SIDE), Image.Resampling.NEAREST)
    pen, file = ImageDraw.Draw(picture), io.BytesIO()
    places = (points - ends[:, 0]) / np.ptp(ends, axis=1) * SIDE
    for (x, y), paint in zip(places.tolist(), paints.tolist(), strict=True):
        pen.circle((x, SIDE - y), RADIUS, PALETTE[paint % len(PALETTE)] if paint >= 0 else GREY)
    picture.save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
