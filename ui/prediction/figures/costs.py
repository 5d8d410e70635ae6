"""What mistakes cost at each decision threshold."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.prediction.costs import cheapest, mistakes
from algorithms.text import _
from ui.charts.board import Board, Chart, number
from ui.charts.marks import SUGGESTED, SUGGESTION, axis, colour, curve, figure, rule
from ui.prediction.explain.scene import Mistakes
from ui.prediction.figures.findings import joined
from ui.prediction.figures.words import class_text
from ui.prediction.scene import Scene


def best_threshold(found: Mistakes, prices: Sequence[float]) -> float:
    return found.thresholds[cheapest(found.counts @ prices)]


def costs_board(scene: Scene[Any], found: Mistakes, prices: Sequence[float]) -> Board:
    """`prices` are those of a false positive and a false negative."""
    costs, best = found.counts * prices / found.rows, best_threshold(found, prices)
    total, dotted = costs.sum(axis=1), {"dash": "dot"}
    drawn = figure(
        [
            curve(found.thresholds, costs[:, 0], colour(1), _("False positives"), line=dotted),
            curve(found.thresholds, costs[:, 1], colour(2), _("False negatives"), line=dotted),
            curve(found.thresholds, total, colour(0), _("Both"), line={"width": 3}),
        ],
        _("Cost of mistakes"),
        _("cross-validation on {count:,} training rows", count=found.rows),
        xaxis=axis(_("Decision threshold"), range=[0, 1]),
        yaxis=axis(_("Cost per row"), rangemode="tozero"),
        shapes=[
            rule("x", scene.threshold),
            rule("x", best, _("lowest"), SUGGESTED, 1, dash="dot") | SUGGESTION,
        ],
    )
    numbers = [
        (_("Best threshold"), number(best)),
        (_("Its cost per row in cross-validation"), number(total.min(), 3)),
        (_("Threshold in use"), number(scene.threshold)),
    ]
    if scene.tested:
        test = scene.data.test
        made = mistakes(scene.y[test], scene.output[test], [scene.threshold], scene.positive)[0]
        numbers.append((_("Its cost per test row"), number(np.dot(made, prices) / len(test), 3)))
    sentence = _(
        "Mistakes cost least when a row is called “{name}” above {best}. A false positive is a row "
        "wrongly called so, and a false negative is one that is missed. The test rows play no part in this choice.",
        name=class_text(scene, scene.positive),
        best=number(best),
    )
    priced = _(
        "A false positive costs {first}, and a false negative costs {second}.",
        first=number(prices[0]),
        second=number(prices[1]),
    )
    return Board([Chart(drawn)], numbers, joined(sentence, priced))
