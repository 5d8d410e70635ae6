"""A clustering as results, rows and a script."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.clustering import scores
from algorithms.text import N_
from algorithms.work import Array
from ui.data.choose import data_notes
from ui.export.results import Export, rows_with
from ui.labs.clustering import measures
from ui.labs.clustering.algorithms import arguments
from ui.labs.clustering.conclusion import conclusion_of
from ui.labs.clustering.scene import Scene
from ui.labs.clustering.script import scores_code


def notes_of(scene: Scene[Any]) -> list[object]:
    notes: list[object] = list(scene.fit.notes)
    if scene.fit.sample:
        sampled = N_(
            "Fitted on a seeded sample of {rows:,} of the {total:,} rows; the rest were assigned to its clusters.",
            rows=scene.fit.sample,
            total=len(scene.data.X),
        )
        notes.insert(0, sampled)
    if len(scene.data.X) > scores.SCORED_ROWS:
        notes.append(
            N_(
                "The silhouette is measured on a seeded sample of {rows:,} rows.",
                rows=scores.SCORED_ROWS,
            )
        )
    return [*notes, *data_notes(scene.data)]


def export_of(scene: Scene[Any]) -> Export:
    data, fit = scene.data, scene.fit
    extra: dict[str, Any] = {"labels": fit.labels, "fitted_rows": fit.sample or len(data.X)}
    if len(data.rows) < len(data.dataset.frame):
        extra["rows"] = data.rows
    if fit.centres is not None:
        extra |= {"columns": data.names, "centres": fit.centres}
    names = np.array([scene.name(each) for each in [*range(fit.count), -1]], dtype=object)
    if any(scene.names):
        extra["cluster_names"] = names[:-1].tolist()

    def columns(labels: Array) -> dict[str, Any]:
        return {"cluster": labels} | ({"cluster_name": names[labels]} if any(scene.names) else {})

    def code() -> str:
        fitting = scene.algorithm.code(data.X, **arguments(data, scene.params))
        naming = f"cluster_names = {extra['cluster_names']!r}\n" if any(scene.names) else ""
        return "\n".join([data.code, fitting + naming, scores_code(data.X, scene.truth, fit)])

    metrics = measures.all_scores(data.X, scene.truth, fit)
    return Export(
        scene.settings["algorithm"],
        scene.params,
        metrics,
        lambda: rows_with(data, columns(fit.labels)),
        code,
        notes_of(scene),
        extra,
        data,
        lambda new: columns(fit.predict(data.X, new)),
        conclusion=lambda: conclusion_of(scene, metrics["silhouette"]),
    )


def with_elbow(scene: Scene[Any]) -> Export:
    """The export plus the elbow. That takes a fit at every k, so Compare leaves it out."""
    export = export_of(scene)
    found = measures.elbow(measures.sweep_for(scene)) if scene.takes_k else None
    return replace(export, extra={"elbow": found, **export.extra})
