"""The kernels side by side, and the points lifted into a third dimension."""

from typing import Any

import numpy as np

from algorithms.text import UserError, _
from algorithms.work import Array
from ui.charts.board import Board, Chart, percent, setting
from ui.charts.marks import GREY, Trace, axis, colour, colours, dots, figure, key
from ui.labs.models.algorithms import KERNEL
from ui.labs.models.figures.shared import class_name
from ui.labs.models.figures.svm import Fitted, pair_sentence, picture
from ui.labs.models.fits import first_pair, lifted, refitted, validated
from ui.prediction.figures.findings import joined

PLANE_STOPS = 40


def kernels_board(scene: Fitted) -> Board:
    charts, numbers, refusals = [], [], []
    for name, title in KERNEL.options.items():
        try:
            rival = refitted(scene, kernel=name)
        except UserError as error:
            refusals.append(f"{title}: {error}")
            continue
        drawn = picture(rival, str(title))
        drawn["layout"]["showlegend"] = False
        charts.append(Chart(drawn, on_click=setting(kernel=name), hint=_("click to choose")))
        numbers.append((f"{scene.cv_name} · {title}", scene.score_text(validated(rival))))
    sentence = _(
        "Each kernel is fitted to the same points with the same C. The scores use only the training rows."
    )
    return Board(charts, numbers, joined(sentence, *refusals))


def plane(points: Array, normal: Array, offset: float) -> Trace:
    """The plane normal @ point + offset = 0, as far as the points reach."""
    low, high = points.min(axis=0), points.max(axis=0)
    solved = int((np.abs(normal) * (high - low)).argmax())
    free = [each for each in range(3) if each != solved]
    grid = np.zeros((PLANE_STOPS, PLANE_STOPS, 3))
    grid[..., free] = np.stack(np.meshgrid(*np.linspace(low, high, PLANE_STOPS).T[free]), axis=-1)
    grid[..., solved] = -(offset + grid @ normal) / (normal[solved] or 1)
    look = {"colorscale": [[0, GREY], [1, GREY]], "opacity": 0.45, "showscale": False}
    sides = {letter: np.ascontiguousarray(grid[..., i]) for i, letter in enumerate("xyz")}
    return {"type": "surface", **sides, **look, "hoverinfo": "skip"}


def solid_chart(
    scene: Fitted, y: Array, points: Array, cut: Trace, title: str, height: str
) -> Chart:
    low, high = points.min(axis=0), points.max(axis=0)
    pad = np.where(high > low, 0.05 * (high - low), 1)
    axes: dict[str, Any] = {
        f"{letter}axis": axis(name, range=[a, b])
        for letter, name, a, b in zip(
            "xyz", (*scene.view.titles, height), low - pad, high + pad, strict=True
        )
    }
    axes |= {
        "aspectmode": "cube",
        "camera": {"eye": {"x": 0.95, "y": -1.6, "z": 0.5}, "center": {"z": -0.2}},
    }
    keys = [key(class_name(scene, each), colour(each)) for each in np.unique(y)]
    hidden = {"xaxis": {"visible": False}, "yaxis": {"visible": False}}
    traces = [dots(points, colours(y) | {"size": 7}), cut, *keys]
    margin = {"l": 0, "r": 0, "b": 30}
    return Chart(figure(traces, title, scene.view.caption, scene=axes, margin=margin, **hidden))


def lift_board(scene: Fitted) -> Board:
    machine = first_pair(scene)
    rows, found = lifted(scene, machine)
    y, cut = scene.y[rows], plane(found.points, found.normal, found.offset)
    raised = np.column_stack([found.points[:, :2], machine.decisions(scene.data.X[rows])])
    level = plane(raised, np.array([0, 0, 1]), 0)
    charts = [
        solid_chart(
            scene, y, found.points, cut, _("Lifted by the squared distance from the centre"), "r²"
        ),
        solid_chart(scene, y, raised, level, _("Lifted by this model's kernel"), "f(x)"),
    ]
    gained = _(
        "In two dimensions, a straight line gets {flat} of these points right. With a third, the squared distance "
        "from the centre, a plane gets {lifted}. A kernel adds such dimensions without computing them.",
        flat=percent(found.flat_accuracy),
        lifted=percent(found.lifted_accuracy),
    )
    sentence = joined(pair_sentence(scene), gained)
    return Board(charts, sentence=sentence, hint=_("Drag a picture to turn it."), height=460)
