"""The picture on the home page."""

from algorithms.rules import mine
from datasets import BUILT_IN
from datasets.baskets import from_long
from ui.charts.board import Figure
from ui.charts.marks import figure
from ui.labs.rules.figures.overview import rule_dots


def preview() -> Figure:
    first_rows = BUILT_IN["baskets"].load().frame[:7000]
    rules = mine(from_long(first_rows, "basket", "item"), 0.025, 3, min_confidence=0.3).rules
    assert rules is not None
    return figure([rule_dots(rules.take(slice(0, None, len(rules) // 280 + 1)))], "")
