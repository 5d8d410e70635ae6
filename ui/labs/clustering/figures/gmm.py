"""The Gaussian mixture: its ellipses, and BIC by k."""

import numpy as np

from algorithms.clustering.choosing import reliable_bic
from algorithms.clustering.gmm import MixtureFit
from algorithms.text import _
from ui.charts.board import Chart, number
from ui.charts.marks import INK, dots, key, strokes
from ui.labs.clustering.figures.choosing import by_k_chart
from ui.labs.clustering.measures import sweep_for
from ui.labs.clustering.scene import Scene, Votes


def picture(scene: Scene[MixtureFit]) -> Chart:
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


def headline(scene: Scene[MixtureFit]) -> tuple[str, str]:
    return _("BIC"), number(scene.fit.metrics["bic"])


def advice(scene: Scene[MixtureFit]) -> Votes:
    swept = sweep_for(scene)
    reliable = reliable_bic(swept, scene.params["covariance_type"])
    return {
        _("BIC"): swept.best(reliable, lowest=True) if np.isfinite(reliable).sum() > 1 else None
    }


def diagnosis(scene: Scene[MixtureFit]) -> tuple[Chart, str]:
    swept, (best,) = sweep_for(scene), advice(scene).values()
    bic = np.array([fit.metrics["bic"] for fit in swept.fits])
    reliable = reliable_bic(swept, scene.params["covariance_type"])
    mark = _("lowest") if reliable.min() == bic.min() else _("suggested")
    chart = by_k_chart(scene, bic, _("BIC by k"), _("BIC"), best, mark)
    if np.isfinite(reliable).sum() < 2:
        sentence = _(
            "BIC cannot choose k here: with two components or more, one has too few points to have a shape."
        )
    elif not best:
        sentence = _("BIC is best at the last k tried, {k}, so it does not choose a k.", k=len(bic))
    elif reliable.min() == bic.min():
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
