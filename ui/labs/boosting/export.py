"""An ensemble's notes and results."""

from dataclasses import replace

from algorithms.boosting.ensemble import Ensemble
from ui.export.results import Export
from ui.labs.boosting.scene import Boosted, stop_notes
from ui.prediction import export


def notes_of(scene: Boosted) -> list[object]:
    """The notes, without one about an early stop that comes after the round shown."""
    hidden = () if stop_notes(scene) else scene.model.notes
    return [note for note in export.notes_of(scene) if note not in hidden]


def export_of(scene: Boosted) -> Export:
    model, extra = scene.model, {}
    if isinstance(model, Ensemble) and model.errors is not None:
        extra["estimator_errors"] = model.errors[: scene.stage]
        extra["estimator_weights"] = model.alphas[: scene.stage]
    return replace(export.export_of(scene, rounds=scene.stage, **extra), notes=notes_of(scene))
