"""Bagging and a random forest step by step: a bootstrap sample, its tree, and the vote."""

from collections.abc import Iterator

import numpy as np

from algorithms.boosting.insight import out_of_bag
from algorithms.prediction.family import decide
from algorithms.prediction.metrics import error
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, number, percent
from ui.charts.marks import GREY, key
from ui.charts.text import clipped, first_few, term
from ui.charts.view import row_names
from ui.labs.boosting.figures.learners import tree_chart
from ui.labs.boosting.figures.rounds import (
    coarser,
    dot_sizes,
    drawn_training,
    no_output,
    shown_rounds,
)
from ui.labs.boosting.figures.votes import picked, row_ring
from ui.labs.boosting.scene import Boosted, draws_of
from ui.prediction.figures.boundary import boundary, pixel_rows, target_dots
from ui.prediction.figures.findings import joined
from ui.prediction.tree.figures.diagram import SMALL, empty_diagram

LINES = 2, 4, 5  # of the code, for the three steps of a round


def code_of(scene: Boosted) -> tuple[str, ...]:
    features = ", max_features" if scene.params["max_features"] != "all" else ""
    return (
        "trees = []",
        "for t in range(n_estimators):",
        "    drawn = choice(n, size=n, replace=True)",
        "    left_out = setdiff1d(range(n), drawn)",
        f"    trees.append(grow(X[drawn], y[drawn]{features}))",
        "    vote = mean([tree(x) for tree in trees])",
    )


def sample_chart(scene: Boosted, counts: Array, output: Array, title: str) -> Chart:
    """The training points, larger for each time that they were drawn, and hollow if left out."""
    drawn, rows = drawn_training(scene)
    taken, left = drawn.copy(), drawn.copy()
    taken[drawn], left[drawn] = counts[rows] > 0, counts[rows] == 0
    usual = dot_sizes(scene, np.ones(1))[0]
    points = [
        target_dots(scene, taken, size=dot_sizes(scene, counts[rows][counts[rows] > 0] * 0.7)),
        target_dots(scene, left, symbol="circle-open", size=usual, line={"width": 1.5}),
        key(_("Drawn"), GREY),
        key(_("Not drawn"), GREY, "circle-open"),
    ]
    note = _("larger points were drawn more often")
    output = output / 2 if scene.n_classes else output  # paler, so that hollow points stand out
    return Chart(boundary(scene.as_fitted, note, title=title, output=output, points=points))


def drawing(counts: Array) -> tuple[str, str]:
    total, left = len(counts), int(np.sum(counts == 0))
    sentence = _(
        "Draw {total:,} training points at random, with replacement. Some come up several times, "
        "and this sample leaves {left:,} out.",
        total=total,
        left=left,
    )
    expected = f"(1 − 1/{total})^{total} = {percent((1 - 1 / total) ** total)}"
    lines = [
        _("Left out: {working}", working=f"{left} / {total} = {percent(left / total)}"),
        _("Expected: {working}", working=expected),
    ]
    return sentence, "\n".join(lines)


def error_line(scene: Boosted, truth: Array, output: Array) -> str:
    """An error rate with its counts, or an RMSE."""
    if not len(truth):
        return "—"
    value = error(truth, decide(output), scene.n_classes)
    if not scene.n_classes:
        return f"RMSE = {number(value)}"
    return _(
        "{wrong:,} of {total:,} wrong = {rate}",
        wrong=round(value * len(truth)),
        total=len(truth),
        rate=percent(value),
    )


def growing(scene: Boosted, counts: Array, output: Array) -> tuple[str, str]:
    y, drawn = scene.y[scene.data.train], counts > 0
    sentence = joined(
        _("Grow a tree on the sample."),
        scene.params["max_features"] != "all"
        and _("Each split chooses among a few random features."),
        _("It has not seen the points that were left out, so they give it a fair test."),
    )
    lines = [
        _("Drawn: {working}", working=error_line(scene, y[drawn], output[drawn])),
        _("Left out: {working}", working=error_line(scene, y[~drawn], output[~drawn])),
    ]
    return sentence, "\n".join(lines)


def voting(scene: Boosted, row: int, votes: Array, unseen: tuple[Array, Array]) -> tuple[str, str]:
    """`votes` holds each tree's output for one row, and `unseen` an item of `out_of_bag`."""
    name, mean = row_names(scene.data, [row])[0], votes.mean(axis=0)
    if scene.n_classes:
        label = scene.label(scene.model.seen[mean.argmax()])
        tied = np.count_nonzero(np.isclose(mean, mean.max())) > 1
        sentence = joined(
            _("The trees vote by averaging their class probabilities."),
            _("For the ringed point, the vote is tied.")
            if tied
            else _("For the ringed point, class “{label}” leads.", label=label),
        )
        symbol, votes = f"P({clipped(label, 16)})", votes[:, mean.argmax()]
    else:
        sentence = _(
            "The prediction is the mean of the trees' answers, as here for the ringed point."
        )
        symbol = "ŷ"
    terms = first_few(map(term, votes), 6, " + ")
    working = f"{symbol} = ({terms}) / {len(votes)} = {number(votes.mean())}"
    rows, output = unseen
    truth = scene.y[scene.data.train[rows]]
    lines = [
        _("Row {name}: {working}", name=name, working=working),
        _("Out of bag: {working}", working=error_line(scene, truth, output)),
        _("Each point is then predicted only by the trees that left it out."),
    ]
    return sentence, "\n".join(lines)


def example_row(scene: Boosted) -> int:
    """The chosen row, or else one on which the trees disagree."""
    if (row := picked(scene)) is not None:
        return row
    rows = np.intersect1d(scene.judged, scene.view.rows)
    if not scene.n_classes or not len(rows):
        return int(next(iter(rows), scene.judged[0]))
    return int(rows[np.abs(scene.output[rows].max(axis=1) - 0.7).argmin()])


def ringed(scene: Boosted, chart: Chart, row: int) -> Chart:
    traces = chart.figure["data"]
    kind = next(each["type"] for each in traces if "customdata" in each)
    ring = row_ring(scene, row) | {"type": kind, "showlegend": False}
    return Chart(chart.figure | {"data": [*traces, ring]})


def bagging_replay(scene: Boosted) -> Iterator[Board]:
    model, scene, code = scene.model, coarser(scene), code_of(scene)
    draws, row, X = draws_of(scene), example_row(scene), scene.data.X[scene.data.train]
    grid, training, example = map(model.inputs, (pixel_rows(scene), X, scene.data.X[[row]]))
    votes = np.concatenate([model.votes(example, index) for index in range(scene.stage)])
    for shown, counts, unseen in zip(
        shown_rounds(scene), draws, out_of_bag(model, X, draws), strict=True
    ):
        if not shown:
            continue
        index = shown.index
        own, outputs = (model.widen(model.votes(rows, index)) for rows in (grid, training))
        sample = sample_chart(
            scene, counts, no_output(scene), _("The sample of round {round}", round=index + 1)
        )
        grown = sample_chart(scene, counts, own, _("The learner of round {round}", round=index + 1))
        tree = tree_chart(scene, index, SMALL, 0.9)
        voted = ringed(scene, shown.after, row)
        steps = [
            Board([sample, Chart(empty_diagram(), 0.9), shown.before], (), *drawing(counts)),
            Board([grown, tree, shown.before], (), *growing(scene, counts, outputs)),
            Board([grown, tree, voted], (), *voting(scene, row, votes[: index + 1], unseen)),
        ]
        yield from shown.frames(steps, code, LINES)
