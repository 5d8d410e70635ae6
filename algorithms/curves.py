"""Knees, bends and peaks of curves, and round steps for sliders."""

import math

import numpy as np

from algorithms.work import Array

NEAR_TIE = 0.9


def knee(values: Array) -> int:
    """Where a convex curve lies farthest below the line that joins its ends."""
    return int(np.argmax(np.linspace(values[0], values[-1], len(values)) - values))


def bend(values: Array) -> int | None:
    """Where a falling curve of positive values flattens for good, or None if it does so gradually.

    That is the place whose fall, as a logarithm, most exceeds every later fall. Of places that
    nearly tie, the last is taken. It counts if its own fall is about four times any later one,
    or if every fall up to it is about twice.
    """
    falls = -np.diff(np.log(np.minimum.accumulate(values)))
    later = np.maximum(np.maximum.accumulate(falls[::-1])[::-1][1:], 1e-12)
    if not len(later):
        return None
    sharpness = falls[:-1] / later
    place = int(np.flatnonzero(sharpness >= NEAR_TIE * sharpness.max())[-1])
    # The fewer falls follow, the likelier it is that they are all small by chance.
    needed = 1.8 + 1.5 / (len(later) - place)
    before = max(falls[place] / 2, falls[: place + 1].min())
    return place + 1 if before >= needed * later[place] else None


def peak(values: Array) -> int | None:
    """Where a curve is highest, leaving out NaN. If that is its end, it has shown no peak."""
    known = np.flatnonzero(~np.isnan(values))
    if not len(known) or values[known[-1]] == values[known].max():
        return None
    return int(np.nanargmax(values))


def steepest_drop(values: Array) -> int | None:
    """The place of the value that is the smallest share of the one before, unless it is the last."""
    values = values[values > 0]
    place = peak(values[:-1] / values[1:])
    return None if place is None else place + 1


def round_scale(reach: float) -> tuple[float, float]:
    """A round top and step for a slider that covers 0 to `reach` in 100 to 250 steps."""
    reach = reach if reach > 0 else 1.0
    power = math.floor(math.log10(reach)) - 2
    step = max(s for digit in (1, 2, 5) if (s := float(f"{digit}e{power}")) <= reach / 99.9)
    return float(f"{math.ceil(reach / step / 10) * 10 * step:.6g}"), step


def log_stops(low: float, high: float) -> list[float]:
    """About 20 round values a decade, with both ends."""
    count = math.ceil(20 * math.log10(high / low))
    inner = (float(f"{low * 10 ** (i / 20):.2g}") for i in range(1, count))
    return sorted({low, high, *(value for value in inner if value < high)})
