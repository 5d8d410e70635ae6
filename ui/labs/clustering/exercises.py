"""The clustering lab's exercises."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from algorithms.clustering.dbscan import within_eps
from algorithms.clustering.family import NOISE
from algorithms.text import N_, _
from algorithms.work import Array
from datasets.builtin import practice
from ui.charts.board import Board, number, vector
from ui.labs.clustering import measures
from ui.labs.clustering.figures import agnes_replay, kmeans_replay
from ui.labs.clustering.figures.kmeans_arithmetic import Step
from ui.labs.clustering.scene import Scene
from ui.teaching.exercise_answers import Amount, Members, Pick, Point, amount
from ui.teaching.exercises import Cell, Exercise, Grid, Question, Sheet, data_table, grid_of


def assigning(X: Array, board: Board, step: Step, index: int) -> Question:
    distances = cdist(X, step.centres)
    clusters = {str(each): str(each) for each in range(len(step.centres))}

    def cells(row: int, texts: Sequence[str]) -> list[Cell]:
        pairs = zip(texts[2:-1], distances[row], strict=True)
        found = (Amount(text, index, float(value)) for text, value in pairs)
        return [*texts[:2], *found, Pick(texts[-1], index, clusters)]

    # The task allows squaring distances that were rounded to two decimals.
    sse = amount(number(step.sse, 6), index, 0.01 * distances.min(axis=1).sum())
    return Question(
        _("Find each point's distance to each centroid, its cluster, and the SSE."),
        [grid_of(board.tables[0], cells), Grid([_("SSE")], [[sse]])],
        f"{board.formula}\n{board.sentence}",
    )


def moving(board: Board, step: Step, index: int) -> Question:
    def cells(row: int, texts: Sequence[str]) -> list[Cell]:
        centre = step.centres[row].tolist()
        return [texts[0], Members(texts[1], index), Point(texts[2], index, centre)]

    ask = _("Move each centroid to the mean of its points.")
    return Question(ask, [grid_of(board.tables[0], cells)], board.formula)


def kmeans_sheet(scene: Scene[Any]) -> Sheet:
    data, (start, *boards) = scene.data, kmeans_replay.replay(scene)
    task = _(
        "Run K-Means with k = 2 and Euclidean distance, until no point changes cluster. Start from points 1 and 2: "
        "{centroids}. Two decimals are enough for the distances.",
        centroids=start.formula,
    )
    steps = kmeans_replay.steps(data.X, scene.fit.start, scene.params["max_iter"], False)[1:]
    questions = [
        moving(board, step, index) if step.kind == "move" else assigning(data.X, board, step, index)
        for index, (board, step) in enumerate(zip(boards, steps, strict=True), 1)
    ]
    return Sheet(task, data_table(data), questions, data)


def merging(ask: str, board: Board, index: int) -> Question:
    """After the first merge, the student also names the rows and columns."""
    (table,) = board.tables
    ((down, across),) = table.marked

    def name(text: str) -> Cell:
        return Members(text, index) if text and index > 1 else text

    rows = [
        [name(first), *(amount(each, index) if each else "" for each in rest)]
        for first, *rest in table.rows
    ]
    merged = ",".join(sorted(f"{table.header[across]},{table.rows[down][0]}".split(",")))
    found = [Members(merged, index), amount(table.rows[down][across], index)]
    grids = [
        Grid(list(map(name, table.header)), rows, table.marked),
        Grid([_("Points of the new cluster"), _("Height")], [found]),
    ]
    return Question(ask, grids, f"{board.sentence}\n{board.formula}")


def agnes_sheet(scene: Scene[Any]) -> Sheet:
    data, (__, *merges, __) = scene.data, agnes_replay.replay(scene)
    task = _(
        "Run AGNES with Manhattan distance, |Δx1| + |Δx2|, and complete linkage: two clusters are as far apart as "
        "their farthest points. List clusters in the order of their first points."
    )
    first = _("Find the distances between the points. Which two merge, and at what height?")
    later = _("Find the distances between the clusters. Which two merge, and at what height?")
    questions = [
        merging(later if index > 1 else first, board, index)
        for index, board in enumerate(merges, 1)
    ]
    # The rows of a table before a merge, with its first column, are the clusters at that time.
    last = merges[-1].tables[0]
    cut = clusters_grid([last.header[1], last.rows[0][0]], len(merges) - 1)
    questions.append(Question(_("Cut the tree into two clusters."), [cut]))
    return Sheet(task, data_table(data), questions, data)


def clusters_grid(members: Sequence[str], step: int) -> Grid:
    rows: list[list[Cell]] = [[str(at), Members(each, step)] for at, each in enumerate(members)]
    return Grid([_("Cluster"), _("Its points")], rows, any_order=True)


def listed(rows: Array) -> str:
    return ", ".join(str(row + 1) for row in sorted(rows))


def dbscan_sheet(scene: Scene[Any]) -> Sheet:
    X, fit, eps = scene.data.X, scene.fit, scene.params["eps"]
    walk, end = measures.expansion(X, **scene.params), len(X) + 1
    task = _(
        "Run DBSCAN with Manhattan distance, |Δx1| + |Δx2|, eps = {eps:g} and MinPts = {min_pts}. A point's "
        "neighbours are the points within eps of it, itself included.",
        eps=eps,
        min_pts=scene.params["min_pts"],
    )
    roles = {"core": _("Core"), "border": _("Border"), "noise": _("Noise")}
    neighbours: list[list[Cell]] = []
    kinds: list[list[Cell]] = []
    for row, point in enumerate(X):
        near, visit = within_eps(X, row, eps, fit.metric)[0], int(walk.visited[row])
        found = Members(listed(near), visit), amount(str(len(near)), visit)
        neighbours.append([str(row + 1), vector(point), *found])
        if fit.labels[row] == NOISE:
            role = Pick(roles["noise"], visit, roles)
        else:
            settled = max(visit, int(walk.joined[row]))
            role = Pick(roles["core" if fit.core[row] else "border"], settled, roles)
        kinds.append([str(row + 1), role])
    clusters = [listed(np.flatnonzero(fit.labels == each)) for each in range(fit.count)]
    questions = [
        Question(
            _("List each point's neighbours, and count them."),
            [Grid([_("Row"), _("Point"), _("Its neighbours"), _("Count")], neighbours)],
        ),
        Question(
            _(
                "A core point has at least MinPts neighbours. A border point has fewer, but one of them is "
                "core. The rest are noise. Give each point's role."
            ),
            [Grid([_("Row"), _("Role")], kinds)],
        ),
        Question(
            _(
                "Core points that are neighbours share a cluster, with their border points. List the clusters."
            ),
            [clusters_grid(clusters, end)],
        ),
    ]
    return Sheet(task, data_table(scene.data), questions, scene.data)


EXERCISES = {
    "kmeans": Exercise(
        N_("K-Means by hand"),
        {"dataset": "practice-kmeans", "k": 2, "init": "rows", "start_rows": "1,2"},
        kmeans_sheet,
    ),
    "agnes": Exercise(
        N_("AGNES by hand"),
        {"dataset": "practice-agnes", "linkage": "complete", "metric": "manhattan", "k": 1},
        agnes_sheet,
    ),
    "dbscan": Exercise(
        N_("DBSCAN by hand"),
        {
            "dataset": "practice-dbscan",
            "metric": "manhattan",
            "min_pts": practice.MIN_PTS,
            "eps": practice.EPS,
        },
        dbscan_sheet,
    ),
}
