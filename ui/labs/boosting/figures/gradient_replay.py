"""Gradient boosting step by step: the residuals, a tree fitted to them, and a small step."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from algorithms.boosting.insight import nodes_of, residuals
from algorithms.boosting.library import weighs_rows
from algorithms.prediction.imbalance import class_weights
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, number
from ui.charts.marks import ACCENT, GREY, PAPER, axis, curve, key, rule
from ui.charts.text import term
from ui.charts.view import row_dots, row_names
from ui.labs.boosting.figures.learners import last_class, tree_chart
from ui.labs.boosting.figures.rounds import coarser, dot_sizes, drawn_training, shown_rounds
from ui.labs.boosting.scene import Boosted
from ui.prediction.figures.boundary import (
    backdrop,
    blend,
    boundary,
    is_curve,
    pixel_rows,
    ranges,
    slice_note,
)
from ui.prediction.figures.findings import joined
from ui.prediction.tree.figures.diagram import MEDIUM, empty_diagram

BELOW, ABOVE = "#8877DD", "#D55E00"  # a negative residual, and a positive one
LINES = 2, 3, 4  # of the code, for the three steps of a round
CODE = (
    "F = mean(y)",
    "for t in range(n_estimators):",
    "    residuals = y - F",
    "    tree = grow(X, residuals)",
    "    F += learning_rate * tree(X)",
)
CLASS_CODE = (
    "F = log(class_shares(y))",
    "for t in range(n_estimators):",
    "    residuals = y - probability(F)",
    "    tree = grow(X, residuals)",
    "    F += learning_rate * tree(X)",
)


def residual_chart(
    scene: Boosted, errors: Array, largest: float, title: str, correction: Array | None = None
) -> Chart:
    """The training points' residuals, over the tree's `correction` for each pixel.

    `largest` sets a scale that all rounds share, so that the residuals can be seen to shrink.
    """
    view, (drawn, rows) = scene.view, drawn_training(scene)
    shown, ends = errors[rows], ranges(view).tolist()
    signs = {"colorscale": [[0, BELOW], [1, ABOVE]], "cmin": 0, "cmax": 1}
    marker = {"color": (shown > 0).astype(np.uint8), **signs}
    keys = [key(_("Predicted too high"), BELOW), key(_("Predicted too low"), ABOVE)]
    across, up = (
        axis(name, range=each, zeroline=False, showgrid=False)
        for name, each in zip(view.titles, ends, strict=True)
    )
    if is_curve(scene):
        traces = [*keys, row_dots(scene.data, view, marker, drawn) | {"y": shown}]
        if correction is not None:
            traces.append(
                curve(pixel_rows(scene)[:, 0], correction, ACCENT, _("The tree"), line={"width": 3})
            )
        up = axis(_("Residual"), range=[-1.1 * largest, 1.1 * largest], zeroline=False)
        return Chart(
            view.figure(traces, title, xaxis=across, yaxis=up, shapes=[rule("y", 0, color=GREY)])
        )
    marker |= {
        "size": dot_sizes(scene, 2.5 * np.abs(shown) / largest),
        "line": {"color": PAPER, "width": 0.5},
    }
    images = []
    if correction is not None:
        shades = (127.5 + 127.5 * correction / (np.abs(correction).max() or 1)).astype(np.uint8)
        palette = blend([BELOW, BELOW, ABOVE, ABOVE])
        palette[:, 3] = np.abs(np.linspace(-130, 130, 256))
        images.append(backdrop(view, shades, palette))
    up["visible"] = len(view.basis) > 1
    traces = [*keys, row_dots(scene.data, view, marker, drawn)]
    notes = slice_note(view), _("larger points have larger residuals")
    return Chart(view.figure(traces, title, *notes, xaxis=across, yaxis=up, images=images))


def first_guess(scene: Boosted) -> tuple[Chart, str, str]:
    model, title = scene.model, _("First guess")
    output = model.finish(next(model.totals(pixel_rows(scene), [0])), 1)
    if scene.n_classes:
        sentence = _("Start by giving every point the same probabilities: the classes' shares.")
        formula, output = f"P({last_class(scene)}) = {number(output[0, -1])}", model.widen(output)
    else:
        sentence = _("Start by predicting the mean for every point.")
        formula = f"F = ȳ = {number(model.offset)}"
    return Chart(boundary(scene.as_fitted, title=title, output=output)), sentence, formula


def explained(scene: Boosted, index: int, before: Array, after: Array) -> list[tuple[str, str]]:
    """A round's three sentences and formulas, worked out for the point with the largest residual."""
    model, place = scene.model, int(np.abs(before).argmax())
    row, rate = scene.data.train[place], model.alphas[index]
    point, name = model.inputs(scene.data.X[[row]]), row_names(scene.data, [row])[0]
    tree, train = nodes_of(model, index), scene.data.train
    ends = tree.apply(scene.data.X[train])
    step, in_leaf = tree.values[ends[place]], (ends == ends[place]).astype(float)
    if weighs_rows("gbdt", scene.params):
        in_leaf *= class_weights(scene.y[train], "balanced")[scene.y[train]]
    share, divisor = "", in_leaf.sum()
    total = next(model.totals(point, [index]))[0]
    truth = float(scene.y[row] == model.seen[-1]) if scene.n_classes else scene.y[row]
    finding = _(
        "Find what is still wrong. A point's residual is its target minus the prediction so far."
    )
    fitting = _("Fit a small tree to the residuals. Each leaf predicts the mean of those in it.")
    rules, score = ["r = y − F", "h = (Σ r) / n"], total
    if scene.n_classes:
        finding = _(
            "Find what is still wrong. A residual is y (1 for class “{name}”, otherwise 0) minus its probability p.",
            name=last_class(scene),
        )
        fitting = _(
            "Fit a small tree to the residuals. Each leaf holds a correction to the class's score."
        )
        count, rules = len(model.seen), ["r = y − p", "h = (Σ r) / (Σ p(1 − p))"]
        divisor = in_leaf @ (np.abs(before) * (1 - np.abs(before)))
        # With two classes, the score is the log-odds.
        score = total[-1] - total[0] * (count == 2)
        if count > 2:
            fitting = joined(fitting, _("Every other class gets a tree of its own."))
            share = f"{count - 1}/{count} · "
            rules[1] = f"h = {share}(Σ r) / (Σ p(1 − p))"
    sizes = [np.sqrt(np.mean(each**2)) for each in (before, after)]
    adding = _(
        "Add the tree, times the learning rate. The residuals' root mean square goes from {before} to {after}.",
        before=number(sizes[0], 3),
        after=number(sizes[1], 3),
    )
    workings = [
        f"r = {number(truth)} − {term(truth - before[place])} = {number(before[place])}",
        _(
            "its leaf has h = {value}",
            value=f"{share}{term(in_leaf @ before)} / {number(divisor)} = {number(step)}",
        ),
        f"F = {number(score)} + {number(rate)} · {term(step)} = {number(score + rate * step)}",
    ]
    return [
        (sentence, general + "\n" + _("Row {name}: {working}", name=name, working=working))
        for sentence, general, working in zip(
            (finding, fitting, adding), [*rules, "F ← F + η · h"], workings, strict=True
        )
    ]


def gradient_replay(scene: Boosted) -> Iterator[Board]:
    model, scene, train = scene.model, coarser(scene), scene.data.train
    X, y, code = scene.data.X[train], scene.y[train], CLASS_CODE if scene.n_classes else CODE
    first, no_tree = next(residuals(model, X, y, 0)), Chart(empty_diagram(), 1.4)
    largest = 1.0 if scene.n_classes else np.abs(first).max() or 1
    start, sentence, formula = first_guess(scene)
    charts = [residual_chart(scene, first, largest, _("Residuals")), no_tree, start]
    yield Board(charts, (), sentence, formula, code=code, line=0)
    pairs = pairwise(residuals(model, X, y, scene.stage))
    for shown, (before, after) in zip(shown_rounds(scene, start), pairs, strict=True):
        if not shown:
            continue
        index, tree = shown.index, tree_chart(scene, shown.index, MEDIUM, 1.4)
        correction = nodes_of(model, index).predict(pixel_rows(scene))
        fitted = _("A tree fitted to the residuals")
        pictures = [
            [residual_chart(scene, before, largest, _("Residuals")), no_tree, shown.before],
            [residual_chart(scene, before, largest, fitted, correction), tree, shown.before],
            [residual_chart(scene, after, largest, _("The new residuals")), tree, shown.after],
        ]
        words = explained(scene, index, before, after)
        steps = [Board(charts, (), *each) for charts, each in zip(pictures, words, strict=True)]
        yield from shown.frames(steps, code, LINES)
