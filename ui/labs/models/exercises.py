"""The models lab's exercises."""

import numpy as np

from algorithms.text import N_, _, listed
from algorithms.trees.splits import impurity
from algorithms.work import Array
from datasets.builtin import practice
from ui.charts.board import number
from ui.labs.models.figures import bayes
from ui.labs.models.figures.distributions import Fitted
from ui.prediction.tree.figures import splitting, words
from ui.prediction.tree.figures.replay import tries
from ui.prediction.tree.scene import Grown, candidates, own_split
from ui.teaching.exercise_answers import Amount, Pick, amount
from ui.teaching.exercises import Cell, Exercise, Grid, Question, Sheet, data_table


def gini(counts: Array, step: int) -> Amount:
    value = float(impurity(counts, "gini"))
    return Amount(words.worked(value, "gini"), step, value, 0.001)


def tree_sheet(scene: Grown) -> Sheet:
    data, best = scene.data, own_split(scene, 0)
    assert best
    task = _(
        "Find the first split of a decision tree. A cut lies halfway between two values of x1 or x2. The Gini "
        "impurity of some points is 1 − Σ p², where p is each class's share of them. A cut's gain is the impurity "
        "of all the points, minus the mean of its two sides' impurities, weighted by their numbers of points."
    )
    # The replay measures the root, tries each of these in a step of its own, and then splits.
    tried = [split for each in candidates(scene, 0) for split in tries(scene, 0, each)]
    cuts = sorted(tried, key=lambda split: (split.columns, split.threshold))
    names, end = [words.split_name(data, split) for split in cuts], len(tried) + 1
    rows: list[list[Cell]] = []
    for name, split in zip(names, cuts, strict=True):
        step = tried.index(split) + 1
        gain = Amount(words.worked(split.gain, "gini"), step, split.gain, 0.002)
        rows.append([name, *(gini(side, step) for side in split.branches), gain])
    root = best.branches.sum(axis=0)
    counted = [*(amount(number(each), 0) for each in root), gini(root, 0)]
    classes = [_("Points with y = {name}", name=name) for name in data.classes]
    options = {name.replace(" ≤ ", ":"): name for name in names}
    chosen = [
        Pick(words.split_name(data, best), end, options),
        *(amount(data.classes[side.argmax()], end) for side in best.branches),
    ]
    questions = [
        Question(
            _("Count the points of each class, and find their Gini impurity."),
            [Grid([*classes, _("Gini")], [counted])],
            words.impurity_formula(root, "gini"),
        ),
        Question(
            _(
                "For each cut, find the impurity of the points that answer yes and no, and the gain."
            ),
            [Grid([_("Condition"), _("Gini if yes"), _("Gini if no"), _("Gain")], rows)],
            f"{words.split_name(data, best)}\n{words.split_formula(data, best, 'gini')}",
        ),
        Question(
            _(
                "Which cut does the tree make? If it stops there, which class does each side predict?"
            ),
            [Grid([_("Condition"), _("y if yes"), _("y if no")], [chosen])],
            splitting.split_sentence(scene, 0),
        ),
    ]
    return Sheet(task, data_table(data), questions, data)


def bayes_sheet(scene: Fitted) -> Sheet:
    data, boards, factors = scene.data, list(bayes.replay(scene)), bayes.factors_of(scene)
    task = _(
        "Classify the new row {row} with naive Bayes. A class's prior is its share of the rows. With Laplace "
        "smoothing, a value's likelihood in a class is (the rows of that class with the value + 1) / "
        "(the rows of that class + the number of values that the feature has).",
        row=listed(each.name for each in factors[1:]),
    )
    header, end = ["", *(f"y = {name}" for name in data.classes)], len(factors)

    def line(name: str, values: Array, step: int, slack: float = 0) -> list[Cell]:
        return [name, *(amount(number(each), step, slack) for each in values)]

    priors, *likelihoods = (
        line(each.name, np.exp(each.logs), step) for step, each in enumerate(factors)
    )
    products = np.exp(np.sum([each.logs for each in factors], axis=0))
    results = [
        line(_("Product"), products, end, 0.0005),
        line(_("Posterior"), products / products.sum(), end, 0.012),
    ]
    predicted = amount(data.classes[products.argmax()], end)
    questions = [
        Question(_("Find each class's prior."), [Grid(header, [priors])], boards[0].formula),
        Question(
            _("Find the likelihood of each of the new row's values, in each class."),
            [Grid(header, likelihoods)],
            "\n".join(f"{factors[at].name}\n{boards[at].formula}" for at in range(1, end)),
        ),
        Question(
            _(
                "Multiply each prior by its likelihoods. Divide each product by the sum of both, to get the "
                "posterior probabilities. Which class is predicted?"
            ),
            [Grid(header, results), Grid([_("Predicted y")], [[predicted]])],
            boards[end].formula,
        ),
    ]
    return Sheet(task, data_table(data), questions)


EXERCISES = {
    "tree": Exercise(
        N_("A tree's first split by hand"),
        {"dataset": "practice-tree", "criterion": "gini", "max_depth": 1},
        tree_sheet,
    ),
    "naive-bayes": Exercise(
        N_("Naive Bayes by hand"),
        {"dataset": "practice-bayes", "alpha": 1.0, "query": ",".join(practice.QUERY)},
        bayes_sheet,
    ),
}
