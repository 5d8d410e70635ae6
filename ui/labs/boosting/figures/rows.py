"""Which rows are hard, which features matter, and the whole calculation for a few rows."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from algorithms.boosting.adaboost import Round, Samme, first_weights, rounds_of
from algorithms.boosting.insight import importances, margins
from algorithms.boosting.learners import Linear, Stump
from algorithms.prediction.metrics import error
from algorithms.text import _
from algorithms.work import Array
from datasets.preparation.pipeline import label
from ui.charts.board import Board, Chart, Table, number, percent
from ui.charts.marks import axis, curve, figure, ring_dots, rule
from ui.charts.view import row_names
from ui.labs.boosting.scene import Boosted, is_adaboost
from ui.prediction.figures.boundary import boundary, places, split_dots
from ui.prediction.figures.curves import TEST, TRAINING
from ui.prediction.figures.findings import joined
from ui.prediction.tree.figures.importance import shares_board
from ui.prediction.tree.figures.words import original, question, says_yes

HARDEST, HAND_ROUNDS = 10, 10


def rounds(scene: Boosted) -> Iterator[Round]:
    X, y = scene.data.X[scene.data.train], scene.y[scene.data.train]
    return islice(rounds_of(scene.algorithm.name, scene.model, X, y, scene.params), scene.stage)


def margins_chart(scene: Boosted, values: Array) -> Chart:
    sides = [(_("Training"), TRAINING, scene.data.train), (_("Test"), TEST, scene.data.test)]
    traces = []
    for name, color, rows in sides:
        if len(rows):
            ranks = np.linspace(0, len(rows) - 1, min(len(rows), 400)).astype(int)
            ranked, shares = np.sort(values[rows])[ranks], (ranks + 1) / len(rows)
            traces.append(curve(ranked, shares, color, name, line={"shape": "hv"}))
    across, up = axis(_("Margin")), axis(_("Points at or below it"), tickformat=".0%")
    note = _("points left of 0 are misclassified")
    return Chart(figure(traces, _("Margins"), note, xaxis=across, yaxis=up, shapes=[rule("x", 0)]))


def margin_sentence(scene: Boosted) -> str:
    if isinstance(scene.model, Samme):
        return _("A margin is the true class's share of the vote, minus the runner-up's.")
    return _("A margin is the true class's probability, minus the runner-up's.")


def hardest_board(scene: Boosted) -> Board:
    data, train, charts = scene.data, scene.data.train, []
    count = int(np.clip(len(train) // 3, 2, HARDEST))
    if scene.n_classes:
        values = margins(scene.model.support(data.X, scene.stage), scene.y)
        columns, hardness = {_("Margin"): values[train]}, -values[train]
        charts.append(margins_chart(scene, values))
    else:
        values = scene.y - scene.predicted
        columns, hardness = {_("Residual"): values[train]}, np.abs(values[train])
    sentence = _("The ringed points are the training points that the model fits worst.")
    if is_adaboost(scene):
        hardness = sum((each.weights for each in rounds(scene)), np.zeros(len(train))) / scene.stage
        columns[_("Mean weight (average point = 1)")] = hardness * len(train)
        heaviest = np.argsort(-hardness, kind="stable")[:count]
        start = first_weights(scene.y[train], scene.params.get("class_weight", "none"))
        sentence = _(
            "The {count} ringed points gathered the most weight: {share} on average, against {even} at the start. "
            "Points that the learners keep getting wrong may be mislabelled.",
            count=count,
            share=percent(hardness[heaviest].sum()),
            even=percent(start[heaviest].sum()),
        )
    top = np.argsort(-hardness, kind="stable")[:count]
    rows, header = train[top], [_("Row"), _("Actual"), _("Predicted"), *columns]
    lines = [
        [name, scene.label(scene.y[row]), scene.label(scene.predicted[row])]
        + [number(each[place]) for each in columns.values()]
        for name, row, place in zip(row_names(data, rows), rows, top, strict=True)
    ]
    if scene.n_classes and data.recipe.label_noise:
        header.append(_("Target before label noise"))
        true = data.dataset.frame[data.recipe.target].iloc[data.rows[rows]]
        lines = [[*line, label(each)] for line, each in zip(lines, true, strict=True)]
    rings = ring_dots(places(scene)[np.isin(scene.view.rows, rows)])
    picture = boundary(scene, title=_("The hardest points"), points=[*split_dots(scene), rings])
    sentence = joined(sentence, scene.n_classes and margin_sentence(scene))
    return Board([Chart(picture), *charts], sentence=sentence, tables=[Table(header, lines)])


def importance_board(scene: Boosted) -> Board:
    shares = importances(scene.model, scene.stage, scene.data.X[scene.data.train])
    sentence = ""
    if is_adaboost(scene):
        sentence = _(
            "Each bar is a feature's share of the impurity removed, averaged over the trees by their vote weight. "
            "A stump credits only its one feature. This favours features with many values, and does not show cause."
        )
    if isinstance(scene.model.learners[0], Linear):
        sentence = _(
            "Each bar is the size of a feature's coefficients, times its standard deviation, as a share of the total."
        )
    return shares_board(scene.data.names, shares, sentence)


def describe(scene: Boosted, learner: object) -> str:
    if isinstance(learner, Linear):
        return _("a linear model")
    if not isinstance(learner, Stump):
        return _("a tree")
    values = scene.model.seen[learner.values.argmax(axis=1)] if scene.n_classes else learner.values
    yes = int(says_yes(scene.data, learner.feature, above=True))
    return _(
        "{yes} if {question}, otherwise {no}",
        question=question(scene.data, learner.feature, learner.threshold),
        yes=scene.label(values[yes]),
        no=scene.label(values[1 - yes]),
    )


def by_hand_board(scene: Boosted) -> Board:
    """Every weight of the first rounds, as a textbook lays them out."""
    data, model, train = scene.data, scene.model, scene.data.train
    steps = list(islice(rounds(scene), HAND_ROUNDS))
    halved = isinstance(model, Samme) and len(model.seen) == 2
    header = [_("Round"), _("Learner"), _("Error ε"), _("Vote weight α")]
    header += [_("Textbook α (half of it)")] * halved
    header.append(_("Training mistakes") if scene.n_classes else _("Training RMSE"))
    lines, truth = [], scene.y[train]
    for index, step in enumerate(steps):
        predicted = model.predict(data.X[train], index + 1)
        left = np.sum(predicted != truth) if scene.n_classes else error(truth, predicted, 0)
        figures = map("{:.4f}".format, [step.error, step.alpha, *[step.alpha / 2] * halved])
        lines.append([str(index + 1), describe(scene, step.learner), *figures, number(left)])
    weights = [[_("Actual"), *map(scene.label, truth)]]
    if len(data.names) == 1:
        # In the data's own units, like the learners' thresholds above.
        weights.insert(0, [data.names[0], *map(number, original(data)[train, 0])])
    marked = []
    for index, step in enumerate(steps):
        if scene.n_classes:
            marked += [(len(weights), int(place) + 1) for place in np.flatnonzero(step.losses)]
        weights.append([_("Round {round}", round=index + 1), *map("{:.4f}".format, step.weights)])
    if (last := steps[-1].updated) is not None:
        weights.append([_("Next round"), *map("{:.4f}".format, last / last.sum())])
    title = _("The points' weights at the start of each round")
    shading = scene.n_classes and _("Shaded weights are that round's mistakes.")
    sentence = joined(shading, _("The first table's last column is for the ensemble so far."))
    by_row = Table([_("Row"), *row_names(data, train)], weights, marked, title)
    first = _("The first {count} rounds", count=len(steps)) if len(steps) < scene.stage else ""
    return Board(sentence=sentence, tables=[Table(header, lines, title=first), by_row])
