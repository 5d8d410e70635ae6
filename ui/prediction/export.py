"""A model as results, rows and a script, and what a reader must know to trust it."""

from typing import Any

import numpy as np

from algorithms.prediction.family import decide
from algorithms.prediction.metrics import all_metrics
from algorithms.text import N_, Phrase
from algorithms.work import Array
from datasets import Prepared
from ui.data.choose import data_notes
from ui.data.questions import giving_away
from ui.export.results import Export, rows_with, split_column
from ui.prediction.scene import Scene
from ui.prediction.script import metrics_code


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
    notes = [*leak_notes(scene.data), *scene.model.notes, *data_notes(scene.data)]
    if scene.n_classes and scene.data.recipe.label_noise:
        notes.append(N_("Training scores are measured against the noisy labels."))
    return notes


def output_columns(data: Prepared, output: Array) -> dict[str, Array]:
    if not data.classes:
        return {"prediction": output}
    chances = {f"probability_{name}": output[:, i] for i, name in enumerate(data.classes)}
    return {"prediction": np.array(data.classes)[decide(output)]} | chances


def export_of(scene: Scene[Any], **extra: Any) -> Export:
    """The model at the stage shown. `extra` adds keys to the results file."""
    data, algorithm = scene.data, scene.algorithm
    columns = {"split": split_column(data)} | output_columns(data, scene.output)
    if data.classes:
        rare = None if scene.rare is None else data.classes[scene.rare]
        extra = {"classes": data.classes, "rare_class": rare} | extra

    def code() -> str:
        params = dict(scene.params)
        if algorithm.path and (
            scene.diverged or scene.stage < scene.model.reached(params[algorithm.path])
        ):
            params[algorithm.path] = scene.stage
        X, y = data.X[data.train], scene.y[data.train]
        fitting = algorithm.code(X, y, scene.n_classes, **params)
        classes = f"n_classes = {scene.n_classes}\n" if scene.n_classes else ""
        return "\n".join([data.code + classes, fitting, metrics_code(scene.n_classes)])

    return Export(
        algorithm.name,
        scene.params,
        all_metrics(scene.y, scene.output, data.train, data.test),
        lambda: rows_with(data, columns),
        code,
        notes_of(scene),
        {
            "predictions": columns["prediction"],
            "test_rows": data.rows[data.test],
            "diverged": scene.diverged,
        }
        | extra,
        data,
        lambda new: output_columns(data, scene.model.output(new, scene.stage)),
    )
