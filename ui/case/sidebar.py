"""Every chapter's controls, with those of the chapter on screen unfolded."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.case.choices import skewed_columns, suggested_count
from algorithms.params import SEED, Choice, Flag, Number, Param, Settings
from algorithms.text import N_, Phrase, UserError, _, shown
from datasets import BUILT_IN, Dataset, Recipe
from ui.case.contest import MODEL_SETTINGS, MODELS, split_data
from ui.case.figures.chapters import CHAPTERS
from ui.case.names import default_names
from ui.case.study import Study
from ui.charts.text import clipped
from ui.compare.families import FIVE_FOLDS
from ui.controls.links import DATA_SETTINGS
from ui.controls.markdown import plain
from ui.controls.panel import Panel, pick
from ui.data.choose import add_dataset
from ui.data.preparation import preparation_params, split_params
from ui.data.questions import Question, ask, leak_questions
from ui.labs.boosting.algorithms import MAX_DEPTH, N_ESTIMATORS
from ui.labs.clustering.algorithms import K
from ui.labs.clustering.names import following_rows, name_params
from ui.labs.network.algorithms import EPOCHS
from ui.labs.reduction.algorithms import count_param
from ui.labs.rules.algorithms import MIN_CONFIDENCE, MIN_SUPPORT
from ui.runtime.cache import cached

OFFERED_TARGETS = 4
OF_DATA = ("dataset", "file")
OF_SEGMENTS = (*sorted(DATA_SETTINGS), "file", "n_components", "k", "seed")
INPUTS = Choice(
    "inputs",
    N_("Model inputs"),
    N_("Components and segments are found again in each fold, from its training rows alone."),
    "columns",
    {
        "columns": N_("Prepared columns"),
        "components": N_("Principal components"),
        "segments": N_("Columns and segment"),
    },
)
COUNTS = Choice(
    "counts",
    N_("Numbers of components and segments"),
    N_("Chapters 2 and 3 use all rows, so numbers chosen there depend on the test rows."),
    "training",
    {"training": N_("From the training rows"), "stages": N_("As in chapters 2 and 3")},
    when=lambda settings: settings["inputs"] != "columns",
)
TOP = Number(
    "top",
    N_("Proportion selected"),
    N_(
        "The rows with the highest scores are selected. Selecting more finds more of the class, at a lower lift."
    ),
    default=0.2,
    low=0.01,
    high=1.0,
    step=0.01,
    lookup=True,
)
TUNING = (
    replace(FIVE_FOLDS, folded=True),
    replace(N_ESTIMATORS, label=N_("Maximum rounds"), default=200, lookup=False, folded=True),
    replace(MAX_DEPTH, low=1, high=4, limits=None, folded=True),
    replace(
        EPOCHS,
        label=N_("Maximum epochs"),
        default=40,
        low=1,
        high=200,
        limits=None,
        lookup=False,
        folded=True,
    ),
)
MODEL = Choice(
    "model",
    N_("Model to test and apply"),
    N_("It is fitted again on all the training rows, with its best settings."),
    "best",
    {"best": N_("The higher AUC"), **MODELS},
)
# Any change to the model hides the test score again.
REVEAL = Flag("reveal", "", "", False, resets_with=(*OF_SEGMENTS, *MODEL_SETTINGS))


def add_study(panel: Panel, chapter: str) -> Study:
    dataset = add_dataset(panel, "households")
    if source := BUILT_IN.get(panel["dataset"]):
        if source.kind == "baskets" and not dataset.per:
            raise UserError(
                _(
                    "The case study needs a table. Choose Grocery households, which comes with its baskets."
                )
            )
        panel.add_all([param for param in source.params if param.folded])
    params = preparation_params(dataset, panel.values, predict=False, predict_later=True)
    add_target(panel, dataset, next(params), chapter)
    places = {
        name: st.expander(str(each.title), expanded=is_unfolded(name, chapter))
        for name, each in CHAPTERS.items()
    }
    predicting = add_cleaning(panel, dataset, params, places)
    with places["reduce"]:
        study = Study(dataset, panel.values)
        fit = study.reduction.fit
        usual = suggested_count(fit)
        panel.add(replace(count_param(len(fit.values), usual), resets_with=OF_DATA))
    with places["segment"]:
        add_segmenting(panel, dataset)
    with places["rules"]:
        if study.has_baskets:
            panel.add(replace(MIN_SUPPORT, default=0.01, low=0.002, high=0.2, limits=(0.001, 1)))
            panel.add(replace(MIN_CONFIDENCE, default=0.2))
        else:
            st.caption(_("This table has no baskets."))
    with predicting:
        add_predicting(panel, study, chapter)
    return Study(dataset, panel.values)


def is_unfolded(name: str, on_screen: str) -> bool:
    """Whether the chapter is on screen, or its sliders redraw that one. A phone pins only open ones."""
    sliders = set(CHAPTERS[name].sliders)
    return name == on_screen or (bool(sliders) and sliders <= set(CHAPTERS[on_screen].sliders))


def add_target(panel: Panel, dataset: Dataset, param: Param, chapter: str) -> None:
    """Draw the target above the chapters. A study of a file begins by asking for it, if it is unknown."""
    about = N_("The column to predict. The earlier chapters never see it.")
    panel.add(replace(param, label=N_("Target"), help=about))
    if dataset.uploaded and chapter == "look" and not panel["target"]:
        ask(panel, target_questions(dataset))


@cached
def possible_targets(dataset: Dataset) -> list[str]:
    """The columns that hold classes, those with the fewest first. A summary's counts are no classes."""
    kinds = ("category",) if dataset.per else ("category", "number")
    names = [
        n for n in dataset.features if dataset.kinds[n] in kinds and dataset.task_of(n) == "classes"
    ]
    return sorted(names, key=lambda name: dataset.frame[name].nunique())


def target_questions(dataset: Dataset) -> Iterator[Question]:
    if names := possible_targets(dataset)[:OFFERED_TARGETS]:
        text = N_(
            "Is there a column that you want to predict? Name it first, here or as the Target in "
            "the sidebar, so that it does not shape the components and segments."
        )
        answers: dict[str, tuple[Phrase, Settings]] = {
            f"target_{place}": (N_("{name}", name=plain(clipped(name, 30))), {"target": name})
            for place, name in enumerate(names)
        }
        yield Question("no-target", text, answers, N_("Nothing to predict"))


def add_cleaning(
    panel: Panel, dataset: Dataset, params: Iterator[Param], places: Mapping[str, DeltaGenerator]
) -> DeltaGenerator:
    """Draw the split and the cleaning, and return the place for the models' controls.

    The split is read first, because the columns to log-transform are chosen on training rows.
    """
    with places["predict"]:
        above_split = st.container()
        for param in split_params(dataset, {"task": None, "split": "random"}, {}):
            if param.name != "split":
                panel.add(replace(param, resets_with=OF_DATA))
    with places["look"]:
        logs = None
        for param in params:
            if param.name == "log":
                logs = param
            elif param.name != "reduce_to":
                panel.add(param)
        assert logs
        unlogged = Study(dataset, {**panel.values, "log": ()}).recipe
        split = pick(panel.values, ["target", "test_size", "split_seed"])
        panel.add(replace(logs, default=columns_to_log(dataset, unlogged, split)))
    return above_split


@cached
def columns_to_log(dataset: Dataset, recipe: Recipe, split: Settings) -> tuple[str, ...]:
    frame = dataset.frame[[name for name in recipe.features if dataset.kinds[name] == "number"]]
    try:
        data = split_data(dataset, recipe, split)
    except UserError:
        return skewed_columns(frame)  # there will be no model
    return skewed_columns(frame.iloc[data.rows[data.train]])


def add_segmenting(panel: Panel, dataset: Dataset) -> None:
    above_seed = st.container()
    panel.add(SEED)
    study = Study(dataset, panel.values)
    # Trying every k takes a while, so it is done only when its answer is needed.
    suggest = panel.needs_suggestion(K, study.reduced.X)
    k = replace(K, adapt_to_data=lambda X, __: {"default": study.suggested_k} if suggest else {})
    with above_seed:
        panel.add(k, study.reduced.X)
    labels = study.segments.fit.labels
    names = [
        replace(param, label=N_("Name of segment {n}", n=each))
        for each, param in enumerate(name_params(study.segments.fit.count))
    ]
    usual = default_names(study.data, labels)
    for each, param in enumerate(following_rows(panel, names, study.data, labels)):
        if panel.add(param, placeholder=shown(usual[each])):
            # Fix k once a segment has a name, or a new suggestion would discard the name.
            panel.link.slot("k").setdefault(panel.context(K), K.tokens(panel["k"]))


def add_predicting(panel: Panel, study: Study, chapter: str) -> None:
    try:
        data = split_data(study.dataset, study.recipe, panel.values)
    except UserError:
        return  # the chapter itself says why
    if study.dataset.uploaded and chapter == "predict":
        ask(panel, leak_questions(data))
    assert data.y is not None
    counts = np.bincount(data.y[data.train], minlength=len(data.classes))
    # Of equally rare classes, the last: "yes" comes after "no".
    rarest = min(reversed(np.flatnonzero(counts).tolist()), key=counts.__getitem__)
    about = N_("The class to rank the rows by, against all the others.")
    classes = {name: name for name in data.classes}
    positive = Choice("positive", N_("Class to find"), about, data.classes[rarest], classes)
    panel.add(replace(positive, resets_with=(*OF_DATA, "target")))
    panel.add_all([INPUTS, COUNTS, TOP, MODEL, *TUNING])
    panel.read(REVEAL)
