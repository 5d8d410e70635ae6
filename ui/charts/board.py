"""What the chart component shows: numbers, a sentence, charts, and the arithmetic."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.params import Settings

Figure = dict[str, Any]
MAX_FRAMES = 150


@dataclass(frozen=True)
class Gesture:
    """What a visitor did on a chart, in the chart's own coordinates."""

    x: Any = None
    y: Any = None
    item: Any = None  # the customdata of the point clicked, or the name of the annotation moved
    path: Sequence[Sequence[float]] = ()  # a lasso or a brush stroke


# Takes a gesture, and returns the settings that it changes.
Action = Callable[[Gesture], Settings]


def setting(**changes: Any) -> Action:
    """An action that is the same wherever on the chart it happens."""
    return lambda gesture: changes


@dataclass(frozen=True)
class Chart:
    figure: Figure
    width: float = 1  # its share of the row
    on_click: Action | None = None
    on_move: Action | None = None  # makes the figure's annotations draggable
    on_path: Action | None = None  # for a dragmode of "lasso", "select" or "drawopenpath"
    hint: str = ""  # says under the title what a gesture does. Reports leave it out.
    # On a screen with room for one large chart, show this one. By default the first is shown.
    main: bool = False


@dataclass(frozen=True)
class Table:
    """A small table of text, such as a student would work by hand."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: Sequence[tuple[int, int]] = ()  # (row, column) of the cells to highlight
    title: str = ""
    suggestion: bool = False  # it advises a setting, so an unsolved challenge leaves it out


@dataclass(frozen=True)
class Board:
    """All text here is shown as plain text, so none of it needs escaping."""

    charts: Sequence[Chart] = ()
    numbers: Sequence[tuple[str, str]] = ()  # label, value
    sentence: str = ""
    formula: str = ""  # Unicode maths, a line for each step. ui/web/formula.js typesets it
    tables: Sequence[Table] = ()
    hint: str = ""  # follows the sentence, except in a report
    code: Sequence[str] = ()  # in a replay, the few lines of Python that are the textbook's steps
    line: int = -1  # the index of the line of `code` that this step runs
    columns: int = 0  # charts in a row, if they wrap
    height: int = 0  # of a row of charts in pixels, if it should not follow the window's
    formula_below: bool = False  # for a formula that comes and goes, so that the charts stay still

    def __post_init__(self) -> None:
        object.__setattr__(self, "sentence", closed_up(self.sentence))


def closed_up(sentences: str) -> str:
    """The text without spaces between Chinese words or sentences. Those beside Latin text stay."""
    return re.sub("([。！？]）?|[一-鿿）](?= +[一-鿿])) +", r"\1", sentences)


def thin(count: int, limit: int = MAX_FRAMES) -> list[int]:
    """At most `limit` of the steps 0..count-1: the first ones, then evenly to the last."""
    if count <= limit:
        return list(range(count))
    first = limit // 4
    return [
        *range(first),
        *np.linspace(first, count - 1, limit - first).round().astype(int).tolist(),
    ]


class Rounded(str):
    """A number as text that remembers its value, so that a headline can show more digits on hover."""

    value: float
    unit: str


def rounded(text: str, value: float, unit: str = "") -> Rounded:
    written = Rounded(text)
    written.value, written.unit = value, unit
    return written


def full_digits(text: str) -> str:
    """A rounded number to seven significant figures, or "" if that would add nothing."""
    if not isinstance(text, Rounded):
        return ""
    full = number(text.value, 7) + text.unit
    return full if len(full) > len(text) else ""


def number(value: float | None, digits: int = 4) -> str:
    """A number for reading: `digits` significant figures, and a dash where it is undefined."""
    if value is None or np.isnan(value):
        return "—"
    text = f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value + 0:.{digits}g}"
    return "0" if value == 0 else rounded(text.replace("inf", "∞").replace("-", "−"), value)


def percent(share: float | None) -> str:
    return "—" if share is None else rounded(f"{share:.1%}", 100 * share, "%")


def vector(values: Sequence[float] | Any, digits: int = 4) -> str:
    """A point's coordinates, shortened if there are many."""
    shown = [number(value, digits).replace(",", "") for value in values[:4]]
    return f"({', '.join(shown)}{', …' if len(values) > 4 else ''})"
