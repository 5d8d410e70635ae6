"""Which features a tree, or an ensemble of trees, has used."""

from collections.abc import Sequence

import numpy as np

from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart
from ui.charts.marks import axis, bars, colour, figure
from ui.prediction.figures.findings import top_note
from ui.prediction.figures.words import names_down
from ui.prediction.tree.figures.words import category, shortened
from ui.prediction.tree.scene import Grown

TOP_FEATURES = 20


def shares_board(names: Sequence[str], shares: Array, how: str = "") -> Board:
    """`how` says what the shares are, if not the impurity that splits removed."""
    top = np.argsort(-shares, kind="stable")[:TOP_FEATURES]
    labels = [shortened(names[each], 30) for each in top]
    horizontal = {"orientation": "h", "x": shares[top], "y": np.arange(len(top))}
    written = {"texttemplate": "%{x:.1%}", "textposition": "outside", "cliponaxis": False}
    drawn = figure(
        [bars(colour(0), **horizontal, **written, hoverinfo="skip")],
        _("Feature importance"),
        top_note(len(top), len(shares)),
        xaxis=axis(_("Proportion"), tickformat=".1~%"),
        yaxis=names_down(labels),
        margin={"r": 40},
    )
    sentence = how or _(
        "Each bar is a feature's share of the impurity that the splits removed. "
        "This favours features with many values, and does not show cause."
    )
    return Board([Chart(drawn)], sentence=sentence, height=max(260, 130 + 24 * len(top)))


def importance_board(scene: Grown) -> Board:
    data = scene.data
    shares = scene.model.tree.importances(len(data.names))
    if not scene.model.many_way:
        return shares_board(data.names, shares)
    features = [category(data, column)[0] for column in range(len(shares))]
    names, places = np.unique(features, return_inverse=True)
    return shares_board(names.tolist(), np.bincount(places, shares))
