"""Kernel PCA step by step: similarities, centring, eigenvectors and scores."""

from collections.abc import Iterator

import numpy as np

from algorithms.reduction.kernel_pca import FITTED_ROWS, Kernelised, centre
from algorithms.sampling import sample_rows
from algorithms.text import _
from ui.charts.board import Board, Chart, number, percent
from ui.charts.text import term
from ui.charts.view import row_names
from ui.labs.reduction.figures.arithmetic import (
    TABLE_ROWS,
    matrix_table,
    products,
    rows_table,
    with_code,
)
from ui.labs.reduction.figures.loadings import heat_figure
from ui.labs.reduction.figures.overview import data_chart, scree_chart
from ui.labs.reduction.figures.scores import scores_chart
from ui.labs.reduction.scene import Scene

SHOWN_ROWS = 40
CODE = (
    "K = kernel(X, X)",
    "K = K - K.mean(0) - K.mean(1)[:, None] + K.mean()",
    "values, vectors = np.linalg.eigh(K)",
    "top = np.argsort(-values)[:k]",
    "scores = K @ vectors[:, top] / values[top] ** 0.5",
)


def replay(scene: Scene[Kernelised]) -> Iterator[Board]:
    return with_code(CODE, [0, 1, 3, 4], steps(scene))


def steps(scene: Scene[Kernelised]) -> Iterator[Board]:
    data, fit, kernel = scene.data, scene.fit, scene.fit.kernel
    rows, shown = sample_rows(len(data.X), FITTED_ROWS), sample_rows(fit.rows, SHOWN_ROWS)
    if data.y is not None:
        shown = shown[np.argsort(data.y[rows[shown]], kind="stable")]
    names, (a, b) = row_names(data, rows[shown]), fit.fitted[shown[:2]]
    note = _("{count} of {total:,} fitted rows", count=len(shown), total=fit.rows)
    K = kernel(fit.fitted[shown], fit.fitted)
    pair, gamma = f"K[{names[0]}, {names[1]}]", number(kernel.gamma)
    if kernel.name == "rbf":
        formula = (
            f"K[a, b] = exp(−γ ‖a − b‖²)\n{pair} = exp(−{gamma} × {number((a - b) @ (a - b))})"
        )
    else:
        formula = (
            f"K[a, b] = (γ a·b + c)^{kernel.degree}\n"
            f"{pair} = ({gamma} × {number(a @ b)} + {number(kernel.coef0)})^{kernel.degree}"
        )
    value = K[0, shown[1]]
    yield Board(
        [data_chart(scene), Chart(heat_figure(K[:, shown], names, names, _("Kernel"), note))],
        sentence=_(
            "Measure how alike each pair of points is. Each number is a dot product in a larger "
            "space that is never built."
        ),
        formula=f"{formula} = {number(value)}",
        tables=[matrix_table("K", K[:, shown], names, names)],
    )
    K = centre(K, fit.typical)[:, shown]
    yield Board(
        [Chart(heat_figure(K, names, names, _("Centred kernel"), note))],
        sentence=_("Centre the points in that space, using only the similarities."),
        formula=_(
            "K̃ = K − row mean − column mean + mean of all\n{value} − {row} − {column} + {mean} = {result}",
            value=number(value),
            row=term(fit.typical[shown[0]]),
            column=term(fit.typical[shown[1]]),
            mean=term(fit.typical.mean()),
            result=number(K[0, 1]),
        ),
        tables=[matrix_table("K̃", K, names, names)],
    )
    values = fit.values * (fit.rows - 1)
    matrix = np.column_stack([values, fit.values, fit.shares])
    header = ["λ", "λ / (n − 1)", _("Proportion")]
    yield Board(
        [scree_chart(scene, clickable=False)],
        sentence=_(
            "Sort the eigenvalues of K̃, and keep the first {count}: {kept} of the variance in that space.",
            count=scene.count,
            kept=percent(scene.kept),
        ),
        formula=f"K̃ v = λ v\nλ₁ / trace(K̃) = {number(values[0])} / "
        f"{number(fit.total * (fit.rows - 1))} = {number(fit.shares[0])}",
        tables=[matrix_table(_("Sorted"), matrix, fit.names(len(values)), header)],
    )
    scores = scene.transform(data.X[:TABLE_ROWS])
    first = centre(kernel(data.X[:1], fit.fitted), fit.typical)[0]
    yield Board(
        [scores_chart(scene, _("Kernel PCA scores"))],
        sentence=_("Project: a score is a row's centred similarities times v / √λ."),
        formula=_(
            "T = K̃ v / √λ\nfirst row on KPC1: {terms} = {score}",
            terms=products(first, fit.weights[:, 0]),
            score=number(scores[0, 0]),
        ),
        tables=[rows_table(scene, _("Scores, T"), scores, fit.names(scene.count))],
    )
