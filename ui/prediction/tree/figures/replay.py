"""A tree step by step: a node's impurity, the splits that it tries, and the one that it takes."""

from collections.abc import Iterator

import numpy as np

from algorithms.text import _, ngettext
from algorithms.trees.splits import Split
from ui.charts.board import Board, Chart, Figure
from ui.prediction.figures.findings import joined
from ui.prediction.tree.figures import splitting, words
from ui.prediction.tree.figures.diagram import LARGE, diagram
from ui.prediction.tree.figures.overview import node_sentence, shape_sentence
from ui.prediction.tree.figures.regions import regions
from ui.prediction.tree.scene import Grown, candidates, node_of, own_split
from ui.prediction.tree.settings import only_categories

MOST_SPLITS, MOST_FEATURES, FEW_CUTS = 7, 4, 10
CODE = (
    "nodes = [root]",
    "for node in nodes:",
    "    if is_pure(node) or at_a_limit(node): continue",
    "    before = impurity(node)",
    "    for split in candidates(node):",
    "        gain[split] = before - mean_impurity(split)",
    "    nodes += branches(node, max(gain, key=gain.get))",
    "tree = prune(root, ccp_alpha)",
)
MEASURING, TRYING, SPLITTING, DONE = 3, 5, 6, 7


def tries(scene: Grown, number: int, best: Split) -> list[Split]:
    """A feature's best split. At the root of a small table, some poorer cuts come before it."""
    if number or len(scene.data.names) > 2 or not splitting.is_cut(scene, best):
        return [best]
    node, column = node_of(scene.data, scene.model, number), best.columns[0]
    thresholds = node.cuts(column)[0].mean(axis=1)
    if len(thresholds) > FEW_CUTS:
        thresholds = thresholds[(len(thresholds) * np.array([0.1, 0.5, 0.9])).astype(int)]
    return [*(node.cut(column, each) for each in thresholds if each != best.threshold), best]


def board(
    scene: Grown, figures: tuple[Figure, Figure, Figure], sentence: str, formula: str, line: int
) -> Board:
    points, gains, tree = figures
    charts = [Chart(points), Chart(gains, 0.8)]
    charts.insert(0 if only_categories(scene.data) else 2, Chart(tree, 1.3))
    return Board(charts, (), sentence, formula, code=CODE, line=line)


def steps(scene: Grown, number: int, own: Split) -> Iterator[Board]:
    data, tree, criterion = scene.data, scene.model.tree, scene.model.criterion
    before, after = (tree.keeping(np.arange(len(tree)) < last) for last in (number, number + 1))
    so_far = diagram(data, before, criterion, _("The tree so far"), node=number).figure
    splits, tried = candidates(scene, number), list[tuple[int, ...]]()
    shown = splitting.leading(splits, MOST_FEATURES, own)
    title = _("Node {number}", number=number)
    if only_categories(data):
        picture = splitting.branches_figure(scene, number, None, title)
    else:
        picture = regions(scene, before, title=title, node=number)
    sentence = joined(
        node_sentence(scene, number),
        _("A good split will leave its branches with less impurity than this."),
        len(shown) < len(splits)
        and _("The best {count} features are worked out next.", count=len(shown)),
    )
    formula = words.impurity_formula(own.branches.sum(axis=0), criterion)
    gains = splitting.gain_bars(scene, number, None, tried)
    yield board(scene, (picture, gains, so_far), sentence, formula, MEASURING)
    for best in shown:
        tried.append(best.columns)
        for split in tries(scene, number, best):
            name = words.split_name(data, split)
            sentence = _(
                "Try “{split}”. It lowers the impurity by {gain}.",
                split=name,
                gain=words.worked(split.gain, criterion),
            )
            if splitting.is_cut(scene, split):
                at = splitting.threshold_of(scene, split)
                gains = splitting.gain_curve(scene, number, split.columns[0], at, split.gain)
                sentence = joined(
                    sentence, split is best and _("No other cut of this feature does better.")
                )
            else:
                gains = splitting.gain_bars(scene, number, split, tried)
            picture = splitting.split_figure(scene, number, split, name)
            formula = words.split_formula(data, split, criterion)
            yield board(scene, (picture, gains, so_far), sentence, formula, TRYING)
    if only_categories(data):
        picture = splitting.split_figure(scene, number, own, words.split_name(data, own))
    else:
        picture = regions(scene, after, title=_("The regions so far"), node=number)
    so_far = diagram(data, after, criterion, _("The tree so far"), node=number).figure
    figures = picture, splitting.gain_bars(scene, number, own), so_far
    sentence, formula = splitting.split_sentence(scene, number), words.gain_formula(own, criterion)
    yield board(scene, figures, sentence, formula, SPLITTING)


def replay(scene: Grown) -> Iterator[Board]:
    tree, model = scene.model.tree, scene.model
    split_nodes = np.flatnonzero(tree.is_split()).tolist()
    for number in split_nodes[:MOST_SPLITS]:
        own = own_split(scene, number)
        assert own
        yield from steps(scene.as_fitted, number, own)
    rest = len(split_nodes[MOST_SPLITS:])
    name, value = scene.judged_score()
    sentence = joined(
        rest
        and ngettext(
            "{n:,} more split is found in the same way.",
            "{n:,} more splits are found in the same way.",
            rest,
        ),
        model.params["ccp_alpha"] and _("Splits that pruning takes away again are not shown."),
        shape_sentence(scene),
        _("{score}: {value}.", score=name, value=value),
    )
    charts = [] if only_categories(scene.data) else [Chart(regions(scene, tree))]
    whole = diagram(scene.data, tree, model.criterion, _("The tree"), capacity=LARGE)
    charts.append(Chart(whole.figure, 1.3))
    yield Board(charts, (), sentence, code=CODE, line=DONE)
