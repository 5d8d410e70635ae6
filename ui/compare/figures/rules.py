"""Rule settings side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.compare.rules import Overlap
from algorithms.sampling import sample_rows
from algorithms.text import _
from ui.charts.board import Board, Chart, Table, percent
from ui.charts.marks import GREY, SUGGESTED, axis, dots, figure, key
from ui.compare.comparison import Entry, settings_of
from ui.labs.rules.figures.scatter import places
from ui.labs.rules.figures.words import hover_names, lift_text

DRAWN_RULES = 500  # in a chart, of the shared rules and again of the others


@dataclass(frozen=True, eq=False)
class RuleComparison:
    entries: Sequence[Entry]  # each one's scene is what was mined
    overlap: Overlap

    def dispute(self) -> str:
        disputed = self.overlap.disputed
        if not len(disputed):
            return _("None of them finds a rule. Lower a minimum support or confidence.")
        return _(
            "They disagree on {count:,} of {total:,} rules. Settings decide which rules are listed, "
            "and never change a rule's support, confidence or lift.",
            count=int(disputed.sum()),
            total=len(disputed),
        )


def rules_chart(comparison: RuleComparison, column: int, highest: float, hover: bool) -> Chart:
    entry, overlap = comparison.entries[column], comparison.overlap
    rules, traces, drawn = entry.scene.rules, [], 0
    for among, name, paint, symbol in (
        (~overlap.disputed, _("Listed by all"), GREY, "circle"),
        (overlap.disputed, _("Not listed by all"), SUGGESTED, "diamond"),
    ):
        held = overlap.held(column, among)
        held = held[sample_rows(len(held), DRAWN_RULES)]
        named = {"hovertext": hover_names(rules, held), "hoverinfo": "text"} if hover else {}
        marker = {"color": paint, "symbol": symbol, "size": 7, "opacity": 0.7}
        traces += [dots(places(rules.take(held)), marker, **named), key(name, paint, symbol)]
        drawn += len(held)
    note = _("{drawn:,} of {total:,} drawn", drawn=drawn, total=len(rules))
    return entry.chart(
        figure(
            traces,
            "",
            note if drawn < len(rules) else "",
            xaxis=axis(_("Support"), range=[0, 1.06 * highest]),
            yaxis=axis(_("Confidence"), range=[0, 1.04]),
        )
    )


def overview(comparison: RuleComparison, hover: bool = True) -> Board:
    entries, overlap = comparison.entries, comparison.overlap
    highest = max(each.scene.rules.measures["support"].max(initial=0) for each in entries) or 1
    rows, numbers = [], []
    for column, each in enumerate(entries):
        rules, alone = each.scene.rules, overlap.held(column, overlap.holders == 1)
        counts = [f"{len(found):,}" for found in (each.scene.rows, rules, alone)]
        lift = lift_text(np.median(rules.measures["lift"])) if len(rules) else "—"
        rows.append([each.name, settings_of(each, entries), *counts, lift, each.time])
        numbers.append((f"{each.letter.upper()} · {_('Rules')}", counts[1]))
    header = [
        _("Configuration"),
        _("Settings"),
        _("Itemsets"),
        _("Number of rules"),
        _("Only here"),
    ]
    sentence = comparison.dispute()
    if overlap.disputed.any() and len({str(each.title) for each in entries}) > 1:
        sentence += " " + _("At the same settings, both algorithms list the same rules.")
    share = overlap.disputed.mean() if len(overlap.places) else None
    return Board(
        [rules_chart(comparison, column, highest, hover) for column in range(len(entries))],
        [*numbers, (_("Disagreement"), percent(share))],
        sentence,
        tables=[Table([*header, _("Median lift"), _("Fit time")], rows)],
        height=450 - 29 * len(entries),
    )
