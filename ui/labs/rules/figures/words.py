"""Itemsets and rules in words, and a rule's token in a link."""

import json
from collections.abc import Sequence
from functools import cache

import numpy as np

from algorithms.rules import Rules
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import number, percent
from ui.charts.marks import safe
from ui.charts.text import clipped


def braces(names: Sequence[str], width: int = 200) -> str:
    return "{" + clipped(", ".join(names), width) + "}"


def arrow(rules: Rules, rule: int, width: int = 200) -> str:
    return " → ".join(braces(side, width) for side in rules.sides(rule))


def hover_names(rules: Rules, which: Array) -> list[str]:
    """Rules share their sides, so each side is written out once."""
    side = cache(lambda row: safe(braces(rules.itemsets.names(row), 60)))
    pairs = zip(rules.left[which].tolist(), rules.right[which].tolist(), strict=True)
    return [f"{side(left)} → {side(right)}" for left, right in pairs]


def counts_of(rules: Rules, rule: int) -> tuple[int, int, int, int]:
    """The baskets with both sides, with X, with Y, and in all."""
    both, x, y, n = rules.itemsets.counts[
        [rules.whole[rule], rules.left[rule], rules.right[rule], 0]
    ].tolist()
    return both, x, y, n


def rule_sentence(rules: Rules, rule: int, width: int = 200) -> str:
    (left, right), (both, x, y, n) = rules.sides(rule), counts_of(rules, rule)
    return _(
        "Of the {x:,} baskets with {left}, {both:,} also hold {right}: {confidence}, against {usual} of all baskets "
        "(lift {lift}).",
        x=x,
        both=both,
        left=braces(left, width),
        right=braces(right, width),
        confidence=percent(both / x),
        usual=percent(y / n),
        lift=number(rules.measures["lift"][rule]),
    )


def token_of(rules: Rules, rule: int) -> str:
    """By name, so that it means the same rule at every threshold."""
    return json.dumps(rules.sides(rule), ensure_ascii=False, separators=(",", ":"))


def find_rule(rules: Rules, token: str) -> int | None:
    """The position of the rule with this token, if it is among the rules."""
    try:
        left, right = (list(map(str, side)) for side in json.loads(token))
    except (ValueError, TypeError, RecursionError):
        return None
    itemsets, found = rules.itemsets, np.ones(len(rules), bool)
    for names, rows in ((left, rules.left), (right, rules.right)):
        found &= ((itemsets.shared(names) == len(names)) & (itemsets.sizes == len(names)))[rows]
    return int(found.argmax()) if found.any() else None
