"""Itemsets and rules in words, and a rule's token in a link."""

import json
from collections.abc import Sequence
from functools import cache, reduce
from unicodedata import east_asian_width

import numpy as np

from algorithms.rules import Rules
from algorithms.text import _, shown_name
from algorithms.work import Array
from ui.charts.board import number
from ui.charts.marks import safe
from ui.charts.text import clipped

SHORTEST_NAME = 9


def share_text(share: float) -> str:
    """Whole percents, with more digits only where those would round to none or all."""
    if 0.99 < share < 1:
        return f"{min(share, 0.999):.1%}"
    return f"{share:.0%}" if share >= 0.095 else f"{100 * share:.2g}%"


def lift_text(lift: float) -> str:
    """Few digits, but always enough to tell the lift from 1."""
    written = (number(lift, digits) for digits in range(3 if 1 < lift < 2 else 2, 17))
    return next((text for text in written if text != "1"), "1")


def shortened(name: str, most: int) -> str:
    """A name loses its middle, as products often differ only at the end. A range stays whole."""
    name = shown_name(name)
    if len(name) <= most:
        return name
    column, found, values = name.rpartition("=[")
    if found:
        return clipped(column, max(most - len(values) - len(found), SHORTEST_NAME)) + found + values
    return f"{name[: (most - 1) // 2]}…{name[-(most // 2) :]}"


def fitted(names: Sequence[str], width: int) -> list[str]:
    """The names, with the longest shortened until all fit."""
    for most in range(max(width, SHORTEST_NAME), SHORTEST_NAME - 1, -1):
        short = [shortened(name, most) for name in names]
        if sum(map(len, short)) <= width:
            break
    return short


def with_and(names: Sequence[str]) -> str:
    """The names joined with "and", since a name may itself contain a comma."""
    return reduce(lambda one, other: _("{one} and {other}", one=one, other=other), names)


def text_width(text: str) -> float:
    """About how many lower-case letters would take the same room."""
    return sum(2.2 if east_asian_width(each) == "W" else 1 + each.isupper() / 4 for each in text)


def bold_items(names: Sequence[str], width: int) -> str:
    """The names in bold, shortened until they and the words between them fit the width."""
    letters = "".join(names)[: 4 * width]
    room = (width - len(" and ") * (len(names) - 1)) * len(letters) / text_width(letters)
    return with_and([f"<b>{safe(name)}</b>" for name in fitted(names, int(room))])


def if_then(rules: Rules, rule: int, width: int) -> list[str]:
    """A rule as one line of at most `width` lower-case letters, or else as a line for each side."""
    sides = rules.sides(rule)
    left, right = (bold_items(side, width - len("then ")) for side in sides)
    if text_width("If {}, then {}".format(*map(" and ".join, sides))) <= width:
        return [_("If {left}, then {right}", left=left, right=right)]
    return [_("If {left},", left=left), _("then {right}", right=right)]


def braces(names: Sequence[str], width: int = 200) -> str:
    return "{" + clipped(", ".join(map(shown_name, names)), width) + "}"


def arrow(rules: Rules, rule: int, width: int = 200) -> str:
    return " → ".join(braces(side, width) for side in rules.sides(rule))


def hover_names(rules: Rules, which: Array) -> list[str]:
    """The hover text of these rules. Rules share sides, so each side is formatted once."""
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
    both, x, y, n = counts_of(rules, rule)
    left, right = (with_and(fitted(side, width)) for side in rules.sides(rule))
    sides = {"left": left, "right": right}
    if both * n > x * y:
        point = _(
            "Baskets with {left} are {lift} times as likely as usual to hold {right}.",
            lift=lift_text(rules.measures["lift"][rule]),
            **sides,
        )
    elif both * n < x * y:
        point = _("Baskets with {left} are less likely than usual to hold {right}.", **sides)
    else:
        point = _("Baskets with {left} are just as likely as usual to hold {right}.", **sides)
    evidence = _(
        "{confidence} of them do ({both:,} of {x:,}), against {usual} of all baskets.",
        both=both,
        x=x,
        confidence=share_text(both / x),
        usual=share_text(y / n),
    )
    return f"{point} {evidence}"


def token_of(rules: Rules, rule: int) -> str:
    """A rule's value in a link. It names the items, so it means the same rule at every threshold."""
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
