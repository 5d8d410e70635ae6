"""The learners one by one: their errors and alphas, and the tree of any round."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.boosting.adaboost import Samme, SammeR
from algorithms.boosting.ensemble import Gradient, trees_of
from algorithms.boosting.learners import Linear, Stump
from algorithms.params import Number
from algorithms.text import N_, _
from datasets import Prepared
from ui.charts.board import Board, Chart, Table, number, percent
from ui.charts.marks import ACCENT, GREY, PAPER, axis, colour, figure, rule, safe, strokes, tag
from ui.charts.text import clipped
from ui.labs.boosting.algorithms import MOST_ROUNDS
from ui.labs.boosting.scene import Boosted
from ui.prediction.figures.curves import stage_chart

ROUND = Number(
    "round",
    N_("Show the learner of round"),
    N_("Later learners concentrate on the rows that earlier ones got wrong."),
    default=1,
    low=1,
    high=MOST_ROUNDS,
    lookup=True,
    limits=(1, MOST_ROUNDS),
)
LEVELS = 3


def question(data: Prepared, feature: int, threshold: float) -> str:
    """A split, in the data's own units."""
    row = data.X[:1].copy()
    row[0, feature] = threshold
    original = data.original(row)
    value = threshold if original is None else original[0, feature]
    return f"{clipped(data.names[feature], 24)} ≤ {number(value)}"


def split_of(tree: Any, node: int) -> tuple[int, float, int, int] | None:
    """Feature, threshold and the two children; None for a leaf. A stump's root is node 0 too."""
    if isinstance(tree, Stump):
        return None if node else (tree.feature, tree.threshold, 1, 2)
    nodes = tree.nodes
    left, right = nodes.children_left[node], nodes.children_right[node]
    return None if left < 0 else (nodes.feature[node], nodes.threshold[node], left, right)


def tree_chart(scene: Boosted, index: int, levels: int = LEVELS) -> Chart:
    model, trees = scene.model, trees_of(scene.model.learners[index])
    tree, boxes, lines, cut = trees[-1], [], [], False
    waiting = [(0, 0.0, 0.0)]
    while waiting:
        node, x, depth = waiting.pop()
        split, paint = split_of(tree, node), colour(-1)
        if split and depth < levels:
            text = safe(question(scene.data, *split[:2])).replace(" ≤", "<br>≤")
            for child, side in zip(split[2:], (-1, 1), strict=True):
                # Eight class names do not fit side by side, so every other one hangs lower.
                lower = 0.7 * (scene.n_classes > 0 and depth + 1 == LEVELS and side > 0)
                waiting.append((child, x + side / 2 ** (depth + 1), depth + 1 + lower))
                lines.append([(x, -depth), (waiting[-1][1], -waiting[-1][2])])
        elif split:
            text, cut = "…", True
        elif np.ndim(value := tree.values[node - isinstance(tree, Stump)]):
            winner = model.seen[value.argmax()]
            text = f"{safe(clipped(scene.label(winner), 12))}<br>{percent(value.max())}"
            paint = colour(winner)
        else:
            text, paint = number(value), ACCENT
        style: Any = {"bgcolor": PAPER, "bordercolor": paint, "borderwidth": 2, "borderpad": 3}
        if depth >= 2 and len(text.partition("<br>")[0]) > 8:  # four must fit across a phone
            style["font"] = {"size": 11}
        boxes.append(tag((x, -depth), text, **style))
    notes = [_("left is yes"), _("first {levels} levels", levels=levels) if cut else ""]
    if isinstance(model, Gradient) and scene.n_classes:
        notes.append(_("corrects the score of {name}", name=scene.label(model.seen[-1])))
    elif scene.n_classes and levels == LEVELS:
        notes.append(_("% is the class's share of the leaf's weight"))
    deepest = -min(box["y"] for box in boxes)
    drawn = figure(
        [strokes(np.reshape(lines, (-1, 2, 2)), GREY)],
        _("The tree of round {round}", round=index + 1) if model.stages > 1 else _("The tree"),
        *notes,
        xaxis={"visible": False, "range": [-1.04, 1.04]},
        yaxis={"visible": False, "range": [-deepest - 0.5, 0.5]},
        annotations=boxes,
        margin={"l": 4, "r": 4, "b": 4},
    )
    return Chart(drawn, width=1.8 if levels == LEVELS else 1)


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
    charts = [] if linear else [tree_chart(scene, index)]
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
    numbers = [(_("Round"), str(index + 1)), (_("Weighted error ε"), number(model.errors[index]))]
    numbers.append((_("Vote weight α"), number(model.alphas[index])))
    if isinstance(model, Samme) and len(model.seen) == 2:
        numbers.append((_("Textbook half-log α"), number(model.alphas[index] / 2)))
    sentence = _(
        "A learner's error ε is measured with the row weights of its round. "
        "The smaller it is, the larger the learner's vote weight α."
    )
    if isinstance(model, SammeR):
        sentence = _(
            "In SAMME.R every vote weight is 1: a learner speaks through its probabilities."
        )
    return Board([errors, alphas, *charts], numbers, sentence, tables=tables)
