"""A table's original columns: their values, and the way from those to a model's inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from algorithms.work import Array
from datasets import Prepared
from datasets.preparation.pipeline import label
from ui.runtime.cache import cached

GRID_POINTS, GRID_CATEGORIES = 20, 12


def cells(data: Prepared, rows: Sequence[int] | Array, columns: Sequence[str] = ()) -> pd.DataFrame:
    """The original values of some rows of X, in these columns or in all the features."""
    frame = data.dataset.frame[list(columns or data.features)].take(data.rows[rows])
    return frame.replace([np.inf, -np.inf], np.nan).reset_index(drop=True)


def coded(data: Prepared, frame: pd.DataFrame) -> Array:
    """Rows after every step of their preparation but PCA."""
    pipeline = data.pipeline
    if pipeline is not None and data.plan.reduce_to:
        pipeline = pipeline[:-1] if len(pipeline) > 1 else None
    return replace(data.plan, reduce_to=0).apply(pipeline, frame, np.arange(len(frame)))


def coded_rows(data: Prepared, rows: Array) -> Array:
    return coded(data, cells(data, rows)) if data.plan.reduce_to else data.X[rows]


def changed(frame: pd.DataFrame, changes: Mapping[str, Any]) -> pd.DataFrame:
    """A copy with other values in some columns: one for all rows, or one for each."""
    frame = frame.copy()
    for name, values in changes.items():
        # A column of text stays one even if all its new values are missing.
        kind = None if frame[name].dtype.kind in "iuf" else frame[name].dtype
        frame[name] = pd.Series(values, frame.index, kind)
    return frame


def owners(data: Prepared) -> Array:
    """For each coded column, its place in `data.features`."""
    widths = [1] * len(data.plan.numbers)
    if data.plan.categories:
        assert data.pipeline is not None
        for __, encoder, names in data.pipeline[0].transformers_[1 : 2 + bool(data.plan.pooled)]:
            for index, name in enumerate(names):
                rare = encoder.infrequent_categories_[index] if name in data.plan.pooled else None
                pooled = 0 if rare is None else len(rare) - 1
                widths.append(len(encoder.categories_[index]) - pooled)
    return np.repeat(np.arange(len(widths)), widths)


@cached
def categories_of(data: Prepared, name: str) -> dict[str, Any]:
    """The training rows' values of a category by their labels, the commonest first."""
    counts = cells(data, data.train, [name])[name].value_counts(dropna=False)
    return {label(value): value for value in counts.index[counts > 0]}


@cached
def numbers_of(data: Prepared, name: str) -> Array:
    """The training rows' known values of a number, in order."""
    known = cells(data, data.train, [name])[name].dropna().to_numpy(float)
    return np.sort(known) if len(known) else np.zeros(1)


def grid_of(data: Prepared, name: str) -> list[Any]:
    """The values at which a column is tried. Of many numbers, they span the middle 95%."""
    if name in data.plan.categories:
        common = pd.Series(list(categories_of(data, name).values())[:GRID_CATEGORIES])
        return list(common.iloc[pd.factorize(common, sort=True)[0].argsort()])
    known = numbers_of(data, name)
    if len(values := np.unique(known)) > GRID_POINTS:
        shares = np.linspace(0.025, 0.975, GRID_POINTS)
        middle = np.unique(np.quantile(known, shares, method="nearest"))
        # Where nearly all rows share one value, the others are what is worth trying.
        values = middle if len(middle) > 2 else np.quantile(values, [0, *shares], method="nearest")
    return list(np.unique(values))
