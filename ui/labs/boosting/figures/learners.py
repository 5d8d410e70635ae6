"""The learners one by one: their errors and vote weights, and the tree of any round."""

from dataclasses import replace

import numpy as np

from algorithms.boosting.adaboost import Samme, SammeR
from algorithms.boosting.ensemble import Gradient
from algorithms.boosting.insight import nodes_of
from algorithms.boosting.learners import Linear
from algorithms.params import Number
from algorithms.text import N_, _
from algorithms.trees.splits import SQUARED_ERROR
from ui.charts.board import Board, Chart, Table, number
from ui.charts.marks import ACCENT, GREY, axis, rule
from ui.charts.text import clipped
from ui.labs.boosting.algorithms import MOST_ROUNDS
from ui.labs.boosting.scene import Boosted
from ui.prediction.figures.curves import stage_chart
from ui.prediction.tree.figures.diagram import MEDIUM, Capacity, diagram

ROUND = Number(
    "round",
    N_("Show the learner of round"),
    N_("Each round adds one learner. Choose one to see it alone."),
    default=1,
    low=1,
    high=MOST_ROUNDS,
    lookup=True,
    limits=(1, MOST_ROUNDS),
)


def last_class(scene: Boosted) -> str:
    """The class whose residuals and trees are shown for gradient boosting."""
    return clipped(scene.label(scene.model.seen[-1]), 16)


def tree_chart(scene: Boosted, index: int, capacity: Capacity, width: float) -> Chart:
    model, tree = scene.model, nodes_of(scene.model, index)
    criterion = scene.params.get("criterion", "gini") if tree.values.ndim > 1 else SQUARED_ERROR
    title = (
        _("The tree of round {round}", round=index + 1) if scene.algorithm.path else _("The tree")
    )
    note = ""
    if isinstance(model, Gradient) and scene.n_classes:
        note = _("corrects the score of class “{name}”", name=last_class(scene))
    return Chart(diagram(scene.data, tree, criterion, title, note, capacity=capacity).figure, width)


def coefficients(scene: Boosted, index: int) -> Table:
    model = scene.model.learners[index].model
    slopes, heights = np.atleast_2d(model.coef_), np.atleast_1d(model.intercept_)
    scored = [scene.label(each) for each in scene.model.seen[-len(slopes) :]] or [_("Coefficient")]
    strongest = np.argsort(-np.abs(slopes).max(axis=0))[:15]
    lines = [[scene.data.names[each], *map(number, slopes[:, each])] for each in strongest]
    lines.append([_("Intercept"), *map(number, heights)])
    title = _(
        "The largest coefficients of round {round}, on the prepared features", round=index + 1
    )
    return Table([_("Feature"), *scored], lines, title=title)


def learners_board(scene: Boosted, chosen: int) -> Board:
    model, index = scene.model, min(chosen, scene.stage) - 1
    linear = isinstance(model.learners[index], Linear)
    charts = [] if linear else [tree_chart(scene, index, MEDIUM, 1.8)]
    tables = [coefficients(scene, index)] if linear else []
    if model.errors is None:
        return Board(charts, tables=tables)
    at, stages = replace(scene, stage=index + 1), range(1, scene.stage + 1)
    curves = [("", ACCENT, model.errors[: scene.stage])]
    chance = 1 - 1 / len(model.seen) if scene.n_classes else 0.5
    upward = axis("ε", range=[0, 1.15 * max(chance, curves[0][2].max())])
    errors = stage_chart(at, stages, curves, _("Each learner's error"), upward, "round")
    limit = _("chance") if scene.n_classes else _("boosting stops here")
    ceiling = rule("y", chance, limit, GREY, dash="dot")
    ceiling["label"] |= {"textposition": "middle", "xanchor": "center"}  # clear of round 1's line
    errors.figure["layout"]["shapes"].append(ceiling)
    curves = [("", ACCENT, model.alphas[: scene.stage])]
    upward = axis("α", rangemode="tozero")
    alphas = stage_chart(at, stages, curves, _("Each learner's vote weight"), upward, "round")
    numbers = [
        (_("Round"), str(index + 1)),
        (_("Weighted error ε"), number(model.errors[index], 2)),
        (_("Vote weight α"), number(model.alphas[index], 2)),
    ]
    if isinstance(model, Samme) and len(model.seen) == 2:
        numbers.append((_("Textbook α (half of it)"), number(model.alphas[index] / 2, 2)))
    sentence = _(
        "A learner with a smaller error ε gets a larger vote weight α. "
        "Its error is measured with the points' weights in its own round."
    )
    if isinstance(model, SammeR):
        sentence = _(
            "In SAMME.R every vote weight is 1, because a learner's probabilities already say how sure it is."
        )
    return Board([errors, alphas, *charts], numbers, sentence, tables=tables)
