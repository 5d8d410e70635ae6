"""Curves by k. A click on any of them sets k."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.clustering import choosing
from algorithms.clustering.family import Clustering
from algorithms.clustering.outliers import tiny_clusters
from algorithms.params import Settings
from algorithms.text import _, listed
from algorithms.work import Array
from ui.charts.board import Board, Chart, Gesture, Table
from ui.charts.marks import (
    ACCENT,
    PAPER,
    SUGGESTED,
    SUGGESTION,
    axis,
    curve,
    figure,
    ring_dots,
    rule,
    tag,
)
from ui.charts.text import dotted, fixed
from ui.labs.clustering import measures
from ui.labs.clustering.figures.quality import scored_note
from ui.labs.clustering.measures import sweep_for, swept_params
from ui.labs.clustering.scene import Scene, Votes

WEAK_SILHOUETTE = 0.495  # what rounds to less than 0.50


def label_offset(values: Array, k: int) -> dict[str, Any]:
    """Where a label beside the curve's point at k covers none of the points that follow."""
    rising = k < len(values) and values[k] > values[k - 1]
    return {"xanchor": "left", "xshift": 6, "yshift": -17 if rising else 17}


def by_k_chart(
    scene: Scene[Clustering],
    values: Array,
    title: str,
    measure: str,
    best: int | None,
    best_text: str,
    note: str = "",
    swept: bool = True,
    **y_axis: Any,
) -> Chart:
    """`values` start at k = 1. If they are `swept`, they come from fits to a sample of large data."""
    ks = np.arange(1, len(values) + 1)
    traces, tags = [curve(ks, values, mode="lines+markers", marker={"size": 7})], []
    chosen = scene.params.get("k", scene.fit.count)
    label = f"k = {chosen}"
    if best:
        at = np.array([best, values[best - 1]])
        traces.append(ring_dots(at[None], SUGGESTED) | SUGGESTION)
        tags.append(
            tag(at, best_text, SUGGESTED, bgcolor=PAPER, **label_offset(values, best)) | SUGGESTION
        )
        # A peak's label stands at the top, as the line's does.
        if at[1] == np.nanmax(values) and abs(chosen - best) <= 3:
            label = ""
    drawn = figure(
        traces,
        title,
        note,
        scored_note(scene) * swept,
        xaxis=axis(
            _("Clusters, k"), range=[0.5, len(ks) + 0.5], dtick=1 + len(ks) // 16, tickangle=0
        ),
        yaxis=axis(measure, **y_axis),
        shapes=[rule("x", chosen, label, ACCENT, end=len(ks))],
        annotations=tags,
    )

    def set_k(click: Gesture) -> Settings:
        by_count = {"cut": "k"} if "cut" in scene.params else {}
        return {"k": min(max(round(click.x), 1), len(ks)), **by_count}

    return Chart(drawn, on_click=set_k, hint="" if note else _("click to set k"))


def elbow_chart(scene: Scene[Clustering]) -> Chart:
    swept = sweep_for(scene)
    elbow = measures.elbow(swept)
    notes = [] if elbow else [_("no clear elbow")]
    if scene.params.get("init") != swept_params(scene).get("init"):
        notes.append(_("from k-means++ starts"))
    elif scene.params.get("n_init") != swept_params(scene).get("n_init"):
        notes.append(_("one start for each k, until you let go"))
    measure = _("Total distance") if "total_distance" in scene.fit.metrics else _("SSE (inertia)")
    titles, note = (_("Elbow curve"), measure), dotted(*notes)
    return by_k_chart(scene, swept.sse, *titles, elbow, _("elbow"), note, rangemode="tozero")


def elbow_diagnosis(scene: Scene[Clustering]) -> tuple[Chart, str]:
    swept = sweep_for(scene)
    elbow, peak = measures.elbow(swept), swept.best(swept.silhouette)
    parts = [_("The elbow is at k = {k}.", k=elbow) if elbow else _("There is no clear elbow.")]
    if elbow:
        parts.append(_("Beyond it, more clusters gain little."))
    if peak:
        score = fixed(swept.silhouette[peak - 1], 2)
        parts.append(_("The silhouette peaks at k = {k} ({score}).", k=peak, score=score))
        if tiny_clusters(swept.fits[peak - 1].labels).any():
            parts.append(_("At that k one cluster is tiny, and may be only outliers."))
        elif not elbow and swept.silhouette[peak - 1] < WEAK_SILHOUETTE:
            parts.append(_("A score below 0.5 is weak evidence of clusters."))
    elif (last := last_known(swept.silhouette)) > 2:
        parts.append(
            _("The silhouette is highest at the last k tried, {k}, so it shows no peak.", k=last)
        )
    return elbow_chart(scene), " ".join(parts)


def choosing_board(scene: Scene[Clustering], own: Votes) -> Board:
    """`own` is what the algorithm's main chart advises."""
    swept = sweep_for(scene)
    stability = measures.stability_for(scene)
    ratios = measures.distance_ratios(swept)
    # Of equally stable choices, the largest says the most about the data.
    most_stable = swept.best(stability.round(2) + swept.ks / 1e5)
    votes, charts = {**own, _("Elbow"): measures.elbow(swept)}, [elbow_chart(scene)]

    def add(values: Array, title: str, measure: str, best: int | None, mark: str = "") -> None:
        votes[title] = best
        chart = by_k_chart(scene, values, title, measure, best, mark or _("peak"))
        charts.append(replace(chart, hint=""))  # only the first chart shows the hint

    silhouette, variance_ratio = swept.silhouette, swept.calinski_harabasz
    add(silhouette, _("Silhouette"), _("Mean silhouette"), swept.best(silhouette))
    add(variance_ratio, _("Calinski-Harabasz"), _("Variance ratio"), swept.best(variance_ratio))
    davies_bouldin = np.array(
        [measures.davies_bouldin(swept.points, f.labels) for f in swept.fits], float
    )
    lowest = swept.best(davies_bouldin, lowest=True)
    add(davies_bouldin, _("Davies-Bouldin"), _("Davies-Bouldin"), lowest, _("lowest"))
    bent = choosing.ratio_bend(ratios)
    add(ratios, _("Within / between distance"), _("Distance ratio"), bent, _("bend"))
    add(stability, _("Stability over repeated runs"), _("Mean ARI"), most_stable)
    rule_of_thumb = round(math.sqrt(len(scene.data.X) / 2))
    rows = [(name, str(k or "—")) for name, k in [*votes.items(), ("√(n/2)", rule_of_thumb)]]
    table = Table([_("Evidence"), _("Suggested k")], rows, suggestion=True)
    for chart in charts:  # a third of a row is too narrow to number every k
        chart.figure["layout"]["xaxis"]["dtick"] = 1 + len(swept.ks) // 11
    sentence = verdict(votes, rule_of_thumb)
    if len(swept.ks) < 3:
        sentence = _("There are too few different points to compare values of k.")
    return Board(charts, sentence=sentence, tables=[table], columns=3, height=290)


def last_known(values: Array) -> int:
    return int(np.flatnonzero(~np.isnan(values)).max(initial=-1)) + 1


def verdict(votes: Votes, rule_of_thumb: int) -> str:
    supporters: dict[int, list[str]] = {}
    for name, k in votes.items():
        if k:
            supporters.setdefault(k, []).append(name)
    if not supporters:
        return _("No measure picks out one of the values of k that were tried.")
    ranked = sorted(supporters, key=lambda k: -len(supporters[k]))
    sides = _("; ").join(f"k = {k} ({listed(supporters[k])})" for k in ranked)
    finding = _("The measures disagree: {sides}.", sides=sides)
    if len(supporters) == 1:
        finding = _("Every measure with an answer points to k = {k}.", k=ranked[0])
    aside = _(
        "The rule of thumb √(n/2) gives {k}, but looks only at the number of points.",
        k=rule_of_thumb,
    )
    return f"{finding} {aside}"
