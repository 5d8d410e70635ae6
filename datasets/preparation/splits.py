"""Training and test rows, and folds of the training rows."""

import math

import numpy as np
import pandas as pd
from sklearn.model_selection import (
    GroupShuffleSplit,
    KFold,
    StratifiedKFold,
    TimeSeriesSplit,
    train_test_split,
)

from algorithms.source import embed
from algorithms.text import N_, UserError
from algorithms.work import Array
from datasets.dataset import Recipe
from datasets.dates import date_format
from datasets.preparation.copies import fold_copies, split_copies

Split = tuple[Array, Array]


def split_classes(y: np.ndarray, test_size: float, seed: int) -> tuple:
    """A stratified split. A class with only one row goes to the training side."""
    alone = np.bincount(y)[y] == 1
    train, test = train_test_split(
        np.flatnonzero(~alone), test_size=test_size, random_state=seed, stratify=y[~alone]
    )
    return np.append(train, np.flatnonzero(alone)), test


def split_by_time(times: np.ndarray, test_size: float) -> tuple:
    """The latest rows are the test rows. Rows with the same time stay together."""
    cut = np.sort(times)[-math.ceil(test_size * len(times))]
    return np.flatnonzero(times < cut), np.flatnonzero(times >= cut)


def fold_groups(groups: np.ndarray, count: int) -> list:
    """The folds of GroupKFold, whose older versions break ties between groups in another way."""
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    fold, filled = np.zeros(len(sizes), int), np.zeros(count)
    for group in np.argsort(sizes, kind="stable")[::-1]:
        fold[group] = filled.argmin()
        filled[fold[group]] += sizes[group]
    fold = fold[groups]
    return [(np.flatnonzero(fold != each), np.flatnonzero(fold == each)) for each in range(count)]


def fold_times(times: np.ndarray, count: int) -> list:
    """Each fold validates on later times than it fits. Rows with the same time stay together."""
    times, ranks = np.unique(times, return_inverse=True)
    return [
        (np.flatnonzero(np.isin(ranks, earlier)), np.flatnonzero(np.isin(ranks, later)))
        for earlier, later in TimeSeriesSplit(count).split(times)
    ]


def flip_labels(y: np.ndarray, train: np.ndarray, share: float, seed: int) -> np.ndarray:
    """Give a share of the training rows another class. A larger share adds to the same rows."""
    rng = np.random.default_rng(seed)
    order, shifts = rng.permutation(train), rng.integers(1, y.max() + 1, len(train))
    count = round(share * len(train))
    flipped = y.copy()
    flipped[order[:count]] = (y[order[:count]] + shifts[:count]) % (y.max() + 1)
    return flipped


def split_keys(data: pd.DataFrame, recipe: Recipe) -> tuple[Array | None, str]:
    """Each row's group, or its rank in time, and the line of code that finds them."""
    name = recipe.split_by
    if recipe.task is None or recipe.split not in ("group", "time"):
        return None, ""
    if name not in data:
        raise UserError(N_("Choose the column that holds the groups or times to split by."))
    column, code = data[name], f"data[{name!r}]"
    if column.isna().any():
        raise UserError(
            N_("“{column}” has missing values. Split by a column without any.", column=name)
        )
    if recipe.split == "time" and pd.api.types.is_string_dtype(column):
        spelling = date_format(column)
        column = pd.to_datetime(column, format=spelling, utc=True)
        code = f"pd.to_datetime({code}, format={spelling!r}, utc=True)"
    return pd.factorize(column, sort=True)[0], f"keys = pd.factorize({code}, sort=True)[0]\n"


def strata(y: Array, recipe: Recipe) -> tuple[Array, str]:
    """The classes to balance, and their code. Numbers all count as one class."""
    return (y, "y") if recipe.task == "classes" else (np.zeros(len(y)), "np.zeros(len(y))")


def split_rows(
    count: int, y: Array | None, keys: Array | None, copies: Array | None, recipe: Recipe
) -> Split:
    rows, share, seed = np.arange(count), recipe.test_size, recipe.split_seed
    if y is None or recipe.task is None or not share:
        return rows, rows[:0]
    try:
        if recipe.split == "first":
            train, test = np.split(rows, [count - round(share * count)])
        elif recipe.split == "group":
            splitter = GroupShuffleSplit(1, test_size=share, random_state=seed)
            train, test = next(splitter.split(rows, groups=keys))
        elif keys is not None:
            train, test = split_by_time(keys, share)
        elif copies is not None:
            train, test = split_copies(copies, strata(y, recipe)[0], share, seed)
        elif recipe.task == "classes":
            train, test = split_classes(y, share, seed)
        else:
            train, test = train_test_split(rows, test_size=share, random_state=seed)
    except ValueError:  # scikit-learn raises this if a side has too few rows
        train = test = rows[:0]
    if not len(train) or not len(test):
        raise UserError(
            N_(
                "A test share of {share:.0%} leaves too few rows, classes or groups on one side "
                "of the split. Change the test share, or set it to 0.",
                share=share,
            )
        )
    return train, test


def split_code(y: Array, copied: bool, recipe: Recipe, imports: set[str]) -> str:
    """Lines that define `train` and `test` as split_rows does."""
    share, seed = recipe.test_size, recipe.split_seed
    if not share:
        return "train, test = np.arange(len(y)), np.arange(0)\n"
    if recipe.split == "first":
        return f"train, test = np.split(np.arange(len(y)), [{len(y) - round(share * len(y))}])\n"
    if recipe.split == "time":
        return f"{embed(split_by_time)}train, test = split_by_time(keys, {share})\n"
    settings = f"test_size={share}, random_state={seed}"
    if recipe.split == "group":
        imports.add("from sklearn.model_selection import GroupShuffleSplit\n")
        return f"train, test = next(GroupShuffleSplit(1, {settings}).split(y, groups=keys))\n"
    if copied:
        arguments = f"copies, {strata(y, recipe)[1]}, {share}, {seed}"
        return f"{embed(split_copies)}train, test = split_copies({arguments})\n"
    if recipe.task == "classes" and np.bincount(y).min() == 1:
        return f"{embed(split_classes)}train, test = split_classes(y, {share}, {seed})\n"
    imports.add("from sklearn.model_selection import train_test_split\n")
    settings += ", stratify=y" if recipe.task == "classes" else ""
    return f"train, test = train_test_split(np.arange(len(y)), {settings})\n"


def fold_order(recipe: Recipe) -> dict[str, int]:
    """The order of the rows for folding. After a random split, the folds are those of cv=count."""
    shuffled = recipe.split == "random" and recipe.test_size
    return {} if shuffled else {"shuffle": True, "random_state": recipe.split_seed}


def fold_rows(
    train: Array, y: Array, keys: Array | None, copies: Array | None, recipe: Recipe, count: int
) -> list[Split]:
    """For each fold, the training rows that fit and those that validate."""
    try:
        if keys is not None:
            folds = (fold_groups if recipe.split == "group" else fold_times)(keys[train], count)
        elif copies is not None:
            classes = strata(y, recipe)[0][train]
            folds = fold_copies(copies[train], classes, count, recipe.split_seed)
        else:
            kind = StratifiedKFold if recipe.task == "classes" else KFold
            folds = list(kind(count, **fold_order(recipe)).split(train, y[train]))
    except ValueError:
        folds = []
    if not folds or not all(len(valid) for _fit, valid in folds):
        message = N_(
            "There are too few training rows or groups for {count} folds. "
            "Use fewer folds or more data.",
            count=count,
        )
        raise UserError(message)
    return [(train[fit], train[valid]) for fit, valid in folds]


def fold_code(y: Array, copied: bool, recipe: Recipe, count: int) -> str:
    """Lines that define `folds` as fold_rows does, but as places in `train`."""
    if recipe.split in ("group", "time"):
        folding = fold_groups if recipe.split == "group" else fold_times
        return f"{embed(folding)}folds = {folding.__name__}(keys[train], {count})\n"
    if copied:
        arguments = f"copies[train], {strata(y, recipe)[1]}[train], {count}, {recipe.split_seed}"
        return f"{embed(fold_copies)}folds = fold_copies({arguments})\n"
    kind = "StratifiedKFold" if recipe.task == "classes" else "KFold"
    order = "".join(f", {name}={value}" for name, value in fold_order(recipe).items())
    return (
        f"from sklearn.model_selection import {kind}\n"
        f"folds = list({kind}({count}{order}).split(train, y[train]))\n"
    )
