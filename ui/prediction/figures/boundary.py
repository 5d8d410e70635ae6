"""The model over the plane of the picture: a decision boundary, a fitted curve or a surface."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from PIL import Image

from algorithms.prediction.family import decide
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Figure, number
from ui.charts.marks import (
    ACCENT,
    GREY,
    INK,
    PALETTE,
    Trace,
    axis,
    colour,
    colours,
    curve,
    key,
    underlay,
)
from ui.charts.text import class_labels
from ui.charts.view import NAMED_ROWS, View, row_dots
from ui.prediction.scene import Scene
from ui.runtime.cache import cached

# Viridis without its darkest end, which vanishes on the dark theme.
RAMP = ("#46509b", "#2a788e", "#22a884", "#7ad151", "#fde725")
SHADES = 16
TINY = 1e-9
LEGEND_LINE = 32  # characters of legend that a narrow chart holds in one line
CURVE_POINTS = 500
MOST_CELLS = 2_000_000  # of the rows that stand for a picture's pixels


def ranges(view: View) -> Array:
    """Low and high along each axis. Each has its own scale, so that the picture is filled."""
    low, high = view.corners()
    pad = np.where(high > low, (high - low) * (0.12 if view.total <= NAMED_ROWS else 0.05), 1)
    return np.column_stack([low - pad, high + pad])


def pixel_rows(scene: Scene[Any]) -> Array:
    """The rows whose outputs make the picture: its pixels, line by line from the top."""
    width = max(len(scene.data.names), scene.n_classes)
    return lattice(scene.view, min(scene.pixels, int((MOST_CELLS / width) ** 0.5)))


@cached
def lattice(view: View, pixels: int) -> Array:
    (left, right), (bottom, top) = ranges(view)
    counts = (CURVE_POINTS, 1) if len(view.basis) == 1 else (pixels, pixels)
    across, down = ((np.arange(count) + 0.5) / count for count in counts)
    x, y = np.meshgrid(left + across * (right - left), top - down * (top - bottom))
    return view.lift(np.column_stack([x.ravel(), y.ravel()]))


def rgb(codes: Iterable[str]) -> Array:
    return np.array([list(bytes.fromhex(code[1:])) for code in codes])


def blend(codes: Sequence[str], opacity: int = 255) -> Array:
    """A palette of 256 colours that runs evenly through these."""
    places = np.linspace(0, len(codes) - 1, 256)
    channels = [np.interp(places, range(len(codes)), each) for each in rgb(codes).T]
    return np.column_stack([*channels, np.full(256, opacity)])


def class_pixels(output: Array, calibrated: bool) -> tuple[Array, Array]:
    """Each pixel's place in a palette, and that palette: stronger where the lead is larger."""
    best, second, winner = output[:, 0], np.zeros(len(output)), np.zeros(len(output), np.uint8)
    for index in range(1, output.shape[1]):
        chance = output[:, index]
        winner[chance > best] = index % len(PALETTE)
        best, second = np.maximum(best, chance), np.maximum(second, np.minimum(best, chance))
    lead = best - second
    full = 1 if calibrated else lead.max() or 1
    shades = (lead * ((SHADES - 1) / full) + 0.5).astype(np.uint8)
    opacity = np.tile(np.linspace(22, 135, SHADES), len(PALETTE))
    return winner * SHADES + shades, np.column_stack([rgb(PALETTE).repeat(SHADES, axis=0), opacity])


def leads(output: Array, threshold: float, positive: int) -> Array:
    """An output for `class_pixels`, in which the class predicted at this threshold is ahead."""
    winner, gap = decide(output, threshold, positive), output[:, positive] - threshold
    room = np.where(winner == positive, 1 - threshold, threshold)
    # A row that lies exactly on the threshold must not become a tie.
    lead = (np.abs(gap) / room.clip(TINY)).clip(TINY, 1)
    return np.asarray(np.eye(2)[winner] * lead[:, None])


def number_pixels(output: Array, low: float, high: float) -> tuple[Array, Array]:
    shares, palette = np.clip((output - low) / (high - low or 1), 0, 1), blend(RAMP, 170)
    palette[0, 3] = 0  # clear, for where there is no prediction
    return np.nan_to_num(1 + shares * 254).astype(np.uint8), palette


def backdrop(view: View, codes: Array, palette: Array) -> dict[str, Any]:
    """A layout image of the pixels of `lattice`, given their places in a palette."""
    lines = 1 if len(view.basis) == 1 else round(len(codes) ** 0.5)
    picture = Image.fromarray(codes.reshape(lines, -1))
    picture.putpalette(palette.astype(np.uint8).tobytes(), "RGBA")
    return underlay(picture, ranges(view))


def is_curve(scene: Scene[Any]) -> bool:
    return not scene.n_classes and len(scene.data.names) == 1


def places(scene: Scene[Any]) -> Array:
    """Where the drawn rows stand. Under a fitted curve, their height is the target."""
    points = scene.view.points
    return np.column_stack([points[:, 0], scene.y[scene.view.rows]]) if is_curve(scene) else points


def target_dots(scene: Scene[Any], only: Any, **marker: Any) -> Trace:
    """Some of the drawn rows, coloured by their target. A click reports the row in X."""
    y = scene.y[scene.view.rows[only]]
    if is_curve(scene):
        return row_dots(scene.data, scene.view, {"color": GREY} | marker, only) | {"y": y}
    paint = colours(y) if scene.n_classes else ramp(scene, y)
    return row_dots(scene.data, scene.view, paint | marker, only)


def ramp(scene: Scene[Any], values: Array) -> dict[str, Any]:
    scale = [[index / (len(RAMP) - 1), code] for index, code in enumerate(RAMP)]
    ends = {"cmin": scene.y.min(), "cmax": scene.y.max()}
    # Without an edge, a point that is fitted well would vanish into the surface.
    return {"color": values, "colorscale": scale, "line": {"color": INK, "width": 0.4}} | ends


def slice_note(view: View) -> str:
    return _("slice at the mean") if view.sliced else ""


def split_dots(scene: Scene[Any]) -> list[Trace]:
    """Training rows as discs and test rows as outlined diamonds, with their legend."""
    tested = np.isin(scene.view.rows, scene.data.test)
    traces = [target_dots(scene, ~tested)]
    if tested.any():
        traces += [target_dots(scene, tested, symbol="diamond", line={"color": INK, "width": 1})]
        traces += [key(_("Training"), GREY), key(_("Test"), INK, "diamond-open")]
    return traces


def target_keys(scene: Scene[Any]) -> list[Trace]:
    if scene.n_classes:
        names = scene.data.classes if scene.n_classes <= len(PALETTE) else ()
        labels = class_labels(scene.data.recipe.target, names)
        return [key(label, colour(index)) for index, label in enumerate(labels)]
    levels = np.linspace(scene.y.min(), scene.y.max(), len(RAMP))
    # To the same decimal place: beside 1.19, a level of −0.00443 is 0.
    levels = levels.round(2 - int(np.floor(np.log10(np.ptp(levels) or 1))))
    keys = [key(number(at), code, "square") for at, code in zip(levels, RAMP, strict=True)]
    return [] if is_curve(scene) else keys


def boundary(
    scene: Scene[Any],
    *notes: object,
    title: str = "",
    output: Array | None = None,
    points: Iterable[Trace] | None = None,
    **layout: Any,
) -> Figure:
    """The picture at the scene's stage, or of another `output` for `pixel_rows(scene)`.

    Two classes meet at the scene's threshold. `points` replace the training and test rows.
    """
    view, rows, target = scene.view, pixel_rows(scene), scene.data.recipe.target
    output = scene.model.output(rows, scene.stage) if output is None else output
    traces = [*target_keys(scene), *(split_dots(scene) if points is None else points)]
    across, up = (
        axis(name, range=ends.tolist(), zeroline=False, showgrid=is_curve(scene))
        for name, ends in zip(view.titles, ranges(view), strict=True)
    )
    if is_curve(scene):
        heading, pad = _("Fitted curve"), 0.08 * np.ptp(scene.y) or 1
        traces.append(curve(rows[:, 0], output, ACCENT, _("Prediction"), line={"width": 3}))
        up = axis(target, range=[scene.y.min() - pad, scene.y.max() + pad], zeroline=False)
    else:
        if scene.n_classes:
            heading = _("Decision boundary and confidence")
            if scene.threshold != 0.5:
                output = leads(output, scene.threshold, scene.positive)
                notes = *notes, _("threshold {threshold}", threshold=number(scene.threshold))
            pixels = class_pixels(output, scene.model.calibrated)
        else:
            heading = _("Fitted surface: {target}", target=target)
            pixels = number_pixels(output, scene.y.min(), scene.y.max())
        layout["images"] = [backdrop(view, *pixels)]
        up["visible"] = len(view.basis) > 1
    if sum(len(each["name"]) for each in traces if each.get("showlegend")) > LEGEND_LINE:
        layout["margin"] = {"b": 90} | layout.get("margin", {})
    notes = slice_note(view), *notes
    return view.figure(traces, title or heading, *notes, xaxis=across, yaxis=up, **layout)
