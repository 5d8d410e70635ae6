"""The network as a diagram: weights as edges, and in each neuron what it responds to."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.network.backprop import forward, respond
from algorithms.network.mlp import MOST_LAYERS, MOST_NEURONS
from algorithms.params import Settings
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Chart, Figure, Gesture
from ui.charts.marks import (
    ACCENT,
    GREY,
    INK,
    PALETTE,
    PAPER,
    Trace,
    colour,
    dots,
    figure,
    key,
    safe,
    sketch,
)
from ui.charts.text import short_names, shown_length
from ui.charts.view import View
from ui.labs.network.algorithms import widths_text
from ui.labs.network.scene import Net, dead_at, input_names, layers_at, neuron_names, output_names
from ui.prediction.figures.boundary import CURVE_POINTS, backdrop, blend, lattice
from ui.runtime.cache import cached

SHOWN = 10  # neurons of a layer
BY_HAND = 3  # with no more neurons than this in any layer, each is named and worked out
TILE_PIXELS = 28
TILE_WIDTH = 0.5  # at most, of the distance between layers
NEGATIVE, POSITIVE = 0, 1  # as the two classes are coloured
# Edges are drawn in a few thicknesses, a shape each: the smallest |weight|, width and opacity.
THICKNESSES = ((0, 0.6, 0.25), (0.1, 1, 0.45), (0.3, 1.7, 0.6), (0.8, 2.8, 0.75), (2, 4.5, 0.9))
HOVERED_EDGES = 200
SIGNED = blend((PALETTE[NEGATIVE], "#f0f0f0", PALETTE[POSITIVE]))


def positions(scene: Net) -> list[Array]:
    """For each layer, where its drawn neurons stand: x is the layer, and y lies within 0 to 1."""
    counts = [min(size, SHOWN) for size in scene.model.problem.sizes]
    return [
        np.column_stack([np.full(n, x), 0.5 + ((n - 1) / 2 - np.arange(n)) / max(*counts, 3)])
        for x, n in enumerate(counts)
    ]


def labels(points: Any, texts: Any, size: int = 12, **more: Any) -> Trace:
    x, y = np.reshape(points, (-1, 2)).T
    words = {"text": [safe(text) for text in texts], "textfont": {"color": INK, "size": size}}
    return {"x": x, "y": y, "mode": "text", "hoverinfo": "skip", "cliponaxis": False} | words | more


def edges(scene: Net, places: list[Array], stub: float) -> tuple[list[Trace], list[Trace]]:
    """The visible lines, and the invisible markers that show a weight on hover."""
    layers, names = layers_at(scene, scene.stage), neuron_names(scene)
    pairs = [
        (x, i, j)
        for x, (W, __) in enumerate(layers)
        for i, j in np.ndindex(W[:SHOWN, :SHOWN].shape)
    ]
    paths = np.array([(places[x][i], places[x + 1][j]) for x, i, j in pairs])
    # An edge leaves a picture by its side, so that it never runs behind a neighbour.
    paths = paths.repeat(2, axis=1) + np.array([(0, 0), (stub, 0), (-stub, 0), (0, 0)])
    weights = np.concatenate([W[:SHOWN, :SHOWN].ravel() for W, __ in layers])
    levels = np.digitize(np.abs(weights), [low for low, *__ in THICKNESSES]) - 1
    shapes = [
        sketch(paths[(levels == level) & ((weights > 0) == sign)], colour(sign, opacity), width)
        | {"layer": "below"}
        for level, (__, width, opacity) in enumerate(THICKNESSES)
        for sign in (NEGATIVE, POSITIVE)
    ]
    traces = []
    if len(pairs) <= HOVERED_EDGES:
        about = [safe(f"{names[x][i]} → {names[x + 1][j]}") for x, i, j in pairs]
        # New hovertext only restyles a chart, where new customdata would have it plotted again.
        hover = {"text": about, "hovertext": weights, "hoverinfo": "text"}
        hover["hovertemplate"] = "%{text}: %{hovertext:.3~g}<extra></extra>"
        # Edges cross at their middles, so each hover marker is nearer the start.
        traces.append(dots(0.63 * paths[:, 1] + 0.37 * paths[:, 2], {"opacity": 0}, **hover))
    return shapes, traces


@np.errstate(all="ignore")
def responses(scene: Net) -> list[Array]:
    """What each drawn neuron gives over the plane, from −1 to 1, shape (pixels, neurons)."""
    problem, rows = scene.model.problem, lattice(scene.view, TILE_PIXELS)
    if len(scene.data.names) == 1:
        along = np.linspace(0, CURVE_POINTS - 1, TILE_PIXELS).astype(int)
        rows = np.tile(rows[along], (TILE_PIXELS, 1))
    values = forward(layers_at(scene, scene.stage), problem.inputs(rows), problem.plan.activation)
    scaled = [each / np.abs(each).max(axis=0).clip(1e-300) for each in values]
    if problem.plan.activation in ("tanh", "sigmoid"):
        scaled[1:-1] = values[1:-1]
    if scene.n_classes:
        chances = respond(values[-1], scene.n_classes)
        scaled[-1] = 2 * chances - 1 if scene.n_classes == 2 else chances
    return [np.nan_to_num(each[:, :SHOWN]) for each in scaled]


def tiles(scene: Net, places: list[Array]) -> list[dict[str, Any]]:
    size = {"sizex": TILE_WIDTH, "sizey": 0.82 / max(*map(len, places), 6), "sizing": "contain"}
    style = size | {"xanchor": "center", "yanchor": "middle", "layer": "above"}
    pictures, spots = tile_pictures(scene.view, np.hstack(responses(scene))), np.vstack(places)
    return [
        picture | style | {"x": x, "y": y}
        for picture, (x, y) in zip(pictures, spots.tolist(), strict=True)
    ]


@cached
def tile_pictures(view: View, shades: Array) -> list[dict[str, Any]]:
    """A layout image for each column of `shades`, which run from −1 to 1."""
    # A picture of one column is one line of pixels, but a tile is square even then.
    plane = replace(view, basis=np.eye(2), points=np.eye(2))
    return [backdrop(plane, (127.75 + 127.5 * each).astype(np.uint8), SIGNED) for each in shades.T]


def buttons(scene: Net) -> dict[tuple[float, float], tuple[str, list[int]]]:
    """At each place, a sign and the widths that a click on it gives."""
    widths = list(scene.model.problem.plan.hidden_layer_sizes)
    found = {}
    for index, width in enumerate(widths):
        before, after = widths[:index], widths[index + 1 :]
        found[index + 0.8, 1.04] = "−", [*before, *[width - 1] * (width > 1), *after]
        found[index + 1.2, 1.04] = "+", [*before, min(width + 1, MOST_NEURONS), *after]
    if len(widths) < MOST_LAYERS:
        found[len(widths) + 1, 1.04] = _("+ layer"), [*widths, widths[-1] if widths else 4]
    if widths:
        found[0, 1.04] = _("− layer"), widths[:-1]
    return found


def beside(points: Array, texts: list[str], side: str, diameter: float) -> Trace:
    """Names next to circles. Plotly sets text off from a marker, so each gets an unseen one."""
    unseen = {"size": 0.8 * diameter + 4, "opacity": 0}
    return labels(points, texts, textposition=side, mode="markers+text", marker=unseen)


def dead_places(scene: Net, places: list[Array]) -> Array:
    dead = dead_at(scene.model, scene.data, scene.stage)
    found = [at[each[:SHOWN]] for at, each in zip(places[1:-1], dead, strict=True)]
    return np.vstack([np.empty((0, 2)), *found])


def diagram(
    scene: Net,
    written: Mapping[int, list[str]] | None = None,
    title: str = "",
    marked: tuple[int, int] | None = None,
) -> Figure:
    """With `written`, the neurons of some layers hold that text, and none holds a picture.

    `marked` is the layer and place of a neuron to highlight.
    """
    problem, places = scene.model.problem, positions(scene)
    pictured = len(scene.data.names) <= 2 and written is None
    shapes, traces = edges(scene, places, pictured * TILE_WIDTH / 2)
    layout: dict[str, Any] = {"shapes": shapes}
    tallest = max(map(len, places))
    roomy = tallest <= 6 and len(places) <= 5
    # A neuron's diameter, and the size of the type in it.
    size, type_size = (32, 9) if not roomy else (54, 12) if tallest <= 4 else (44, 11)
    size = 18 if written is None else size
    ring = {"size": size, "color": PAPER, "line": {"color": GREY, "width": 1.5}}
    dead = np.empty((0, 2)) if written else dead_places(scene, places)
    if pictured:
        crossed = dead.tolist()
        pictures = tiles(scene, places)
        layout["images"] = [each for each in pictures if [each["x"], each["y"]] not in crossed]
    if len(circles := dead if pictured else np.vstack(places)):
        traces.append(dots(circles, ring))
    if len(dead):
        cross = {"symbol": "x", "size": 11, "color": INK}
        traces.append(dots(dead, cross, name=_("Dead ReLU"), showlegend=True))
    if marked and marked[1] < SHOWN:
        outline = {"line": {"color": INK, "width": 3}}
        traces.append(dots(places[marked[0]][[marked[1]]], ring | outline))
    for x, texts in (written or {}).items():
        traces.append(labels(places[x], texts[:SHOWN], type_size))
    if written and roomy and max(problem.sizes[1:]) <= BY_HAND:
        for at, names in zip(places[1:-1], neuron_names(scene)[1:-1], strict=True):
            traces.append(beside(at, names, "top center", size))
    outputs = [
        f"P({name})" if scene.n_classes else name for name in short_names(output_names(scene), 12)
    ]
    if written and 0 not in written:
        outputs = neuron_names(scene)[-1]  # on the way back they hold δ, which is no probability
    gap = np.array([pictured * TILE_WIDTH / 2, 0])
    for at, names, side in [
        (places[0] - gap, short_names(input_names(scene)[:SHOWN], 14), "left"),
        (places[-1] + gap, outputs[:SHOWN], "right"),
    ]:
        traces.append(beside(at, names, f"middle {side}", 0 if pictured else size))
        layout.setdefault("margin", {"b": 28})[side[0]] = 8 + 6.5 * max(map(shown_length, names))
    counts = [
        _("{shown} of {size}", shown=SHOWN, size=width) if width > SHOWN else ""
        for width in problem.sizes
    ]
    if any(counts):
        traces.append(labels([(x, -0.03) for x in range(len(places))], counts, 11))
    traces += [
        key(_("Positive weight"), colour(POSITIVE)),
        key(_("Negative weight"), colour(NEGATIVE)),
    ]
    hidden = {"visible": False, "fixedrange": True}
    across = hidden | {"range": [-0.35, len(places) - 0.65]}
    up = hidden | {"range": [-0.07, 1.01 if written else 1.09]}  # the buttons stand above 1
    note = _("each neuron's output") if pictured else _("a thicker line is a larger weight")
    return figure(traces, title or _("The network"), note, xaxis=across, yaxis=up, **layout)


def diagram_chart(scene: Net, width: float, editable: bool = True) -> Chart:
    drawn, choices = diagram(scene), buttons(scene)
    hint = _("hover or tap to enlarge") if "images" in drawn["layout"] else ""
    if not editable:
        return Chart(drawn, width, hint=hint)
    spots, signs = np.array(list(choices)), [sign for sign, __ in choices.values()]
    # The browser reuses an unchanged array, whereas Plotly would redraw a list in every frame.
    sizes = {"color": ACCENT, "size": np.array([18 if len(s) == 1 else 13 for s in signs])}
    drawn["data"].append(labels(spots, signs, textfont=sizes, type="scatter", showlegend=False))

    def resize(click: Gesture) -> Settings:
        if click.x is None or click.y < 1:
            return {}
        widths = list(choices.values())[np.abs(spots[:, 0] - click.x).argmin()][1]
        return {"hidden_layer_sizes": widths_text(widths)}

    return Chart(drawn, width, on_click=resize, hint=hint)
