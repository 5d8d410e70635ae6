"""t-SNE: the map as it forms, and what its sizes and distances do not mean."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import pdist, squareform

from algorithms.params import Settings
from algorithms.reduction.tsne import EARLY_STEPS, EXAGGERATION, Embedding, Snapshot
from algorithms.sampling import sample_rows
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Figure, Gesture, number
from ui.charts.marks import ACCENT, axis, colour, curve, dots, figure, here_dot
from ui.charts.text import fixed
from ui.charts.view import row_names
from ui.labs.reduction.figures.scores import score_figure, score_view
from ui.labs.reduction.scene import Scene, drawn_places, pca_trustworthiness

MEASURED_ROWS, NEIGHBOURS, DRAWN_PAIRS = 300, 5, 300
CODE = (
    "P = neighbour_probabilities(X, perplexity)",
    "Y = tiny_cloud(X)",
    f"for step in range({EARLY_STEPS}):",
    f"    Y -= rate * gradient({EXAGGERATION} * P, student_t(Y))",
    f"for step in range({EARLY_STEPS}, max_iter):",
    "    Y -= rate * gradient(P, student_t(Y))",
)


def map_chart(scene: Scene[Embedding], snapshot: Snapshot) -> Chart:
    places = snapshot.state.Y[drawn_places(scene.data, scene.fit.fitted)]
    view, note = score_view(scene, [0, 1], places), _("its axes have no units")
    title = _("The map at step {n}", n=snapshot.state.step)
    return Chart(score_figure(scene, view, title, note=note), 1.6)


def divergence_figure(scene: Scene[Embedding], snapshot: Snapshot) -> Figure:
    snapshots = scene.fit.snapshots
    end = max(scene.settings.get("max_iter", 0), snapshot.state.step, 10)
    steps, values = [each.state.step for each in snapshots], [each.divergence for each in snapshots]
    early = {"type": "rect", "x0": 0, "x1": min(EARLY_STEPS, end)}
    early |= {"yref": "paper", "y0": 0, "y1": 1}
    early |= {"fillcolor": colour(-1, 0.15), "line": {"width": 0}, "layer": "below"}
    early["label"] = {"text": _("Early exaggeration"), "textposition": "bottom center"}
    return figure(
        [curve(steps, values, ACCENT), here_dot(snapshot.state.step, snapshot.divergence)],
        _("How far the map is from the data"),
        xaxis=axis(_("Step"), range=[-0.03 * end, 1.03 * end], zeroline=False),
        yaxis=axis(_("KL divergence"), range=[0, 1.08 * max(values) or 1]),
        shapes=[early],
    )


def explain(snapshot: Snapshot) -> str:
    if not snapshot.state.step:
        return _(
            "The points start in a tiny cloud. Each will be pulled towards its neighbours in the data."
        )
    if snapshot.state.step <= EARLY_STEPS:
        return _(
            "The groups are gathering: for the first {steps} steps, neighbours pull {factor} times as hard as usual.",
            steps=EARLY_STEPS,
            factor=EXAGGERATION,
        )
    return _(
        "t-SNE tries to keep each point beside its neighbours in the data. "
        "The size of a group on the map, and the gap between two groups, mean little."
    )


def overview(scene: Scene[Embedding]) -> Board:
    snapshot = scene.fit.snapshots[-1]
    step, asked = snapshot.state.step, scene.settings.get("max_iter", 0)
    numbers = [
        (_("Step"), _("{n:,} of {all:,}", n=step, all=asked) if step < asked else f"{step:,}"),
        (_("Trustworthiness"), fixed(scene.fit.trustworthiness, 2)),
        (_("With PCA instead"), fixed(pca_trustworthiness(scene.data, scene.fit.ranks), 2)),
        (_("KL divergence"), fixed(snapshot.divergence, 2)),
    ]
    meaning = _("Trustworthiness is 1 if every neighbour on the map is a true neighbour.")

    def go(click: Gesture) -> Settings:
        steps = [each.state.step for each in scene.fit.snapshots]
        return {"max_iter": min(steps, key=lambda each: abs(each - click.x))}

    path = Chart(divergence_figure(scene, snapshot), on_click=go, hint=_("click a step to see it"))
    return Board([map_chart(scene, snapshot), path], numbers, f"{explain(snapshot)} {meaning}")


def pair_lines(scene: Scene[Embedding], snapshot: Snapshot) -> str:
    """The force between the first point and the neighbour that it is most attached to."""
    P, Y = scene.fit.affinities, snapshot.state.Y
    pair = int(np.where(P.i == 0, P.p, -1).argmax())
    ends, p = [P.i[pair], P.j[pair]], P.p[pair]
    one, other = row_names(scene.data, sample_rows(len(scene.data.X), len(Y))[ends])
    squared = float(((Y[ends[0]] - Y[ends[1]]) ** 2).sum())
    q = 1 / (1 + squared) / snapshot.total
    pull, written = p, "p"
    if snapshot.state.step < EARLY_STEPS:
        pull, written = EXAGGERATION * p, f"{EXAGGERATION} p"
    outcome = _("they pull together") if pull > q else _("they push apart")
    return (
        _("Points {one} and {other} in the data: p = {p}", one=one, other=other, p=number(p))
        + f"\nq = (1 + d²)⁻¹ / Σ(1 + d²)⁻¹ = (1 + {number(squared)})⁻¹ / {number(snapshot.total)} = {number(q)}"
        + f"\n{written} {'>' if pull > q else '≤'} q:  {outcome}"
    )


def replay(scene: Scene[Embedding]) -> Iterator[Board]:
    for snapshot in scene.fit.snapshots:
        yield Board(
            [map_chart(scene, snapshot), Chart(divergence_figure(scene, snapshot))],
            sentence=explain(snapshot),
            formula=pair_lines(scene, snapshot),
            code=CODE,
            line=1 if not snapshot.state.step else 3 if snapshot.state.step <= EARLY_STEPS else 5,
        )


def against_chart(data: Array, shown: Array, title: str, note: str) -> Chart:
    points = dots(np.column_stack([data, shown]), {"color": colour(0, 0.5), "size": 6})
    across, up = (axis(name, rangemode="tozero") for name in (_("In the data"), _("On the map")))
    return Chart(figure([points], title, note, xaxis=across, yaxis=up))


def sizes_board(scene: Scene[Embedding]) -> Board:
    rows = sample_rows(scene.fit.rows, MEASURED_ROWS)
    pairs = [pdist(each[rows]) for each in (scene.fit.fitted, scene.fit.snapshots[-1].state.Y)]
    spacing, shown = (
        np.sort(squareform(each), axis=1)[:, 1 : NEIGHBOURS + 1].mean(axis=1) for each in pairs
    )
    order, quarter = np.argsort(spacing, kind="stable"), max(len(rows) // 4, 1)
    tight, loose, few = order[:quarter], order[-quarter:], sample_rows(len(pairs[0]), DRAWN_PAIRS)
    sentence = _(
        "In a picture that kept sizes and distances, both charts would be straight lines through 0."
    )
    if spacing[tight].any() and shown[tight].any():
        sentence += " " + _(
            "In the data, neighbours are {data} times as far apart in the sparsest quarter of the "
            "points as in the densest. On the map, that ratio is {shown}.",
            data=number(spacing[loose].mean() / spacing[tight].mean(), 2),
            shown=number(shown[loose].mean() / shown[tight].mean(), 2),
        )
    note = _("mean distance to its nearest neighbours, among {n:,} points", n=len(rows))
    charts = [
        against_chart(spacing, shown, _("Sizes: distance to the nearest points"), note),
        against_chart(pairs[0][few], pairs[1][few], _("Distances between pairs of points"), ""),
    ]
    return Board(charts, sentence=sentence)
