"""The whole study as results, rows, a script and a report, whichever chapter is on screen."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from algorithms.case.ranking import lift
from algorithms.text import N_, UserError
from algorithms.work import Array, cached_property
from datasets import BUILT_IN, Prepared
from ui.case.conclusion import conclusion_of
from ui.case.contest import MODEL_SETTINGS, Contest
from ui.case.figures.chapters import CHAPTERS, finding, whole_story
from ui.case.figures.segments import outliers_of
from ui.case.script import study_code
from ui.case.study import Study
from ui.charts.wire import encode
from ui.controls.panel import pick
from ui.data.choose import data_notes
from ui.export.results import Export, rows_with, split_column, with_columns
from ui.labs.clustering import measures
from ui.labs.clustering.export import notes_of as segment_notes
from ui.labs.rules.export import record_of
from ui.prediction.export import leak_notes

SETTINGS = ("n_components", "k", "seed", "min_support", "min_confidence", "top", *MODEL_SETTINGS)


@dataclass(frozen=True, eq=False)
class ReportBoards(Mapping[str, dict[str, str]]):
    """Replaces `panel.shown`, so that the report holds every chapter. They are drawn on demand."""

    study: Study

    @cached_property
    def boards(self) -> dict[str, Any]:
        return whole_story(self.study)

    def __getitem__(self, key: str) -> dict[str, str]:
        board = self.boards[key]
        return {"html": board} if isinstance(board, str) else {"content": encode([board])}

    def __setitem__(self, key: str, shown: object) -> None:
        """Ignored, because `boards` already includes the chapter on screen."""

    def __iter__(self) -> Iterator[str]:
        return iter(self.boards)

    def __len__(self) -> int:
        return len(self.boards)


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelAndSegmentData(Prepared):
    """Prepares new rows twice: the model's inputs come first, and then the segments' components."""

    reduced: Prepared

    def transform(self, frame: pd.DataFrame) -> Array:
        return np.hstack([super().transform(frame), self.reduced.transform(frame)])


def contest_of(study: Study) -> Contest | None:
    """None if the last chapter is skipped."""
    contest = Contest(study)
    try:
        return contest if contest.tuned else None
    except UserError:
        return None


def model_notes(study: Study) -> list[object]:
    contest = Contest(study)
    data, source = contest.data, BUILT_IN.get(study.settings["dataset"])
    refitted = N_(
        "The models reuse only the settings of the earlier chapters. Missing values, scaling, components and "
        "segments are fitted again without the rows that are scored."
    )
    caution = [source.card.caution] if source and source.card.caution else []
    own = [note for note in data.notes if note not in study.data.notes]
    return [*leak_notes(data), *caution, refitted, *count_notes(contest), *own]


def count_notes(contest: Contest) -> list[object]:
    if not contest.counts:
        return []
    counts = ", ".join(f"{name} = {count}" for name, count in contest.counts.items())
    if contest.settings["counts"] == "training":
        return [N_("The models use {counts}, as the training rows alone suggest.", counts=counts)]
    return [
        N_(
            "The models use {counts}, chosen with the test rows in view. That can flatter the test score.",
            counts=counts,
        )
    ]


def metrics_of(study: Study, contest: Contest | None) -> dict[str, Any]:
    fit, top = study.segments.fit, study.settings.get("top", 1)
    found = measures.all_scores(study.reduced.X, None, fit)
    metrics = pick(found, ["n_clusters", "inertia", "silhouette"])
    metrics["explained_variance_ratio"] = study.reduction.fit.shares[: study.reduction.count]
    metrics["segment_sizes"] = np.bincount(fit.labels)
    if study.has_baskets:
        metrics["n_rules"] = [len(each.rules) if each else 0 for each in study.contrasts]
        metrics["n_rules_apart"] = [len(each.apart) if each else 0 for each in study.contrasts]
    for name, tuned in contest.tuned.items() if contest else ():
        measured = {"roc_auc": tuned.auc, "spread": tuned.spread, "lift": tuned.lift(top)}
        metrics |= {f"{name}_cv_{measure}": value for measure, value in measured.items()}
    if contest:
        metrics["baseline_accuracy"] = contest.baseline_accuracy
    if contest and contest.tested is not None:
        metrics |= {"test_roc_auc": contest.tested[0], "test_lift": lift(contest.tested, top)}
    return metrics


def rules_apart(study: Study) -> list[dict[str, Any]]:
    return [
        {"segment": segment, **record_of(found.rules, rule)}
        | {"confidence_elsewhere": found.elsewhere[rule]}
        for segment, found in enumerate(study.contrasts)
        if found
        for rule in found.apart
    ]


def export_of(study: Study) -> Export:
    scene, contest, data = study.segments, contest_of(study), study.reduced
    names, width = np.array(scene.names, dtype=object), data.X.shape[1]

    def named(labels: Array) -> dict[str, Any]:
        return {"segment": labels, "segment_name": names[labels]}

    def rows() -> pd.DataFrame:
        columns = dict(zip(study.reduced.names, study.reduced.X.T, strict=True))
        columns |= named(scene.fit.labels) | {"distance": outliers_of(study).distances}
        frame = rows_with(study.reduced, columns)
        if not contest:
            return frame
        sides, found = split_column(contest.data), contest.scores(contest.data.X)
        if contest.tested is None:
            found[contest.data.test] = np.nan  # or the test score could be worked out early
        return with_columns(frame, {"split": sides, "score": found}, contest.data.rows)

    def apply(X: Array) -> dict[str, Any]:
        columns = named(scene.fit.predict(study.reduced.X, np.ascontiguousarray(X[:, -width:])))
        return columns | ({"score": contest.scores(X[:, :-width])} if contest else {})

    notes = [*segment_notes(scene)]
    extra: dict[str, Any] = {"findings": {name: finding(study, name) for name in CHAPTERS}}
    extra |= {"segment_names": scene.names, "labels": scene.fit.labels, "rows": data.rows}
    extra |= {"rules_apart": rules_apart(study)} if study.has_baskets else {}
    if contest:
        notes += model_notes(study)
        extra["tuned"] = {name: each.params for name, each in contest.tuned.items()}
        extra["model_counts"] = contest.counts
        extra |= {"model": contest.chosen, "test_rows": contest.data.rows[contest.data.test]}
        parts = {each.name: getattr(contest.data, each.name) for each in fields(Prepared)}
        data = ModelAndSegmentData(**parts, reduced=data)
    metrics = metrics_of(study, contest)
    return Export(
        "case",
        pick(study.settings, SETTINGS),
        metrics,
        rows,
        lambda: study_code(study, contest),
        notes,
        extra,
        data,
        apply,
        conclusion=lambda: conclusion_of(study, contest, metrics["silhouette"]),
    )


def notes_of(study: Study, chapter: str) -> list[object]:
    """The notes under a chapter's charts."""
    if chapter == "predict":
        return model_notes(study)
    return list(data_notes(study.data)) if chapter == "look" else []
