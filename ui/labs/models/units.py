"""From the prepared columns back to the data's own units."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.models.common import one_hot_groups
from algorithms.models.linear import Polynomial
from algorithms.models.logistic import Logistic
from algorithms.work import Array
from datasets import Prepared
from datasets.preparation.pipeline import signed_log
from ui.runtime.cache import cached

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Units:
    """A column's own value is offset + scale × X. A logarithm stays one, and its name says so."""

    names: list[str]
    offset: Array
    scale: Array
    categories: dict[str, list[int]]  # each one's columns

    def values(self, X: Array, columns: int | slice = slice(None)) -> Array:
        return np.asarray(self.offset[columns] + self.scale[columns] * X)


@cached
def units_of(data: Prepared) -> Units:
    names, plan = list(data.names), data.plan
    ends = np.repeat([[0.0], [1.0]], len(names), axis=1)
    if (original := data.original(ends)) is None:
        return Units(names, ends[0], ends[1], {})
    for column in plan.log:
        names[column] = f"log(1 + {names[column]})"
    zero, one = signed_log(original, plan.log)
    groups = one_hot_groups(data.X[data.train, len(plan.numbers) :])
    columns = [[len(plan.numbers) + each for each in group] for group in groups]
    categories = dict(zip(plan.categories, columns, strict=True))
    return Units(names, zero, np.where(one > zero, one - zero, 1), categories)


@dataclass(frozen=True, eq=False)
class Equation:
    """intercept + the sum of coefficients × terms, in the data's own units."""

    names: list[str]
    intercept: float
    coefficients: Array


def against_first(units: Units, intercept: float, coefficients: Array) -> Equation:
    """The same equation, with each category's first value as the one that the others differ from."""
    coefficients = coefficients.copy()
    for columns in units.categories.values():
        intercept += coefficients[columns[0]]
        coefficients[columns] -= coefficients[columns[0]]
    return Equation(units.names, float(intercept), coefficients)


def term_names(data: Prepared, model: Polynomial) -> list[str]:
    names = units_of(data).names
    return [
        " · ".join(
            names[column] + str(power[column]).translate(RAISED) * int(power[column] > 1)
            for column in np.flatnonzero(power)
        )
        for power in model.powers.powers_
    ]


def linear_equation(data: Prepared, model: Polynomial) -> Equation:
    units = units_of(data)
    found = model.coefficients(units.offset, units.scale)
    if model.powers.degree == 1:
        return against_first(units, *found)
    return Equation(term_names(data, model), *found)


def odds_equations(data: Prepared, model: Logistic) -> dict[str, Equation]:
    """The log-odds of each class against the first, by the name of that class."""
    units, (intercepts, weights) = units_of(data), model.unscaled()
    if len(intercepts) > 1:
        intercepts, weights = intercepts[1:] - intercepts[0], weights[:, 1:] - weights[:, :1]
    own = weights.T / units.scale
    return {
        data.classes[code]: against_first(units, intercept - units.offset @ each, each)
        for code, intercept, each in zip(model.seen[1:], intercepts, own, strict=True)
    }


def round_for_span(value: float, span: float) -> float:
    """The value, rounded to about a thousandth of the span."""
    return round(float(value), 2 - math.floor(math.log10(span or 1))) + 0.0
