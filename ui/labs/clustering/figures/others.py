"""The pictures of MiniBatch K-Means, the Gaussian mixture and HDBSCAN."""

import numpy as np

from algorithms.clustering import dbscan, spectral
from algorithms.clustering.choosing import reliable_bic
from algorithms.clustering.family import NOISE, Clustering
from algorithms.clustering.gmm import MixtureFit
from algorithms.clustering.minibatch import TimedFit
from algorithms.clustering.spectral import SpectralFit
from algorithms.sampling import sample_rows
from algorithms.text import _
from ui.charts.board import Chart, number
from ui.charts.marks import ACCENT, GREY, INK, axis, bars, curve, dots, figure, key, safe, strokes
from ui.charts.text import clipped
from ui.labs.clustering import measures
from ui.labs.clustering.figures.choosing import by_k_chart
from ui.labs.clustering.figures.dbscan import k_distance_title
from ui.labs.clustering.figures.quality import largest, listed_note
from ui.labs.clustering.measures import sweep_for
from ui.labs.clustering.scene import Scene, Votes


def minibatch_diagnosis(scene: Scene[TimedFit]) -> tuple[Chart, str]:
    full = measures.full_kmeans(
        scene.data.X, *(scene.params[name] for name in ("k", "n_init", "seed"))
    )
    times = [1000 * fit.seconds for fit in (scene.fit, full)]
    errors = [fit.metrics["inertia"] or 0 for fit in (scene.fit, full)]
    pair = bars(
        [ACCENT, GREY], x=[_("MiniBatch"), _("Full")], hoverinfo="skip", textposition="outside"
    )
    second = {"xaxis": "x2", "yaxis": "y2"}
    drawn = figure(
        [
            pair | {"y": times, "text": [number(each, 3) for each in times]},
            pair | {"y": errors, "text": [number(each) for each in errors], **second},
        ],
        _("Beside full K-Means"),
        _("both from scikit-learn, timed on this server"),
        xaxis={"domain": [0, 0.4]},
        xaxis2={"domain": [0.6, 1], "anchor": "y2"},
        yaxis=axis(_("Milliseconds")),
        yaxis2=axis(_("SSE"), anchor="x2"),
    )
    sentence = _(
        "Full K-Means took {slow} ms. MiniBatch took {quick} ms, and its SSE differs by {share:+.1%}.",
        quick=number(times[0], 3),
        slow=number(times[1], 3),
        share=errors[0] / errors[1] - 1 if errors[1] else 0,
    )
    if times[0] >= times[1]:
        sentence += " " + _("MiniBatch saves time only when a full pass over the points is slow.")
    return Chart(drawn), sentence


def mixture_picture(scene: Scene[MixtureFit]) -> Chart:
    view = scene.view
    centres = view.project(scene.fit.model.means_)
    traces = [
        scene.dots(),
        dots(centres, {"symbol": "x", "size": 11, "color": INK}),
        *scene.legend(),
        key(_("Mean"), INK, "x"),
    ]
    if not view.flat:
        return Chart(scene.figure(traces, _("The clusters")), 1.2)
    spreads, axes = np.linalg.eigh(scene.fit.covariance_along(view.basis))
    turn = np.linspace(0, 2 * np.pi, 49)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    outlines = circle * np.sqrt(spreads.clip(0))[:, None] @ axes.swapaxes(1, 2)
    traces += [
        strokes(centres[:, None] + outlines, INK),
        strokes(centres[:, None] + 2 * outlines, INK, 1, dash="dot"),
    ]
    drawn = scene.figure(traces, _("Clusters and their ellipses"), _("1 and 2 standard deviations"))
    return Chart(drawn, 1.2)


def mixture_headline(scene: Scene[MixtureFit]) -> tuple[str, str]:
    return _("BIC"), number(scene.fit.metrics["bic"])


def mixture_advice(scene: Scene[MixtureFit]) -> Votes:
    swept = sweep_for(scene)
    sound = reliable_bic(swept, scene.params["covariance_type"])
    return {_("BIC"): swept.best(sound, lowest=True) if np.isfinite(sound).sum() > 1 else None}


def eigengap_advice(scene: Scene[SpectralFit]) -> Votes:
    return {_("Eigenvalue gap"): spectral.eigengap(scene.fit.eigenvalues)}


def mixture_diagnosis(scene: Scene[MixtureFit]) -> tuple[Chart, str]:
    swept, (best,) = sweep_for(scene), mixture_advice(scene).values()
    bic = np.array([fit.metrics["bic"] for fit in swept.fits])
    sound = reliable_bic(swept, scene.params["covariance_type"])
    mark = _("lowest") if sound.min() == bic.min() else _("suggested")
    chart = by_k_chart(scene, bic, _("BIC by k"), _("BIC"), best, mark)
    if np.isfinite(sound).sum() < 2:
        sentence = _(
            "BIC cannot choose k here: with two components or more, one has too few points to have a shape."
        )
    elif not best:
        sentence = _("BIC is best at the last k tried, {k}, so it does not choose a k.", k=len(bic))
    elif sound.min() == bic.min():
        sentence = _(
            "BIC, which rewards fit and charges for each parameter, is lowest at k = {best}.",
            best=best,
        )
    else:
        sentence = _(
            "BIC suggests k = {best}. It is lower only where a component has too few points to have a shape.",
            best=best,
        )
    return chart, sentence


def hdbscan_diagnosis(scene: Scene[Clustering]) -> tuple[Chart, str]:
    """Each cluster's own k-distance curve shows why no single eps may suit them all."""
    X, min_pts, metric = scene.data.X, scene.params["min_pts"], scene.fit.metric
    limit = dbscan.row_limit(X)
    labels = scene.fit.labels[sample_rows(len(X), limit)]
    distances = measures.core_distances(X, metric, min_pts)
    traces, middles, medians, start = [], [], [], 0
    shown = [*largest(labels), *[NOISE] * (NOISE in labels)]
    for cluster in shown:
        own = np.sort(distances[labels == cluster])
        places = np.unique(np.linspace(0, len(own) - 1, 60).astype(int))
        traces.append(
            curve(start + places, own[places], scene.colour(cluster), fill="tozeroy", hoverinfo="y")
        )
        middles.append(start + len(own) / 2)
        medians += [float(np.median(own))] * (cluster != NOISE)
        start += len(own)
    drawn = figure(
        traces,
        _("k-distance in each cluster"),
        _("lower is denser"),
        listed_note(labels),
        xaxis=axis(
            _("Cluster"),
            tickvals=middles,
            ticktext=[safe(clipped(scene.name(each), 8)) for each in shown],
            showgrid=False,
        ),
        yaxis=axis(k_distance_title(min_pts), rangemode="tozero"),
    )
    if not medians:
        return Chart(drawn), _(
            "Everything is noise: no two dense groups stand out. Lower the smallest cluster size."
        )
    sentence = _(
        "The median k-distance is {low} in the densest cluster and {high} in the sparsest. DBSCAN "
        "would have to use one eps for both.",
        low=number(min(medians), 3),
        high=number(max(medians), 3),
    )
    return Chart(drawn), sentence
