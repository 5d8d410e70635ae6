"""One rule worked through, and the rules that apply to one basket."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from algorithms.rules import Rules, recommend
from algorithms.rules.rules import misleading
from algorithms.text import _, listed, shown
from ui.charts.board import Board, Table, number
from ui.charts.text import clipped
from ui.labs.rules.figures.words import (
    arrow,
    braces,
    counts_of,
    lift_text,
    rule_sentence,
    share_text,
)

SHOWN_BASKETS = 6
REPORTED_RULES = 500


def rule_board(rules: Rules, rule: int) -> Board:
    (left, right), (both, x, y, n) = rules.sides(rule), counts_of(rules, rule)
    value = {name: number(values[rule]) for name, values in rules.measures.items()}
    arithmetic = [
        f"X = {braces(left)},   Y = {braces(right)}",
        f"{_('Support')} = {both:,} / {n:,} = {value['support']}",
        f"{_('Confidence')} = {both:,} / {x:,} = {value['confidence']}",
        f"{_('Lift')} = ({both:,} / {x:,}) / ({y:,} / {n:,}) = {value['lift']}",
        f"{_('Leverage')} = {both:,} / {n:,} − ({x:,} / {n:,}) × ({y:,} / {n:,}) = {value['leverage']}",
        f"{_('Conviction')} = (1 − {y:,} / {n:,}) / (1 − {both:,} / {x:,}) = {value['conviction']}",
    ]
    cells = {
        _("X"): (both, x - both, x),
        _("not X"): (y - both, n - x - y + both, n - x),
        _("All"): (y, n - y, n),
    }
    square = [[name, *(f"{count:,}" for count in row)] for name, row in cells.items()]
    sentence = rule_sentence(rules, rule)
    if misleading(rules)[rule]:
        sentence += " " + _("The confidence is high only because the right side is common anyway.")
    tables = [
        Table(["", _("Y"), _("not Y"), _("All")], square, [(0, 1)], _("Baskets")),
        example_baskets(rules, [*left, *right]),
    ]
    return Board(sentence=sentence, formula="\n".join(arithmetic), tables=tables)


def example_baskets(rules: Rules, names: Sequence[str]) -> Table:
    baskets = rules.itemsets.baskets
    found, rows = np.flatnonzero(baskets.holding(names)), []
    for basket in found[:SHOWN_BASKETS].tolist():
        others = [name for name in baskets.names(baskets.row(basket)) if name not in names]
        rows.append(
            [clipped(baskets.ids[basket], 20), clipped(shown(str(listed(others))), 75) or "—"]
        )
    title = _("Baskets with X and Y: {shown} of {total:,} shown", shown=len(rows), total=len(found))
    return Table([_("Basket"), _("What else it holds")], rows, title=title)


def advice_board(rules: Rules, basket: Sequence[str]) -> Board:
    advice = recommend(rules, basket)
    if not advice:
        return Board(
            sentence=_(
                "No rule leads from this basket to another item. Add items, or lower the thresholds."
            )
        )
    rows, marked = [], []
    for place, (item, rule) in enumerate(advice.items()):
        both, x, y, n = counts_of(rules, rule)
        confidence = f"{both:,} / {x:,} = {share_text(both / x)}"
        lift = lift_text(rules.measures["lift"][rule])
        rows.append([clipped(item, 40), arrow(rules, rule, 50), confidence, lift])
        marked += [(place, 3)] * (both * n <= x * y)
    item, rule = next(iter(advice.items()))
    sentence = _("The likeliest addition is {item}.", item=item) + " " + rule_sentence(rules, rule)
    if marked:
        sentence += " " + _("A marked lift is 1 or less: that rule does no better than chance.")
    header = [_("Item"), _("The rule behind it"), _("Confidence"), _("Lift")]
    return Board(sentence=sentence, tables=[Table(header, rows, marked)])


def rule_table(rules: Rules) -> Table:
    """The rules as the report lists them."""
    top = rules.take(slice(REPORTED_RULES))
    side = cache(lambda row: str(listed(rules.itemsets.names(row))))
    measures = (top.measures[name] for name in ("count", "support", "confidence", "lift"))
    columns = [each.tolist() for each in (top.left, top.right, *measures)]
    rows = [
        [side(left), side(right), f"{count:,}", f"{support:.3g}", f"{sure:.3f}", f"{lift:.3f}"]
        for left, right, count, support, sure, lift in zip(*columns, strict=True)
    ]
    title = _("All the rules, highest lift first")
    if len(top) < len(rules):
        title = _(
            "The {shown:,} rules with the highest lift. The CSV export has all {total:,}.",
            shown=len(top),
            total=len(rules),
        )
    header = [_("If (X)"), _("Then (Y)"), _("Baskets"), _("Support"), _("Confidence"), _("Lift")]
    return Table(header, rows, title=title)
