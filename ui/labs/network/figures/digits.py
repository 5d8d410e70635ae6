"""A model of 8 x 8 pictures: its first weights as pictures, and the rows that it gets wrong."""

from typing import Any

import numpy as np

from algorithms.network.mlp import Network
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart
from ui.charts.marks import safe, tag
from ui.charts.mosaics import INKS, SIGNED, mosaic, sheet_figure
from ui.labs.network.scene import layers_at, neuron_names
from ui.prediction.figures.classes import confusion_chart
from ui.prediction.scene import Scene

MOST, ACROSS = 36, 6  # pictures on a sheet, and in a row of it


def sheet(
    scene: Scene[Any], rows: Array, names: list[str], title: str, note: str, **style: Any
) -> Chart:
    places = [(i // ACROSS * 12, i % ACROSS * 11) for i in range(len(rows))]
    tags = [
        tag((across + 3.5, down + 9), safe(name))
        for (down, across), name in zip(places, names, strict=False)
    ]
    drawn = sheet_figure(mosaic(scene.data, rows, places), title, note, style, annotations=tags)
    drawn["layout"]["yaxis"] |= {"constrain": "domain", "constraintoward": "top"}
    return Chart(drawn)


def weights_chart(scene: Scene[Any]) -> Chart:
    model = scene.model
    if isinstance(model, Network):
        W, names = layers_at(scene, scene.stage)[0][0].T, neuron_names(scene)[1]
    else:
        W = model.weights[scene.stage][:, :-1]
        names = list(scene.data.classes[-len(W) :])
    shown = W[:MOST] / np.abs(W[:MOST]).max(axis=1, keepdims=True).clip(1e-300)
    note = _("{shown} of {count}; orange excites, blue inhibits", shown=len(shown), count=len(W))
    return sheet(
        scene, shown, names, _("First-layer weights"), note, colorscale=SIGNED, zmin=-1, zmax=1
    )


def digits_board(scene: Scene[Any]) -> Board:
    rows, y, predicted = scene.judged, scene.y, scene.predicted
    wrong = rows[predicted[rows] != y[rows]]
    charts = [weights_chart(scene), confusion_chart(scene)]
    sentence = _(
        "Mistakes on the {count:,} {rows}: {wrong:,}.",
        count=len(rows),
        rows=scene.judged_name,
        wrong=len(wrong),
    )
    if len(wrong):
        shown = wrong[np.argsort(-scene.output[wrong].max(axis=1), kind="stable")][:MOST]
        names = [f"{scene.label(y[row])} → {scene.label(predicted[row])}" for row in shown]
        pictures = scene.data.original(scene.data.X[shown])
        assert pictures is not None
        note = _("true → predicted, most confident first")
        charts.append(sheet(scene, pictures, names, _("Mistakes"), note, colorscale=INKS))
        np.fill_diagonal(mixed := scene.confusion, 0)
        true, called = divmod(int(mixed.argmax()), scene.n_classes)
        sentence += " " + _(
            "In {count} of them, “{true}” is read as “{called}”; no other mix-up is more frequent.",
            true=scene.label(true),
            called=scene.label(called),
            count=mixed.max(),
        )
    return Board(charts, sentence=sentence, height=460)
