"""The sidebar's choice of data, and the way from those settings to arrays."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import fields, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.boosting.trees import check_size
from algorithms.params import Settings
from algorithms.prediction.family import check_outputs
from algorithms.text import N_, Phrase, UserError, _, listed
from algorithms.work import Array
from datasets import BUILT_IN, Dataset, Prepared, Recipe, prepare
from ui.charts.text import clipped
from ui.controls.links import DATA_SETTINGS
from ui.controls.panel import Panel, pick
from ui.data.notes import Detail, Summary
from ui.data.preparation import preparation_params
from ui.data.questions import ask, leak_questions, offer_target
from ui.data.reshaping import STEP_SETTINGS, add_steps, apply_steps
from ui.data.sampling import offering_sample
from ui.data.skew import suggest_log
from ui.data.source import add_source, load_source
from ui.runtime.cache import cached
from ui.runtime.memory import LIMIT_BYTES
from ui.runtime.workers import run_if_large


def add_dataset(panel: Panel, default: str, easel: DeltaGenerator | None = None) -> Dataset:
    return add_steps(panel, add_source(panel, default, easel))


def load_dataset(settings: Settings) -> Dataset:
    return apply_steps(load_source(settings), settings)


def add_data(panel: Panel, default: str, predict: bool = False, trees: bool = False) -> Prepared:
    """Draw all the data controls of a lab on tables. To `predict` adds a target and a split.

    `trees` says that the lab grows trees, which have a size limit of their own.
    """
    dataset = add_dataset(panel, default)
    source = BUILT_IN.get(panel["dataset"])
    if source and source.kind == "baskets" and not dataset.per:
        raise UserError(
            _(
                "This lab needs a table with a row for each thing and a column for each feature. "
                "Baskets are lists of items: open the Rules lab, or choose Grocery households."
            )
        )
    needs_target = predict and not (dataset.target or dataset.likely_target)
    in_sight, advice = st.container(), st.container(gap="xsmall")
    with st.expander(_("Prepare the data"), expanded=needs_target):
        for param in source.params if source else ():
            if param.folded:
                panel.add(param)
        places = (
            dict(zip(("test_size", "label_noise"), in_sight.columns(2), strict=True))
            if predict
            else {}
        )
        for param in preparation_params(dataset, panel.values, predict):
            with places.get(param.name, nullcontext()):
                panel.add(param)
    with offering_sample(panel):
        data = load_data(panel.values)
        if predict:
            check_outputs(len(data.X), len(data.classes))
        if trees:
            check_size(data.X[: len(data.train)], len(data.classes), LIMIT_BYTES)
    if dataset.uploaded and predict:
        ask(panel, leak_questions(data))
    elif dataset.uploaded:
        offer_target(panel, dataset)
    if not trees:  # a tree splits on the order of the values, which a logarithm keeps
        with advice:
            suggest_log(panel, data)
    return data


@cached
def prepared(dataset: Dataset, recipe: Recipe) -> Prepared:
    # A worker needs the table, but not the functions that go back to the file.
    table = replace(dataset, write_code=str, read_as_written=None, reshaping=None)
    return replace(run_if_large(prepare, table, recipe, LIMIT_BYTES), dataset=dataset)


def load_data(settings: Settings) -> Prepared:
    """The arrays for these settings, which may differ from the panel's during a drag."""
    dataset = load_dataset(settings)
    changes = pick(settings, [each.name for each in fields(Recipe)])
    changes["target"] = changes.get("target", dataset.target) or None
    return prepared(dataset, Recipe.of(dataset, **changes))


def training_rows(data: Prepared) -> tuple[Array, Array | None]:
    if not len(data.test):
        return data.X, data.y
    return data.X[data.train], None if data.y is None else data.y[data.train]


def data_settings(settings: Settings) -> Settings:
    """What the results file records about the data."""
    file = {"file": settings["table"].name} if "table" in settings else {}
    names = DATA_SETTINGS - {name for name in STEP_SETTINGS if not settings.get(name)}
    return file | {name: value for name, value in settings.items() if name in names}


def data_notes(data: Prepared) -> Sequence[object]:
    """Everything that was done to the data without being asked for."""
    dataset = data.dataset
    if dataset.target:
        # The note is shown only when the visitor has another target, or none.
        usual = {dataset.target: N_("It is the default target.")}
        dataset = replace(dataset, left_out={**dataset.left_out, **usual})
    left_out = left_out_notes(dataset, [*data.features, data.recipe.target])
    steps = [joined(Phrase, dataset.step_notes, " ")] if dataset.step_notes else []
    if not dataset.uploaded:
        return [*dataset.notes, *steps, *left_out, *data.notes]
    details = (Detail(n.template, n.values) for n in (*dataset.notes, *left_out, *data.routine))
    unusual = (note for note in data.notes if note not in data.routine)
    return [*steps, *unusual, summary(data), *details]


def summary(data: Prepared) -> Phrase:
    dataset, target = data.dataset, data.recipe.target
    assert dataset.description
    runs = [run for run in dataset.description.skipped if run.reason != "empty"]
    unused = [name for name in dataset.kinds if name not in (*data.features, target)]
    parts = {
        N_("Rows: {count:,}", count=len(dataset.frame)): True,
        N_("a seeded sample"): dataset.description.sample,
        N_("skipped: {count:,}", count=sum(run.last - run.first + 1 for run in runs)): runs,
        N_("target: {column}", column=clipped(target or "", 24)): target,
        N_("not used: {columns}", columns=listed([clipped(n, 20) for n in unused], 3)): unused,
        N_("missing values filled in"): data.plan.impute,
    }
    return joined(Summary, [part for part, holds in parts.items() if holds], " · ")


def joined(kind: type[Phrase], parts: Sequence[Phrase], between: str) -> Phrase:
    """Several phrases as one, which is still translated only when it is shown."""
    named = {f"part{index}": part for index, part in enumerate(parts)}
    return kind(between.join(f"{{{name}}}" for name in named), named)


def left_out_notes(dataset: Dataset, used: Sequence[str | None] = ()) -> list[Phrase]:
    by_reason: dict[Phrase, list[str]] = {}
    for column, reason in dataset.left_out.items():
        if column not in used:
            by_reason.setdefault(reason, []).append(column)
    return [
        N_(
            "Not among the features: {columns}. {reason}",
            columns=listed(columns, 10),
            reason=reason,
        )
        for reason, columns in by_reason.items()
    ]
