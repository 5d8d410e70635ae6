"""DBSCAN: core, border and noise points, and the k-distance plot."""

from typing import Any

import numpy as np

from algorithms.clustering.dbscan import DBSCANFit
from algorithms.clustering.family import NOISE, Clustering
from algorithms.params import Settings
from algorithms.text import _, ngettext
from ui.charts.board import Chart, Gesture, number
from ui.charts.marks import (
    ACCENT,
    GREY,
    INK,
    SUGGESTED,
    SUGGESTION,
    Trace,
    axis,
    curve,
    figure,
    key,
    rule,
    two_lines,
)
from ui.labs.clustering import measures
from ui.labs.clustering.figures.quality import share_text
from ui.labs.clustering.scene import Scene, noise_dots


def role_keys() -> list[Trace]:
    return [key(_("Core"), INK), key(_("Border"), INK, "circle-open"), key(_("Noise"), GREY, "x")]


def picture(scene: Scene[DBSCANFit], *marks: Trace, **layout: Any) -> Chart:
    """Filled cores, hollow borders and crosses for noise."""
    rows, size = scene.view.rows, scene.view.marker_size()
    core, noise = scene.fit.core[rows], scene.fit.labels[rows] == NOISE
    traces = [
        scene.dots(only=core),
        scene.dots(only=~core & ~noise, symbol="circle-open", size=size + 1, opacity=1),
        noise_dots(scene, noise),
        *role_keys(),
        *scene.legend(),
        *marks,
    ]
    return Chart(scene.figure(traces, _("Core, border and noise points"), **layout), width=1.2)


def noise_headline(scene: Scene[Clustering]) -> tuple[str, str]:
    noise = int((scene.fit.labels == NOISE).sum())
    return _("Noise"), f"{share_text(noise, len(scene.fit.labels))} ({noise:,})"


def k_distance_axis(min_pts: int, **more: Any) -> dict[str, Any]:
    """The layout of a y axis of k-distances. On one line, its title would be taller than the chart."""
    irregular = [_("{n}st", n=min_pts), _("{n}nd", n=min_pts), _("{n}rd", n=min_pts)]
    ordinal = _("{n}th", n=min_pts)
    if 1 <= min_pts % 10 <= 3 and not 11 <= min_pts % 100 <= 13:
        ordinal = irregular[min_pts % 10 - 1]
    title = _("Distance to the {nth} nearest point (counting itself)", nth=ordinal)
    return {"yaxis": {"title": {"text": two_lines(title, 34)}, **more}, "margin": {"l": 76}}


def diagnosis(scene: Scene[DBSCANFit]) -> tuple[Chart, str]:
    eps, min_pts, metric = (scene.params[name] for name in ("eps", "min_pts", "metric"))
    distances = measures.k_distances(scene.data.X, metric, min_pts)
    suggested = measures.suggested_eps(scene.data.X, metric, min_pts)
    places = np.unique(np.linspace(0, len(distances) - 1, min(len(distances), 500)).astype(int))
    above = suggested is None or eps >= suggested
    shapes = [
        rule("y", eps, f"eps = {eps:g}", ACCENT, dash="solid", yanchor="bottom" if above else "top")
    ]
    if suggested:
        label = _("suggested {eps}", eps=number(suggested, 3))
        line = rule("y", suggested, label, SUGGESTED, yanchor="top" if above else "bottom")
        shapes.append(line | SUGGESTION)
    # The same range as the slider's, so that the axis stays still during a drag.
    top = max(measures.eps_range(scene.data.X, metric, min_pts)["high"], eps) * 1.06
    # A sampled row stands for several, so the curve is as long as it would be for all rows.
    stretch = len(scene.data.X) / (scene.fit.sample or len(scene.data.X))
    drawn = figure(
        [curve(((places + 1) * stretch).round().astype(int), distances[places], INK)],
        _("k-distance plot"),
        scene.sample_note() or _("points below the line are core"),
        xaxis=axis(_("Points, sorted by that distance")),
        **k_distance_axis(min_pts, range=[0, top]),
        shapes=shapes,
    )

    def set_eps(click: Gesture) -> Settings:
        return {"eps": float(f"{max(click.y, top / 1000):.3g}")}

    return Chart(drawn, on_click=set_eps, hint=_("click to set eps")), finding(scene, suggested)


def finding(scene: Scene[DBSCANFit], suggested: float | None) -> str:
    fit = scene.fit
    core, noise = int(fit.core.sum()), int((fit.labels == NOISE).sum())
    if scene.params["min_pts"] > len(fit.labels):
        return _("Everything is noise, because MinPts is more than the number of points. Lower it.")
    if not fit.count:
        sentence = _(
            "Everything is noise: no point has MinPts points within eps. Raise eps or lower MinPts."
        )
    elif fit.count == 1:
        sentence = _(
            "There is only one cluster, so the silhouette is undefined. Try another eps, or a lower MinPts."
        )
    else:
        sentence = ngettext(
            "DBSCAN finds {n:,} cluster. Of the points, {core:,} are core, {border:,} border and {noise:,} noise.",
            "DBSCAN finds {n:,} clusters. Of the points, {core:,} are core, {border:,} border and {noise:,} noise.",
            fit.count,
            core=core,
            border=len(fit.labels) - core - noise,
            noise=noise,
        )
    default = measures.eps_range(scene.data.X, fit.metric, scene.params["min_pts"])["default"]
    if suggested and default < 0.999 * suggested:
        sentence += " " + _(
            "The curve suggests eps = {eps}, but that gives only one cluster. It splits at {smaller}.",
            eps=number(suggested, 3),
            smaller=number(default, 3),
        )
    elif suggested:
        sentence += " " + _(
            "Suggested eps: {eps}, a little above the bend of the k-distance curve.",
            eps=number(suggested, 3),
        )
    return sentence
