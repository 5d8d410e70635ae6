"""One set of checks for every registered algorithm."""

import pickle
from copy import deepcopy

import numpy as np
import pytest
from pytest import approx

from algorithms.work import finish
from tests.lab import Lab
from ui.page.navigation import labs

EVERY = [(lab.name, name) for lab in labs().values() for name in lab.algorithms]
# Enough for every kind of step: t-SNE's early exaggeration ends at 250.
SHORT_PATHS = {"n_estimators": 8, "epochs": 12, "max_iter": 260}


def small_data(lab, algorithm):
    numbers = algorithm.tasks == ("numbers",)
    return "practice-baskets" if lab == "rules" else "diabetes" if numbers else "iris"


def arrays_in(inputs):
    return [each for each in inputs if isinstance(each, np.ndarray)]


def check_pure(page, lab):
    """The bare fit changes no input, remembers nothing, and gives what the page shows."""
    settings, shown = page.panel.values, page.scene()
    data, algorithm = shown.data, lab.algorithms[settings["algorithm"]]
    params = getattr(shown, "params", lab.chosen(data, settings))
    inputs = deepcopy(lab.inputs(data))
    result = finish(algorithm.fit(*inputs, **params))
    for given, original in zip(arrays_in(inputs), arrays_in(lab.inputs(data)), strict=True):
        assert given.flags.writeable and np.array_equal(given, original)
    assert finish(algorithm.fit(*inputs, **params)) is not result
    # It may have to come back from a worker.
    scene = lab.scene(data, settings, pickle.loads(pickle.dumps(result)))
    assert same(lab.export(scene).metrics, lab.export(lab.scene(data, settings, result)).metrics)
    if getattr(shown, "split", None) is None:
        assert same(lab.export(scene).metrics, lab.export(shown).metrics)


def same(found, expected):
    return all(found[name] == approx(value, nan_ok=True) for name, value in expected.items())


def check_algorithm(lab, name, folder):
    algorithm = labs()[lab].algorithms[name]
    data, settings = f"dataset={small_data(lab, algorithm)}", [f"algorithm={name}"]
    if algorithm.path in SHORT_PATHS:
        settings.append(f"{algorithm.path}={SHORT_PATHS[algorithm.path]}")
    page = Lab("&".join([f"{lab}?{data}", *settings]))
    assert not page.messages and page.frames()[0]["charts"]
    page.check_figures()
    results = page.results()
    assert results["algorithm"] == name
    assert same(page.run_script(folder)["metrics"], results["metrics"])
    check_pure(page, labs()[lab])
    assert all(str(each.label) and str(each.help) for each in algorithm.params)
    assert not Lab("&a.".join([f"compare?{data}&folds=2", *settings])).messages


@pytest.mark.parametrize(("lab", "name"), EVERY)
def test_an_algorithm_keeps_the_rules(lab, name, tmp_path):
    check_algorithm(lab, name, tmp_path)
