"""The first view: the rules, and how their number depends on the minimum support."""

import numpy as np

from algorithms.params import Settings
from algorithms.rules import Mined, Rules
from algorithms.rules.rules import Wanted, misleading
from algorithms.text import _, ngettext
from ui.charts.board import Board
from ui.charts.text import clipped
from ui.labs.rules.figures.leading import leading_chart
from ui.labs.rules.figures.supports import support_chart
from ui.labs.rules.figures.words import find_rule, lift_text, rule_sentence, share_text
from ui.labs.rules.scene import refusal, rule_counts


def why_none(mined: Mined) -> str:
    """Why there is no rule, with a value that would give some."""
    stops, itemsets, rules = mined.curves()
    cause = _("No rule passes these settings.")
    if not len(mined.rows):
        commonest = mined.path.baskets.counts.max() / len(mined.path.baskets)
        cause = _(
            "Nothing is that frequent: the commonest item is in {share} of the baskets.",
            share=share_text(commonest),
        )
    for name in mined.wanted.with_items:
        if (count := mined.path.baskets.holding([name]).sum()) < mined.count:
            cause = _(
                "{item} is in only {count:,} of the baskets, which is below the minimum support.",
                item=clipped(name, 60),
                count=count,
            )
    lower = stops * len(mined.path.baskets) < mined.count
    if len(working := stops[(rules > 0) & lower]):
        return cause + " " + _("A minimum support of {value:g} gives rules.", value=working[-1])
    if not len(mined.rows) and itemsets.any():
        cause += " " + _(
            "A minimum support of {value:g} gives itemsets.", value=stops[itemsets > 0][-1]
        )
    if mined.path.max_length == 1:
        return cause + " " + _("A rule needs two items, so raise the maximum length.")
    if rule_counts(mined.path, Wanted(0)).any():
        return cause + " " + _("Lower the minimum confidence or lift, or require fewer items.")
    return cause + " " + _("No two items are found together at this support.")


def summary_of(mined: Mined, chosen: int | None) -> str:
    rules = mined.rules
    if rules is None:
        return str(refusal(mined))
    if not len(rules):
        return why_none(mined)
    sentence = rule_sentence(rules, chosen or 0, 60)
    if misleads := int(misleading(rules).sum()):
        sentence += " " + ngettext(
            "Of all the rules, {n:,} is confident but does worse than chance.",
            "Of all the rules, {n:,} are confident but do worse than chance.",
            misleads,
        )
    return sentence


def overview(mined: Mined, settings: Settings) -> Board:
    rules = mined.rules or Rules(mined.path, *np.zeros((3, 0), int))
    chosen, metrics = find_rule(rules, settings.get("rule", "")), mined.metrics
    kinds = {
        "all": _("Frequent itemsets"),
        "closed": _("Closed itemsets"),
        "maximal": _("Maximal itemsets"),
    }
    numbers = [
        (_("Number of rules"), f"{metrics['n_rules']:,}"),
        (kinds[mined.wanted.itemsets], f"{metrics['n_itemsets']:,}"),
        (
            _("Minimum support, in baskets"),
            _("{count:,} of {total:,}", count=mined.count, total=metrics["n_baskets"]),
        ),
        (_("Highest lift"), lift_text(rules.measures["lift"][0]) if len(rules) else "—"),
    ]
    counts = support_chart(mined, settings["min_support"])
    empty = _("Too many rules to draw") if mined.rules is None else _("No rules to draw")
    charts = [leading_chart(rules, chosen, empty), counts]
    return Board(charts, numbers, summary_of(mined, chosen))
