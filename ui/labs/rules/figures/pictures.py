"""The top rules as a network and as a matrix, and how common the items are."""

from typing import Any

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

from algorithms.rules import Mined, Rules
from algorithms.text import _, listed
from algorithms.work import Array
from ui.charts.board import Board, Chart, Figure, number
from ui.charts.marks import (
    GREY,
    PALETTE,
    PAPER,
    SUGGESTED,
    Trace,
    axis,
    bars,
    dots,
    figure,
    named_axis,
    ring_dots,
    rule,
    safe,
    tag,
    two_lines,
)
from ui.charts.text import clipped
from ui.labs.rules.figures.scatter import choosing, clickable, lift_colours, lift_keys
from ui.labs.rules.figures.words import hover_names, lift_text, rule_sentence, share_text
from ui.runtime.cache import cached

HIDDEN = {"visible": False}
CANVAS = (820, 420)  # about the network's room in pixels
NETWORK_HEIGHT = 520
SHOWN_ITEMS = 25
MATRIX_ROWS, MATRIX_COLUMNS = 20, 10


@cached
def node_places(edges: Array, widths: Array) -> Array:
    """Places whose distances follow the graph's, by stress majorisation."""
    count = len(widths)
    linked = np.zeros((count, count))
    linked[edges[:, 0], edges[:, 1]] = 1
    steps = shortest_path(linked, directed=False)
    steps[np.isinf(steps)] = max(3, 0.7 * steps[np.isfinite(steps)].max())
    weights = 1 / (steps**2 + np.eye(count)) - np.eye(count)
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    at = np.random.default_rng(0).normal(size=(count, 2))
    for __ in range(300):
        pull = weights * steps / np.maximum(cdist(at, at), 1e-9)
        at = solve @ (np.diag(pull.sum(axis=1)) - pull) @ at
    # The chart is wider than it is high, so the longest direction goes across.
    at = at @ np.linalg.svd(at, full_matrices=False)[2].T
    return separated((at - at.min(axis=0)) / (np.ptp(at, axis=0) + 1e-3) * CANVAS, widths)


def separated(at: Array, widths: Array) -> Array:
    """Nudge labels and dots, in pixels, until they no longer cover each other."""
    room = np.stack(np.broadcast_arrays((widths[:, None] + widths) / 2 + 16, 42), axis=2)
    for __ in range(200):
        gaps = (at[:, None] - at) / room
        overlap = np.maximum(1 - np.abs(gaps).max(axis=2, keepdims=True), 0)
        push = gaps / (np.linalg.norm(gaps, axis=2, keepdims=True) + 1e-9) * overlap
        at = np.clip(at + 15 * push.sum(axis=1), 0, CANVAS)
    return at


def rule_marks(rules: Rules, which: Array, at: Array, chosen: int, **marker: Any) -> list[Trace]:
    """A clickable mark for each rule: its size shows support and its colour lift."""
    support, lift = (rules.measures[name][which] for name in ("support", "lift"))
    style = lift_colours(lift) | {"size": 8 + 12 * np.sqrt(support / support.max())} | marker
    confidence = rules.measures["confidence"][which]
    hover = [
        f"{name}<br>{_('Confidence')} {share_text(sure)} · {_('Lift')} {lift_text(lifted)}"
        for name, sure, lifted in zip(hover_names(rules, which), confidence, lift, strict=True)
    ]
    marks = dots(at, style | {"opacity": 1}, customdata=which, hovertext=hover, hoverinfo="text")
    return [marks, ring_dots(at[which == chosen], size=30), *lift_keys(lift)]


def network_figure(rules: Rules, top: Array, chosen: int, note: str) -> Figure:
    sides = [rules.sides(each) for each in top.tolist()]
    names = sorted({name for left, right in sides for name in left + right})
    node = {name: len(top) + place for place, name in enumerate(names)}
    edges = [(node[name], i) for i, (left, __) in enumerate(sides) for name in left]
    edges += [(i, node[name]) for i, (__, right) in enumerate(sides) for name in right]
    widths = [20] * len(top) + [8 + 7 * len(clipped(name, 30)) for name in names]
    at = node_places(np.array(edges), np.array(widths))
    # Each edge has a head two thirds along, clear of the labels at its ends.
    start, end = at[np.array(edges).T]
    paths = np.stack([start, start + 0.62 * (end - start), end, end * np.nan], axis=1)
    sizes = np.tile([0, 12, 0, 0], len(edges))
    heads = {"symbol": "arrow", "angleref": "previous", "color": GREY, "size": sizes}
    lines = dots(
        paths.reshape(-1, 2), heads, mode="lines+markers", line={"color": GREY, "width": 1}
    )
    box: dict[str, Any] = {"bgcolor": PAPER, "bordercolor": GREY, "borderpad": 2, "opacity": 0.93}
    labels = [tag(at[node[name]], safe(clipped(name, 30)), **box) for name in names]
    layout = {"xaxis": HIDDEN, "yaxis": HIDDEN, "annotations": labels, "margin": {"l": 10, "b": 24}}
    marks = rule_marks(rules, top, at[: len(top)], chosen)
    drawn = figure(marks, _("The top {count} rules", count=len(top)), note, **layout)
    # WebGL cannot turn arrow heads, so the edges stay out of the switch to it.
    drawn["data"].insert(0, lines | {"type": "scatter", "showlegend": False})
    return drawn


def network_board(rules: Rules, top: Array, chosen: int) -> Board:
    note = _(
        "Arrows lead from “if” items through a rule's dot to “then” items · size shows support"
    )
    chart = clickable(network_figure(rules, top, chosen, note), rules)
    return Board([chart], sentence=rule_sentence(rules, chosen), height=NETWORK_HEIGHT)


def matrix_board(rules: Rules, order: Array, chosen: int) -> Board:
    lefts = list(dict.fromkeys(rules.left[order].tolist()))[:MATRIX_ROWS]
    order = order[np.isin(rules.left[order], lefts)]
    rights = list(dict.fromkeys(rules.right[order].tolist()))[:MATRIX_COLUMNS]
    order = order[np.isin(rules.right[order], rights)]
    lefts = list(dict.fromkeys(rules.left[order].tolist()))
    at = np.array([[rights.index(rules.right[i]), lefts.index(rules.left[i])] for i in order])

    def side_axis(rows: list[int], width: int, **more: Any) -> dict[str, Any]:
        names = [str(listed(rules.itemsets.names(row))) for row in rows]
        style = {"automargin": True, "showgrid": True, "tickfont": {"size": 11}}
        written = [two_lines(name, width) for name in names]
        return named_axis(names, ticktext=written, **style, **more)

    # Y is named on top, as the chart is higher than many screens.
    layout = {
        "xaxis": side_axis(rights, 24, range=[-0.5, len(rights) - 0.5], side="top", tickangle=-45),
        "yaxis": side_axis(lefts, 34, range=[len(lefts) - 0.5, -0.5]),
        "margin": {"t": 160, "r": 70, "b": 40},
    }
    note = _("{drawn:,} of {total:,} drawn", drawn=len(order), total=len(rules))
    drawn = figure(
        rule_marks(rules, order, at, chosen, symbol="square"),
        _("Rules with “if” down the side and “then” across"),
        note,
        _("size shows support"),
        **layout,
    )
    return Board(
        [Chart(drawn, on_click=choosing(rules))],
        sentence=rule_sentence(rules, chosen),
        height=230 + 30 * len(lefts),
    )


def items_board(mined: Mined) -> Board:
    baskets = mined.path.baskets
    top = baskets.by_frequency[:SHOWN_ITEMS]
    counts, sizes = baskets.counts[top], np.bincount(np.diff(baskets.holds.indptr))
    paints = [PALETTE[0] if count >= mined.count else GREY for count in counts]
    names = [clipped(baskets.items[item], 40) for item in top]
    commonest = figure(
        [bars(paints, orientation="h", x=counts, y=np.arange(len(top)), hoverinfo="x")],
        _("The commonest items"),
        _("The dashed line is the minimum support"),
        xaxis=axis(_("Baskets")),
        yaxis=named_axis(names, range=[len(top) - 0.5, -0.5], automargin=True),
        shapes=[rule("x", mined.count, color=SUGGESTED, width=2)],
    )
    heights = bars(PALETTE[0], x=np.flatnonzero(sizes), y=sizes[sizes > 0])
    up = axis(_("Baskets"), **{"dtick": 1} if sizes.max() < 8 else {})  # no half baskets
    lengths = figure([heights], _("Basket sizes"), xaxis=axis(_("Items in a basket")), yaxis=up)
    sentence = _(
        "The average basket holds {mean} items. "
        "The minimum support keeps {frequent:,} of the {total:,} different items.",
        frequent=int((baskets.counts >= mined.count).sum()),
        total=len(baskets.items),
        mean=number(baskets.holds.nnz / len(baskets), 2),
    )
    charts = [Chart(commonest, 1.6), Chart(lengths)]
    return Board(charts, sentence=sentence, height=max(320, 130 + 18 * len(top)))
