"""What the replays of AGNES and DIANA share: a tree at any stage, and its result."""

from collections.abc import Sequence

import numpy as np

from algorithms.clustering.density import components
from algorithms.clustering.tree import TreeFit
from algorithms.sampling import sample_rows
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table
from ui.charts.marks import INK, PALETTE, Trace, colour, colours, sketch
from ui.charts.text import clipped
from ui.charts.view import row_dots, row_names
from ui.labs.clustering.figures.dendrogram import WHOLE_ROWS, layout_for, tree_figure, width_for
from ui.labs.clustering.scene import BY_HAND_ROWS, Scene

DIAMOND = 2  # Plotly's code for the symbol


class Stages:
    """The clusters of a tree after any number of its merges, with steady colours."""

    def __init__(self, scene: Scene[TreeFit]) -> None:
        self.scene, self.tree = scene, scene.fit.tree
        self.count = len(self.tree) + 1
        self.rows = sample_rows(len(scene.data.X), self.count)
        self.points = scene.data.X[self.rows]
        self.children = self.tree[:, :2].astype(int)
        self.sizes = np.concatenate([np.ones(self.count), self.tree[:, 3]]).astype(int)
        self.kept = self.count - scene.fit.count  # merges that the result keeps
        # The result's clusters have their own colours. Elsewhere the larger part keeps the colour.
        self.paints = scene.paints[scene.fit.node_labels]
        larger = self.sizes[self.children].argmax(axis=1)
        for merge in range(self.kept, self.count - 1):
            self.paints[self.count + merge] = self.paints[self.children[merge, larger[merge]]]
        spare = [each for each in range(len(PALETTE)) if each not in scene.paints] or [0]
        for turn, merge in enumerate(reversed(range(self.kept))):
            self.paints[self.children[merge]] = spare[turn % len(spare)]
            self.paints[self.children[merge, larger[merge]]] = self.paints[self.count + merge]
        self.paints[self.children[: self.kept][self.children[: self.kept] < self.count]] = -1

    def tops(self, merges: int) -> Array:
        """Each fitted row's highest node after so many merges."""
        nodes = np.arange(self.count + merges)
        groups = components(
            len(nodes), self.children[:merges].ravel(), np.repeat(nodes[self.count :], 2)
        )
        highest = np.zeros(len(nodes), dtype=int)
        np.maximum.at(highest, groups, nodes)
        return highest[groups[: self.count]]

    def name(self, members: Array) -> str:
        if len(members) > 6:
            return _("{n:,} points", n=len(members))
        names = row_names(self.scene.data, self.rows[members])
        return "{" + ",".join(clipped(name, 10) for name in names) + "}"

    def picture(self, tops: Array, title: str, *marks: Trace, active: Array | None = None) -> Chart:
        """Rows in the colours of their nodes. `active` ones are diamonds."""
        scene, total = self.scene, len(self.scene.data.X)
        paints, symbols = np.full(total, -1), np.zeros(total, dtype=np.uint8)
        paints[self.rows] = self.paints[tops]
        if active is not None:
            symbols[self.rows[active]] = DIAMOND
        elif len(np.unique(tops)) == scene.fit.count:
            paints = scene.paints[scene.fit.labels]
        drawn, size = scene.view.rows, scene.view.marker_size()
        sizes = np.where(symbols[drawn], size + 4, size).astype(np.uint8)
        marker = {"symbol": symbols[drawn], "size": sizes, "line": {"width": 0}}
        points = row_dots(scene.data, scene.view, colours(paints[drawn]) | marker)
        return Chart(scene.figure([points, *marks], title), 1.1)

    def dendrogram(self, shown: Array, current: int | None, tables: list[Table]) -> Chart:
        layout = layout_for(self.scene)
        bold = sketch(layout.links[layout.merges == current], INK, 4)
        whole = sketch(layout.links, colour(-1, 0.5), 1)
        visible = np.isin(layout.merges, shown)
        named, width = (BY_HAND_ROWS, 1) if tables else (WHOLE_ROWS, width_for(self.tree))
        paints, done = self.paints.copy(), current is None
        if not done:  # a branch's own colour is on no point yet, or no longer
            paints[layout.leaves] = -1
        drawn = tree_figure(self.scene, paints.take, visible, (whole, bold), cut=done, named=named)
        return Chart(drawn, width, main=width > 1)


def result(stages: Stages, tables: list[Table], code: Sequence[str]) -> Board:
    picture = stages.picture(stages.tops(stages.kept), _("The clusters"), *stages.scene.legend())
    return Board(
        [picture, stages.dendrogram(np.arange(stages.count - 1), None, tables)],
        sentence=_(
            "This is the result. The replay stops at the cut, so change k to see more or fewer steps."
        ),
        formula=_("Clusters: {n:,}", n=stages.scene.fit.count),
        tables=tables,
        code=code,
        line=len(code) - 1,
    )
