"""The strongest rules in words, each above a bar for how often it is right."""

import numpy as np

from algorithms.params import Settings
from algorithms.rules import Rules
from algorithms.rules.rules import misleading
from algorithms.text import _
from ui.charts.board import Chart, Gesture
from ui.charts.marks import PALETTE, SUGGESTED, SUGGESTION, bars, colour, dots, figure, key, tag
from ui.labs.rules.figures.words import hover_names, if_then, lift_text, share_text, token_of

SHOWN_RULES, SHOWN_LONG_RULES = 6, 5
SEARCHED_RULES = 300
MOST_ITEMS = 3  # in a rule that is read at a glance
LINE_WIDTH = 54  # lower-case letters, which fit across a phone at FONT_SIZE
FONT_SIZE = "min(1.2em,3.75cqw)"  # cqw is a hundredth of the chart's width
USUAL = "#b9bfc7"  # stands out from the bar behind it, and from either theme
TEXT_RISE, BAR_DROP, BAR_WIDTH = 0.14, 0.31, 0.22  # in rows


def leading(rules: Rules, count: int) -> list[int]:
    """The rules of highest lift. Long rules, and those with no new item, only fill spare places."""
    top, seen = rules.take(slice(SEARCHED_RULES)), {-1}  # -1 pads an itemset
    readable = (rules.itemsets.sizes[top.whole] <= MOST_ITEMS) & (top.measures["lift"] > 1)
    first, rest = list[int](), list[int]()
    for rule, items in enumerate(rules.itemsets.members[top.whole].tolist()):
        if rule == 0 or (readable[rule] and not seen.issuperset(items)):
            first.append(rule)
            seen.update(items)
        else:
            rest.append(rule)
    return sorted([*first, *rest][:count])


def leading_chart(rules: Rules, chosen: int | None, when_empty: str) -> Chart:
    candidates = {*leading(rules, SHOWN_RULES), *([] if chosen is None else [chosen])}
    lines = {rule: if_then(rules, rule, LINE_WIDTH) for rule in candidates}
    count = SHOWN_LONG_RULES if any(len(each) > 1 for each in lines.values()) else SHOWN_RULES
    rows = leading(rules, count)
    note = _("highest lift first")
    if rows != list(range(len(rows))):
        note = _("highest lift first, skipping long and repetitive rules")
    if chosen is not None and chosen not in rows:
        rows = sorted([*rows[:-1], chosen])
    layout = {
        "xaxis": {"visible": False, "range": [-0.015, 1.3], "fixedrange": True},
        "yaxis": {"visible": False, "range": [count - 0.5, -0.5], "fixedrange": True},
        "margin": {"l": 0, "r": 0, "b": 36},
        "barmode": "overlay",
    }
    title = _("The strongest rules")
    if not rows:
        return Chart(figure([], title, annotations=[tag((0.65, 2), when_empty)], **layout), 1.7)

    shown, at = rules.take(np.array(rows)), np.arange(len(rows))
    confidence, misleads = shown.measures["confidence"], misleading(shown)
    usual = rules.itemsets.counts[shown.right] / len(rules.itemsets.baskets)
    words = [
        "<br>".join(f'<span style="font-size:{FONT_SIZE}">{line}</span>' for line in lines[each])
        for each in rows
    ]
    scores = [
        f" {share_text(sure)} · {_('lift {value}', value=lift_text(lift))}"
        for sure, lift in zip(confidence, shown.measures["lift"], strict=True)
    ]
    bar = {"orientation": "h", "y": at + BAR_DROP}
    text = {"mode": "text", "textposition": "middle right"}
    hover = {"hovertext": hover_names(rules, np.array(rows)), "hoverinfo": "text"}
    bar_ends = np.column_stack([np.maximum(confidence, usual), at + BAR_DROP])
    traces = [
        bars(PALETTE[0], x=confidence, width=BAR_WIDTH, **bar, **hover),
        bars(USUAL, x=usual, width=BAR_WIDTH / 2.5, hoverinfo="skip", **bar),
        dots(np.column_stack([0 * at, at - TEXT_RISE]), {}, text=words, **text),
        dots(bar_ends, {}, text=scores, **text),
        key(_("how often the rule is right (confidence)"), PALETTE[0], "square"),
        key(_("how often any basket holds the “then” items"), USUAL, "square"),
    ]
    if misleads.any():
        marked = bars(SUGGESTED, x=confidence * misleads, width=BAR_WIDTH, hoverinfo="skip", **bar)
        entry = key(_("confident, but lift below 1"), SUGGESTED, "square")
        traces.insert(1, marked | SUGGESTION)
        traces.append(entry | {"legendgroup": SUGGESTION["name"]})
    # Highlight the rule that the sentence under the chart describes.
    row = rows.index(chosen or 0)
    band = {"type": "rect", "x0": -0.015, "x1": 1.3, "y0": row - 0.48, "y1": row + 0.48}
    band |= {"fillcolor": colour(-1, 0.14), "line": {"width": 0}, "layer": "below"}

    def choose(gesture: Gesture) -> Settings:
        clicked = round(gesture.y) if isinstance(gesture.y, int | float) else -1
        if not 0 <= clicked < len(rows):
            return {}
        return {"rule": token_of(rules, rows[clicked]), "tab": "rules"}

    drawn = figure(traces, title, note, shapes=[band], **layout)
    return Chart(drawn, 1.7, on_click=choose, hint=_("click a rule to read it"))
