"""A model as results, rows and a script, and what a reader must know to trust it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.prediction.family import decide
from algorithms.prediction.metrics import all_metrics
from algorithms.text import N_, Phrase
from algorithms.work import Array
from datasets import Prepared
from ui.charts.board import number
from ui.data.choose import data_notes
from ui.data.questions import giving_away
from ui.export.results import Export, rows_with, split_column
from ui.prediction.conclusion import conclusion_of
from ui.prediction.explain.scene import importance_of
from ui.prediction.fitting import training
from ui.prediction.scene import Scene
from ui.prediction.script import metrics_code
from ui.prediction.tree.settings import is_binary


class Results(Mapping[str, Any]):
    """More keys for the results file. The importances are slow, so they wait until they are read."""

    def __init__(self, scene: Scene[Any], known: Mapping[str, Any]) -> None:
        self.scene, self.known = scene, known

    def __iter__(self) -> Iterator[str]:
        return iter([*self.known, "importances", "importances_std", "importances_rows"])

    def __len__(self) -> int:
        return len([*iter(self)])

    def __getitem__(self, name: str) -> Any:
        if name in self.known or name not in iter(self):
            return self.known[name]
        if self.scene.diverged:
            return None
        found = importance_of(self.scene)
        return {
            "importances": dict(zip(found.names, found.means, strict=True)),
            "importances_std": dict(zip(found.names, found.spreads, strict=True)),
            "importances_rows": found.rows,
        }[name]


def leak_notes(data: Prepared) -> list[Phrase]:
    return [
        N_(
            "“{column}” gives the target away: by itself it scores {score:.2f} of 1 on held-out training rows. "
            "If it would be unknown when you predict, take it out of the features.",
            column=column,
            score=score,
        )
        for column, score in list(giving_away(data).items())[:5]
    ]


def notes_of(scene: Scene[Any]) -> list[object]:
    data = scene.data
    if not is_binary(scene.params):  # ID3 takes each category whole, so their encoding is no news
        kept = tuple(note for note in data.notes if note not in data.routine)
        data = replace(data, notes=kept, routine=())
    notes = [*leak_notes(scene.data), *scene.model.notes, *data_notes(data)]
    if scene.n_classes and scene.data.recipe.label_noise:
        notes.append(N_("Training scores are measured against the noisy labels."))
    if scene.threshold != 0.5:
        note = N_(
            "The scores, the boundary and the exports predict “{name}” above a probability of {threshold}. "
            "The steps of the fit, its error curves and the grid search use 0.5.",
            name=scene.label(scene.positive),
            threshold=number(scene.threshold),
        )
        notes.insert(0, note)
    return notes


def output_columns(
    data: Prepared, output: Array, threshold: float = 0.5, positive: int = 1
) -> dict[str, Array]:
    if not data.classes:
        return {"prediction": output}
    chances = {f"probability_{name}": output[:, i] for i, name in enumerate(data.classes)}
    return {"prediction": np.array(data.classes)[decide(output, threshold, positive)]} | chances


def export_of(scene: Scene[Any], **extra: Any) -> Export:
    """The model at the stage shown. `extra` adds keys to the results file."""
    data, algorithm = scene.data, scene.algorithm
    rule = scene.threshold, scene.positive
    columns = {"split": split_column(data)} | output_columns(data, scene.output, *rule)
    if scene.n_classes == 2:
        positive = scene.label(scene.positive)
        extra = {"threshold": scene.threshold, "positive_class": positive} | extra
    if data.classes:
        rare = None if scene.rare is None else data.classes[scene.rare]
        extra = {"classes": data.classes, "rare_class": rare} | extra

    def code() -> str:
        params = dict(scene.params)
        if algorithm.path and (
            scene.diverged or scene.stage < scene.model.reached(params[algorithm.path])
        ):
            params[algorithm.path] = scene.stage
        fitting = algorithm.code(*training(data), scene.n_classes, **params)
        classes = f"n_classes = {scene.n_classes}\n" if scene.n_classes else ""
        return "\n".join([data.code + classes, fitting, metrics_code(scene.n_classes, *rule)])

    results = {
        "predictions": columns["prediction"],
        "test_rows": data.rows[data.test],
        "diverged": scene.diverged,
    }
    return Export(
        algorithm.name,
        scene.params,
        all_metrics(scene.y, scene.output, data.train, data.test, scene.predicted),
        lambda: rows_with(data, columns),
        code,
        notes_of(scene),
        Results(scene, results | extra),
        data,
        lambda new: output_columns(data, scene.model.output(new, scene.stage), *rule),
        lambda: conclusion_of(scene, list(giving_away(data))),
    )
