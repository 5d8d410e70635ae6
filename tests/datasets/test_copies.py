"""Copies stay together, and tables that repeat by nature split at random."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.model_selection import GroupKFold, train_test_split

from algorithms.text import UserError
from datasets import BUILT_IN, Recipe, from_table, prepare, read_table
from datasets.preparation.copies import has_copies
from datasets.preparation.splits import fold_groups
from tests.datasets.exported import assert_code_matches, run
from tests.lab import Lab


def csv_of(X, y):
    frame = pd.DataFrame(X).add_prefix("c").assign(label=y, id=np.arange(len(y)) + 1000)
    return frame.to_csv(index=False).encode()


def prepared(X, y, task="classes", **changes):
    dataset = from_table(read_table(csv_of(X, y), "a.csv"))
    return prepare(dataset, Recipe.of(dataset, task=task, **changes))


def said(data):
    return " ".join(map(str, data.notes))


def around_a_type(random, shape, levels, strength):
    """Every column tends to follow one hidden category."""
    hidden = random.integers(levels, size=(shape[0], 1))
    return np.where(random.random(shape) < strength, hidden, random.integers(levels, size=shape))


def in_a_chain(random, shape, levels, strength):
    """Every column tends to follow another."""
    X = random.integers(levels, size=shape)
    for column in range(1, shape[1]):
        X[:, column] = np.where(random.random(len(X)) < strength, X[:, column - 1], X[:, column])
    return random.permutation(X, axis=1)


def uneven(random, shape, levels, strength):
    shares = (1 - 0.8 * strength) ** np.arange(levels)
    return random.choice(levels, shape, p=shares / shares.sum())


@pytest.mark.parametrize("make", [around_a_type, in_a_chain, uneven])
def test_categories_repeat_by_nature(make):
    random = np.random.default_rng(1)
    family = product((200, 3000), (1, 3, 6, 10), (2, 3, 5), (0, 0.5, 0.9))
    wrong = [
        has_copies(pd.DataFrame(make(random, (rows, columns), levels, strength)))
        for rows, columns, levels, strength in family
    ]
    assert np.mean(wrong) <= 0.03


def test_other_tables_that_repeat_by_nature():
    random = np.random.default_rng(0)
    city = random.integers(40, size=4000)
    nested = np.c_[city, city // 4, city // 20, random.integers(3, size=4000)]
    ages = np.c_[random.integers(18, 80, 4000), random.integers(2, size=4000)]
    zeros = random.lognormal(size=(4000, 4)) * (random.random((4000, 1)) < 0.5)
    rounded = random.multivariate_normal([0, 0], [[1, 0.9], [0.9, 1]], 4000).round(1)
    for X in (nested, ages, zeros, rounded):
        assert not has_copies(pd.DataFrame(X))


@pytest.mark.parametrize("distinct", [300, 3000])
def test_copies_are_found(distinct):
    random = np.random.default_rng(2)
    fine = [random.normal(size=(distinct, columns)) for columns in (1, 2, 20)]
    fine += [np.c_[fine[0], random.integers(2, size=(distinct, 2))], fine[2].round(1)]
    coarse = [random.integers(n, size=(distinct, d)) for d, n in [(6, 5), (10, 4), (20, 2)]]
    for X, times in product(fine + coarse, (1, 4)):
        drawn = random.integers(distinct, size=times * distinct)
        assert has_copies(pd.DataFrame(X[drawn])), (X[0], times)
    for X in fine:
        assert not has_copies(pd.DataFrame(X)) and has_copies(pd.DataFrame(np.r_[X, X[:2]]))


def test_a_forest_cannot_learn_coin_flips_from_copies():
    random = np.random.default_rng(0)
    drawn = random.integers(3000, size=12_000)
    content = csv_of(random.normal(size=(3000, 5))[drawn], random.choice(["a", "b"], 3000)[drawn])
    results = (
        Lab("boosting?algorithm=forest&n_estimators=10&dataset=upload").upload(content).results()
    )
    assert results["metrics"]["train_accuracy"] > 0.95
    assert results["metrics"]["test_accuracy"] == approx(0.5, abs=0.06)
    assert any("Copies stay on one side" in note for note in results["notes"])


def test_categories_and_built_in_data_split_as_in_scikit_learn():
    X = np.random.default_rng(0).integers(3, size=(900, 3))
    iris = BUILT_IN["iris"].load()
    for data in (prepared(X, X.sum(axis=1) % 2), prepare(iris, Recipe.of(iris, task="classes"))):
        rows = np.arange(len(data.y))
        known = train_test_split(rows, random_state=data.recipe.split_seed, stratify=data.y)[1]
        assert data.test.tolist() == known.tolist() and "opies" not in said(data)


@pytest.mark.parametrize(
    ("task", "changes"),
    [
        ("classes", {}),
        ("classes", {"test_size": 0.5, "split_seed": 3}),
        ("classes", {"test_size": 0}),
        ("numbers", {"test_size": 0.1}),
    ],
)
def test_shares_strata_folds_and_code(task, changes, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    X, drawn = random.normal(size=(600, 3)), random.integers(600, size=2000)
    X[::7, 1] = np.nan
    y = random.choice(3, 600, p=[0.8, 0.15, 0.05]) if task == "classes" else random.random(600)
    data = prepared(X[drawn], y[drawn], task, scale="none", **changes)
    share = data.recipe.test_size
    assert sorted([*data.train, *data.test]) == list(range(2000))
    assert len(data.test) == approx(2000 * share, abs=5)
    assert not np.isin(drawn[data.test], drawn[data.train]).any()
    assert f"({2000 - len(set(drawn)):,}) are copies" in said(data)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_bytes(csv_of(X[drawn], y[drawn]))
    assert_code_matches(data)
    exported, parts = run(data.code + data.folds_code(5))["folds"], [(data.test, share)]
    for (X_fit, _, X_valid, _), (_, valid) in zip(data.folds(5), exported, strict=True):
        assert not np.isin(X_valid[:, 0], X_fit[:, 0]).any()
        assert X_valid[:, 0].tolist() == data.X[data.train[valid], 0].tolist()
        parts.append((data.train[valid], (1 - share) / 5))
    for rows, part in parts if task == "classes" else ():
        assert np.bincount(data.y[rows], minlength=3) == approx(part * np.bincount(data.y), abs=10)


def test_a_very_common_row_is_on_both_sides_and_other_copies_are_not():
    random = np.random.default_rng(0)
    X = np.r_[np.zeros((600, 3)), np.repeat(random.normal(size=(200, 3)), 2, axis=0)]
    data = prepared(X, np.arange(1000) % 2)
    assert set(X[data.test, 0]) & set(X[data.train, 0]) == {0}
    assert len(data.test) == approx(250, abs=1)


def test_only_the_chosen_features_make_a_copy():
    random = np.random.default_rng(0)
    X = np.c_[np.tile(random.normal(size=(100, 2)), (2, 1)), random.normal(size=200)]
    y = np.arange(200) % 2
    assert prepared(X, y).copies is None
    assert "(100) are copies of another" in said(prepared(X, y, features=["c0", "c1"]))
    in_order = prepared(X, y, features=["c0", "c1"], split="first")
    assert in_order.test.tolist() == list(range(150, 200))
    assert "(50) are copies of training rows" in said(in_order)
    assert not any(np.isin(fold[2], fold[0]).any() for fold in in_order.folds(3))


def test_too_few_distinct_rows_for_the_folds():
    X = np.repeat(np.random.default_rng(0).normal(size=(12, 6)), 3, axis=0)
    with pytest.raises(UserError, match="too few training rows or groups for 10 folds"):
        list(prepared(X, np.arange(36) // 18).folds(10))


def test_group_folds_are_those_of_scikit_learn():
    groups = np.random.default_rng(0).integers(100, size=400)
    known = GroupKFold(4).split(groups, groups=groups)
    np.testing.assert_equal(fold_groups(groups, 4), list(known))
