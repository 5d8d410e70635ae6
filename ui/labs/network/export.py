"""A network's notes and results."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.network.mlp import Network
from algorithms.network.problem import LARGEST_SUM
from algorithms.text import N_
from ui.export.results import Export
from ui.labs.network.scene import has_ended, input_names, layers_at
from ui.prediction import export
from ui.prediction.scene import Scene

LARGE_INPUT = 50


def notes_of(scene: Scene[Any]) -> list[object]:
    """The notes under the pictures, without the reason for stopping, which is shown above."""
    notes = [note for note in export.notes_of(scene) if note not in scene.model.notes]
    X = scene.data.X
    if scene.data.recipe.scale == "none" and max(X.max(), -X.min()) > LARGE_INPUT:
        notes.append(
            N_("Large inputs make learning hard. Standardise them under “Prepare the data”.")
        )
    if isinstance(scene.model, Network):
        if not scene.n_classes:
            notes.append(N_("The loss is that of the standardised target."))
            if np.abs(scene.output).max() > 0.99 * LARGEST_SUM * scene.model.problem.spread:
                notes.append(
                    N_("Predictions this large are capped, so the true errors are larger still.")
                )
        if scene.model.problem.plan.early_stopping:
            notes.append(
                N_("Training scores include the validation rows; the training loss does not.")
            )
    return notes


def export_of(scene: Scene[Any]) -> Export:
    model, stage = scene.model, scene.stage
    extra: dict[str, Any] = {"epochs": stage}
    if isinstance(model, Network):
        layers, curves = layers_at(scene, stage), model.losses[: stage + 1].T
        extra |= {"inputs": input_names(scene), "coefs": [W for W, __ in layers]}
        extra["intercepts"] = [b for __, b in layers]
        extra["loss_curves"] = dict(zip(("train", "validation", "test"), curves, strict=True))
    else:
        W = model.weights[stage]
        extra |= {"coef": W[:, :-1], "intercept": W[:, -1], "mistakes": model.counts[:stage]}
        extra["converged"] = has_ended(scene)
    notes = [*(model.notes if has_ended(scene) else ()), *notes_of(scene)]
    return replace(export.export_of(scene, **extra), notes=notes)
