"""Checks of a recipe against its dataset, which give clearer messages than the libraries would."""

import numpy as np
import pandas as pd

from algorithms.limits import TooLargeError
from algorithms.text import N_, UserError
from algorithms.work import Array
from datasets.dataset import Dataset, Recipe
from datasets.preparation.pipeline import POOLED_LEVELS, Plan
from datasets.reading.options import Limits

MOST_LEVELS = 100
LARGEST = 1e30  # trees work in float32, and distances square their inputs


def check_choices(dataset: Dataset, recipe: Recipe) -> None:
    for name in (*recipe.features, *filter(None, [recipe.target])):
        if name not in dataset.kinds:
            raise UserError(N_("This data has no column “{column}”. Choose another.", column=name))
    if recipe.task and not recipe.target:
        raise UserError(N_("This lab predicts a column. Choose a target, or data that has one."))
    for name in recipe.features:
        dates = dataset.kinds[name] == "date" or dataset.frame[name].dtype.kind in "mM"
        if dates and name != recipe.target:
            raise UserError(N_("“{column}” holds dates. Take it out of the features.", column=name))


def check_target(column: pd.Series, task: str) -> None:
    name = column.name
    if task == "numbers":
        if not pd.api.types.is_numeric_dtype(column):
            raise UserError(
                N_("“{column}” does not hold numbers. Choose a numeric target.", column=name)
            )
        if column.abs().max() > LARGEST:
            raise UserError(
                N_("The target “{column}” has values beyond 1e30. Use larger units.", column=name)
            )
    elif not 2 <= (count := column.nunique()) <= MOST_LEVELS:
        raise UserError(
            N_(
                "Classification needs 2 to {most} classes, and “{column}” has {count:,}. "
                "Choose another target.",
                most=MOST_LEVELS,
                column=name,
                count=count,
            )
        )


def check_width(
    data: pd.DataFrame, numbers: list[str], categories: list[str], memory: float
) -> None:
    width = len(numbers) + sum(coded_width(data[name]) for name in categories)
    if len(data) * width > (most := Limits.of(memory).cells):
        message = N_(
            "{rows:,} rows of {width:,} features make more than {most:,} numbers. "
            "Choose fewer features, or use fewer rows.",
            rows=len(data),
            width=width,
            most=most,
        )
        raise TooLargeError(message, most // width)


def coded_width(column: pd.Series) -> int:
    levels = int(column.nunique(dropna=False))
    return levels if levels <= MOST_LEVELS else POOLED_LEVELS + 1


def check_values(data: pd.DataFrame, plan: Plan, train: Array) -> None:
    for index, name in enumerate(plan.numbers):
        values = data[name].to_numpy(float)
        if np.isnan(values[train]).all():
            raise UserError(N_("“{column}” has no values to learn from. Take it out.", column=name))
        if index not in plan.log and np.nanmax(np.abs(values)) > LARGEST:
            raise UserError(
                N_(
                    "“{column}” has values beyond 1e30, too large to compute with. "
                    "Take its logarithm, or take it out of the features.",
                    column=name,
                )
            )
        if 0 < np.nanmax(np.abs(values)) < 1 / LARGEST:
            raise UserError(
                N_(
                    "“{column}” has only values below 1e-30, too small to compute with. "
                    "Save it in a smaller unit, or take it out of the features.",
                    column=name,
                )
            )
    if plan.reduce_to:
        check_components(data.iloc[train], plan)


def check_components(data: pd.DataFrame, plan: Plan) -> None:
    width = len(plan.numbers) + sum(coded_width(data[name]) for name in plan.categories)
    if plan.reduce_to > (most := min(width, len(data))):
        raise UserError(
            N_(
                "PCA can keep at most {most} components of this data, not {count}. "
                "Reduce to fewer, or switch it off.",
                most=most,
                count=plan.reduce_to,
            )
        )
