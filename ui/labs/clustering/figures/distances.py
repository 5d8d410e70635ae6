"""The curse of dimensionality: how distances between rows change as columns are added."""

from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform

from algorithms.params import Number
from algorithms.sampling import sample_rows
from algorithms.text import N_, _
from ui.charts.board import Board, Chart, percent
from ui.charts.marks import axis, curve, figure
from ui.labs.clustering.scene import Scene

ROWS, BINS = 500, 60
COLUMNS = Number(
    "columns",
    N_("Columns measured"),
    N_("Measures distances on this many of the first columns. The clusters do not change."),
    default=2,
    low=1,
    high=2,
    adapt_to_data=lambda X, settings: {"high": X.shape[1]},
)


def distances_board(scene: Scene[Any]) -> Board:
    rows, columns = sample_rows(len(scene.data.X), ROWS), scene.settings["columns"]
    pairs = pdist(scene.data.X[rows, :columns])
    if not pairs.any():
        return Board(sentence=_("The points do not differ in these columns."))
    between = squareform(pairs)
    farthest = between.max(axis=1)
    np.fill_diagonal(between, np.inf)
    ratio = float(np.mean(between.min(axis=1) / farthest))
    numbers = [(_("Columns"), str(columns)), (_("Nearest ÷ farthest"), percent(ratio))]
    if scene.truth is not None and (known := scene.truth[rows] >= 0).sum() > 1:
        truth, nearest = scene.truth[rows][known], between[np.ix_(known, known)].argmin(axis=1)
        agreeing = float(np.mean(truth[nearest] == truth))
        numbers.append((_("Nearest point has the same class"), percent(agreeing)))
    relative = pairs / pairs.mean()
    counts, edges = np.histogram(relative, BINS, (0, max(2.5, relative.max())))
    outline = curve(edges, np.append(counts, 0) / len(pairs), line={"shape": "hv"}, fill="tozeroy")
    drawn = figure(
        [outline],
        _("Distances between all pairs of points"),
        _("Euclidean, on {rows:,} points", rows=len(rows)),
        xaxis=axis(_("Distance ÷ mean distance")),
        yaxis=axis(_("Share of pairs"), tickformat=".0%"),
    )
    sentence = _(
        "On average, a point's nearest neighbour is {ratio} as far away as its farthest.",
        ratio=percent(ratio),
    )
    sentence += " " + _(
        "The closer this is to 100%, the less “near” means. Try measuring more columns."
    )
    return Board([Chart(drawn)], numbers, sentence, height=280)
