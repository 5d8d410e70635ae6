"""MiniBatch K-Means, timed beside full K-Means."""

from algorithms.clustering.minibatch import TimedFit
from algorithms.text import _
from ui.charts.board import Chart, number
from ui.charts.marks import ACCENT, GREY, axis, bars, figure
from ui.labs.clustering import measures
from ui.labs.clustering.scene import Scene


def diagnosis(scene: Scene[TimedFit]) -> tuple[Chart, str]:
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
