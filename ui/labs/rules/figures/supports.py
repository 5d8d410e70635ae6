"""How many itemsets and rules there are at each minimum support."""

import math
from typing import Any

import numpy as np

from algorithms.params import Settings
from algorithms.rules import Mined
from algorithms.text import _
from ui.charts.board import Chart, Gesture
from ui.charts.marks import PALETTE, axis, curve, dots, figure, rule


def log_axis(title: str, low: float, high: float, pad: float) -> dict[str, Any]:
    """A log axis with full tick labels. Plotly's own read "2" and "5" between powers of ten."""
    ends = [math.log10(low) - pad, math.log10(high) + pad]
    steps = (1,) if ends[1] - ends[0] > 2 else (1, 2, 5)
    ticks = [
        step * 10.0**power
        for power in range(math.floor(ends[0]), math.ceil(ends[1]) + 1)
        for step in steps
    ]
    if high / low < 3 and high <= 1:
        ticks = np.linspace(low, high, 4).round(2).tolist()
    labels = [f"{tick:,.10g}" for tick in ticks]
    return axis(title, type="log", range=ends, tickvals=ticks, ticktext=labels)


def support_chart(mined: Mined, support: float) -> Chart:
    stops, itemsets, rules = mined.curves()
    shown = np.flatnonzero(itemsets)
    end = min(len(stops), shown[-1] + 2) if len(shown) else len(stops)
    span = [*stops[:end].tolist(), support]
    traces = []
    for name, totals, here, paint in [
        (_("Itemsets"), itemsets, mined.metrics["n_itemsets"], PALETTE[0]),
        (_("Number of rules"), rules, mined.metrics["n_rules"], PALETTE[1]),
    ]:
        traces.append(curve(stops, np.where(totals > 0, totals, np.nan), paint, name))
        traces.append(dots(np.array([[support, here or np.nan]]), {"color": paint, "size": 11}))

    def choose(gesture: Gesture) -> Settings:
        if not len(stops) or not gesture.x or gesture.x <= 0:
            return {}
        return {"min_support": float(stops[np.abs(np.log(stops / gesture.x)).argmin()])}

    highest = max(itemsets.max(initial=10), rules.max(initial=10))
    pad = 0.03 * math.log10(1.1 * max(span) / min(span))
    drawn = figure(
        traces,
        _("Higher support leaves fewer rules"),
        xaxis=log_axis(_("Minimum support"), min(span), max(span), pad),
        yaxis=log_axis("", 1, highest, 0.15),
        shapes=[rule("x", support)],
    )
    return Chart(drawn, on_click=choose, hint=_("click to set the minimum support"))
