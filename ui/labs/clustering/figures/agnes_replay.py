"""AGNES merge by merge."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from algorithms.clustering.agnes import height_scale
from algorithms.clustering.family import SCIPY_METRIC
from algorithms.clustering.tree import TreeFit
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import MAX_FRAMES, Board, Table, number, thin, vector
from ui.charts.marks import INK, key, strokes
from ui.charts.text import first_few
from ui.labs.clustering.figures.tree_replay import Stages, result
from ui.labs.clustering.scene import BY_HAND_ROWS, Scene

MATRIX_CLUSTERS = 10
MATRIX_ROWS = 2_000
SUMMARY = {"single": "min", "complete": "max", "average": "mean"}  # of the distances between rows
CODE = (
    "clusters = [{x} for x in X]",
    "while len(clusters) > k:",
    "    A, B = closest_pair(clusters, linkage)",
    "    clusters = without(clusters, A, B) + [A | B]",
    "return clusters",
)


def replay(scene: Scene[TreeFit]) -> Iterator[Board]:
    stages = Stages(scene)
    # The last merges decide the result, so none of them is skipped.
    late = {stages.kept - 1 - each for each in thin(stages.kept, MAX_FRAMES - 12)}
    tops = stages.tops(0)
    tables = matrix(stages, tops)
    yield Board(
        [stages.picture(tops, _("Every point alone")), stages.dendrogram(np.arange(0), -1, tables)],
        sentence=_(
            "Every point starts as a cluster of its own. Each step merges the two closest clusters."
        ),
        formula=_("Clusters: {n:,}", n=stages.count),
        tables=tables,
        code=CODE,
        line=0,
    )
    for merge in sorted({*range(min(10, stages.kept)), *late}):
        before = stages.tops(merge)
        left, right = (np.flatnonzero(before == node) for node in stages.children[merge])
        ends, formula = linkage_arithmetic(stages, left, right, stages.tree[merge, 2])
        marks = (
            strokes(scene.view.project(ends)[None], INK, 3),
            key(_("Being merged"), INK, "diamond"),
        )
        title = _("Clusters: {n:,}", n=stages.count - merge - 1)
        picture = stages.picture(stages.tops(merge + 1), title, *marks, active=np.r_[left, right])
        tables = matrix(stages, before, stages.children[merge])
        yield Board(
            [picture, stages.dendrogram(np.arange(merge + 1), merge, tables)],
            sentence=_(
                "A = {a} and B = {b} are the closest clusters, so they merge at height {height}.",
                a=stages.name(left),
                b=stages.name(right),
                height=number(stages.tree[merge, 2]),
            ),
            formula=formula,
            tables=tables,
            code=CODE,
            line=3,
        )
    yield result(stages, matrix(stages, stages.tops(stages.kept)), CODE)


def linkage_arithmetic(
    stages: Stages, left: Array, right: Array, height: float
) -> tuple[Array, str]:
    """The two points between which the linkage measures, and its formula."""
    A, B, linkage = stages.points[left], stages.points[right], stages.scene.params["linkage"]
    centres, a, b = np.array([A.mean(axis=0), B.mean(axis=0)]), len(A), len(B)
    if linkage == "ward":
        apart = number(float(np.linalg.norm(centres[0] - centres[1])))
        scale = height_scale(stages.scene.data.X, linkage)
        lines = [
            _("d(A, B) = √(2·ΔSSE) = √[2·|A|·|B| / (|A| + |B|)] · ‖mean A − mean B‖"),
            f"= √[2·{a}·{b} / {a + b}] · ‖{vector(centres[0])} − {vector(centres[1])}‖",
            f"= {number((2 * a * b / (a + b)) ** 0.5)} · {apart} = {number(height / scale)}",
        ]
        if scale > 1:
            values = {"scale": number(scale), "height": number(height)}
            lines.append(_("× {scale} for all points = {height}", **values))
        return centres, "\n".join(lines)
    word = SUMMARY[linkage]
    terms = _("{n:,} distances", n=a * b)
    if a * b <= 1_000_000:
        table = cdist(A, B, SCIPY_METRIC[stages.scene.fit.metric])
        terms = ", ".join(map(number, table.ravel())) if a * b <= 12 else terms
        if linkage != "average":
            deciding = table.argmin() if linkage == "single" else table.argmax()
            centres = np.array([A[deciding // b], B[deciding % b]])
    formula = f"d(A, B) = {word} {{d(a, b) : a ∈ A, b ∈ B}}\n= {word}({terms}) = {number(height)}"
    return centres, formula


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
    if stages.count > BY_HAND_ROWS:
        names = [first_few(name.split(","), 2, ",") for name in names]
    rows = [
        [name, *(between(i, j) if j < i else "" for j in range(len(nodes) - 1))]
        for i, name in enumerate(names)
    ]
    places = [] if pair is None else sorted(map(nodes.index, pair))
    marked = [(places[1] - 1, places[0] + 1)] if places else []
    title = _("Distances before this merge") if places else _("Distances between clusters")
    return [Table(["", *names[:-1]], rows[1:], marked, title)]
