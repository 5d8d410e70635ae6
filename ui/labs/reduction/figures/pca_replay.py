"""PCA step by step: centre, covariance, eigenvectors, sort, project, reconstruct."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.reduction.pca import Principal
from algorithms.sampling import sample_rows
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, number, percent, vector
from ui.charts.marks import INK, PAPER, Trace, colour, dots, key, spokes, tag
from ui.charts.view import View, view_of
from ui.labs.reduction.figures.arithmetic import (
    TABLE_ROWS,
    example_columns,
    matrix_table,
    products,
    rows_table,
    short,
    with_code,
)
from ui.labs.reduction.figures.loadings import heat_figure
from ui.labs.reduction.figures.overview import cloud, data_view, scree_chart
from ui.labs.reduction.figures.scores import scores_chart
from ui.labs.reduction.scene import Scene

HEAT_COLUMNS = 64
JOINED_ROWS = 300
CODE = (
    "mean = X.mean(axis=0)",
    "Z = X - mean",
    "C = Z.T @ Z / (n - 1)",
    "values, vectors = np.linalg.eigh(C)",
    "W = vectors[:, np.argsort(-values)[:k]]",
    "scores = Z @ W",
    "rebuilt = scores @ W.T + mean",
)


def plane(scene: Scene[Any]) -> View:
    """The view for the replay. It shows the original columns if there are few."""
    few = len(scene.data.names) <= 16
    return view_of(scene.data, {"view": "columns"}) if few else data_view(scene)


def cross(at: Array) -> list[Trace]:
    marker = {"color": INK, "symbol": "x", "size": 13}
    return [dots(at[None], marker), key(_("Mean"), INK, "x")]


def centring(scene: Scene[Principal], view: View, centred: View) -> Iterator[Board]:
    data, mean, head = scene.data, scene.fit.mean, scene.data.X[:TABLE_ROWS]
    sentence = _("Start with X: {n:,} rows of {width} columns.", n=len(data.X), width=len(mean))
    formula = _("mean = {mean}", mean=vector(mean.round(12)))
    tables = [rows_table(scene, "X", head)]
    if data.recipe.scale == "standard" and (raw := data.original(head)) is not None:
        sentence += " " + _("They are standardised, and every later step uses these values.")
        formula += "\n" + _("standardised = (value − its mean) / sd, where sd divides by n")
        before = rows_table(scene, _("Before standardising"), raw[:3].round(12))
        tables = [before, rows_table(scene, "X", head[:3])]
    chart = cloud(scene, view, _("The data"), cross(view.project(mean)))
    yield Board([chart], (), sentence, formula, tables)
    yield Board(
        [cloud(scene, centred, _("Centred"), cross(np.zeros(2)))],
        sentence=_("Centre: subtract each column's mean, so that the cloud sits on the origin."),
        formula=_(
            "Z = X − mean\nfirst row: {row} − {mean} = {centred}",
            row=vector(head[0]),
            mean=vector(mean.round(12)),
            centred=vector(head[0] - mean),
        ),
        tables=[rows_table(scene, "Z", head - mean)],
    )


def covariance_board(scene: Scene[Principal]) -> Board:
    data, n = scene.data, scene.fit.rows
    names = data.names[:HEAT_COLUMNS]
    Z = data.X[:, : len(names)] - scene.fit.mean[: len(names)]
    C, (i, j) = Z.T @ Z / (n - 1), example_columns(Z)
    formula = (
        f"C = ZᵀZ / (n − 1)\nC[{i + 1}, {j + 1}] = ({products(Z[:, i], Z[:, j])}) / {n - 1}"
        f" = {number(C[i, j])}"
    )
    sentence = _("Covariance: how each pair of columns varies together. It divides by n − 1.")
    if data.recipe.scale == "standard" and np.isclose(C[i, i], n / (n - 1)):
        sentence += " " + _(
            "Standardising divided by n, so the diagonal is {n}/{less} = {value} and not 1.",
            n=n,
            less=n - 1,
            value=number(n / (n - 1), 5),
        )
    note = _("The first {count} columns", count=len(names)) if len(names) < len(data.names) else ""
    brief = short(names)
    chart = Chart(heat_figure(C, brief, brief, _("Covariance matrix"), note))
    return Board([chart], (), sentence, formula, [matrix_table("C", C, names, names)])


def eigenvectors(scene: Scene[Principal], centred: View) -> Iterator[Board]:
    fit, columns = scene.fit, scene.data.names
    # The smallest comes first, as from NumPy's eigh, so that the next step has something to sort.
    order = np.arange(min(len(fit.values), 4))[::-1]
    names = [f"v{place + 1}" for place in range(len(order))]
    tips = (fit.axes[order] * np.sqrt(fit.values[order, None])) @ centred.basis
    lines = [spokes(0 * tips, tips, INK, 3)]
    shifts = 14 * tips / np.linalg.norm(tips, axis=1, keepdims=True).clip(1e-300)
    tags = [
        tag(tip, name, xshift=across, yshift=up, bgcolor=PAPER)
        for tip, name, (across, up) in zip(tips, names, shifts.tolist(), strict=True)
    ]
    heading = _("Eigenvectors, each √λ long")
    if centred.sliced:
        heading = _("Eigenvectors × √λ, projected")
    top, value = fit.axes[0], fit.values[0]
    scores = scene.data.X @ top - fit.mean @ top
    # This is C times the first eigenvector, without building C, which may be large.
    stretched = (scores @ scene.data.X - scores.sum() * fit.mean) / (fit.rows - 1)
    matrix = np.vstack([fit.values[order], fit.axes[order].T])
    title = _("Eigenvalues and eigenvectors")
    if len(order) < len(columns):
        title = _("The {count} largest eigenvalues, with their eigenvectors", count=len(order))
    yield Board(
        [cloud(scene, centred, heading, lines, tags)],
        sentence=_(
            "Eigenvectors are the directions that C stretches without turning. "
            "The stretch, λ, is the variance along each."
        ),
        formula=f"C v = λ v,   ‖v‖ = 1\nC {names[-1]} = {vector(stretched)}\n"
        f"= {number(value)} × {vector(top)}",
        tables=[matrix_table(title, matrix, ["λ", *columns], names)],
    )
    shares = np.column_stack([fit.values, fit.shares, fit.shares.cumsum()])
    header = ["λ", _("Proportion"), _("Cumulative")]
    table = matrix_table(_("Sorted"), shares, fit.names(len(shares)), header)
    marked = [(row, 0) for row in range(min(scene.count, TABLE_ROWS))]
    yield Board(
        [scree_chart(scene, clickable=False)],
        sentence=_(
            "Sort by eigenvalue, and keep the first {count}: {kept} of the variance. "
            "Their eigenvectors are the columns of W.",
            count=scene.count,
            kept=percent(scene.kept),
        ),
        formula=_(
            "share of PC1 = λ₁ / Σλ = {value} / {total} = {share}\n"
            "Dividing by n instead of n − 1 would change every λ, but no share and no axis.",
            value=number(value),
            total=number(fit.total),
            share=number(fit.shares[0], 6),
        ),
        tables=[
            replace(table, marked=marked),
            matrix_table("W", fit.axes[: scene.count].T, columns, fit.names(scene.count)),
        ],
    )


def projection_board(scene: Scene[Principal]) -> Board:
    data, fit = scene.data, scene.fit
    head = data.X[:TABLE_ROWS]
    centred, scores = head[0] - fit.mean, scene.transform(head)
    formula = _(
        "T = Z W\nfirst row on PC1: {terms} = {score}",
        terms=products(centred, fit.axes[0]),
        score=number(centred @ fit.axes[0], 5),
    )
    if fit.whiten:
        formula += "\n" + _(
            "whitened: divided by √λ₁ = {root}, it is {score}",
            root=number(np.sqrt(fit.values[0])),
            score=number(scores[0, 0], 5),
        )
    sentence = _("Project: a score is a centred row times an eigenvector.")
    raw = data.original(head[0])
    if raw is not None and data.recipe.scale != "none":
        sentence += " " + _(
            "Use the scaled rows that C came from. The raw first row times W gives {wrong}, "
            "which are not PCA scores.",
            wrong=vector(fit.axes[: scene.count] @ raw, 3),
        )
    chart = scores_chart(scene, _("Scores"))
    table = rows_table(scene, _("Scores, T"), scores, fit.names(scene.count))
    return Board([chart], (), sentence, formula, [table])


def rebuilding_board(scene: Scene[Principal], view: View) -> Board:
    fit, X, head = scene.fit, scene.data.X, scene.data.X[:TABLE_ROWS]
    rows = view.rows[sample_rows(len(view.rows), JOINED_ROWS)]
    before, after = view.project(X[rows]), view.project(fit.rebuild(X[rows], scene.count))
    over = [
        spokes(before, after, colour(-1, 0.7), 1),
        dots(after, {"color": INK, "symbol": "x", "size": view.marker_size() - 2}),
        key(_("Rebuilt"), INK, "x"),
    ]
    rebuilt, error = fit.rebuild(head, scene.count), fit.errors[scene.count]
    formula = _(
        "X̂ = Z W Wᵀ + mean; first row: {rebuilt}\n"
        "mean of ‖x − x̂‖² = (dropped λ) × (n − 1) / n = {dropped} × {share} = {error}",
        rebuilt=vector(rebuilt[0]),
        dropped=number(error * fit.rows / (fit.rows - 1)),
        share=f"{fit.rows - 1}/{fit.rows}",
        error=number(error),
    )
    sentence = _(
        "Reconstruct: go back along the kept axes and add the mean. "
        "The grey lines are what was lost: {lost} of the variance.",
        lost=percent(max(1 - scene.kept, 0)),
    )
    if not error:
        sentence = _(
            "Reconstruct: nothing was dropped, so every row comes back. Try fewer components."
        )
    shown = TABLE_ROWS if len(fit.mean) <= 2 else 3  # wider tables stand one above the other
    tables = [
        rows_table(scene, _("Rebuilt, X̂"), rebuilt[:shown]),
        rows_table(scene, "X", head[:shown]),
    ]
    return Board([cloud(scene, view, _("Reconstruction"), over)], (), sentence, formula, tables)


def replay(scene: Scene[Principal]) -> Iterator[Board]:
    return with_code(CODE, range(len(CODE)), steps(scene))


def steps(scene: Scene[Principal]) -> Iterator[Board]:
    view = plane(scene)
    centred = replace(view, points=view.points - view.project(scene.fit.mean), canvas=False)
    yield from centring(scene, view, centred)
    yield covariance_board(scene)
    yield from eigenvectors(scene, centred)
    yield projection_board(scene)
    yield rebuilding_board(scene, view)
