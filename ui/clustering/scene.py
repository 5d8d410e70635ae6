"""From a visitor's settings to the scene that every picture is drawn from."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.clustering import ALGORITHMS
from algorithms.clustering.family import NOISE
from algorithms.params import Settings, Text
from algorithms.text import N_
from algorithms.work import Array
from ui.controls import Panel, pick
from ui.data.choose import load_data
from ui.figures.clustering.scene import Scene, steady_paints
from ui.figures.view import view_of
from ui.links import DATA_SETTINGS

NAMED_CLUSTERS = 20
# The colour that each row last had, under the name of its data. A visitor has one of these.
Painted = dict[Hashable, Array]


def scene_for(settings: Settings, param_names: Iterable[str], painted: Painted) -> Scene[Any]:
    data, params = load_data(settings), pick(settings, param_names)
    fit = ALGORITHMS[settings["algorithm"]].fit(data.X, **params)
    view = view_of(data, settings)
    labels = fit.labels[view.rows]
    # Cluster numbers can change with every move, so colours follow the rows last shown.
    rows = data.dataset.name, settings.get("file"), len(labels)
    before = painted.get(rows)
    paints = steady_paints(labels, fit.count, before)
    kept = NOISE if before is None else before
    painted.clear()
    painted[rows] = np.where(labels == NOISE, kept, paints[labels])
    return Scene(data, view, settings, params, fit, paints)


def name_params(scene: Scene[Any]) -> list[Text]:
    """A name belongs to one clustering: with other settings, cluster 0 is another group."""
    tied = (*sorted(DATA_SETTINGS), "file", "algorithm", *scene.params)
    return [
        Text(
            f"name_{each}",
            N_("Cluster {n}", n=each),
            N_("A name for this cluster in the charts and exports."),
            "",
            resets_with=tied,
        )
        for each in range(min(scene.fit.count, NAMED_CLUSTERS))
    ]


def named_scene(panel: Panel, param_names: Iterable[str], painted: Painted) -> Scene[Any]:
    scene = scene_for(panel.values, param_names, painted)
    return replace(scene, names=[panel.read(param).strip()[:40] for param in name_params(scene)])
