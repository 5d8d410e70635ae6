"""The calibration curve: how often events happen, against the probability that they were given."""

from typing import Any

import numpy as np
from sklearn.metrics import brier_score_loss

from algorithms.prediction.calibration import calibration
from algorithms.prediction.intervals import share_interval
from algorithms.text import _
from ui.charts.board import Board, Chart, percent
from ui.charts.marks import GREY, axis, bars, colour, curve, figure
from ui.charts.text import fixed
from ui.prediction.figures.findings import joined
from ui.prediction.figures.words import class_text
from ui.prediction.scene import Scene

BINS = 20


def calibration_board(scene: Scene[Any]) -> Board:
    """Of the positive class, or with more than two, of each row's likeliest class."""
    y, output = scene.y[scene.judged], scene.output[scene.judged].clip(0, 1)
    if scene.n_classes == 2:
        happened, chances = y == scene.positive, output[:, scene.positive]
        name = class_text(scene, scene.positive)
        given = _("Predicted probability of “{name}”", name=name)
        seen = _("Share with “{name}”", name=name)
    else:
        happened, chances = y == output.argmax(axis=1), output.max(axis=1)
        given, seen = _("Probability of the predicted class"), _("Share predicted correctly")
    found = calibration(happened, chances)
    low, high = np.transpose(list(map(share_interval, found.events, found.sizes)))
    whiskers = {"array": high - found.observed, "arrayminus": found.observed - low, "thickness": 1}
    unit = {"range": [-0.03, 1.03], "tickformat": ".0%", "zeroline": False}
    reliability = figure(
        [
            curve([0, 1], [0, 1], GREY, line={"dash": "dot"}),
            curve(
                found.predicted, found.observed, colour(0), mode="lines+markers", error_y=whiskers
            ),
        ],
        _("Calibration curve"),
        scene.judged_name,
        _("whiskers are 95% intervals"),
        xaxis=axis(given, **unit),
        yaxis=axis(seen, **unit),
    )
    counts, edges = np.histogram(chances, BINS, (0, 1))
    spread = figure(
        [bars(colour(0), x=edges[:-1] + 0.5 / BINS, y=counts, hoverinfo="y")],
        _("How the probabilities are spread"),
        scene.judged_name,
        xaxis=axis(given, **unit),
        yaxis=axis(_("Rows")),
    )
    if (worst := found.worst) is None:
        verdict = _("No group of rows is farther from the dotted line than chance would explain.")
    else:
        verdict = _(
            "The probabilities cannot be taken at face value: for {count:,} rows that were given "
            "{predicted} on average, the true share is {observed}.",
            count=found.sizes[worst],
            predicted=percent(found.predicted[worst]),
            observed=percent(found.observed[worst]),
        )
    ranks = not scene.model.calibrated and _("This kind of model only ranks the rows.")
    how = _(
        "Each point is a group of rows. On the dotted line, things happen as often as predicted."
    )
    brier = brier_score_loss(happened, chances, pos_label=True)
    numbers = [(_("Brier score (lower is better)"), fixed(brier, 3))]
    return Board([Chart(reliability), Chart(spread)], numbers, joined(verdict, ranks, how))
