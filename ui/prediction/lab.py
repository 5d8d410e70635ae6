"""What the labs that predict a target have in common."""

from collections.abc import Mapping, Sequence
from typing import Any

from algorithms.params import Param, Settings
from datasets import Prepared
from ui.algorithm import Algorithm
from ui.charts.view import view_of, view_params
from ui.data.choose import load_data, load_dataset
from ui.lab import Lab
from ui.prediction.scene import Scene


class PredictionLab(Lab[Prepared, Scene[Any]]):
    family = "prediction"

    def data(self, settings: Settings) -> Prepared:
        return load_data({"task": settings.get("task") or load_dataset(settings).task, **settings})

    def offered(self, data: Prepared) -> Mapping[str, Algorithm]:
        task = data.recipe.task
        return {name: each for name, each in self.algorithms.items() if task in each.tasks}

    def view_params(self, name: str, data: Prepared) -> Sequence[Param]:
        return view_params(data, solid=False)

    def inputs(self, data: Prepared) -> tuple[Any, ...]:
        assert data.y is not None
        return data.X[data.train], data.y[data.train], len(data.classes)

    def scene(self, data: Prepared, settings: Settings, result: Any) -> Scene[Any]:
        algorithm, params = self.algorithms[settings["algorithm"]], self.chosen(data, settings)
        stage = result.reached(params.get(algorithm.path or ""))
        return Scene(data, view_of(data, settings), settings, algorithm, params, result, stage)
