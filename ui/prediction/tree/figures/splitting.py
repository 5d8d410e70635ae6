"""One node's choice: the branches that a split makes, and the gain of every other split."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from algorithms.params import Settings
from algorithms.sampling import sample_rows
from algorithms.text import _
from algorithms.trees.splits import Split, impurity
from algorithms.work import Array
from ui.charts.board import Board, Chart, Figure, Gesture, number
from ui.charts.marks import (
    ACCENT,
    GREY,
    INK,
    PALETTE,
    PAPER,
    SUGGESTED,
    SUGGESTION,
    axis,
    bars,
    colour,
    colours,
    curve,
    dots,
    figure,
    here_dot,
    named_axis,
    rule,
    safe,
    tag,
)
from ui.charts.text import class_labels, drawn_note
from ui.charts.view import DRAWN_ROWS
from ui.prediction.figures.boundary import ramp, target_keys
from ui.prediction.figures.findings import joined, top_note
from ui.prediction.figures.words import names_down
from ui.prediction.tree.figures import words
from ui.prediction.tree.scene import Grown, candidates, node_of, own_split

MOST_BARS, MOST_STEPS = 8, 300


def is_cut(scene: Grown, split: Split) -> bool:
    """Does it cut a number, and not a category?"""
    return not words.is_category(scene.data, split.columns[0])


def threshold_of(scene: Grown, split: Split) -> float:
    """Where it cuts, in the data's own units."""
    return float(words.in_units(scene.data, split.columns[0], np.array([split.threshold]))[0])


def node_rows(scene: Grown, node: int) -> Array:
    return np.asarray(scene.data.train[node_of(scene.data, scene.model, node).rows])


def is_upright(scene: Grown, column: int) -> bool:
    """Whether the cut is a vertical line. With two features, a cut of the second is horizontal."""
    return len(scene.data.names) != 2 or column == 0


def cut_figure(scene: Grown, node: int, column: int, at: float | None, title: str) -> Figure:
    """The node's training points in their own units, and a cut through them."""
    data, members = scene.data, node_rows(scene, node)
    rows, values = members[sample_rows(len(members), DRAWN_ROWS)], words.original(data)
    y, upright = scene.y[rows], is_upright(scene, column)
    ranked = sorted(candidates(scene, node), key=lambda split: -split.gain)
    others = [
        each.columns[0] for each in ranked if each.columns[0] != column and is_cut(scene, each)
    ]
    across, second = (0, 1) if len(data.names) == 2 else (column, next(iter(others), None))
    if second is not None:
        heights, up = values[rows, second], axis(data.names[second], zeroline=False)
    elif scene.n_classes:
        names = [words.shortened(name, 10) for name in data.classes]
        heights, ends = y, [-0.7, len(names) - 0.3]
        up = named_axis(names, data.recipe.target, range=ends, automargin=True)
    else:
        heights, up = y, axis(data.recipe.target, zeroline=False)
    paint = colours(y) if scene.n_classes else ramp(scene, y)
    marker = paint | {"size": scene.view.marker_size(), "opacity": 0.85}
    traces = [*target_keys(scene), dots(np.column_stack([values[rows, across], heights]), marker)]
    shapes = [] if at is None else [rule("x" if upright else "y", at, width=3, dash="solid")]
    return figure(
        traces,
        title,
        drawn_note(len(rows), len(members)),
        xaxis=axis(data.names[across], zeroline=False),
        yaxis=up,
        shapes=shapes,
        uirevision=str((data.key, node, column)),
    )


def branches_figure(scene: Grown, node: int, split: Split | None, title: str) -> Figure:
    """The classes in each branch, or its mean. Without a split, those of the node itself."""
    if split:
        names, totals = words.branch_names(scene.data, split), split.branches
    else:
        names, totals = [""], node_of(scene.data, scene.model, node).tallies.sum(axis=0)[None]
    places = np.arange(len(names))
    if scene.n_classes:
        labels = class_labels(scene.data.recipe.target, scene.data.classes)
        style: dict[str, Any] = {"textposition": "inside", "textangle": 0, "hoverinfo": "y"}
        style["showlegend"] = scene.n_classes <= len(PALETTE)
        traces = [
            bars(colour(k), x=places, y=counts, name=safe(labels[k]), **style)
            | {"text": [number(each, 3) if each else "" for each in counts]}
            for k, counts in enumerate(totals.T.copy())
        ]
        up = _("Rows") if scene.model.params["class_weight"] == "none" else _("Weight")
    else:
        means = scene.model.tree.values[node] + totals[:, 1] / totals[:, 0]
        traces = [bars(ACCENT, x=places, y=means, hoverinfo="y")]
        up = _("Mean of {target}", target=scene.data.recipe.target)
    across = named_axis(
        names, words.feature_name(scene.data, split) if split else "", automargin=True
    )
    return figure(traces, title, barmode="stack", xaxis=across, yaxis=axis(up))


def split_figure(scene: Grown, node: int, split: Split, title: str) -> Figure:
    if is_cut(scene, split):
        return cut_figure(scene, node, split.columns[0], threshold_of(scene, split), title)
    return branches_figure(scene, node, split, title)


def gain_curve(scene: Grown, node: int, column: int, at: float, gain: float) -> Figure:
    """The gain of every cut of one feature, on a scale that all the node's features share."""
    data, criterion = scene.data, scene.model.criterion
    between, gains = node_of(data, scene.model, node).cuts(column)
    shown = np.union1d(np.linspace(0, len(gains) - 1, MOST_STEPS).astype(int), gains.argmax())
    places = words.in_units(data, column, between[shown].ravel())
    best = max(each.gain for each in candidates(scene, node))
    limit = rule("y", best, _("best of all features"), SUGGESTED, dash="dot") | SUGGESTION
    return figure(
        [curve(places, gains[shown].repeat(2)), here_dot(at, gain)],
        _("The gain of every cut"),
        xaxis=axis(data.names[column], zeroline=False),
        yaxis=axis(words.gain_name(criterion), range=[0, 1.15 * best or 1]),
        shapes=[limit],
    )


def leading(splits: Sequence[Split], most: int, kept: Split | None) -> list[Split]:
    """The best few, with `kept` among them, in the features' order."""
    wanted = kept.columns if kept else ()
    best = sorted(splits, key=lambda each: (each.columns != wanted, -each.gain))[:most]
    return [each for each in splits if each in best]


def gain_bars(
    scene: Grown, node: int, chosen: Split | None, tried: Collection[tuple[int, ...]] | None = None
) -> Figure:
    """Each feature's best gain. With `tried`, only the features with those columns get a bar."""
    splits, criterion = candidates(scene, node), scene.model.criterion
    shown = leading(splits, MOST_BARS, chosen or own_split(scene, node))
    known = [each for each in shown if tried is None or each.columns in tried]
    paints = [ACCENT if chosen and each.columns == chosen.columns else GREY for each in known]
    gains, places = [each.gain for each in known], list(map(shown.index, known))
    texts = [words.worked(each, criterion) for each in gains]
    written = {"text": texts, "textposition": "outside", "cliponaxis": False}
    names = [words.shortened(words.feature_name(scene.data, each), 22) for each in shown]
    top = max((each.gain for each in splits), default=0)
    return figure(
        [bars(paints, orientation="h", x=gains, y=places, hoverinfo="skip", **written)],
        _("The gain of each feature"),
        top_note(len(shown), len(splits)),
        xaxis=axis(words.gain_name(criterion), range=[0, 1.45 * top or 1]),
        yaxis=names_down(names),
    )


def split_sentence(scene: Grown, node: int) -> str:
    """What the tree did at a node, and why."""
    if not (own := own_split(scene, node)):
        if not np.ptp(scene.y[node_rows(scene, node)]):
            return _("This node is pure, so it is a leaf.")
        return _("This node is a leaf: the tree's limits or its pruning left it unsplit.")
    rivals = [each.gain for each in candidates(scene, node) if each.columns != own.columns]
    best, name = max(rivals, default=-1), words.split_name(scene.data, own)
    if np.isclose(best, own.gain, rtol=1e-9, atol=0):
        return _(
            "The tree splits on “{split}”, one of several splits with the highest gain.", split=name
        )
    if best < own.gain:
        return _(
            "The tree splits on “{split}”, which has the highest gain, {gain}.",
            split=name,
            gain=words.worked(own.gain, scene.model.criterion),
        )
    return _(
        "The tree splits on “{split}”, the best of the features that max_features let it try.",
        split=name,
    )


def split_board(scene: Grown, node: int, split: Split, at: float | None) -> Board:
    """A visitor's own split: that of `split`'s feature, moved to `at` if it cuts a number."""
    data, column, criterion = scene.data, split.columns[0], scene.model.criterion
    title = _("Your split of node {number}", number=node)
    shown = leading(candidates(scene, node), MOST_BARS, split)

    def pick_feature(click: Gesture) -> Settings:
        place = int(np.clip(round(click.y), 0, len(shown) - 1))
        return {"cut_feature": data.names[shown[place].columns[0]]}

    hint = _("click a feature to try it")
    best = Chart(gain_bars(scene, node, split), 0.9, on_click=pick_feature, hint=hint)
    if at is None:
        name = words.split_name(data, split)
        charts = [Chart(branches_figure(scene, node, split, title)), best]
    else:
        reaching = node_of(data, scene.model, node)
        values = words.original(data)[node_rows(scene, node), column]
        # Undoing the scaling leaves a trace of rounding in a value that equals the cut.
        below = reaching.X[values <= at + 1e-9 * np.ptp(values), column]
        split = reaching.cut(column, float(below.max(initial=-np.inf)))
        name, upright = words.condition(data, column, at), is_upright(scene, column)
        drawn = cut_figure(scene, node, column, at, title)
        style: dict[str, Any] = {
            "bgcolor": INK,
            "borderpad": 4,
            "font": {"color": PAPER, "size": 20},
            "name": "cut",
            "yref" if upright else "xref": "paper",
        }
        drawn["layout"]["annotations"] = [
            tag((at, 0.5) if upright else (0.5, at), "⟷" if upright else "↕", **style)
        ]

        def move(gesture: Gesture, upright: bool = upright) -> Settings:
            place = np.clip(gesture.x if upright else gesture.y, values.min(), values.max())
            return {"cut": float(np.round(place, 3 - int(np.floor(np.log10(np.ptp(values))))))}

        gains = gain_curve(scene, node, column, at, split.gain)
        charts = [
            Chart(drawn, 1.2, on_click=move, on_move=move, hint=_("drag the handle")),
            Chart(gains, on_click=lambda click: move(click, True), hint=_("click to cut there")),
            best,
        ]
    before = float(impurity(split.branches.sum(axis=0), criterion))
    sentence = _(
        "Splitting on “{split}” takes the impurity ({measure}) from {before} to {after}.",
        split=name,
        measure=words.impurity_name(criterion),
        before=number(round(before, 12), 3),
        after=number(round(max(before - split.gain, 0), 12), 3),
    )
    formula = words.split_formula(data, split, criterion)
    return Board(charts, (), joined(sentence, split_sentence(scene, node)), formula)
