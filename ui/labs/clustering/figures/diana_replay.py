"""DIANA split by split."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import pdist, squareform

from algorithms.clustering import diana
from algorithms.clustering.family import SCIPY_METRIC
from algorithms.clustering.tree import TreeFit
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import MAX_FRAMES, Board, Table, number, thin
from ui.charts.marks import INK, key
from ui.charts.view import row_names
from ui.labs.clustering.figures.tree_replay import Stages, result
from ui.labs.clustering.scene import BY_HAND_ROWS, Scene

CODE = (
    "clusters = [set(X)]",
    "while len(clusters) < k:",
    "    rest = max(clusters, key=diameter)",
    "    splinter = {take_farthest(rest)}",
    "    while best_gain(rest, splinter) > 0:",
    "        splinter.add(take_best(rest, splinter))",
    "    clusters.append(splinter)",
    "return clusters",
)


def replay(scene: Scene[TreeFit]) -> Iterator[Board]:
    stages, metric = Stages(scene), SCIPY_METRIC[scene.fit.metric]
    splits = list(range(stages.count - 2, stages.kept - 1, -1))
    # A split takes a step for each row that leaves, and one to stop.
    leavers = {merge: int(stages.sizes[stages.children[merge, 0]]) for merge in splits}
    steps = [(merge, move) for merge in splits for move in range(leavers[merge] + 1)]
    # The first splits always show their first and last steps.
    chosen = {(merge, move) for merge in splits[:15] for move in (0, leavers[merge])}
    chosen |= {steps[each] for each in thin(len(steps), MAX_FRAMES - 32)}
    for merge in sorted({merge for merge, __ in chosen}, reverse=True):
        tops = stages.tops(merge + 1)
        members, gone = np.flatnonzero(tops == stages.count + merge), list[int]()
        moves = diana.splinter(squareform(pdist(stages.points[members], metric)))
        for move, (row, to_rest, to_splinter) in enumerate(moves):
            if (merge, move) in chosen:
                yield splinter_frame(stages, merge, tops, members, gone, row, to_rest, to_splinter)
            gone = [*gone, row] if row is not None else gone
    yield result(stages, [], CODE)


def splinter_frame(
    stages: Stages,
    merge: int,
    tops: Array,
    members: Array,
    gone: list[int],
    row: int | None,
    to_rest: Array,
    to_splinter: Array,
) -> Board:
    staying = np.setdiff1d(np.arange(len(members)), gone)
    best = int(staying[(to_rest - to_splinter)[staying].argmax()]) if row is None else row
    names = row_names(stages.scene.data, stages.rows[members[[best, *staying[:BY_HAND_ROWS]]]])
    near, far = to_splinter[best], to_rest[best]
    formula = _("Point {name}: mean distance to the rest − to the splinter group", name=names[0])
    formula += (
        f"\n= {number(far)} − {number(near)} = {number(far - near)} {'≤' if row is None else '>'} 0"
    )
    if not gone:
        sentence = _(
            "The widest cluster, of diameter {width}, splits next. Point {name} is farthest from the others, "
            "and starts the splinter group.",
            width=number(stages.tree[merge, 2]),
            name=names[0],
        )
        formula = _("Point {name}: mean distance to the rest", name=names[0])
        formula += f"\n= {number(far * (len(members) - 1), 5)} / {len(members) - 1} = {number(far)}"
    elif row is None:
        sentence = _(
            "No other point is nearer to the splinter group than to the rest, so the split is done."
        )
    else:
        sentence = _(
            "Point {name} moves next: it is nearer to the splinter group than to the rest, by the widest margin.",
            name=names[0],
        )
    tables = []
    if stages.count <= BY_HAND_ROWS:
        columns = (to_rest, to_splinter, to_rest - to_splinter) if gone else (to_rest,)
        rows = [
            [name, *(number(each[at], 3) for each in columns)]
            for name, at in zip(names[1:], staying, strict=True)
        ]
        header = [_("Row"), _("To the rest"), _("To the splinter"), _("Gain")][: len(columns) + 1]
        marked = [] if row is None else [(staying.tolist().index(row), len(columns))]
        tables = [Table(header, rows, marked, _("Mean distances"))]
    leaving = members[gone if row is None else [*gone, row]]
    tops = tops.copy()
    tops[members], tops[leaving] = stages.children[merge, ::-1]
    title = _("Split {n}", n=stages.count - 1 - merge)
    picture = stages.picture(tops, title, key(_("Splinter group"), INK, "diamond"), active=leaving)
    tree = stages.dendrogram(np.arange(merge, stages.count - 1), merge, tables)
    line = 3 if not gone else 6 if row is None else 5
    return Board([picture, tree], (), sentence, formula, tables, code=CODE, line=line)
