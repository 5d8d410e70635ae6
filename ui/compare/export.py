"""A comparison as results, rows and a script, put together from each lab's own export."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from algorithms.compare.verdict import fold_summary
from algorithms.text import N_, listed
from algorithms.work import Array
from ui.compare.comparison import Comparison, Entry
from ui.compare.conclusion import CONCLUSIONS
from ui.compare.figures.clustering import pair_scores
from ui.compare.script import prediction_code, unsupervised_code
from ui.export.results import Export, rows_with, split_column
from ui.labs.clustering import export as clustering
from ui.labs.reduction import export as reduction
from ui.prediction import export as prediction
from ui.prediction.fitting import searched

LABS: dict[str, Any] = {"clustering": clustering, "prediction": prediction, "reduction": reduction}


def notes_of(comparison: Comparison) -> list[object]:
    """The labs' notes. One that applies to only some configurations starts with their letters."""
    letters: dict[str, tuple[object, list[str]]] = {}
    for each in comparison.entries:
        for note in LABS[comparison.family].notes_of(each.scene):
            letters.setdefault(str(note), (note, []))[1].append(each.letter.upper())
    notes: list[object] = [
        note if len(named) >= len(comparison.entries) else f"{listed(named)}: {note}"
        for note, named in letters.values()
    ]
    if (checked := len(comparison.disagreement.checked)) < len(comparison.data.train):
        notes.append(
            N_(
                "Neighbours are compared on a sample of {rows:,} of the fitted points.",
                rows=checked,
            )
        )
    return notes


def output_columns(comparison: Comparison) -> dict[str, Any]:
    """Each configuration's output for every row, and whether they disagree on it."""
    data, found = comparison.data, comparison.disagreement
    outputs: dict[str, Callable[[Any], Mapping[str, Any]]] = {
        "clustering": lambda scene: {"cluster": scene.fit.labels},
        "prediction": lambda scene: prediction.output_columns(data, scene.output),
        "reduction": lambda scene: reduction.new_columns(scene, data.X),
    }
    columns: dict[str, Any] = {}
    if data.recipe.task:
        columns["split"] = split_column(data)
    columns |= lettered({e.letter: outputs[comparison.family](e.scene) for e in comparison.entries})
    disputed = np.full(len(data.X), None)
    disputed[found.checked], disputed[found.rows] = False, True
    return columns | {"disagree": disputed}


def lettered(groups: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    return {f"{letter}.{k}": v for letter, group in groups.items() for k, v in group.items()}


def all_rows(comparison: Comparison) -> pd.DataFrame:
    return rows_with(comparison.data, output_columns(comparison))


def fold_metrics(comparison: Comparison, entry: Entry) -> dict[str, Any]:
    if not comparison.verdict:
        return {}
    scores = comparison.verdict.scores[entry.letter]
    if not entry.scene.balanced:
        return fold_summary(scores)
    plain = searched(entry.algorithm, comparison.data, comparison.folds, entry.params, {}).scores
    return fold_summary(plain) | fold_summary(scores, "cv_balanced")


def export_of(comparison: Comparison) -> Export:
    data, verdict, entries = comparison.data, comparison.verdict, comparison.entries
    exports = {e.letter: LABS[comparison.family].export_of(e.scene) for e in comparison.contestants}
    metrics = {
        each.letter: {**exports[each.letter].metrics, **each.metrics}
        | fold_metrics(comparison, each)
        for each in comparison.contestants
    }
    params = {each.letter: each.settings for each in entries}
    extra: dict[str, Any] = {
        "family": comparison.family,
        "fit_seconds": {each.letter: each.seconds for each in comparison.contestants},
        "disagreeing_rows": np.sort(data.rows[comparison.disagreement.rows]),
    }
    if comparison.family == "clustering":
        extra |= {"labels": {e.letter: e.output for e in entries}, "ari": pair_scores(comparison)}
    if comparison.baseline:
        winner = verdict.winner if verdict else None
        extra["winner"] = winner if winner in params else None
        extra["diverged"] = [each.letter for each in comparison.diverged]

    def code() -> str:
        if comparison.baseline:
            return prediction_code(comparison)
        return unsupervised_code(comparison, exports)

    def apply(new: Array) -> dict[str, Any]:
        return lettered({letter: exports[letter].apply(new) for letter in params})

    return Export(
        "compare",
        lettered(params),
        metrics,
        lambda: all_rows(comparison),
        code,
        notes_of(comparison),
        extra,
        data,
        apply,
        lambda: CONCLUSIONS[comparison.family](comparison),
    )
