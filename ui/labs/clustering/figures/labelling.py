"""Labelling a dataset from one true label for each cluster."""

from typing import Any

import numpy as np

from algorithms.clustering.family import NOISE
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, percent
from ui.charts.marks import GREY, INK, SUGGESTED, dots, key
from ui.charts.view import row_dots
from ui.labs.clustering import measures
from ui.labs.clustering.scene import Scene

DRAWS, MOST_LABELS = 10, 200


def central_rows(X: Array, labels: Array) -> Array:
    """For each cluster, its row nearest to its mean."""
    groups = (np.flatnonzero(labels == each) for each in range(labels.max() + 1))
    return np.array(
        [
            rows[np.square(X[rows] - X[rows].mean(axis=0)).sum(axis=1).argmin()]
            for rows in groups
            if len(rows)
        ]
    )


def accuracy_by_chance(X: Array, truth: Array, count: int) -> float:
    """Label `count` random rows, and give every row the label of the nearest of them."""
    random = np.random.default_rng(0)
    draws = (random.choice(len(X), count, replace=False) for __ in range(DRAWS))
    right = [truth[rows][measures.nearest(X[rows], X, "euclidean")[1]] == truth for rows in draws]
    return float(np.mean(right))


def labelling_board(scene: Scene[Any]) -> Board:
    assert scene.truth is not None
    known = scene.truth >= 0  # a row with no true label can be neither asked about nor scored
    X, truth, labels = scene.data.X[known], scene.truth[known], scene.fit.labels[known]
    if labels.max() == NOISE or scene.fit.count > MOST_LABELS:
        sentence = _("This needs true labels, and from 1 to {most} clusters.", most=MOST_LABELS)
        return Board(sentence=sentence)
    asked = central_rows(X, labels)
    given = np.zeros(scene.fit.count, truth.dtype)
    given[labels[asked]] = truth[asked]
    right = (given[scene.fit.labels] == scene.truth) & (scene.fit.labels != NOISE)
    numbers = [
        (_("Labels asked for"), _("{few:,} of {total:,}", few=len(asked), total=len(X))),
        (_("Accuracy from central points"), percent(float(right[known].mean()))),
        (_("Accuracy from random points"), percent(accuracy_by_chance(X, truth, len(asked)))),
    ]
    rows, wrong = scene.view.rows, known & ~right
    traces = [
        row_dots(scene.data, scene.view, {"color": GREY, "opacity": 0.4}, right[rows]),
        row_dots(scene.data, scene.view, {"color": SUGGESTED, "symbol": "x"}, wrong[rows]),
        dots(scene.view.project(X[asked]), {"color": INK, "symbol": "diamond", "size": 11}),
        key(_("Asked"), INK, "diamond"),
        key(_("Right"), GREY),
        key(_("Wrong or unlabelled"), SUGGESTED, "x"),
    ]
    sentence = _(
        "Each cluster takes the label of its most central point. For comparison, the same number of "
        "random points are labelled, and every point takes the nearest label (averaged over "
        "{draws} draws).",
        draws=DRAWS,
    )
    chart = Chart(scene.figure(traces, _("One label for each cluster")))
    return Board([chart], numbers, sentence, height=440)
