"""DBSCAN step by step: the circle, the queue, and the cluster growing."""

from collections.abc import Iterator

import numpy as np

from algorithms.clustering import dbscan, reach
from algorithms.clustering.dbscan import DBSCANFit
from algorithms.clustering.family import NOISE
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import MAX_FRAMES, Board, Chart, Table, number, thin
from ui.charts.marks import GREY, INK, Trace, key, ring_dots, strokes
from ui.charts.text import first_few
from ui.charts.view import circles, row_names
from ui.labs.clustering import measures
from ui.labs.clustering.figures.dbscan import picture, role_keys
from ui.labs.clustering.scene import BY_HAND_ROWS, Scene

# Plotly's numbers for its symbols, which travel at a byte a point.
FILLED, QUEUED, CROSS, HOLLOW = 0, 2, 4, 100
LISTED_ROWS = 10


def eps_outline(scene: Scene[DBSCANFit], rows: Array | list[int], color: str = INK) -> list[Trace]:
    """Where distance equals eps: a circle, a diamond for Manhattan, two rays for cosine."""
    view, eps, points = scene.view, scene.params["eps"], scene.data.X[rows]
    if scene.fit.metric == "euclidean":
        return [circles(view, points, eps, color, 1.5)]
    if view.sliced:
        return []
    at = view.project(points)
    if scene.fit.metric == "manhattan":
        return [
            strokes(at[:, None] + eps * np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)]), color)
        ]
    angles = np.arctan2(at[:, 1], at[:, 0])[:, None] + np.arccos(max(1 - eps, -1)) * np.array(
        [-1, 0, 1]
    )
    lengths = 2 * np.abs(view.bounds()).max() * np.array([1, 0, 1])
    return [strokes(np.stack([lengths * np.cos(angles), lengths * np.sin(angles)], axis=2), color)]


def too_many_rows(scene: Scene[DBSCANFit]) -> Board:
    sentence = _(
        "Following DBSCAN row by row takes at most {rows:,} rows, or 3,000 with over 100 columns. This is its result.",
        rows=reach.WALKED_ROWS,
    )
    return Board([picture(scene)], sentence=sentence)


def listing(scene: Scene[DBSCANFit], rows: Array) -> str:
    return first_few(row_names(scene.data, rows[: LISTED_ROWS + 1]), LISTED_ROWS)


def replay(scene: Scene[DBSCANFit]) -> Iterator[Board]:
    X = scene.data.X
    if not reach.can_walk(X):
        yield too_many_rows(scene)
        return
    expansion = measures.expansion(X, **scene.params)
    # Thinning must not skip the telling moments: a cluster is born, or noise turns into border.
    births = np.unique(expansion.labels[expansion.order], return_index=True)[1][:10] + 1
    rescues = np.unique(
        expansion.joined[(expansion.visited < expansion.joined) & (expansion.labels != NOISE)]
    )[:10]
    for step in sorted({*thin(len(X) + 2, MAX_FRAMES - 20), *births.tolist(), *rescues.tolist()}):
        yield frame(scene, expansion, step)


def frame(scene: Scene[DBSCANFit], expansion: dbscan.Expansion, step: int) -> Board:
    fit, X, now = scene.fit, scene.data.X, min(step, len(scene.data.X))
    seen, inside = expansion.visited <= now, expansion.joined <= now
    labels = np.where(inside, expansion.labels, NOISE)
    roles = np.select(
        [seen & ~inside, inside & ~seen, seen & ~fit.core], [CROSS, QUEUED, HOLLOW], FILLED
    )
    traces = [scene.dots(labels, symbol=roles.astype(np.uint8)), *role_keys()]
    traces += [key(_("In the queue"), INK, "diamond"), key(_("Not yet visited"), GREY)]
    queue = np.flatnonzero(inside & ~seen)
    queue = queue[np.argsort(expansion.joined[queue], kind="stable")]
    formula = f"eps = {scene.params['eps']:g},  MinPts = {scene.params['min_pts']}"
    sentence = _(
        "Every row is visited once. It is core if at least MinPts rows, itself included, lie within eps."
    )
    if step > len(X):
        sentence = _(
            "All rows have been visited. What no cluster reached stays noise. This is the result."
        )
        formula += "\n" + _(
            "Clusters: {clusters}, noise: {noise}", clusters=fit.count, noise=int((~inside).sum())
        )
    elif step:
        row = int(expansion.order[step - 1])
        near, distances = dbscan.within_eps(X, row, scene.params["eps"], fit.metric)
        traces += [*eps_outline(scene, [row]), ring_dots(scene.view.points[[row]])]
        sentence = explain(scene, expansion, row, step)
        (name,), sign = row_names(scene.data, [row]), "≥" if fit.core[row] else "<"
        formula = (
            f"N({name}) = {{x : d({name}, x) ≤ {scene.params['eps']:g}}} = {{{listing(scene, near)}}}\n"
            f"|N({name})| = {len(near):,} {sign} MinPts = {scene.params['min_pts']}\n"
        ) + _("Queue ({n:,}): {rows}", n=len(queue), rows=listing(scene, queue) or "—")
    tables = []
    if len(X) <= BY_HAND_ROWS:
        words = {
            FILLED: _("Core"),
            QUEUED: _("In the queue"),
            CROSS: _("Noise"),
            HOLLOW: _("Border"),
        }
        visiting = 0 < step <= len(X)
        rows = [
            [
                name,
                number(distances[each], 3) if visiting else "",
                words[roles[each]] if seen[each] or inside[each] else "",
                scene.name(labels[each]) if inside[each] else "",
            ]
            for each, name in enumerate(row_names(scene.data, range(len(X))))
        ]
        marked = [(int(each), 1) for each in near] if visiting else []
        tables = [Table([_("Row"), _("Distance"), _("Role"), _("Cluster")], rows, marked)]
    title = _("{visited:,} of {rows:,} rows visited", visited=now, rows=len(X))
    return Board(
        [Chart(scene.figure(traces, title))], sentence=sentence, formula=formula, tables=tables
    )


def explain(scene: Scene[DBSCANFit], expansion: dbscan.Expansion, row: int, step: int) -> str:
    (name,), cluster = row_names(scene.data, [row]), scene.name(expansion.labels[row])
    if expansion.joined[row] > step:
        return _(
            "Row {name} has too few neighbours. It is noise for now; a cluster may still reach it.",
            name=name,
        )
    if not scene.fit.core[row]:
        return _(
            "Row {name} has too few neighbours to spread cluster {cluster}: a border point.",
            name=name,
            cluster=cluster,
        )
    if expansion.joined[row] == step:
        sentence = _(
            "Row {name} is core, and starts cluster {cluster}.", name=name, cluster=cluster
        )
    else:
        sentence = _(
            "Row {name} is core, so cluster {cluster} spreads to its neighbours.",
            name=name,
            cluster=cluster,
        )
    if len(rescued := np.flatnonzero((expansion.joined == step) & (expansion.visited < step))):
        sentence += " " + _("Noise turns into border: {rows}.", rows=listing(scene, rescued))
    return sentence
