"""Nothing from the test rows reaches a fit: change them all, and every fitted thing stays."""

from functools import cache
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from datasets import Dataset, Prepared, Recipe, prepare
from datasets.dataset import digest
from ui.compare.families import LAB_OF, algorithms_of
from ui.compare.fitting import timed_fit
from ui.labs.reduction import scene as reduction
from ui.prediction.fitting import searched

ALGORITHMS = algorithms_of("prediction")
STEPS = {"scale": "standard", "log": ("spend",), "reduce_to": 3}


@pytest.fixture(autouse=True, scope="module")
def folds_prepared_once():
    """Every algorithm gets the same folds of a table, and preparing them takes longer than a fit."""
    folds = Prepared.folds
    with patch.object(Prepared, "folds", cache(lambda data, count: list(folds(data, count)))):
        yield


def prepared(frame, task, **steps):
    kinds = {"spend": "number", "age": "number", "town": "category", "y": "number"}
    dataset = Dataset(
        name="table",
        key=digest(frame.to_csv()),
        frame=frame,
        kinds=kinds,
        features=("spend", "age", "town"),
        target="y",
        write_code=str,
    )
    return prepare(dataset, Recipe.of(dataset, task=task, **steps))


def table(task):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"spend": random.lognormal(size=120), "age": random.normal(size=120)})
    frame["town"] = random.choice(["north", "south"], 120)
    amount = np.log(frame["spend"]) + frame["age"] + random.normal(size=120) / 2
    frame["y"] = (amount > 0).astype(int) if task == "classes" else amount
    frame.loc[::9, "age"] = np.nan
    return frame


def spoiled(data, rows, targets):
    frame = data.dataset.frame.copy()
    frame.loc[rows, ["spend", "age", "town"]] = [1e6, -500.0, "elsewhere"]
    frame.loc[rows[::2], "spend"] = np.nan
    if targets:
        frame.loc[rows, "y"] = 1 - frame.loc[rows, "y"]
    return frame


@cache
def twins(task, split, **steps):
    data = prepared(table(task), task, split=split, **steps)
    # A stratified split reads the labels to choose the test rows, so there they must stay.
    targets = task == "numbers" or split == "first"
    other = prepared(spoiled(data, data.test, targets), task, split=split, **steps)
    assert np.array_equal(data.train, other.train)
    assert not np.isclose(data.X[data.test], other.X[other.test]).all(axis=1).any()
    return data, other


def everything_fitted(name, data, probe):
    algorithm, lab = ALGORITHMS[name], LAB_OF[name]
    usual = lab.chosen(data, lab.with_defaults(data, {"algorithm": name}))
    params = usual | ({algorithm.path: 6} if algorithm.path else {})
    if name == "mlp":
        params |= {"early_stopping": True, "n_iter_no_change": 1}
    settings, new = {"algorithm": name}, data.transform(probe)
    scene = LAB_OF[name].fit(data, settings | params)
    varied = next(
        (each for each in ("max_depth", "C", "degree") if each in params), "var_smoothing"
    )
    grid = {algorithm.path: [2, 5]} if algorithm.path else {varied: [1, 3]}
    return {
        "pipeline": new,
        "the lab's model": scene.model.output(new, scene.stage),
        "the compared model": timed_fit(data, name, params)[0].output(new),
        "grid search": searched(algorithm, data, 2, params, grid).scores,
        "cross-validation": searched(algorithm, data, 2, params, {}).scores,
    }


@pytest.mark.parametrize("split", ["random", "first"])
@pytest.mark.parametrize(
    ("name", "task"), [(name, task) for name, each in ALGORITHMS.items() for task in each.tasks]
)
def test_changing_the_test_rows_changes_no_fit(name, task, split):
    one, other = (
        everything_fitted(name, data, table(task)) for data in twins(task, split, **STEPS)
    )
    for what, found in one.items():
        np.testing.assert_array_equal(found, other[what], err_msg=what)
    # Each lab's model is also the one that is compared.
    np.testing.assert_allclose(one["the lab's model"], one["the compared model"])


@pytest.mark.parametrize("steps", [{"scale": "minmax", "label_noise": 0.2}, STEPS])
def test_changing_the_test_rows_changes_no_discriminant(steps):
    one, other = (
        reduction.scene_of(data, {"algorithm": "lda"}).transform(data.transform(table("classes")))
        for data in twins("classes", "first", **steps)
    )
    np.testing.assert_array_equal(one, other)


def test_the_same_change_to_training_rows_would_be_noticed():
    data = prepared(table("numbers"), "numbers", **STEPS)
    other = prepared(spoiled(data, data.train[:20], True), "numbers", **STEPS)
    one, changed = (everything_fitted("tree", each, table("numbers")) for each in (data, other))
    assert not any(np.array_equal(found, changed[what]) for what, found in one.items())
