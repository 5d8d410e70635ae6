"""DBSCAN step by step: the circle, the queue, and the cluster growing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.clustering import dbscan, reach
from algorithms.clustering.dbscan import DBSCANFit
from algorithms.clustering.family import NOISE
from algorithms.text import _, listed
from algorithms.work import Array
from ui.charts.board import MAX_FRAMES, Board, Chart, Table, number, thin
from ui.charts.marks import GREY, INK, Trace, dots, key, strokes
from ui.charts.view import row_names
from ui.labs.clustering import measures
from ui.labs.clustering.figures.dbscan import picture, role_keys
from ui.labs.clustering.figures.dbscan_discs import Discs, eps_paths
from ui.labs.clustering.scene import BY_HAND_ROWS, Scene

# Plotly's numeric codes for symbols, which take one byte for each point.
FILLED, QUEUED, CROSS, HOLLOW = 0, 2, 4, 100
LISTED_ROWS = 10
CODE = (
    "for p in unvisited(X):",
    "    if len(within(p, eps)) < min_pts:",
    "        label[p] = NOISE",
    "        continue",
    "    queue = start_cluster(p, within(p, eps))",
    "    for q in queue:",
    "        if len(within(q, eps)) >= min_pts:",
    "            queue += claim(within(q, eps))",
    "return label",
)


def eps_outline(scene: Scene[DBSCANFit], rows: Array | list[int], color: str = INK) -> list[Trace]:
    paths = eps_paths(scene, rows)
    return [strokes(paths, color)] if len(paths) else []


def too_many_rows(scene: Scene[DBSCANFit]) -> Board:
    sentence = _(
        "Following DBSCAN point by point takes at most {rows:,} points, or 3,000 with over 100 columns. "
        "This is its result.",
        rows=reach.WALKED_ROWS,
    )
    return Board([picture(scene)], sentence=sentence)


def listing(scene: Scene[DBSCANFit], rows: Array) -> str:
    return str(listed(row_names(scene.data, rows[: LISTED_ROWS + 1]), LISTED_ROWS))


def replay(scene: Scene[DBSCANFit]) -> Iterator[Board]:
    X = scene.data.X
    if not reach.can_walk(X):
        yield replace(too_many_rows(scene), code=CODE, line=len(CODE) - 1)
        return
    expansion = measures.expansion(X, **scene.params)
    # Always keep the steps at which a cluster starts or noise becomes a border point.
    births = np.unique(expansion.labels[expansion.order], return_index=True)[1][:10] + 1
    rescues = np.unique(
        expansion.joined[(expansion.visited < expansion.joined) & (expansion.labels != NOISE)]
    )[:10]
    discs = Discs(scene, expansion.order)
    for step in sorted({*thin(len(X) + 2, MAX_FRAMES - 20), *births.tolist(), *rescues.tolist()}):
        yield frame(scene, expansion, step, discs)


def frame(scene: Scene[DBSCANFit], expansion: dbscan.Expansion, step: int, discs: Discs) -> Board:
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
        "Every point is visited once. It is core if at least MinPts points, itself included, lie within eps."
    )
    line = 0
    if step > len(X):
        line = len(CODE) - 1
        sentence = _(
            "All points have been visited. What no cluster reached stays noise. This is the result."
        )
        formula += "\n" + _(
            "Clusters: {clusters}, noise: {noise}", clusters=fit.count, noise=int((~inside).sum())
        )
    elif step:
        row = int(expansion.order[step - 1])
        near, distances = dbscan.within_eps(X, row, scene.params["eps"], fit.metric)
        traces += eps_outline(scene, [row])
        traces.append(dots(scene.view.points[[row]], {"color": INK, "size": 9}))
        sentence, line = explain(scene, expansion, row, step)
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
    title = _("{visited:,} of {rows:,} points visited", visited=now, rows=len(X))
    images = discs.after(now)
    note = _("the shaded area lies within eps of a core point") if images else ""
    chart = Chart(scene.figure(traces, title, note, images=images))
    return Board([chart], (), sentence, formula, tables, code=CODE, line=line)


def explain(
    scene: Scene[DBSCANFit], expansion: dbscan.Expansion, row: int, step: int
) -> tuple[str, int]:
    """The sentence for one visit, and the line of `CODE` at which the visit ends."""
    (name,) = row_names(scene.data, [row])
    names = {"name": name, "cluster": scene.name(expansion.labels[row])}
    if expansion.joined[row] > step:
        sentence = _(
            "Point {name} has too few neighbours. It is noise for now; a cluster may still reach it.",
            name=name,
        )
        return sentence, 2
    if not scene.fit.core[row]:
        sentence = _(
            "Point {name} is a border point: it is in cluster {cluster}, but has too few neighbours to extend it.",
            **names,
        )
        return sentence, 6
    starts = expansion.joined[row] == step
    sentence = _("Point {name} is core, so cluster {cluster} spreads to its neighbours.", **names)
    if starts:
        sentence = _("Point {name} is core, and starts cluster {cluster}.", **names)
    if len(rescued := np.flatnonzero((expansion.joined == step) & (expansion.visited < step))):
        sentence += " " + _(
            "These noise points become border points: {rows}.", rows=listing(scene, rescued)
        )
    return sentence, 4 if starts else 7
