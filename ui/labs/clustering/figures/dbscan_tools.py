"""Two ways to explore DBSCAN: which rows reach each other, and a map of its settings."""

from dataclasses import replace

import numpy as np

from algorithms.clustering import dbscan, reach, starts
from algorithms.clustering.dbscan import DBSCANFit
from algorithms.params import Settings, Text
from algorithms.text import N_, _, listed
from algorithms.work import Array
from ui.charts.board import Board, Chart, Gesture, number
from ui.charts.grids import DARK, cell_at, cell_frame, cells
from ui.charts.marks import GREY, INK, PAPER, figure, named_axis, ring_dots, strokes, tag
from ui.charts.view import row_names
from ui.labs.clustering import measures
from ui.labs.clustering.figures.dbscan import picture
from ui.labs.clustering.figures.dbscan_replay import eps_outline, too_many_rows
from ui.labs.clustering.scene import Scene

PAIR = Text(
    "pair",
    N_("Two points"),
    N_("Click two points, or type their row numbers."),
    "",
    resets_with=("dataset", "file", "n_samples"),
)
MAPPED_MIN_PTS = (2, 3, 4, 5, 7, 10, 15, 20)


def reach_board(scene: Scene[DBSCANFit]) -> Board:
    X, core, eps = scene.data.X, scene.fit.core, scene.params["eps"]
    if not reach.can_walk(X):
        return too_many_rows(scene)
    # Row numbers are those of the table, from which X may have left some rows out.
    typed = starts.parse_rows(scene.settings["pair"], len(scene.data.dataset.frame))
    kept = scene.data.rows.tolist()
    pair = [kept.index(row) for row in typed if row in kept][:2]
    hint = _("Click two points to see whether one reaches the other.")
    if pair:
        hint = _("Click a second point.")
    path, formula, sentence = pair[:1], "", ""
    if len(pair) == 2:
        path = measures.chain(X, core, pair[0], pair[1], eps, scene.fit.metric)
        sentence, hint = relation(scene, pair, path), ""
        distance = dbscan.within_eps(X, pair[0], eps, scene.fit.metric)[1][pair[1]]
        formula = f"d(p, q) = {number(distance)},  eps = {eps:g}"
        if path:
            formula += "\n" + _("Chain: {rows}", rows=listed(row_names(scene.data, path)))
    points = scene.view.points
    marks = eps_outline(scene, [row for row in path if core[row]][:100], GREY)
    marks += [strokes(points[path][None], INK, 2.5), ring_dots(points[pair])]
    flag = {"showarrow": True, "arrowcolor": INK, "standoff": 9, "ay": -34, "bgcolor": INK}
    tags = [
        tag(points[row], f"<b> {name} </b>", PAPER, ax=side, borderpad=3, **flag)
        for row, name, side in zip(pair, "pq", (-20, 20), strict=False)
    ]

    def pick(click: Gesture) -> Settings:
        row = click.item
        if row is None:
            row = int(np.linalg.norm(points - [click.x, click.y], axis=1).argmin())
        picked = [*pair, row] if len(pair) == 1 else [row]
        return {"pair": ", ".join(str(kept[each] + 1) for each in picked)}

    chart = replace(picture(scene, *marks, annotations=tags), on_click=pick)
    return Board([chart], sentence=sentence, formula=formula, hint=hint, height=480)


def relation(scene: Scene[DBSCANFit], pair: list[int], path: list[int]) -> str:
    cores = scene.fit.core[pair]
    if not path:
        return _("p and q are not density-connected: no chain of core points joins them.")
    if not cores.any():
        return _(
            "p and q are density-connected through core points, but neither reaches the other: neither is core."
        )
    source, goal = ("p", "q") if cores[0] else ("q", "p")
    if len(path) == 2:
        sentence = _(
            "{goal} is directly reachable from {source}: it lies within eps of that core point.",
            goal=goal,
            source=source,
        )
    else:
        sentence = _(
            "{goal} is reachable from {source}, though not directly: it takes {hops} hops through core points.",
            goal=goal,
            source=source,
            hops=len(path) - 1,
        )
    ending = _("They are density-connected, but {goal} is not core and reaches nothing.", goal=goal)
    if cores.all():
        ending = _("Both are core, so this holds both ways, and they are density-connected.")
    return f"{sentence} {ending}"


def map_board(scene: Scene[DBSCANFit]) -> Board:
    X, metric = scene.data.X, scene.fit.metric
    top = measures.eps_range(X, metric, 5)["high"]
    radii = tuple(float(f"{each:.2g}") for each in np.geomspace(top / 12, top, 12))
    clusters, noise = measures.settings_map(X, metric, radii, MAPPED_MIN_PTS)
    column = np.abs(np.subtract(radii, scene.params["eps"])).argmin()
    row = np.abs(np.subtract(MAPPED_MIN_PTS, scene.params["min_pts"])).argmin()

    def apply(click: Gesture) -> Settings:
        column, row = cell_at(click, len(radii), len(MAPPED_MIN_PTS))
        return {"eps": radii[column], "min_pts": MAPPED_MIN_PTS[row]}

    def chart(shade: Array, counts: Array, title: str, dark: str) -> Chart:
        written = counts.astype(int).astype(str)
        heat = cells(shade, ["#f4f4f4", dark], "%{text}", DARK, text=written, hoverinfo="none")
        drawn = figure(
            [heat],
            title,
            scene.sample_note() or _("the framed cell is nearest to your settings"),
            xaxis=named_axis(map("{:g}".format, radii), "eps"),
            yaxis=named_axis(MAPPED_MIN_PTS, "MinPts"),
            shapes=[cell_frame(int(column), int(row), "#AA4499", 3.5)],
        )
        return Chart(drawn, on_click=apply, hint=_("click a cell to use it"))

    charts = [chart(np.log1p(clusters), clusters, _("Number of clusters"), "#56B4E9")]
    charts.append(chart(noise, (100 * noise).round(), _("Noise, % of points"), "#E69F00"))
    return Board(
        charts,
        sentence=_("Look for a broad patch with the same number of clusters and little noise."),
    )
