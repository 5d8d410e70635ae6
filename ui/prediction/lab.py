"""What the labs that predict a target have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from algorithms.params import Param, Settings
from algorithms.text import N_, _
from datasets import Prepared
from ui.algorithm import Algorithm, Display
from ui.charts.board import Board
from ui.charts.component import show_notes
from ui.charts.view import view_of, view_params
from ui.controls.panel import Panel
from ui.data.choose import load_data, load_dataset
from ui.export.results import Export
from ui.lab import Lab
from ui.prediction import tree
from ui.prediction.explain.tabs import with_explanations
from ui.prediction.export import export_of, notes_of
from ui.prediction.figures.overview import overview
from ui.prediction.figures.summary import summary_board
from ui.prediction.fitting import fit_inputs
from ui.prediction.scene import Scene, threshold_of
from ui.prediction.settings import THRESHOLD
from ui.prediction.summary import show_drivers, shows_summary, with_summary
from ui.prediction.tabs import scores_tab


class PredictionLab(Lab[Prepared, Scene[Any]]):
    family = "prediction"
    display = Display(overview, lambda scene: {"scores": (N_("Scores"), scores_tab)})

    def data(self, settings: Settings) -> Prepared:
        return load_data({"task": settings.get("task") or load_dataset(settings).task, **settings})

    def offered(self, data: Prepared) -> Mapping[str, Algorithm]:
        task = data.recipe.task
        return {name: each for name, each in self.algorithms.items() if task in each.tasks}

    def params(self, name: str, data: Prepared) -> Sequence[Param]:
        return tree.adapt_to_data(data, super().params(name, data))

    def view_params(self, name: str, data: Prepared) -> Sequence[Param]:
        return with_summary(data, view_params(data, solid=False))

    def inputs(self, data: Prepared) -> tuple[Any, ...]:
        return fit_inputs(data)

    def scene(self, data: Prepared, settings: Settings, result: Any) -> Scene[Any]:
        algorithm, params = self.algorithms[settings["algorithm"]], self.chosen(data, settings)
        stage = result.reached(params.get(algorithm.path or ""))
        scene = Scene(data, view_of(data, settings), settings, algorithm, params, result, stage)
        return replace(scene, threshold=threshold_of(data, settings))

    def summary(self, scene: Scene[Any]) -> Board:
        """The main board when `view` asks for scores and main features."""
        return summary_board(scene)

    def display_of(self, name: str) -> Display[Scene[Any]]:
        own = super().display_of(name)
        return replace(
            own,
            overview=lambda scene: (self.summary if shows_summary(scene) else own.overview)(scene),
            tabs=lambda scene: with_explanations(scene, own.tabs(scene)),
        )

    def notes(self, scene: Scene[Any]) -> Sequence[object]:
        return notes_of(scene)

    def export(self, scene: Scene[Any]) -> Export:
        return export_of(scene)

    def read_settings(self, panel: Panel, data: Prepared) -> None:
        if panel["algorithm"] == tree.ALGORITHM.name:
            panel.read(tree.NODE)
        if len(data.classes) == 2:
            panel.read(THRESHOLD)

    def show_notes(self, panel: Panel, scene: Scene[Any]) -> None:
        show_drivers(panel, scene)
        show_notes([*target_notes(scene.data), *self.notes(scene)])


def target_notes(data: Prepared) -> list[str]:
    """An upload's target may have been guessed, so the page names it."""
    note = _(
        "Predicting “{target}”. Choose the target under “Prepare the data”.",
        target=data.recipe.target,
    )
    return [note] if data.dataset.uploaded else []
