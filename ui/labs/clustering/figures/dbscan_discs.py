"""The neighbourhoods of DBSCAN's points, and the area that those of the core points cover."""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from algorithms.clustering.dbscan import DBSCANFit
from algorithms.work import Array
from ui.charts.marks import PALETTE, underlay
from ui.charts.view import rings
from ui.labs.clustering.scene import Scene

PIXELS = 480
DIAMOND = np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])
# Clear, and then each cluster's colour as a pale wash.
WASHES = bytes(4) + b"".join(bytes.fromhex(f"{code[1:]}38") for code in PALETTE)


def eps_paths(scene: Scene[DBSCANFit], rows: Array | list[int]) -> Array:
    """Where distance equals eps: a circle, a diamond for Manhattan, two rays for cosine."""
    view, eps, points = scene.view, scene.params["eps"], scene.data.X[rows]
    if scene.fit.metric == "euclidean":
        return rings(view, points, eps)
    if view.sliced:
        return np.empty((0, 0, 2))
    at = view.project(points)
    if scene.fit.metric == "manhattan":
        return np.asarray(at[:, None] + eps * DIAMOND)
    turns = np.arccos(max(1 - eps, -1)) * np.array([-1, 0, 1])
    angles = np.arctan2(at[:, 1], at[:, 0])[:, None] + turns
    lengths = 2 * np.abs(view.bounds()).max() * np.array([1, 0, 1])
    return np.stack([lengths * np.cos(angles), lengths * np.sin(angles)], axis=2)


class Discs:
    """The eps discs of the core points so far, as one image: thousands of shapes would be slow.

    There are none where they would mislead: in a flat view of more columns, and for cosine distance.
    """

    def __init__(self, scene: Scene[DBSCANFit], order: Array) -> None:
        self.scene, self.order, self.visited = scene, order, 0
        ends = scene.view.bounds(margin=0)
        reach = min(1.05 * scene.params["eps"], np.ptp(ends, axis=1).max() or 1)
        self.ends = ends + reach * np.array([-1, 1])
        self.picture = Image.new("P", (PIXELS, PIXELS))
        self.picture.putpalette(WASHES, "RGBA")

    def after(self, visits: int) -> list[dict[str, Any]]:
        """The layout's images after so many visits, which must not be fewer than last time."""
        scene, spans = self.scene, np.ptp(self.ends, axis=1)
        if scene.view.sliced or scene.fit.metric == "cosine" or not spans.all():
            return []
        rows, self.visited = self.order[self.visited : visits], visits
        cores, pen = rows[scene.fit.core[rows]], ImageDraw.Draw(self.picture)
        shares = ((eps_paths(scene, cores) - self.ends[:, 0]) / spans).clip(-10, 10)
        outlines = PIXELS * (shares * [1, -1] + [0, 1])
        for outline, paint in zip(outlines, scene.paints[scene.fit.labels[cores]], strict=True):
            pen.polygon(outline.ravel().tolist(), int(paint) % len(PALETTE) + 1)
        return [underlay(self.picture, self.ends)]
