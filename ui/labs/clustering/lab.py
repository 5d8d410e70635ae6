"""From a visitor's settings to the scene that every picture is drawn from."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from algorithms.clustering import ALGORITHMS
from algorithms.params import Settings, Text
from algorithms.text import N_
from ui.charts.view import view_of
from ui.controls.links import DATA_SETTINGS
from ui.controls.panel import Panel, pick
from ui.data.choose import load_data
from ui.labs.clustering.scene import Scene, paints_for

NAMED_CLUSTERS = 20


def scene_for(settings: Settings, param_names: Iterable[str]) -> Scene[Any]:
    data, params = load_data(settings), pick(settings, param_names)
    fit = ALGORITHMS[settings["algorithm"]].fit(data.X, **params)
    return Scene(data, view_of(data, settings), settings, params, fit, paints_for(data.X, fit))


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


def named_scene(panel: Panel, param_names: Iterable[str]) -> Scene[Any]:
    scene = scene_for(panel.values, param_names)
    return replace(scene, names=[panel.read(param).strip()[:40] for param in name_params(scene)])
