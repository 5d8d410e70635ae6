"""The boosting lab's exercises."""

from itertools import product

import numpy as np

from algorithms.text import N_, _
from datasets.builtin import practice
from ui.labs.boosting import scene as boosted
from ui.labs.boosting.figures import arithmetic
from ui.labs.boosting.figures.rows import by_hand_board, rounds
from ui.teaching.exercise_answers import Pick, amount
from ui.teaching.exercises import Cell, Exercise, Grid, Question, Sheet, data_table


def adaboost_sheet(scene: boosted.Boosted) -> Sheet:
    data = scene.data
    summary, weights = by_hand_board(scene).tables
    task = _(
        "Run three rounds of AdaBoost. Every row starts with weight 1/8. In each round take the stump (one cut, "
        "halfway between two values of x1 or x2) with the least weighted error ε. "
        "Its vote weight is α = ln((1 − ε) / ε), "
        "which textbooks often halve. Multiply the weights of its mistakes by exp(α), and divide all by their sum Z."
    )
    stumps = {
        f"x{column}:{cut}:{data.classes[yes]}": _(
            "{yes} if {question}, otherwise {no}",
            question=f"x{column} ≤ {cut}",
            yes=scene.label(yes),
            no=scene.label(1 - yes),
        )
        for column, cut, yes in product((1, 2), (1.5, 2.5, 3.5), (0, 1))
    }
    questions = []
    for index, step in enumerate(rounds(scene)):
        ask = _(
            "Round {round}. Find the stump, its error and its vote weight, the mistakes of the ensemble so far, "
            "and the new weights.",
            round=index + 1,
        )
        learning, voting, reweighting = range(3 * index, 3 * index + 3)  # steps of the replay
        name, stump, error, alpha, half, mistakes = summary.rows[index]
        found: list[Cell] = [
            name,
            Pick(stump, learning, stumps),
            amount(error, learning, 0.003),
            amount(alpha, voting, 0.03),
            amount(half, voting, 0.015),
            amount(mistakes, voting),
        ]
        after = [amount(each, reweighting, 0.004) for each in weights.rows[index + 2][1:]]
        missed = [(0, int(row) + 1) for row in np.flatnonzero(step.losses)]
        grids = [
            Grid(summary.header, [found]),
            Grid(weights.header, [[_("New weight"), *after]], missed),
        ]
        parts = (arithmetic.learning, arithmetic.voting, arithmetic.reweighting)
        questions.append(Question(ask, grids, "\n".join(part(scene, step)[1] for part in parts)))
    return Sheet(task, data_table(data), questions, data)


EXERCISES = {
    "samme": Exercise(
        N_("AdaBoost by hand"),
        {"dataset": "practice-adaboost", "n_estimators": practice.ROUNDS},
        adaboost_sheet,
    )
}
