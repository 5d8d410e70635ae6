"""The boosting lab's printable exercises."""

import numpy as np

from algorithms.text import N_, _
from datasets.builtin import practice
from ui.charts.board import Table
from ui.labs.boosting import scene as boosted
from ui.labs.boosting.figures import arithmetic
from ui.labs.boosting.figures.rows import by_hand_board, rounds
from ui.teaching.exercises import Exercise, Question, Sheet, data_table


def adaboost_sheet(scene: boosted.Boosted) -> Sheet:
    data = scene.data
    summary, weights = by_hand_board(scene).tables
    task = _(
        "Run three rounds of AdaBoost. Every row starts with weight 1/8. In each round take the stump (one cut, "
        "halfway between two values of x1 or x2) with the least weighted error ε. "
        "Its vote weight is α = ln((1 − ε) / ε), "
        "which textbooks often halve. Multiply the weights of its mistakes by exp(α), and divide all by their sum Z."
    )
    questions = []
    for index, step in enumerate(rounds(scene)):
        ask = _(
            "Round {round}. Find the stump, its error and its vote weight, the mistakes of the ensemble so far, "
            "and the new weights.",
            round=index + 1,
        )
        after = [[_("New weight"), *weights.rows[index + 2][1:]]]
        tables = [
            Table(summary.header, [summary.rows[index]]),
            Table(
                weights.header, after, [(0, int(row) + 1) for row in np.flatnonzero(step.losses)]
            ),
        ]
        parts = (arithmetic.learning, arithmetic.voting, arithmetic.reweighting)
        questions.append(Question(ask, tables, "\n".join(part(scene, step)[1] for part in parts)))
    return Sheet(task, data_table(data), questions, data)


EXERCISES = {
    "samme": Exercise(
        N_("AdaBoost by hand"),
        {"dataset": "practice-adaboost", "n_estimators": practice.ROUNDS},
        adaboost_sheet,
    )
}
