"""Headline numbers, scores, the silhouette plot, and what each cluster is like."""

import numpy as np
import pandas as pd

from algorithms.clustering import scores
from algorithms.clustering.family import NOISE, Clustering
from algorithms.clustering.kmeans import means
from algorithms.text import _, ngettext
from algorithms.work import Array
from datasets import Prepared
from ui.charts.board import Board, Chart, Figure, Table, number, percent
from ui.charts.grids import grid_figure
from ui.charts.marks import axis, bars, curve, figure, named_axis, rule
from ui.charts.text import clipped, dotted, fixed
from ui.labs.clustering import measures
from ui.labs.clustering.algorithms import METRIC
from ui.labs.clustering.scene import Scene
from ui.labs.clustering.segments import LISTED, largest_first
from ui.runtime.cache import cached

PROFILED_COLUMNS = 16


def share_text(count: int, total: int) -> str:
    """A share of the points, which never reads 0.0% for some or 100.0% for fewer than all."""
    if 0 < count < total and min(count, total - count) <= total / 2000:
        return "<0.1%" if 2 * count < total else ">99.9%"
    return percent(count / total)


def headline(scene: Scene[Clustering], own: tuple[str, str] | None) -> list[tuple[str, str]]:
    X, labels = scene.data.X, scene.fit.labels
    noise = _("Noise"), share_text(int((labels == NOISE).sum()), len(labels))
    within = _("SSE"), number(measures.sums_of_squares(X, labels)[0])
    last = _("Calinski-Harabasz"), number(measures.calinski_harabasz(X, labels))
    if scene.truth is not None:
        ari = measures.agreement(scene.truth, labels, "ari")
        last = _("Match with true labels, ARI"), fixed(ari, 2)
    title = _("Silhouette") if len(X) <= scores.SCORED_ROWS else _("Silhouette, on a sample")
    return [
        (_("Clusters"), str(scores.cluster_count(labels))),
        own or (noise if NOISE in labels else within),
        (title, fixed(measures.silhouettes(X, labels, scene.fit.metric).mean, 2)),
        last,
    ]


def scored_note(scene: Scene[Clustering]) -> str:
    sampled = len(scene.data.X) > scores.SCORED_ROWS
    return _("on a sample of {rows:,} points", rows=scores.SCORED_ROWS) * sampled


def silhouette_figure(scene: Scene[Clustering]) -> Figure:
    found = measures.silhouettes(scene.data.X, scene.fit.labels, scene.fit.metric)
    title = _("Silhouette of each point")
    if found.mean is None:
        why = _("Undefined: it needs two clusters or more, and one of them with two points.")
        return figure([], title, why, xaxis={"visible": False}, yaxis={"visible": False})
    labels = scene.fit.labels[found.rows]
    traces, middles, shown, top = [], [], sorted(largest_first(labels)), 0.0
    for cluster in shown:
        values = -np.sort(-found.values[labels == cluster])
        edges = top + np.arange(len(values) + 1)
        x, y = np.r_[0, np.repeat(values, 2), 0], np.repeat(edges, 2)
        paint = scene.colour(cluster)
        traces.append(
            curve(x, y, paint, fill="toself", fillcolor=paint, line={"width": 0}, hoverinfo="skip")
        )
        middles.append(float(edges.mean()))
        top = edges[-1] + len(labels) / 60
    names = [clipped(scene.name(each), 16) for each in shown]
    down = named_axis(names, _("Cluster"), tickvals=middles, automargin=any(scene.names))
    return figure(
        traces,
        title,
        _("{metric} distance", metric=METRIC.options[scene.fit.metric]),
        scored_note(scene),
        listed_note(labels),
        xaxis=axis(_("Silhouette"), range=[min(-0.1, found.values.min()), 1]),
        # The room above the bars is for the mean's label.
        yaxis=down | {"range": [top, -top / 9]},
        shapes=[rule("x", found.mean, _("mean {score}", score=fixed(found.mean, 2)))],
    )


def silhouette_diagnosis(scene: Scene[Clustering]) -> tuple[Chart, str]:
    count = scores.cluster_count(scene.fit.labels)
    sentence = ngettext("There is {n} cluster.", "There are {n} clusters.", count)
    return Chart(silhouette_figure(scene)), sentence


def listed_note(labels: Array) -> str:
    return _("the {n} largest clusters", n=LISTED) if scores.cluster_count(labels) > LISTED else ""


def scores_board(scene: Scene[Clustering]) -> Board:
    found = measures.all_scores(scene.data.X, scene.truth, scene.fit)
    rows = [
        (_("Silhouette"), fixed(found["silhouette"]), _("−1 to 1, higher is better")),
        (_("Calinski-Harabasz"), number(found["calinski_harabasz"], 6), _("higher is better")),
        (_("Davies-Bouldin"), fixed(found["davies_bouldin"]), _("lower is better")),
        (_("Noise points"), f"{found['n_noise']:,}", _("left out of the three above")),
    ]
    if found["inertia"] is not None:
        rows.append((_("SSE"), number(found["inertia"], 7), _("falls with every added cluster")))
    if scene.truth is not None:
        rows.append((_("ARI"), fixed(found["ari"]), _("0 is chance, 1 is the true labels")))
        rows.append((_("NMI"), fixed(found["nmi"]), _("0 to 1; noise counts as one cluster")))
    title = _("A dash means that the score is undefined") * any("—" in row for row in rows)
    table = Table([_("Score"), _("Value"), _("How to read it")], rows, title=title)
    return Board([Chart(silhouette_figure(scene))], tables=[table])


@cached
def profile(data: Prepared, labels: Array) -> pd.DataFrame:
    """For each cluster, in the original units: a number's mean or a category's commonest value."""
    shown = np.isin(labels, [NOISE, *largest_first(labels)])
    rows, labels = data.rows[shown], labels[shown]

    def commonest(values: pd.Series) -> str:
        shares = values.value_counts(normalize=True)
        return f"{clipped(str(shares.index[0]), 20)} {shares.iloc[0]:.0%}" if len(shares) else "—"

    def summary(name: str) -> pd.Series:
        column = data.dataset.frame[name].iloc[rows]
        groups = column.replace([np.inf, -np.inf], np.nan).groupby(labels)
        return groups.mean().map(number) if name in data.plan.numbers else groups.agg(commonest)

    # A column at a time, as a copy of the whole table may be large.
    return pd.DataFrame({name: summary(name) for name in data.features})


def profile_board(scene: Scene[Clustering]) -> Board:
    labels, X = scene.fit.labels, scene.data.X
    described, sizes = profile(scene.data, labels), np.bincount(labels + 1)
    rows = [
        [scene.name(each), f"{sizes[each + 1]:,}", share_text(sizes[each + 1], len(X)), *cells]
        for each, *cells in described.itertuples()
    ]
    title = dotted(_("Each cluster's means, in the original units"), listed_note(labels))
    table = Table([_("Cluster"), _("Points"), _("Proportion"), *described], rows, title=title)
    shown = list(described.index)
    heights = bars([scene.colour(each) for each in shown], y=sizes[np.add(shown, 1)], hoverinfo="y")
    clusters = named_axis([clipped(row[0], 16) for row in rows], _("Cluster"))
    whole_rows = axis(_("Points"), dtick=1 if sizes.max() < 10 else None)
    size_figure = figure([heights], _("Cluster sizes"), xaxis=clusters, yaxis=whole_rows)
    charts = [Chart(size_figure), Chart(contrast_figure(scene, shown), 1.5)]
    return Board(charts, tables=[table], height=340)


def contrast_figure(scene: Scene[Clustering], shown: list[int]) -> Figure:
    X, labels = scene.data.X, scene.fit.labels
    centres = means(X, labels + 1, labels.max() + 2)[np.add(shown, 1)]
    middle, spread = moments(X)
    contrast = (centres - middle) / np.where(spread > 0, spread, 1)
    columns = np.sort(np.argsort(-np.abs(contrast).max(axis=0))[:PROFILED_COLUMNS])
    return grid_figure(
        contrast[:, columns].T.round(1) + 0,  # adding 0 turns −0.0 into 0.0
        [scene.data.names[each] for each in columns],
        [scene.name(each) for each in shown],
        _("What sets each cluster apart"),
        _("Standard deviations above or below the mean of all points"),
        "+.1f",
        limit=max(np.abs(contrast).max(), 1),  # a slight difference stays pale
        across=_("Cluster"),
    )


@cached
def moments(X: Array) -> tuple[Array, Array]:
    return X.mean(axis=0), X.std(axis=0)
