"""The first view of PCA and kernel PCA: the scores, and the scree plot that says how many to keep."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.params import Settings
from algorithms.reduction.kernel_pca import Kernelised
from algorithms.reduction.pca import Principal
from algorithms.text import _, listed, ngettext
from ui.charts.board import Action, Board, Chart, Gesture, number, percent
from ui.charts.marks import INK, Trace, axis, colour, curve, figure, here_dot, key
from ui.charts.mosaics import are_images
from ui.charts.view import View, name_tags, view_of
from ui.labs.reduction.figures import images
from ui.labs.reduction.figures.scores import (
    painted_dots,
    score_figure,
    score_view,
    scores_chart,
    shown_axes,
)
from ui.labs.reduction.scene import Scene, pca_beside

SCREE_AXES = 100
MOST_VARIANCE = 0.95


def count_setter(most: int) -> Action:
    def choose(gesture: Gesture) -> Settings:
        if gesture.x is None:
            return {}
        return {"keep": "count", "n_components": min(max(round(gesture.x), 1), most)}

    return choose


def count_axis(most: int, title: str) -> dict[str, Any]:
    step = next(each for each in (1, 2, 5, 10, 20, 50, 100, 500) if most <= 6 * each)
    return axis(title, range=[0.4, most + 0.6], dtick=step, showgrid=False, fixedrange=True)


def scree_chart(scene: Scene[Any], width: float = 1, clickable: bool = True) -> Chart:
    shares = scene.fit.shares[: max(SCREE_AXES, scene.count)]
    counts, total, kept = np.arange(1, len(shares) + 1), shares.cumsum(), scene.count
    # One outline for each run of bars is much quicker to draw than a bar trace.
    edges = (counts[:, None] + 0.4 * np.array([-1, -1, 1, 1])).ravel().astype(np.float32)
    heights = (shares[:, None] * np.array([0, 1, 1, 0])).ravel().astype(np.float32)
    bars = [
        curve(edges[part], heights[part], fill="toself", fillcolor=paint, line={"width": 0})
        | {"hoverinfo": "skip"}
        for part, paint in [(slice(None), colour(-1, 0.5)), (slice(4 * kept), colour(0))]
    ]
    hover = "%{x}: %{customdata:.2%} · Σ %{y:.2%}<extra></extra>"
    mode = "lines+markers" if len(shares) <= 20 else "lines"
    traces = [
        *bars,
        curve(
            counts, total, INK, mode=mode, customdata=shares, hovertemplate=hover, hoverinfo=None
        ),
        here_dot(kept, scene.kept),
        key(_("Kept"), colour(0), "square"),
        key(_("Cumulative"), INK),
    ]
    title = _("Share of the separation") if scene.algorithm.tasks else _("Share of the variance")
    drawn = figure(
        traces,
        _("Scree plot"),
        xaxis=count_axis(len(shares), _("Component")),
        yaxis=axis(title, range=[0, 1.05], dtick=0.25, tickformat=".0%", fixedrange=True),
    )
    if not clickable:
        return Chart(drawn, width)
    return Chart(drawn, width, count_setter(len(shares)), hint=_("click to set how many are kept"))


def pca_sentence(scene: Scene[Principal]) -> str:
    fit, data = scene.fit, scene.data
    sentence = ngettext(
        "{n} component keeps {kept} of the variance.",
        "{n} components keep {kept} of the variance.",
        scene.count,
        kept=percent(scene.kept),
    )
    if fit.shares.sum() > MOST_VARIANCE and (needed := fit.count_for(MOST_VARIANCE)) != scene.count:
        sentence += " " + _("To keep over 95%, you need {count}.", count=needed)
    heaviest = int(np.abs(fit.axes[0]).argmax())
    alone = fit.axes[0, heaviest] ** 2 > 0.9 and fit.shares[0] > 0.8 and len(data.names) > 2
    # Two standardised columns always tie, and so do the two 0/1 columns of a yes-or-no category.
    tied = np.flatnonzero(np.isclose(np.abs(fit.axes[0]), abs(fit.axes[0, heaviest])))
    if alone and data.recipe.scale == "none" and not data.recipe.reduce_to:
        weights = _(
            "PC1 is little more than “{column}”, the column that varies most. If the columns have "
            "different units, set Scaling to Standardise.",
            column=data.names[heaviest],
        )
    elif len(tied) > 1:
        columns = listed((f"“{data.names[each]}”" for each in tied), 3)
        weights = _("PC1 gives the most weight, equally, to {columns}.", columns=columns)
    else:
        weights = _("PC1 gives the most weight to “{column}”.", column=data.names[heaviest])
    return f"{sentence} {weights}"


def pca_board(scene: Scene[Principal]) -> Board:
    view, pictured = score_view(scene, shown_axes(scene)), are_images(scene.data)
    drawn = score_figure(scene, view, _("The points after PCA"), wide=not pictured)
    charts = [Chart(drawn, 1.2), scree_chart(scene)]
    if pictured:
        picked = Chart(drawn, 1.35, on_click=images.picker(scene))
        charts = [picked, charts[1], images.rebuilt_chart(scene)]
    numbers = [
        (_("Components"), _("{count} of {most}", count=scene.count, most=min(scene.data.X.shape))),
        (_("Variance kept"), percent(scene.kept)),
        (_("PC1 alone"), percent(scene.fit.shares[0])),
        (_("Reconstruction error"), number(scene.fit.errors[scene.count], 3)),
    ]
    return Board(charts, numbers, pca_sentence(scene))


def data_view(scene: Scene[Any], solid: bool = False) -> View:
    return view_of(scene.data, {"view": "3d" if solid and len(scene.data.names) == 3 else "pca"})


def cloud(
    scene: Scene[Any], view: View, title: str, over: Sequence[Trace] = (), tags: Sequence[Any] = ()
) -> Chart:
    """The rows in a view of the data, with any marks `over` them."""
    traces, words = [*painted_dots(scene, view), *over], [*name_tags(scene.data, view), *tags]
    return Chart(view.figure(traces, title, annotations=words))


def data_chart(scene: Scene[Any]) -> Chart:
    chart = cloud(scene, data_view(scene, solid=True), _("The data"))
    # The chart beside this one has the colour bar, and this one needs the room.
    chart.figure["data"][0]["marker"]["showscale"] = False
    return chart


def kernel_board(scene: Scene[Kernelised]) -> Board:
    fit, kernel = scene.fit, scene.fit.kernel
    sentence = ngettext(
        "{n} component keeps {kept} of the variance in the kernel's space.",
        "{n} components keep {kept} of the variance in the kernel's space.",
        scene.count,
        kept=percent(scene.kept),
    )
    numbers = [
        (_("Components"), str(scene.count)),
        (_("Kernel variance kept"), percent(scene.kept)),
        (_("Points fitted"), f"{fit.rows:,}"),
    ]
    if kernel.name == "rbf":
        reach = number(np.sqrt(np.log(2) / kernel.gamma), 3)
        numbers.append((_("Similarity halves at"), reach))
        alike = (fit.typical.sum() - 1) / (fit.rows - 1)
        if alike > 0.8:
            advice = _(
                "Nearly all points count as similar, so this is close to ordinary PCA. Raise gamma."
            )
        elif alike * fit.rows < 1:
            advice = _("Most points are similar only to themselves. Lower gamma.")
        else:
            advice = _("Points closer than {reach} have a similarity above 0.5.", reach=reach)
    else:
        numbers.append((_("Degree"), str(kernel.degree)))
        advice = _(
            "The axes are polynomials of degree {degree} in the columns.", degree=kernel.degree
        )
    charts = [
        data_chart(scene),
        scores_chart(scene, _("Kernel PCA scores"), 1.15),
        scree_chart(scene, 0.85),
    ]
    return Board(charts, numbers, f"{sentence} {advice}")


def scores_board(scene: Scene[Any]) -> Board:
    """A first view that suits any reduction."""
    numbers = [(_("Components"), str(scene.count)), (_("Variance kept"), percent(scene.kept))]
    return Board([scores_chart(scene, _("Scores"), 1.2), scree_chart(scene)], numbers)


def pca_chart(scene: Scene[Any]) -> Chart:
    """Ordinary PCA, drawn as this scene's own scores are."""
    rival = pca_beside(scene)
    view = score_view(rival, shown_axes(rival, len(shown_axes(scene))))
    return Chart(score_figure(rival, view, _("PCA of the same points")))


def beside_board(scene: Scene[Any]) -> Board:
    title = scene.algorithm.title
    sentence = _(
        "PCA can only rotate the data and project it. {method} can also bend it.", method=title
    )
    return Board([pca_chart(scene), scores_chart(scene, str(title))], sentence=sentence, height=420)
