"""Nearest neighbours with and without scaling, side by side."""

from dataclasses import replace

import numpy as np

from algorithms.models.knn import CHECKED_ROWS, distance_shares
from algorithms.sampling import sample_of
from algorithms.text import _
from ui.charts.board import Board, Chart
from ui.charts.marks import GREY, axis, bars, colour, figure
from ui.charts.text import clipped
from ui.labs.models.figures.knn import Fitted, picture, voters_of
from ui.labs.models.fits import errors_by_k, rescaled
from ui.prediction.figures.findings import joined
from ui.prediction.figures.words import names_down
from ui.prediction.fitting import training

TOP_FEATURES = 8


def scaling_board(scene: Fitted) -> Board:
    sides = {_("Unscaled"): rescaled(scene, "none"), _("Standardised"): rescaled(scene, "standard")}
    shares = [
        distance_shares(sample_of(training(each.data)[0], CHECKED_ROWS), scene.params["metric"])
        for each in sides.values()
    ]
    top = np.argsort(-shares[0], kind="stable")[:TOP_FEATURES]
    style = {"orientation": "h", "y": np.arange(len(top)), "showlegend": True, "hoverinfo": "x"}
    names = [clipped(scene.data.names[each], 18) for each in top]
    drawn = figure(
        [
            bars(paint, x=each[top], name=name, **style)
            for name, each, paint in zip(sides, shares, (GREY, colour(0)), strict=True)
        ],
        _("Share of the distance"),
        xaxis=axis(tickformat=".0%", range=[0, 1]),
        yaxis=names_down(names),
    )
    numbers = []
    for name, each in sides.items():
        errors = errors_by_k(each)[1]
        label = _("Validation {measure}", measure=scene.error_name)
        numbers.append((f"{label} · {name}", scene.error_text(errors[: scene.stage][-1])))
    before, after = (voters_of(each).rows for each in sides.values())
    sentence = joined(
        _(
            "Unscaled, “{name}” makes up {before:.0%} of a typical distance; standardised, {after:.0%}.",
            name=names[0],
            before=shares[0][top[0]],
            after=shares[1][top[0]],
        ),
        _(
            "Scaling replaces {count} of the star's {k} neighbours.",
            count=len(np.setdiff1d(before, after)),
            k=scene.stage,
        ),
    )
    pictures = [replace(picture(each, name), width=1, hint="") for name, each in sides.items()]
    return Board([*pictures, Chart(drawn, 0.9)], numbers, sentence)
