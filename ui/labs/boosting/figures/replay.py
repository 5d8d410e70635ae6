"""AdaBoost step by step: a learner and its mistakes, then its vote weight, then the new weights."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.boosting.adaboost import Round, Samme
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table, number
from ui.charts.marks import INK, PAPER, key, ring_dots
from ui.charts.view import NAMED_ROWS, row_names
from ui.labs.boosting.figures import arithmetic
from ui.labs.boosting.figures.rounds import coarser, dot_sizes, drawn_training, shown_rounds
from ui.labs.boosting.figures.rows import rounds
from ui.labs.boosting.scene import Boosted
from ui.prediction.figures.boundary import boundary, pixel_rows, places, target_dots

LARGE_LOSS = 0.6  # of the round's largest
# The lines of each variant that fit the learner, give it its vote and reweight the points.
LINES = 3, 4, 5
CODE = {
    "samme": (
        "w = ones(n) / n",
        "for t in range(n_estimators):",
        "    h = fit(X, y, weights=w)",
        "    error = sum(w[h(X) != y])",
        "    alpha = rate * (log((1 - error) / error) + log(K - 1))",
        "    w[h(X) != y] *= exp(alpha); w /= sum(w)",
        "# Predict the class with the largest sum of alpha.",
    ),
    "samme-r": (
        "w = ones(n) / n",
        "for t in range(n_estimators):",
        "    h = fit(X, y, weights=w)",
        "    p = h.predict_proba(X)",
        "    vote = (K - 1) * (log(p) - mean(log(p)))",
        "    w *= exp(-rate * vote[y] / (K - 1)); w /= sum(w)",
        "# Predict the class with the largest sum of votes.",
    ),
    "r2": (
        "w = ones(n) / n",
        "for t in range(n_estimators):",
        "    h = fit(draw(X, y, chances=w)); L = loss(h(X), y)",
        "    error = sum(w * L)",
        "    beta = error / (1 - error); alpha = -rate * log(beta)",
        "    w *= beta ** (rate * (1 - L)); w /= sum(w)",
        "# Predict the median, weighted by alpha.",
    ),
}


def weights_chart(
    scene: Boosted, weights: Array, losses: Array, output: Array, title: str
) -> Chart:
    """The training rows, with areas in proportion to their weights, over one learner's picture."""
    drawn, rows = drawn_training(scene)
    sizes = dot_sizes(scene, weights[rows] * len(weights))
    missed = losses[rows] > LARGE_LOSS * losses.max()
    edge = {"line": {"color": PAPER, "width": 0.5}} if scene.n_classes else {}
    points = [
        target_dots(scene, drawn, size=sizes, **edge),
        ring_dots(places(scene)[drawn][missed], size=sizes[missed] + 5, width=1),
        key(_("Mistake") if scene.n_classes else _("Large error"), INK, "circle-open"),
    ]
    note = _("area shows weight")
    return Chart(boundary(scene.as_fitted, note, title=title, output=output, points=points))


def weights_table(scene: Boosted, step: Round, updated: bool) -> list[Table]:
    data, train, model = scene.data, scene.data.train, scene.model
    if len(train) > NAMED_ROWS:
        return []
    guesses = step.learner.predict(model.inputs(data.X[train]))
    guesses = model.seen[guesses.argmax(axis=1)] if scene.n_classes else guesses
    after: Any = [None] * len(train)
    if updated and step.updated is not None:
        after = step.updated / step.updated.sum()
    cells = zip(row_names(data, train), scene.y[train], guesses, step.weights, after, strict=True)
    lines = [
        [n, scene.label(y), scene.label(h), number(w), number(new)] for n, y, h, w, new in cells
    ]
    wrong = np.flatnonzero(step.losses).tolist() if scene.n_classes else []
    header = [_("Row"), "y", "h(x)", _("Weight"), _("New weight")]
    return [Table(header, lines, [(row, 4 if updated else 3) for row in wrong])]


def replay(scene: Boosted) -> Iterator[Board]:
    model, scene, code = scene.model, coarser(scene), CODE[scene.algorithm.name]
    grid = model.inputs(pixel_rows(scene))
    for shown, step in zip(shown_rounds(scene), rounds(scene), strict=True):
        if not shown:
            continue
        own = model.widen(step.learner.predict(grid))
        if isinstance(model, Samme):  # its learners only name a class, however sure they are
            own = model.vote(1.0, own)
        title = _("The learner of round {round}", round=shown.index + 1)
        before = after = weights_chart(scene, step.weights, step.losses, own, title)
        if step.updated is not None:
            title = _("The weights after round {round}", round=shown.index + 1)
            after = weights_chart(scene, step.updated / step.updated.sum(), step.losses, own, title)
        old, new = (weights_table(scene, step, updated) for updated in (False, True))
        steps = [
            Board([before, shown.before], (), *arithmetic.learning(scene, step), old),
            Board([before, shown.after], (), *arithmetic.voting(scene, step), old),
            Board([after, shown.after], (), *arithmetic.reweighting(scene, step), new),
        ]
        yield from shown.frames(steps, code, LINES)
