"""AGNES merge by merge, and DIANA split by split."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from algorithms.clustering import diana
from algorithms.clustering.density import components
from algorithms.clustering.family import SCIPY_METRIC
from algorithms.clustering.tree import TreeFit
from algorithms.sampling import sample_rows
from algorithms.text import _
from algorithms.work import Array
from ui.figures.board import MAX_FRAMES, Board, Chart, Table, number, thin, vector
from ui.figures.clustering.dendrogram import layout_for, tree_figure
from ui.figures.clustering.scene import BY_HAND_ROWS, Scene
from ui.figures.marks import INK, PALETTE, Trace, colour, colours, key, sketch, strokes
from ui.figures.view import row_dots, row_names

MATRIX_CLUSTERS = 10
MATRIX_ROWS = 2_000
SUMMARY = {"single": "min", "complete": "max", "average": "mean"}  # of the distances between rows


class Stages:
    """The clusters of a tree after any number of its merges, with steady colours."""

    def __init__(self, scene: Scene[TreeFit]) -> None:
        self.scene, self.tree = scene, scene.fit.tree
        self.count = len(self.tree) + 1
        self.rows = sample_rows(len(scene.data.X), self.count)
        self.points = scene.data.X[self.rows]
        self.children = self.tree[:, :2].astype(int)
        self.sizes = np.concatenate([np.ones(self.count), self.tree[:, 3]]).astype(int)
        self.kept = self.count - scene.fit.count  # merges that the result keeps
        # The result's clusters have their own colours. Elsewhere the larger part keeps the colour.
        self.paints = scene.paints[scene.fit.node_labels]
        larger = self.sizes[self.children].argmax(axis=1)
        for merge in range(self.kept, self.count - 1):
            self.paints[self.count + merge] = self.paints[self.children[merge, larger[merge]]]
        spare = [each for each in range(len(PALETTE)) if each not in scene.paints] or [0]
        for turn, merge in enumerate(reversed(range(self.kept))):
            self.paints[self.children[merge]] = spare[turn % len(spare)]
            self.paints[self.children[merge, larger[merge]]] = self.paints[self.count + merge]
        self.paints[self.children[: self.kept][self.children[: self.kept] < self.count]] = -1

    def tops(self, merges: int) -> Array:
        """Each fitted row's highest node after so many merges."""
        nodes = np.arange(self.count + merges)
        groups = components(
            len(nodes), self.children[:merges].ravel(), np.repeat(nodes[self.count :], 2)
        )
        highest = np.zeros(len(nodes), dtype=int)
        np.maximum.at(highest, groups, nodes)
        return highest[groups[: self.count]]

    def name(self, members: Array) -> str:
        if len(members) > 6:
            return _("{n:,} rows", n=len(members))
        names = row_names(self.scene.data, self.rows[members])
        return "{" + ",".join(name[:10] for name in names) + "}"

    def picture(self, tops: Array, title: str, *marks: Trace, active: Array | None = None) -> Chart:
        """Rows in the colours of their nodes. `active` ones are diamonds."""
        scene, total = self.scene, len(self.scene.data.X)
        paints, symbols = np.full(total, -1), np.zeros(total, dtype=np.uint8)
        paints[self.rows] = self.paints[tops]
        if active is not None:
            symbols[self.rows[active]] = 2
        elif len(np.unique(tops)) == scene.fit.count:
            paints = scene.paints[scene.fit.labels]
        drawn, size = scene.view.rows, scene.view.marker_size()
        marker = {"symbol": symbols[drawn], "size": (size + symbols[drawn] * 2).astype(np.uint8)}
        points = row_dots(
            scene.data, scene.view, colours(paints[drawn]) | marker | {"line": {"width": 0}}
        )
        return Chart(scene.figure([points, *marks], title), 1.1)

    def dendrogram(self, shown: Array, current: int | None) -> Chart:
        layout = layout_for(self.scene)
        bold = sketch(layout.links[layout.merges == current], INK, 4)
        whole = sketch(layout.links, colour(-1, 0.5), 1)
        visible = np.isin(layout.merges, shown)
        return Chart(
            tree_figure(
                self.scene, self.paints.__getitem__, visible, (whole, bold), cut=current is None
            )
        )


def agnes_replay(scene: Scene[TreeFit]) -> Iterator[Board]:
    stages = Stages(scene)
    # The last merges decide the result, so those are the ones kept whole.
    late = {stages.kept - 1 - each for each in thin(stages.kept, MAX_FRAMES - 12)}
    tops = stages.tops(0)
    yield Board(
        [stages.picture(tops, _("Every row alone")), stages.dendrogram(np.arange(0), -1)],
        sentence=_(
            "Every row starts as a cluster of its own. Each step merges the two closest clusters."
        ),
        formula=_("Clusters: {n:,}", n=stages.count),
        tables=matrix(stages, tops),
    )
    for merge in sorted({*range(min(10, stages.kept)), *late}):
        before = stages.tops(merge)
        left, right = (np.flatnonzero(before == node) for node in stages.children[merge])
        ends, formula = linkage_working(stages, left, right, stages.tree[merge, 2])
        marks = (
            strokes(scene.view.project(ends)[None], INK, 3),
            key(_("Being merged"), INK, "diamond"),
        )
        title = _("Clusters: {n:,}", n=stages.count - merge - 1)
        picture = stages.picture(stages.tops(merge + 1), title, *marks, active=np.r_[left, right])
        yield Board(
            [picture, stages.dendrogram(np.arange(merge + 1), merge)],
            sentence=_(
                "A = {a} and B = {b} are the closest clusters, so they merge at height {height}.",
                a=stages.name(left),
                b=stages.name(right),
                height=number(stages.tree[merge, 2]),
            ),
            formula=formula,
            tables=matrix(stages, before, stages.children[merge]),
        )
    yield result(stages, np.arange(stages.count - 1), matrix(stages, stages.tops(stages.kept)))


def result(stages: Stages, shown: Array, tables: list[Table]) -> Board:
    picture = stages.picture(stages.tops(stages.kept), _("Clusters"), *stages.scene.legend())
    return Board(
        [picture, stages.dendrogram(shown, None)],
        sentence=_(
            "This is the result. The replay stops at the cut, so change k to see more or fewer steps."
        ),
        formula=_("Clusters: {n:,}", n=stages.scene.fit.count),
        tables=tables,
    )


def linkage_working(stages: Stages, left: Array, right: Array, height: float) -> tuple[Array, str]:
    """The two points between which the linkage measures, and its formula."""
    A, B, linkage = stages.points[left], stages.points[right], stages.scene.params["linkage"]
    centres, a, b = np.array([A.mean(axis=0), B.mean(axis=0)]), len(A), len(B)
    if linkage == "ward":
        apart = number(float(np.linalg.norm(centres[0] - centres[1])))
        return centres, (
            f"d(A, B) = √(2·ΔSSE) = √[2·|A|·|B| / (|A| + |B|)] · ‖mean A − mean B‖\n"
            f"= √[2·{a}·{b} / {a + b}] · ‖{vector(centres[0])} − {vector(centres[1])}‖\n"
            f"= {number((2 * a * b / (a + b)) ** 0.5)} · {apart} = {number(height)}"
        )
    word = SUMMARY[linkage]
    terms = _("{n:,} distances", n=a * b)
    if a * b <= 1_000_000:
        table = cdist(A, B, SCIPY_METRIC[stages.scene.fit.metric])
        terms = ", ".join(map(number, table.ravel())) if a * b <= 12 else terms
        if linkage != "average":
            i, j = np.unravel_index(
                table.argmin() if linkage == "single" else table.argmax(), table.shape
            )
            centres = np.array([A[i], B[j]])
    return (
        centres,
        f"d(A, B) = {word} {{d(a, b) : a ∈ A, b ∈ B}}\n= {word}({terms}) = {number(height)}",
    )


def matrix(stages: Stages, tops: Array, pair: Array | None = None) -> list[Table]:
    """The distances between clusters, once they are few enough to read."""
    nodes = list(dict.fromkeys(tops.tolist()))
    most = BY_HAND_ROWS if stages.count <= BY_HAND_ROWS else MATRIX_CLUSTERS
    if not 1 < len(nodes) <= most or stages.count > MATRIX_ROWS:
        return []
    members = [np.flatnonzero(tops == node) for node in nodes]
    linkage = stages.scene.params["linkage"]

    def between(i: int, j: int) -> str:
        A, B = stages.points[members[i]], stages.points[members[j]]
        if linkage == "ward":
            weight = (2 * len(A) * len(B) / (len(A) + len(B))) ** 0.5
            return number(weight * float(np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))), 3)
        table = cdist(A, B, SCIPY_METRIC[stages.scene.fit.metric])
        return number(getattr(table, SUMMARY[linkage])(), 3)

    names = [stages.name(each).strip("{}") for each in members]
    rows = [
        [name, *(between(i, j) if j < i else "" for j in range(len(nodes) - 1))]
        for i, name in enumerate(names)
    ]
    places = [] if pair is None else sorted(map(nodes.index, pair))
    marked = [(places[1] - 1, places[0] + 1)] if places else []
    title = _("Distances before this merge") if places else _("Distances between clusters")
    return [Table(["", *names[:-1]], rows[1:], marked, title)]


def diana_replay(scene: Scene[TreeFit]) -> Iterator[Board]:
    stages, metric = Stages(scene), SCIPY_METRIC[scene.fit.metric]
    splits = list(range(stages.count - 2, stages.kept - 1, -1))
    # A split takes a step for each row that leaves, and one to stop.
    steps = [
        (merge, move)
        for merge in splits
        for move in range(stages.sizes[stages.children[merge, 0]] + 1)
    ]
    stops = {(merge, int(stages.sizes[stages.children[merge, 0]])) for merge in splits[:15]}
    chosen = (
        {steps[each] for each in thin(len(steps), MAX_FRAMES - 32)}
        | stops
        | {(m, 0) for m in splits[:15]}
    )
    for merge in sorted({merge for merge, __ in chosen}, reverse=True):
        tops = stages.tops(merge + 1)
        members, gone = np.flatnonzero(tops == stages.count + merge), list[int]()
        moves = diana.splinter(squareform(pdist(stages.points[members], metric)))
        for move, (row, to_rest, to_splinter) in enumerate(moves):
            if (merge, move) in chosen:
                yield splinter_frame(stages, merge, tops, members, gone, row, to_rest, to_splinter)
            gone = [*gone, row] if row is not None else gone
    yield result(stages, np.arange(stages.count - 1), [])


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
    formula = _("Row {name}: mean distance to the rest − to the splinter group", name=names[0])
    formula += (
        f"\n= {number(far)} − {number(near)} = {number(far - near)} {'≤' if row is None else '>'} 0"
    )
    if not gone:
        sentence = _(
            "The widest cluster, of diameter {width}, splits next. Row {name} is farthest from the others, "
            "and starts the splinter group.",
            width=number(stages.tree[merge, 2]),
            name=names[0],
        )
        formula = _("Row {name}: mean distance to the rest", name=names[0])
        formula += f"\n= {number(far * (len(members) - 1), 5)} / {len(members) - 1} = {number(far)}"
    elif row is None:
        sentence = _(
            "No other row is nearer to the splinter group than to the rest, so the split is done."
        )
    else:
        sentence = _(
            "Row {name} gains most by leaving, so it joins the splinter group.", name=names[0]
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
    tree = stages.dendrogram(np.arange(merge, stages.count - 1), merge)
    return Board([picture, tree], sentence=sentence, formula=formula, tables=tables)
