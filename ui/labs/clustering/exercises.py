"""The clustering lab's printable exercises."""

from dataclasses import replace
from typing import Any

from algorithms.text import N_, _
from ui.charts.board import Table
from ui.labs.clustering.figures import agnes_replay, kmeans_replay
from ui.labs.clustering.scene import Scene
from ui.teaching.exercises import Exercise, Question, Sheet, data_table


def kmeans_sheet(scene: Scene[Any]) -> Sheet:
    data, (start, *steps) = scene.data, kmeans_replay.replay(scene)
    task = _(
        "Run K-Means with k = 2 and Euclidean distance, until no point changes cluster. Start from points 1 and 2: "
        "{centroids}. Give distances to two decimals.",
        centroids=start.formula,
    )
    assign = _("Find each point's distance to each centroid, its cluster, and the SSE.")
    move = _("Move each centroid to the mean of its points.")
    questions = [
        Question(move, step.tables, step.formula)
        if index % 2
        else Question(assign, step.tables, f"{step.formula}\n{step.sentence}", given=2)
        for index, step in enumerate(steps)
    ]
    return Sheet(task, data_table(data), questions, data)


def agnes_sheet(scene: Scene[Any]) -> Sheet:
    data, (__, *merges, __) = scene.data, agnes_replay.replay(scene)
    task = _(
        "Run AGNES with Manhattan distance, |Δx1| + |Δx2|, and complete linkage: two clusters are as far apart as "
        "their farthest points. List clusters in the order of their first points."
    )
    first = _("Find the distances between the points. Which two merge, and at what height?")
    later = _("Find the distances between the clusters. Which two merge, and at what height?")
    questions = [
        Question(
            later if index else first,
            [replace(step.tables[0], title="")],
            f"{step.sentence}\n{step.formula}",
            given=int(not index),
            secret_header=bool(index),
        )
        for index, step in enumerate(merges)
    ]
    # The rows of a table before a merge, with its first column, are the clusters at that time.
    header, rows = merges[-1].tables[0].header, merges[-1].tables[0].rows
    cut = Table([_("Cluster"), _("Its points")], [["0", header[1]], ["1", rows[0][0]]])
    questions.append(Question(_("Cut the tree into two clusters."), [cut]))
    return Sheet(task, data_table(data), questions, data)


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
}
