"""Every rule as a point, by support and confidence, and the colours that show lift."""

from typing import Any

import numpy as np

from algorithms.params import Settings
from algorithms.rules import Rules
from algorithms.rules.rules import misleading
from algorithms.sampling import sample_rows
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Action, Board, Chart, Figure, Gesture, number
from ui.charts.marks import GREY, SUGGESTED, Trace, axis, dots, figure, key, ring_dots, rule
from ui.labs.rules.figures.words import hover_names, rule_sentence, token_of

DRAWN_RULES = 2_000
LABELLED_PLACES = 20
NAMED_RULES = 300  # rule names take up most of a board's bytes
# Viridis without its ends, which vanish on one theme or the other.
LIFT_PAINTS = ("#46509b", "#26828e", "#4ac16d", "#f0c800")


def lift_steps(lifts: Array) -> Array:
    """Colour steps for lift, on a log scale so that one high lift does not flatten the others."""
    return np.geomspace(lifts.min(), max(lifts.max(), 1.003 * lifts.min()), len(LIFT_PAINTS))


def lift_colours(lifts: Array) -> dict[str, Any]:
    low, *__, high = np.log(lift_steps(lifts)).tolist()
    scale = [[i / (len(LIFT_PAINTS) - 1), paint] for i, paint in enumerate(LIFT_PAINTS)]
    return {"color": np.log(lifts, dtype="f4"), "cmin": low, "cmax": high, "colorscale": scale}


def lift_keys(lifts: Array) -> list[Trace]:
    """Legend entries for lift. A colour bar would make Plotly lay the chart out twice."""
    steps = lift_steps(lifts)[: 1 if np.ptp(lifts) == 0 else None]
    digits = 2 if steps[-1] > 2 * steps[0] else 3 if steps[-1] > 1.1 * steps[0] else 4
    names = [_("lift {value}", value=number(step, digits)) for step in steps]
    return [key(name, paint) for name, paint in zip(names, LIFT_PAINTS, strict=False)]


def places(rules: Rules) -> Array:
    return np.column_stack([rules.measures["support"], rules.measures["confidence"]]).astype("f4")


def rule_dots(rules: Rules, **more: Any) -> Trace:
    size = 13 if len(rules) <= 40 else 8 if len(rules) <= 500 else 6
    marker = lift_colours(rules.measures["lift"]) | {"size": size, "opacity": 0.85}
    return dots(places(rules), marker, **more)


def choosing(rules: Rules) -> Action:
    """Answers a click on a mark whose customdata is a rule's position."""

    def choose(gesture: Gesture) -> Settings:
        known = isinstance(gesture.item, int) and 0 <= gesture.item < len(rules)
        return {"rule": token_of(rules, gesture.item)} if known else {}

    return choose


def clickable(drawn: Figure, rules: Rules) -> Chart:
    return Chart(drawn, on_click=choosing(rules), hint=_("click a rule to read it"))


def hover_of(rules: Rules, rows: Array) -> Trace:
    """Hover text for the points. Only the last `rows`, which have the highest lifts, are named."""
    named = [f"{name}<br>" for name in hover_names(rules, rows[-NAMED_RULES:])]
    measures = [
        _("Support") + " %{x:.3~g}",
        _("Confidence") + " %{y:.2f}",
        _("Lift") + " %{hovertext:.2f}",
    ]
    return {
        "customdata": rows,
        "text": [""] * (len(rows) - len(named)) + named,
        "hovertext": rules.measures["lift"][rows].astype("f4"),
        "hovertemplate": "%{text}" + " · ".join(measures) + "<extra></extra>",
        "hoverinfo": "text",
    }


def piles(rules: Rules) -> list[Trace]:
    """Labels for how many rules share a point, as many do on small data."""
    if len(rules) >= DRAWN_RULES:
        return []
    at, counts = np.unique(places(rules), axis=0, return_counts=True)
    if len(at) > LABELLED_PLACES or counts.max() < 2:
        return []
    labels = ["\N{EN SPACE}" * 2 + f"×{count}" for count in counts[counts > 1]]
    text = {"mode": "text", "text": labels, "textposition": "middle right"}
    return [dots(at[counts > 1], {}, **text)]


def scatter_board(rules: Rules, chosen: int, min_confidence: float) -> Board:
    # The highest lifts are always drawn, and last, so that they lie on top.
    top = min(len(rules), NAMED_RULES)
    rows = np.append(np.arange(top), top + sample_rows(len(rules) - top, DRAWN_RULES - top))[::-1]
    drawn = rules.take(rows)
    traces = [rule_dots(drawn, **hover_of(rules, rows)), *piles(drawn)]
    traces += lift_keys(drawn.measures["lift"])
    if (misleads := misleading(drawn)).any():
        traces.append(dots(places(drawn)[misleads], {"color": SUGGESTED, "symbol": "x", "size": 8}))
        traces.append(key(_("confident, but lift below 1"), SUGGESTED, "x"))
    traces.append(ring_dots(places(rules.take(np.array([chosen]))), size=20))
    note = _(
        "the top {top} and a sample: {drawn:,} of {total:,} drawn",
        top=top,
        drawn=len(rows),
        total=len(rules),
    )
    chart = figure(
        traces,
        _("Each point is a rule"),
        note if len(rows) < len(rules) else "",
        xaxis=axis(_("Support"), nticks=6),
        yaxis=axis(_("Confidence"), nticks=6),
        shapes=[rule("y", min_confidence, color=GREY, width=1)],
    )
    return Board([clickable(chart, rules)], sentence=rule_sentence(rules, chosen))
