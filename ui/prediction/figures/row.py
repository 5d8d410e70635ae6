"""One row's prediction, as the average plus what each of its values adds."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from algorithms.prediction.shapley import EXACT_COLUMNS
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart
from ui.charts.marks import GREY, INK, axis, bars, colour, figure, rule
from ui.charts.text import clipped
from ui.charts.view import row_names
from ui.prediction.explain.columns import cells
from ui.prediction.explain.scene import Contributions
from ui.prediction.figures.findings import joined
from ui.prediction.figures.words import (
    capitalised,
    is_probability,
    names_down,
    output_name,
    output_text,
    output_ticks,
    value_text,
)
from ui.prediction.scene import Scene

SHOWN_COLUMNS = 12
UP, DOWN = colour(1), colour(0)


def push_text(scene: Scene[Any], push: float) -> str:
    size = output_text(scene, abs(push))
    sign = "" if size == output_text(scene, 0) else "−" if push < 0 else "+"
    size = _("{size} points", size=size[:-1]) if is_probability(scene) else size
    return sign + size


def waterfall(scene: Scene[Any], found: Contributions, labels: list[str]) -> Chart:
    order = np.argsort(-np.abs(found.pushes), kind="stable")
    shown = order if len(order) <= SHOWN_COLUMNS else order[: SHOWN_COLUMNS - 1]
    names, pushes = [labels[each] for each in shown], found.pushes[shown]
    if len(rest := order[len(shown) :]):
        names.append(_("{count:,} other columns", count=len(rest)))
        pushes = np.append(pushes, found.pushes[rest].sum())
    totals = found.start + np.append(0, pushes.cumsum())
    places, ends = np.arange(len(pushes) + 2), totals[[0, -1]]
    paints = [UP if push > 0 else DOWN for push in pushes]
    first, last = (output_text(scene, each) for each in ends)
    texts = [first, *(push_text(scene, push) for push in pushes), last]
    right = np.array([ends[0], *np.maximum(totals[:-1], totals[1:]), ends[1]])
    written = {"text": [f"  {text}" for text in texts], "textposition": "middle right"}
    traces = [
        bars(paints, orientation="h", x=pushes, y=places[1:-1], base=totals[:-1], hoverinfo="skip"),
        {"x": ends, "y": places[[0, -1]], "mode": "markers", "marker": {"color": INK, "size": 11}},
        {"x": right, "y": places, "mode": "text", "hoverinfo": "skip", "cliponaxis": False}
        | written,
    ]
    pad = 0.05 * (np.ptp(totals) or abs(found.start) or 1)
    across = axis(
        capitalised(output_name(scene, found.code)),
        range=[totals.min() - pad, totals.max() + pad],
        zeroline=False,
        **output_ticks(scene),
    )
    drawn = figure(
        traces,
        _("What pushes the prediction up or down"),
        _("Shapley values") if len(order) <= EXACT_COLUMNS else _("estimated Shapley values"),
        _("against {count:,} training rows", count=found.rows),
        xaxis=across,
        yaxis=names_down([_("Average prediction"), *names, _("This row")]),
        shapes=[rule("x", found.start, color=GREY)],
        margin={"r": 90},
    )
    return Chart(drawn)


def row_numbers(
    scene: Scene[Any], row: int, code: int, output: Array | None
) -> list[tuple[str, str]]:
    """The row's true value and prediction, and any `output` that it has after changes."""

    def texts(output: Array) -> tuple[str, str]:
        value = output[0, code] if scene.n_classes else output[0]
        return output_text(scene, value), clipped(scene.label(scene.decided(output)[0]), 20)

    value, prediction = texts(scene.output[[row]])
    numbers = [(_("Actual"), clipped(scene.label(scene.y[row]), 20)), (_("Prediction"), prediction)]
    if scene.n_classes:
        numbers.append((capitalised(output_name(scene, code)), value))
    if output is not None:
        value, prediction = texts(output)
        after = (
            _("{value}, so “{name}”", value=value, name=prediction) if scene.n_classes else value
        )
        numbers.append((_("After your changes"), after))
    return numbers


def row_board(
    scene: Scene[Any],
    row: int,
    changes: Mapping[str, Any],
    found: Contributions,
    output: Array | None = None,
) -> Board:
    data, own = scene.data, cells(scene.data, [row])
    labels = []
    for name in data.features:
        values = [own[name].iloc[0], *([changes[name]] if name in changes else [])]
        written = " → ".join(value_text(data, name, each) for each in values)
        labels.append(f"{clipped(name, 24)} = {written}")
    words = {"name": str(data.rows[row] + 1)}
    if data.dataset.row_names is not None:
        words["name"] += f" ({clipped(row_names(data, [row])[0], 60)})"
    side = (
        _("Row {name} is a test row.", **words)
        if row in data.test
        else _("Row {name} is a training row.", **words)
    )
    largest = int(np.abs(found.pushes).argmax())
    most = abs(found.pushes[largest]) > 1e-12 * abs(found.start) and _(
        "The largest push, {push}, comes from {value}.",
        push=push_text(scene, found.pushes[largest]),
        value=labels[largest],
    )
    how = _("The bars lead from the average prediction to this row's.")
    return Board(
        [waterfall(scene, found, labels)],
        row_numbers(scene, row, found.code, output),
        joined(side, most, how),
        height=max(280, 180 + 24 * min(len(labels), SHOWN_COLUMNS)),
    )
