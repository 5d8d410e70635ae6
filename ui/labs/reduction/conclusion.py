"""What a report says first about a reduction."""

from typing import Any

import numpy as np

from algorithms.prediction.intervals import share_interval
from algorithms.reduction.lda import Discriminant
from algorithms.reduction.pca import Principal
from algorithms.reduction.tsne import Embedding
from algorithms.text import _, listed, ngettext
from ui.charts.board import percent
from ui.charts.text import fixed
from ui.export.results import Conclusion
from ui.labs.reduction.scene import (
    Scene,
    baseline_of,
    held_out,
    pca_trustworthiness,
    predictions,
    scored_rows,
)

NEARLY_AS_HEAVY = 0.8  # of the largest loading
DOMINANT = 0.5  # one column's share of all the variance


def fewer_columns(scene: Scene[Any]) -> str:
    return _(
        "Can the {columns:,} columns of these {rows:,} rows be summed up in fewer?",
        columns=len(scene.data.names),
        rows=len(scene.data.X),
    )


def of_pca(scene: Scene[Principal]) -> Conclusion:
    data, weights = scene.data, np.abs(scene.fit.axes[0])
    order = np.argsort(-weights, kind="stable")
    heavy = order[weights[order] >= NEARLY_AS_HEAVY * weights.max()]
    finding = ngettext(
        "{n} combined column keeps {kept} of the variation between the rows. It gives the most weight to {columns}.",
        "{n} combined columns keep {kept} of the variation between the rows. "
        "The first gives the most weight to {columns}.",
        scene.count,
        kept=percent(scene.kept),
        columns=listed((f"“{data.names[each]}”" for each in heavy), 4),
    )
    certainty = _(
        "That share describes the {rows:,} rows that were fitted, and tends to be lower for new ones. "
        "A column that varies little may still matter for a decision.",
        rows=scene.fit.rows,
    )
    variances = data.X.var(axis=0)
    unscaled = data.recipe.scale == "none" and not data.recipe.reduce_to and len(variances) > 2
    if unscaled and variances.max() > DOMINANT * variances.sum():
        certainty += " " + _(
            "The columns were not scaled, and “{column}” alone holds {share} of the variation, so the "
            "result depends on their units.",
            column=data.names[variances.argmax()],
            share=percent(variances.max() / variances.sum()),
        )
    method = _(
        "Principal component analysis (PCA) makes new columns, called components, as weighted sums of the "
        "old ones. Each holds as much as possible of the variance that the earlier ones left."
    )
    return Conclusion(fewer_columns(scene), finding, certainty, method)


def of_kernel_pca(scene: Scene[Any]) -> Conclusion:
    finding = ngettext(
        "{n} new column keeps {kept} of the variation in how similar the rows are to each other.",
        "{n} new columns keep {kept} of the variation in how similar the rows are to each other.",
        scene.count,
        kept=percent(scene.kept),
    )
    certainty = _(
        "Treat this as exploration. The share depends on how similarity is measured, and cannot be "
        "compared with that of ordinary PCA."
    )
    method = _(
        "Kernel PCA measures the similarity of every pair of rows with a kernel, and finds the principal "
        "components of those similarities. Its axes can follow curves in the data."
    )
    return Conclusion(fewer_columns(scene), finding, certainty, method)


def of_lda(scene: Scene[Discriminant]) -> Conclusion:
    scored = held_out(scene)
    data, rows = scored.data, scored_rows(scored)
    question = _(
        "How well do the columns tell the classes of “{target}” apart?", target=data.recipe.target
    )
    method = _(
        "Linear discriminant analysis (LDA) finds the weighted sums of the columns that set the classes "
        "furthest apart, relative to the spread within each class."
    )
    right = int((predictions(scored, scored.count)[rows] == scored.labels[rows]).sum())
    finding = ngettext(
        "{n} combined column puts {right:,} of {rows:,} rows ({share}) in the right class.",
        "{n} combined columns put {right:,} of {rows:,} rows ({share}) in the right class.",
        scored.count,
        right=right,
        rows=len(rows),
        share=percent(right / len(rows)),
    )
    finding += " " + _(
        "Always guessing the commonest class gets {share} right.",
        share=percent(baseline_of(scored)),
    )
    if not len(data.test):
        untested = _("No rows were held out for a test, so this score is probably too hopeful.")
        return Conclusion(question, finding, untested, method)
    low, high = share_interval(right, len(rows))
    certainty = _(
        "Those rows were kept out of the fit that classified them. On more rows like them, expect between "
        "{low} and {high} to be right (a 95% confidence interval).",
        low=percent(low),
        high=percent(high),
    )
    return Conclusion(question, finding, certainty, method)


def of_tsne(scene: Scene[Embedding]) -> Conclusion:
    question = _("Which of these {rows:,} rows are alike?", rows=len(scene.data.X))
    finding = _(
        "The map below tries to put similar rows close together. Its trustworthiness is {trust}, where 1 "
        "means that all neighbours on the map are true neighbours. A flat projection (PCA) scores {flat}.",
        trust=fixed(scene.fit.trustworthiness, 2),
        flat=fixed(pca_trustworthiness(scene.data, scene.fit.ranks), 2),
    )
    certainty = _(
        "Rely only on which points are neighbours. The sizes of the groups and the gaps between them "
        "mean little, and other settings can split or join groups."
    )
    method = _(
        "t-SNE moves points on a map, step by step, until each row's nearest neighbours in the data are "
        "near it on the map too."
    )
    return Conclusion(question, finding, certainty, method)


def conclusion_of(scene: Scene[Any]) -> Conclusion:
    if isinstance(scene.fit, Principal):
        return of_pca(scene)
    if isinstance(scene.fit, Discriminant):
        return of_lda(scene)
    return of_tsne(scene) if isinstance(scene.fit, Embedding) else of_kernel_pca(scene)
