"""The reduction lab's exercises."""

from typing import Any

from algorithms.text import N_, _
from ui.charts.board import Table, number
from ui.charts.text import term
from ui.labs.reduction.figures import pca_replay
from ui.labs.reduction.scene import Scene
from ui.teaching.exercise_answers import amount
from ui.teaching.exercises import Exercise, Grid, Question, Sheet, data_table, grid_of


def numbers_of(table: Table, step: int, slack: float = 0) -> Grid:
    return grid_of(
        table, lambda __, row: [row[0], *(amount(each, step, slack) for each in row[1:])]
    )


def pca_sheet(scene: Scene[Any]) -> Sheet:
    data = scene.data
    boards = list(pca_replay.replay(scene))
    (start, centred, covariance), (ranked, scores, rebuilt) = boards[:3], boards[4:]
    task = _(
        "Reduce these points to one dimension with PCA. Do not scale them. The covariance divides by n − 1. "
        "An eigenvector has length 1, and its entry of largest absolute value (of equal ones, the first) is positive."
    )
    (a, b), (__, d) = (row[1:] for row in covariance.tables[0].rows)
    values = scene.fit.values
    roots = (
        f"det(C − λI) = ({a} − λ)({d} − λ) − ({b})²\n= "
        f"(λ − {term(values[0])})(λ − {term(values[1])}) = 0"
    )
    error = amount(number(scene.fit.errors[1]), 6, 0.02)
    questions = [
        Question(
            _("Subtract each column's mean."),
            [numbers_of(centred.tables[0], 1)],
            f"{start.formula}\n{centred.formula}",
        ),
        Question(
            _("Find the covariance matrix."),
            [numbers_of(covariance.tables[0], 2)],
            covariance.formula,
        ),
        Question(
            _("Find its eigenvalues, their shares of the variance, and the first eigenvector."),
            [numbers_of(table, 4, 0.001) for table in ranked.tables],
            f"{roots}\n{ranked.formula}",
        ),
        Question(
            _("Project each row onto that eigenvector."),
            [numbers_of(scores.tables[0], 5, 0.005)],
            scores.formula,
        ),
        Question(
            _("Rebuild each row from its score. Find the mean of ‖x − x̂‖² over the rows."),
            [numbers_of(rebuilt.tables[0], 6, 0.01), Grid([_("Mean of ‖x − x̂‖²")], [[error]])],
            rebuilt.formula,
        ),
    ]
    return Sheet(task, data_table(data), questions, data)


EXERCISES = {
    "pca": Exercise(N_("PCA by hand"), {"dataset": "practice-pca", "n_components": 1}, pca_sheet)
}
