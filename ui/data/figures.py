"""A first look at a table: its columns, their spread, and how they move together."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from algorithms.sampling import sample_rows
from algorithms.text import _
from algorithms.work import Array
from datasets import KINDS, Dataset
from ui.charts.board import Board, Chart, Figure, number
from ui.charts.grids import grid_figure
from ui.charts.marks import (
    ACCENT,
    PALETTE,
    Trace,
    axis,
    bars,
    colour,
    colours,
    figure,
    key,
    named_axis,
    two_lines,
)
from ui.charts.text import clipped, drawn_note
from ui.runtime.cache import cached

BARS, BINS = 12, 25
SCATTERED_ROWS = 2_000


def finite(column: pd.Series) -> pd.Series:
    return column.astype(float).replace([np.inf, -np.inf], np.nan)


def shrunk(column: pd.Series) -> pd.Series:
    """The values rescaled, so that skew and correlation neither overflow nor underflow."""
    values = finite(column)
    return values / (values.abs().max() or 1)


def drawable(dataset: Dataset, numbers_only: bool) -> list[str]:
    kinds = ("number",) if numbers_only else ("number", "category")
    return [name for name, kind in dataset.kinds.items() if kind in kinds]


@cached
def missing_counts(dataset: Dataset) -> pd.Series:
    return dataset.frame.isna().sum()


def summary(dataset: Dataset) -> Board:
    rows, count = dataset.frame.shape
    numbers = [
        (_("Rows"), f"{rows:,}"),
        (_("Columns"), f"{count:,}"),
        (_("Missing values"), f"{missing_counts(dataset).sum():,}"),
    ]
    return Board(numbers=[*numbers, (_("Target"), clipped(dataset.target or "—", 24))])


@cached
def statistics(dataset: Dataset) -> list[tuple[float, ...]]:
    """For each column: how many different values, then its lowest, mean, median, highest and skew."""
    found = []
    for name, column in dataset.frame.items():
        measured = dataset.kinds[str(name)] == "number" and is_numeric_dtype(column)
        values = [np.nan] * 5
        if measured:
            values = [*finite(column).agg(["min", "mean", "median", "max"]), shrunk(column).skew()]
        found.append((column.nunique(), *values))
    return found


def columns(dataset: Dataset) -> pd.DataFrame:
    def use(name: str) -> str:
        if name == dataset.target:
            return _("Target")
        return _("Feature") if name in dataset.features else _("Left out")

    rows = [
        [
            name,
            str(KINDS[dataset.kinds[name]]),
            missing_counts(dataset)[name],
            distinct,
            *map(number, values),
            use(name),
        ]
        for name, (distinct, *values) in zip(dataset.frame, statistics(dataset), strict=True)
    ]
    header = [_("Column"), _("Type"), _("Missing values"), _("Different values")]
    header += [_("Lowest"), _("Mean"), _("Median"), _("Highest"), _("Skew"), _("By default")]
    return pd.DataFrame(rows, columns=header)


def bin_edges(values: Array) -> Array:
    """Bin edges. For whole numbers the width is whole, or evenly spread values would give uneven bars."""
    low, high = (values.min(), values.max()) if len(values) else (0, 0)
    if np.any(values % 1) or max(-low, high) > 1e12:
        return np.linspace(low, high, BINS + 1)
    width = np.ceil((high - low + 1) / BINS)
    return np.arange(low, high + width + 1, width) - 0.5


def histograms(dataset: Dataset, names: Sequence[str]) -> Board:
    charts = []
    for name in names:
        column, note, across = dataset.frame[name], "", {}
        if dataset.kinds[name] == "number":
            values = finite(column).dropna().to_numpy()
            edges = bin_edges(values)
            counts = np.histogram(values, edges)[0]
            heights = {"x": edges[:-1] / 2 + edges[1:] / 2, "y": counts}
            across = {"dtick": 1} if len(counts) <= 6 else {}
        else:
            common = column.value_counts()
            note = _("the {n} commonest values", n=BARS) if len(common) > BARS else ""
            heights = {"y": common.to_numpy()[:BARS]}
            across = named_axis(
                [clipped(str(each), 12) for each in common.index[:BARS]], automargin=True
            )
        trace = bars(ACCENT, **heights, hoverinfo="y")
        layout: Figure = {"xaxis": across, "yaxis": axis(_("Rows")), "margin": {"b": 50}}
        charts.append(Chart(figure([trace], clipped(name, 36), note, bargap=0.05, **layout)))
    return Board(charts, columns=3, height=240)


@cached
def correlation_matrix(dataset: Dataset, names: Sequence[str]) -> Array:
    return np.asarray(dataset.frame[list(names)].apply(shrunk).corr())


def correlations(dataset: Dataset, names: Sequence[str]) -> Board:
    if len(names) < 2:
        return Board(sentence=_("This needs at least two columns of numbers."))
    matrix = correlation_matrix(dataset, names)
    others = np.nan_to_num(np.triu(matrix, 1))
    i, j = np.unravel_index(np.abs(others).argmax(), others.shape)
    sentence = _(
        "“{a}” and “{b}” are the most strongly correlated: r = {r}.",
        a=names[i],
        b=names[j],
        r=number(others[i, j], 3),
    )
    note = _("Pearson's r, over the rows that have both values")
    drawn = grid_figure(
        matrix, names, names, _("Correlations"), note, ".2f" if len(names) <= 16 else "", limit=1
    )
    return Board(
        [Chart(drawn)], sentence=sentence if i != j else "", height=max(400, 160 + 20 * len(names))
    )


def scatter_matrix(dataset: Dataset, names: Sequence[str]) -> Board:
    if len(names) < 2:
        return Board(sentence=_("This needs at least two columns of numbers."))
    frame = dataset.frame.iloc[sample_rows(len(dataset.frame), SCATTERED_ROWS)]
    codes, keys = np.zeros(len(frame), dtype=int), []
    if dataset.task == "classes" and frame[dataset.target].nunique() <= len(PALETTE):
        codes, classes = pd.factorize(frame[dataset.target], sort=True)
        keys = [key(clipped(str(name), 20), colour(index)) for index, name in enumerate(classes)]
    dimensions = [
        {"label": two_lines(name, 17), "values": finite(frame[name]).to_numpy()} for name in names
    ]
    matrix: Trace = {
        "type": "splom",
        "dimensions": dimensions,
        "marker": colours(codes) | {"size": 5, "opacity": 0.7},
    }
    matrix |= {"diagonal": {"visible": False}, "showupperhalf": False, "hoverinfo": "x+y"}
    note = drawn_note(len(frame), len(dataset.frame))
    layout: Figure = {"margin": {"l": 85, "b": 90}, "font": {"size": 11}, "uirevision": str(names)}
    return Board([Chart(figure([matrix, *keys], _("Scatter matrix"), note, **layout))], height=560)
