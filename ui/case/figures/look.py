"""Chapters 1 and 2: the columns before and after cleaning, and their principal components."""

from dataclasses import replace

import numpy as np
import pandas as pd

from algorithms.text import Phrase, _, listed, ngettext
from datasets import Dataset, Prepared
from ui.case.study import Study
from ui.charts.board import Board, Chart, number, percent
from ui.charts.marks import safe
from ui.charts.view import axis_title
from ui.data import figures as table
from ui.labs.reduction.figures.loadings import biplot
from ui.labs.reduction.figures.overview import pca_board
from ui.runtime.cache import cached

DRAWN_COLUMNS = 15


@cached
def cleaned(data: Prepared) -> Dataset:
    """The prepared columns as a table of their own."""
    frame = pd.DataFrame(data.X, columns=list(data.names), copy=False)
    frame = frame.loc[:, ~frame.columns.duplicated()]
    return replace(data.dataset, key=data.key, frame=frame, kinds=dict.fromkeys(frame, "number"))


@cached
def raw_spread(data: Prepared) -> pd.DataFrame:
    """The variance, skew and number of missing values of each raw numeric column."""
    # A column at a time, as copies of a large table would not fit in memory.
    columns = (table.finite(data.dataset.frame[name]) for name in data.plan.numbers)
    spreads = [(each.var(), each.skew(), each.isna().sum()) for each in columns]
    return pd.DataFrame(spreads, data.plan.numbers, ["var", "skew", "missing"]).fillna(0)


def titled(chart: Chart, title: str, across: object) -> Chart:
    layout = chart.figure["layout"]
    layout["title"]["text"] = title
    layout["xaxis"] = layout["xaxis"] | {"title": {"text": safe(across)}}
    return chart


def look_board(study: Study) -> Board:
    data, raw = study.data, raw_spread(study.data)
    after = cleaned(data)
    name = str(raw["var"].idxmax()) if len(raw) else data.features[0]
    place = data.names.index(name) if len(raw) else 0
    across = axis_title(data, place) if len(raw) else data.names[place]
    if name in data.recipe.log:
        # The logarithm comes before the scaling, in any language's word order.
        logged = _("log of {column}", column=name)
        across = replace(across, values={"name": logged}) if isinstance(across, Phrase) else logged
    charts = [
        titled(table.histograms(data.dataset, [name]).charts[0], _("Raw"), name),
        titled(table.histograms(after, [data.names[place]]).charts[0], _("Prepared"), across),
    ]
    # A category's own 0/1 columns always move against each other, so they are left out.
    related = table.correlations(after, data.plan.numbers[:DRAWN_COLUMNS])
    for chart in related.charts:
        chart.figure["data"][0].pop("texttemplate", None)  # no room for the numbers here
        layout = chart.figure["layout"]
        layout["title"]["text"] = _("Correlations after preparation")
        layout["title"]["subtitle"]["text"] = _("Red is positive and blue is negative.")
        # Plotly drops slanted names that would run off the edge.
        layout["xaxis"] = layout["xaxis"] | {"tickangle": 90}
        charts.append(replace(chart, width=1.6))
    sentences = [*cleaning_finding(data, name), *([related.sentence] if related.charts else [])]
    missing = int(data.dataset.frame[list(data.features)].isna().sum().sum())
    numbers = [
        (_("Households") if study.is_grocer else _("Rows"), f"{len(data.X):,}"),
        (_("Features"), str(len(data.features))),
        (_("Missing values"), f"{missing:,}"),
        (_("Columns log-transformed"), str(len(data.plan.log))),
    ]
    return Board(charts, numbers, " ".join(sentences) or _("No value is missing in these columns."))


def cleaning_finding(data: Prepared, name: str) -> list[str]:
    raw, sentences = raw_spread(data), []
    after = cleaned(data).frame[data.plan.numbers]
    if len(raw) > 1 and raw["var"].sum() and after.var().sum():
        sentences.append(
            _(
                "“{column}” holds {before} of the numeric columns' variance before preparation, and {after} after.",
                column=name,
                before=percent(raw["var"][name] / raw["var"].sum()),
                after=percent(after[name].var() / after.var().sum()),
            )
        )
    if name in data.recipe.log:
        sentences.append(
            _(
                "The log transform changes its skew from {before} to {after}.",
                before=number(raw["skew"][name], 2),
                after=number(float(after[name].skew()), 2),
            )
        )
    if dropped := len(data.dataset.frame) - len(data.X):
        sentences.append(
            ngettext(
                "{n} row was dropped for a missing value.",
                "{n} rows were dropped for a missing value.",
                dropped,
            )
        )
        return sentences
    if filled := int(raw["missing"].sum()):
        sentences.append(
            ngettext(
                "{n} missing number was filled with the median.",
                "{n} missing numbers were filled with the median.",
                filled,
            )
        )
    categories = [each for each in data.features if each not in data.plan.numbers]
    if kept := int(data.dataset.frame[categories].isna().sum().sum()):
        sentences.append(
            ngettext(
                "{n} missing label forms a category of its own.",
                "{n} missing labels form a category of their own.",
                kept,
            )
        )
    return sentences


def reduce_board(study: Study) -> Board:
    scene, names = study.reduction, study.data.names
    board = pca_board(scene)
    charts = list(board.charts[:2])
    if len(scene.fit.values) > 1:
        charts[0] = biplot(scene)
    kept = _(
        "Segments will be found in {count} of {columns} dimensions, which keep {kept} of the variance.",
        count=scene.count,
        columns=len(names),
        kept=percent(scene.kept),
    )
    sentences = [kept]
    if (half := scene.fit.count_for(0.5)) != scene.count:
        sentences.append(_("It takes {count} to keep over half.", count=half))
    for index, loadings in enumerate(scene.fit.axes[: min(scene.count, 2)]):
        heaviest = np.argsort(-np.abs(loadings), kind="stable")[:3]
        terms = [
            f"{'+' if loadings[i] > 0 else '−'}{names[i]}"
            for i in heaviest
            if abs(loadings[i]) > 0.1
        ]
        sentences.append(
            _(
                "The largest loadings of PC{n} are {terms}.",
                n=index + 1,
                terms=listed(terms or [names[heaviest[0]]]),
            )
        )
    return Board(charts, board.numbers, " ".join(sentences))
