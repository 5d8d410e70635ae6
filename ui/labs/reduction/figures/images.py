"""Rows and components of 8 x 8 pictures, drawn as pictures."""

import re
from typing import Any

import numpy as np

from algorithms.params import Settings, Text
from algorithms.reduction.pca import Principal
from algorithms.text import N_, _
from algorithms.work import Array
from ui.charts.board import Action, Board, Chart, Gesture, percent
from ui.charts.marks import tag
from ui.charts.mosaics import INKS, SIGNED, mosaic, sheet_figure
from ui.labs.reduction.scene import Scene

MOST_PICKED = 10
SHOWN_COMPONENTS, SHEET_TILES = 24, 12  # two images, which a phone shows one above the other

ROWS = Text(
    "rows",
    N_("Rows to rebuild"),
    N_("Up to ten row numbers, such as 4 17 250. A click on a point adds its row."),
    "1 2 3 4 5 6 7 8 9 10",
    resets_with=("dataset", "file"),
)


def picked_rows(scene: Scene[Any]) -> Array:
    """The chosen rows of X. Numbers that name no row are passed over."""
    asked = [int(each) - 1 for each in re.findall(r"\d{1,9}", scene.settings.get("rows", ""))]
    there = scene.data.rows
    rows = np.searchsorted(there, [each for each in asked if each in there][:MOST_PICKED])
    return rows if len(rows) else np.arange(min(MOST_PICKED, len(there)))


def picker(scene: Scene[Any]) -> Action:
    def pick(gesture: Gesture) -> Settings:
        if gesture.item is None:
            return {}
        rows = list(dict.fromkeys([int(gesture.item), *picked_rows(scene).tolist()]))
        return {"rows": " ".join(map(str, scene.data.rows[rows[:MOST_PICKED]] + 1))}

    return pick


def rebuilt_chart(scene: Scene[Principal]) -> Chart:
    X = scene.data.X[picked_rows(scene)]
    both = scene.data.original(np.vstack([X, scene.fit.rebuild(X, scene.count)]))
    assert both is not None
    places = [(i // 2 * 10, i % 2 * 20 + side * 9) for side in (0, 1) for i in range(len(X))]
    style = {"colorscale": INKS, "zmin": 0, "zmax": 255}
    title = _("Rebuilt from {count}", count=scene.count)
    # One byte for each pixel, since the image is sent at every move of the slider.
    ink = np.nan_to_num(mosaic(scene.data, both / (both[: len(X)].max() or 1), places))
    sheet = (255 * ink.clip(0, 1)).round().astype(np.uint8)
    return Chart(sheet_figure(sheet, title, _("Original left, rebuilt right"), style), 0.8)


def components_chart(scene: Scene[Principal], shown: range) -> Chart:
    axes, names = scene.fit.axes[shown], scene.fit.names(shown.stop)
    places = [(i // 4 * 12, i % 4 * 11) for i in range(len(axes))]
    tags = [
        tag((across + 3.5, down + 8.8), f"{names[each]} · {percent(scene.fit.shares[each])}")
        for (down, across), each in zip(places, shown, strict=True)
    ]
    sheet = mosaic(scene.data, axes / np.abs(axes).max(axis=1, keepdims=True), places)
    style = {"colorscale": SIGNED, "zmin": -1, "zmax": 1}
    note = _("Orange adds ink and blue takes it away; each tile has its own scale")
    title = f"{names[shown[0]]} – {names[-1]}"
    return Chart(sheet_figure(sheet, title, note, style, annotations=tags))


def components_board(scene: Scene[Principal]) -> Board:
    shown = range(min(len(scene.fit.axes), SHOWN_COMPONENTS))
    charts = [components_chart(scene, shown[at : at + SHEET_TILES]) for at in shown[::SHEET_TILES]]
    sentence = _(
        "A picture is rebuilt as the mean picture, plus each kept component times the picture's score on it."
    )
    return Board(charts, sentence=sentence, height=390)
