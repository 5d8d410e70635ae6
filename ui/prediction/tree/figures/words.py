"""Splits as questions in the data's own units, and their arithmetic with the numbers filled in."""

import numpy as np

from algorithms.text import _, shown_name
from algorithms.trees.nodes import DecisionTree
from algorithms.trees.splits import SQUARED_ERROR, Split, impurity, weight_of
from algorithms.work import Array
from datasets import Prepared
from ui.charts.board import number
from ui.charts.text import first_few, fixed
from ui.runtime.cache import cached

MOST_TERMS = 4


@cached
def original(data: Prepared) -> Array:
    """X in the data's own units. Principal components have none, and stay as they are."""
    values = data.original(data.X)
    return data.X if values is None else values


@cached
def spans(data: Prepared) -> Array:
    return np.asarray(np.ptp(original(data), axis=0))


def in_units(data: Prepared, columns: Array | int, values: Array) -> Array:
    """Values of these columns of X, in the data's own units."""
    rows, places = np.zeros((len(values), len(data.names))), np.arange(len(values))
    rows[places, columns] = values
    undone = data.original(rows)
    return values if undone is None else undone[places, columns]


def is_category(data: Prepared, column: int) -> bool:
    return not data.plan.reduce_to and column >= len(data.plan.numbers)


def category(data: Prepared, column: int) -> tuple[str, str]:
    """The feature and the value that a 0/1 column stands for."""
    feature, __, value = data.names[column].partition(" = ")
    return feature, value


def shortened(name: str, width: int) -> str:
    """Long names often differ only at one end, so the middle is left out."""
    if len(name) > width:
        name = shown_name(name)  # once it is cut, a name can no longer be translated
    half = (width - 1) // 2
    return name if len(name) <= width else f"{name[: width - 1 - half]}…{name[-half:]}"


def amount(data: Prepared, column: int, value: float) -> str:
    """A threshold, with the digits that it takes to tell the column's values apart."""
    size = abs(value) or 1
    digits = max(np.log10(size) + 2, np.log10(size / (spans(data)[column] or size)) + 4)
    return number(value, int(np.clip(digits, 4, 12)))


def condition(
    data: Prepared, column: int, value: float, holds: bool = True, width: int = 24
) -> str:
    """A question's answer as a statement. `value` is in the data's own units."""
    if is_category(data, column):
        feature, level = (shortened(each, width) for each in category(data, column))
        if holds:
            return _("{feature} is {value}", feature=feature, value=level)
        return _("{feature} is not {value}", feature=feature, value=level)
    name = shortened(data.names[column], width)
    return f"{name} {'≤' if holds else '>'} {amount(data, column, value)}"


def question(data: Prepared, column: int, threshold: float) -> str:
    return condition(data, column, in_units(data, column, np.array([threshold]))[0])


def says_yes(data: Prepared, column: int, above: bool) -> bool:
    """Whether this side is the “yes” branch: at or below a threshold, or 1 in a 0/1 column."""
    return bool(above) == is_category(data, column)


def rule_of(data: Prepared, tree: DecisionTree, node: int) -> str:
    """What is true of the rows in a node. A later bound on a column replaces an earlier one."""
    bounds = {(tree.column[each], tree.above[each]): each for each in tree.path(node)[1:]}
    nodes = list(bounds.values())
    values = in_units(data, tree.column[nodes], tree.threshold[nodes])
    parts = [
        condition(data, column, value, says_yes(data, column, above))
        for (column, above), value in zip(bounds, values, strict=True)
    ]
    return first_few(parts, 6, _(" and "))


def feature_name(data: Prepared, split: Split) -> str:
    column = split.columns[0]
    if split.many_way:
        return shortened(category(data, column)[0], 24)
    if is_category(data, column):
        return condition(data, column, split.threshold, width=16)
    return shortened(data.names[column], 24)


def split_name(data: Prepared, split: Split) -> str:
    if split.many_way:
        return feature_name(data, split)
    return question(data, split.columns[0], split.threshold)


def branch_names(data: Prepared, split: Split) -> list[str]:
    if split.many_way:
        return [shortened(category(data, column)[1], 16) for column in split.columns]
    return [answer(says_yes(data, split.columns[0], above)) for above in (False, True)]


def answer(yes: bool) -> str:
    return _("yes") if yes else _("no")


def impurity_name(criterion: str) -> str:
    return {"gini": _("Gini"), "entropy": _("Entropy"), SQUARED_ERROR: _("MSE")}[criterion]


def gain_name(criterion: str) -> str:
    return _("Information gain") if criterion == "entropy" else _("Gain")


def worked(value: float | Array, criterion: str) -> str:
    """An impurity or a gain, to the digits of a worked exercise."""
    return number(float(value)) if criterion == SQUARED_ERROR else fixed(float(value))


def fraction(part: float, whole: float) -> str:
    return "/".join(number(each).replace(",", "") for each in (part, whole))


def impurity_formula(totals: Array, criterion: str) -> str:
    weight, name = float(weight_of(totals, criterion)), impurity_name(criterion)
    result = worked(impurity(totals, criterion), criterion)
    if criterion == SQUARED_ERROR:
        squares = number(float(weight * impurity(totals, criterion)))
        return f"{name} = Σ (y − ȳ)² / n = {squares} / {number(weight)} = {result}"
    shares = [fraction(each, weight) for each in totals if each]
    if criterion == "entropy":
        terms = first_few((f"({each}) log₂({each})" for each in shares), MOST_TERMS, " − ")
        return f"{name} = −{terms} = {result}"
    terms = first_few((f"({each})²" for each in shares), MOST_TERMS, " − ")
    return f"{name} = 1 − {terms} = {result}"


def gain_formula(split: Split, criterion: str) -> str:
    weights = weight_of(split.branches, criterion)
    terms = (
        f"{fraction(weight, weights.sum())} · {worked(each, criterion)}"
        for weight, each in zip(weights, impurity(split.branches, criterion), strict=True)
    )
    before = worked(impurity(split.branches.sum(axis=0), criterion), criterion)
    after = first_few(terms, MOST_TERMS, " + ")
    return f"{gain_name(criterion)} = {before} − ({after}) = {worked(split.gain, criterion)}"


def split_formula(data: Prepared, split: Split, criterion: str) -> str:
    """Each branch's impurity, and then the gain."""
    branches = zip(branch_names(data, split), split.branches, strict=True)
    lines = (
        f"{name}: {impurity_formula(each, criterion)}" for name, each in branches if each.any()
    )
    return first_few(lines, 3, "\n") + "\n" + gain_formula(split, criterion)
