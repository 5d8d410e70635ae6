"""LDA step by step: class means, the two scatters, the axes, the scores and the decision."""

from collections.abc import Iterator

import numpy as np

from algorithms.reduction.lda import Discriminant, shrunk
from algorithms.sampling import sample_rows
from algorithms.text import _
from ui.charts.board import Board, number, percent, vector
from ui.charts.marks import INK, colour, spokes
from ui.labs.reduction.figures.arithmetic import (
    TABLE_ROWS,
    example_columns,
    matrix_table,
    products,
    rows_table,
    with_code,
)
from ui.labs.reduction.figures.discriminant import line_through, mean_marks, projection_chart
from ui.labs.reduction.figures.overview import cloud, scree_chart
from ui.labs.reduction.figures.pca_replay import JOINED_ROWS, cross, plane
from ui.labs.reduction.scene import Scene, accuracy_of

CODE = (
    "m, means = X.mean(axis=0), class_means(X, y)",
    "Sw = (X - means[y]).T @ (X - means[y])",
    "Sb = (means[y] - m).T @ (means[y] - m)",
    "Sw = shrink(Sw, shrinkage)",
    "W = top_eigenvectors(inv(Sw) @ Sb, k)",
    "scores = (X - m) @ W",
    "predicted = argmax(log(prior) - distance**2 / 2)",
)


def scatters(scene: Scene[Discriminant]) -> Iterator[Board]:
    data, fit, view = scene.data, scene.fit, plane(scene)
    names, classes = data.names, [data.classes[each] for each in fit.classes]
    means, centre = view.project(fit.means), view.project(fit.mean)
    marks = [*mean_marks(fit, means), *cross(centre)]
    yield Board(
        [cloud(scene, view, _("Class means"), marks)],
        sentence=_(
            "Find the mean of each class, and of all {n:,} rows that are fitted.", n=fit.rows
        ),
        formula=_(
            "mean of {name} = {own}, from {size} rows\nmean of all = {mean}",
            name=classes[0],
            own=vector(fit.means[0]),
            size=fit.sizes[0],
            mean=vector(fit.mean.round(12)),
        ),
        tables=[matrix_table(_("Class means"), fit.means, classes, names)],
    )
    own = np.searchsorted(fit.classes, scene.labels[data.train])
    few = sample_rows(len(own), JOINED_ROWS)
    links = spokes(view.project(data.X[data.train[few]]), means[own[few]], colour(-1, 0.5), 1)
    i = example_columns(data.X)[0]
    gaps = data.X[data.train, i] - fit.means[own, i]
    yield Board(
        [cloud(scene, view, _("Within the classes"), [links, *marks])],
        sentence=_(
            "Within-class scatter: how points spread around their own class mean. "
            "It is a sum, not yet divided by anything."
        ),
        formula=f"Sᴡ = Σ (x − mₖ)(x − mₖ)ᵀ\nSᴡ[{i + 1}, {i + 1}] = {products(gaps, gaps)}"
        f" = {number(fit.within[i, i])}",
        tables=[matrix_table("Sᴡ", fit.within, names, names)],
    )
    squares = (fit.means[:, i] - fit.mean[i]) ** 2
    yield Board(
        [cloud(scene, view, _("Between the classes"), [spokes(means, centre, INK, 3), *marks])],
        sentence=_(
            "Between-class scatter: how the class means spread around the mean of all, "
            "each counted once for each of its points."
        ),
        formula=f"Sʙ = Σ nₖ (mₖ − m)(mₖ − m)ᵀ\nSʙ[{i + 1}, {i + 1}] = {products(fit.sizes, squares)}"
        f" = {number(fit.between[i, i])}",
        tables=[matrix_table("Sʙ", fit.between, names, names)],
    )
    if share := scene.params.get("shrinkage", 0):
        yield Board(
            [cloud(scene, view, _("Class means"), marks)],
            sentence=_("Shrink Sᴡ towards a sphere of the same size. The next steps use this one."),
            formula=f"Sᴡ ← (1 − s) Sᴡ + s × (trace / d) × I\n= {number(1 - share)} Sᴡ + {share} × "
            f"{number(np.trace(fit.within) / len(names))} × I",
            tables=[matrix_table("Sᴡ", shrunk(fit.within, share), names, names)],
        )


def axes_board(scene: Scene[Discriminant]) -> Board:
    fit, view, w = scene.fit, plane(scene), scene.fit.axes[0]
    within = shrunk(fit.within, scene.params.get("shrinkage", 0))
    chart = scree_chart(scene, clickable=False)
    if len(w) == 2:
        over = [line_through(view, fit.mean, w, "LD1"), *mean_marks(fit, fit.means)]
        chart = cloud(scene, view, _("The best axis"), over)
    matrix = np.vstack([fit.values, fit.shares, fit.axes.T])
    down, across = ["λ", _("Proportion"), *scene.data.names], fit.names(len(fit.values))
    return Board(
        [chart],
        sentence=_(
            "The best axes have much scatter between the classes and little within. They are the "
            "eigenvectors of Sᴡ⁻¹Sʙ, sorted by that ratio, λ."
        ),
        formula=_(
            "Sʙ w = λ Sᴡ w\nλ₁ = wᵀSʙw / wᵀSᴡw = {top} / {bottom} = {ratio}\n"
            "Each w is scaled so that wᵀSᴡw / n = 1, with n = {n}.",
            top=number(w @ fit.between @ w, 6),
            bottom=number(w @ within @ w, 6),
            ratio=number(fit.values[0]),
            n=fit.rows,
        ),
        tables=[matrix_table(_("Ratios and axes"), matrix, down, across)],
    )


def replay(scene: Scene[Discriminant]) -> Iterator[Board]:
    shrinking = [3] if scene.params.get("shrinkage") else []
    return with_code(CODE, [0, 1, 2, *shrinking, 4, 5, 6], steps(scene))


def steps(scene: Scene[Discriminant]) -> Iterator[Board]:
    data, fit = scene.data, scene.fit
    yield from scatters(scene)
    yield axes_board(scene)
    scores = scene.transform(data.X[:TABLE_ROWS])
    yield Board(
        [projection_chart(scene, boundary=False)],
        sentence=_("Project: a score is a centred row times an axis."),
        formula=_(
            "T = (X − m) W\nfirst row on LD1: {terms} = {score}",
            terms=products(data.X[0] - fit.mean, fit.axes[0]),
            score=number(scores[0, 0], 5),
        ),
        tables=[rows_table(scene, _("Scores, T"), scores, fit.names(scene.count))],
    )
    squares = ((fit.rule(scene.count)[0] - scores[0]) ** 2).sum(axis=1)
    priors = fit.sizes / fit.rows
    deltas = np.log(priors) - squares / 2
    order = np.argsort(-deltas, kind="stable")
    matrix = np.column_stack([squares, priors, deltas])[order]
    classes = [data.classes[each] for each in fit.classes[order]]
    sentence = _(
        "Classify: each point goes to the class with the highest δ. Training accuracy is {train}.",
        train=percent(accuracy_of(scene, data.train)),
    )
    if len(data.test):
        sentence += " " + _("Test accuracy is {test}.", test=percent(accuracy_of(scene, data.test)))
    yield Board(
        [projection_chart(scene)],
        sentence=sentence,
        formula=_(
            "δ = ln(prior) − distance² / 2\nfirst row, {name}: ln({prior}) − {square} / 2 = {merit}",
            name=classes[0],
            prior=number(matrix[0, 1]),
            square=number(matrix[0, 0]),
            merit=number(matrix[0, 2]),
        ),
        tables=[
            matrix_table(_("The first row"), matrix, classes, [_("Distance²"), _("Prior"), "δ"])
        ],
    )
