"""HDBSCAN: how dense each cluster is."""

import numpy as np

from algorithms.clustering import dbscan
from algorithms.clustering.family import NOISE, Clustering
from algorithms.sampling import sample_rows
from algorithms.text import _
from ui.charts.board import Chart, number
from ui.charts.marks import axis, curve, figure, safe
from ui.charts.text import clipped
from ui.labs.clustering import measures
from ui.labs.clustering.figures.dbscan import k_distance_axis
from ui.labs.clustering.figures.quality import listed_note
from ui.labs.clustering.scene import Scene
from ui.labs.clustering.segments import largest_first


def diagnosis(scene: Scene[Clustering]) -> tuple[Chart, str]:
    """Each cluster's own k-distance curve shows why no single eps may suit them all."""
    X, min_pts, metric = scene.data.X, scene.params["min_pts"], scene.fit.metric
    limit = dbscan.row_limit(X)
    labels = scene.fit.labels[sample_rows(len(X), limit)]
    distances = measures.core_distances(X, metric, min_pts)
    traces, middles, medians, start = [], [], [], 0
    shown = [*sorted(largest_first(labels)), *[NOISE] * (NOISE in labels)]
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
        **k_distance_axis(min_pts, rangemode="tozero"),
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
