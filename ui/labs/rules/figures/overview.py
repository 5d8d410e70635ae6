"""The first view: the rules, and how their number depends on the minimum support."""

from typing import Any

import numpy as np

from algorithms.params import Settings
from algorithms.rules import Mined, Rules
from algorithms.rules.rules import Wanted, misleading
from algorithms.sampling import sample_rows
from algorithms.text import _, ngettext
from algorithms.work import Array
from ui.charts.board import Action, Board, Chart, Gesture, number, percent
from ui.charts.marks import GREY, SUGGESTED, Trace, axis, dots, figure, key, ring_dots, rule
from ui.labs.rules.figures.supports import support_chart
from ui.labs.rules.figures.words import find_rule, hover_names, rule_sentence, token_of
from ui.labs.rules.scene import refusal, rule_counts

DRAWN_RULES = 2_000
LABELLED_PLACES = 20
NAMED_RULES = 300  # names are most of what a board weighs
# Viridis without its ends, which vanish on one theme or the other.
LIFT_PAINTS = ("#46509b", "#26828e", "#4ac16d", "#f0c800")


def lift_steps(lifts: Array) -> Array:
    """On a log scale, or one high lift would leave all the others the same colour."""
    return np.geomspace(lifts.min(), max(lifts.max(), 1.003 * lifts.min()), len(LIFT_PAINTS))


def lift_colours(lifts: Array) -> dict[str, Any]:
    low, *__, high = np.log(lift_steps(lifts)).tolist()
    scale = [[i / (len(LIFT_PAINTS) - 1), paint] for i, paint in enumerate(LIFT_PAINTS)]
    return {"color": np.log(lifts, dtype="f4"), "cmin": low, "cmax": high, "colorscale": scale}


def lift_keys(lifts: Array) -> list[Trace]:
    """A legend, because a colour bar makes Plotly lay the chart out twice."""
    steps = lift_steps(lifts)[: 1 if np.ptp(lifts) == 0 else None]
    digits = 3 if steps[-1] > 1.1 * steps[0] else 4
    names = [_("lift {value}", value=number(step, digits)) for step in steps]
    return [key(name, paint) for name, paint in zip(names, LIFT_PAINTS, strict=False)]


def places(rules: Rules) -> Array:
    return np.column_stack([rules.measures["support"], rules.measures["confidence"]]).astype("f4")


def rule_dots(rules: Rules, **more: Any) -> Trace:
    size = 13 if len(rules) <= 40 else 8 if len(rules) <= 500 else 6
    marker = lift_colours(rules.measures["lift"]) | {"size": size, "opacity": 0.85}
    return dots(places(rules), marker, **more)


def choosing(rules: Rules, **also: str) -> Action:
    """Answers a click on a mark whose customdata is a rule's position."""

    def choose(gesture: Gesture) -> Settings:
        known = isinstance(gesture.item, int) and 0 <= gesture.item < len(rules)
        return {"rule": token_of(rules, gesture.item), **also} if known else {}

    return choose


def hover_of(rules: Rules, rows: Array) -> Trace:
    """`rows` end with the highest lifts, which get names."""
    named = [f"{name}<br>" for name in hover_names(rules, rows[-NAMED_RULES:])]
    measures = [
        _("Support") + " %{x:.3~g}",
        _("Confidence") + " %{y:.3f}",
        _("Lift") + " %{hovertext:.3f}",
    ]
    return {
        "customdata": rows,
        "text": [""] * (len(rows) - len(named)) + named,
        "hovertext": rules.measures["lift"][rows].astype("f4"),
        "hovertemplate": "%{text}" + " · ".join(measures) + "<extra></extra>",
        "hoverinfo": "text",
    }


def piles(rules: Rules) -> list[Trace]:
    """On small data, many rules share a place. Say how many."""
    if len(rules) >= DRAWN_RULES:
        return []
    at, counts = np.unique(places(rules), axis=0, return_counts=True)
    if len(at) > LABELLED_PLACES or counts.max() < 2:
        return []
    labels = ["\N{EN SPACE}" * 2 + f"×{count}" for count in counts[counts > 1]]
    text = {"mode": "text", "text": labels, "textposition": "middle right"}
    return [dots(at[counts > 1], {}, **text)]


def rules_chart(mined: Mined, rules: Rules, chosen: int | None, hover: bool) -> Chart:
    # The highest lifts are always drawn, and last, so that they lie on top.
    top = min(len(rules), NAMED_RULES)
    rows = np.append(np.arange(top), top + sample_rows(len(rules) - top, DRAWN_RULES - top))[::-1]
    drawn, traces = rules.take(rows), []
    if len(rows):
        traces = [rule_dots(drawn, **hover_of(rules, rows) if hover else {}), *piles(drawn)]
        traces += lift_keys(drawn.measures["lift"])
        if (fooling := misleading(drawn)).any():
            cross = {"color": SUGGESTED, "symbol": "x", "size": 8}
            traces.append(dots(places(drawn)[fooling], cross))
            traces.append(key(_("confident, but lift below 1"), SUGGESTED, "x"))
        # Unless one is chosen, the sentence reads out the first.
        traces.append(ring_dots(places(rules.take(np.array([chosen or 0]))), size=20))
    note = "" if len(rows) else _("No rules to draw")
    if mined.rules is None:
        note = _("Too many rules to draw")
    if len(rows) < len(rules):
        note = _(
            "the top {top} and a sample: {drawn:,} of {total:,} drawn",
            top=top,
            drawn=len(rows),
            total=len(rules),
        )
    ends = {} if len(rows) else {"range": [0, 1]}
    layout = {
        "xaxis": axis(_("Support"), nticks=6, **ends),
        "yaxis": axis(_("Confidence"), nticks=6, **ends),
        "shapes": [rule("y", mined.wanted.min_confidence, color=GREY, width=1)],
    }
    return Chart(
        figure(traces, _("Rules"), note, **layout),
        1.3,
        on_click=choosing(rules, tab="rules"),
        hint=_("click a rule to read it") if len(rows) else "",
    )


def why_none(mined: Mined) -> str:
    """Why there is no rule, with a value that would give some."""
    stops, itemsets, rules = mined.curves()
    cause = _("No rule passes these settings.")
    if not len(mined.rows):
        commonest = mined.path.baskets.counts.max() / len(mined.path.baskets)
        cause = _(
            "Nothing is that frequent: the commonest item is in {share} of the baskets.",
            share=percent(commonest),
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


def reading_of(mined: Mined, chosen: int | None) -> str:
    rules = mined.rules
    if rules is None:
        return str(refusal(mined))
    if not len(rules):
        return why_none(mined)
    if chosen is not None:
        return rule_sentence(rules, chosen, 70)
    sentence = _("The circled rule has the highest lift.") + " " + rule_sentence(rules, 0, 50)
    if fooling := int(misleading(rules).sum()):
        sentence += " " + ngettext(
            "{n:,} confident rule (✖) has a lift below 1: Y is rarer with X than without.",
            "{n:,} confident rules (✖) have a lift below 1: Y is rarer with X than without.",
            fooling,
        )
    return sentence


def overview(mined: Mined, settings: Settings, hover: bool = True) -> Board:
    """Nobody points at a rule while holding a slider, so that board needs no `hover` text."""
    rules = mined.rules or Rules(mined.path, *np.zeros((3, 0), int))
    chosen, metrics = find_rule(rules, settings.get("rule", "")), mined.metrics
    kinds = {
        "all": _("Frequent itemsets"),
        "closed": _("Closed itemsets"),
        "maximal": _("Maximal itemsets"),
    }
    numbers = [
        (_("Rules"), f"{metrics['n_rules']:,}"),
        (kinds[mined.wanted.itemsets], f"{metrics['n_itemsets']:,}"),
        (
            _("Minimum support, in baskets"),
            _("{count:,} of {total:,}", count=mined.count, total=metrics["n_baskets"]),
        ),
        (_("Highest lift"), number(rules.measures["lift"][0] if len(rules) else None)),
    ]
    counts = support_chart(mined, settings["min_support"])
    charts = [rules_chart(mined, rules, chosen, hover), counts]
    return Board(charts, numbers, reading_of(mined, chosen))
