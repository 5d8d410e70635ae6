"""The reduction lab's printable exercises."""

from typing import Any

from algorithms.text import N_, _
from ui.charts.text import term
from ui.labs.reduction import scene as reduced
from ui.labs.reduction.figures import pca_replay
from ui.teaching.exercises import Exercise, Question, Sheet, data_table


def pca_sheet(scene: reduced.Scene[Any]) -> Sheet:
    data = scene.data
    boards = list(pca_replay.replay(scene))
    (start, centred, covariance), (ranked, scores, rebuilt) = boards[:3], boards[-3:]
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
    questions = [
        Question(
            _("Subtract each column's mean."), centred.tables, f"{start.formula}\n{centred.formula}"
        ),
        Question(_("Find the covariance matrix."), covariance.tables, covariance.formula),
        Question(
            _("Find its eigenvalues, their shares of the variance, and the first eigenvector."),
            ranked.tables,
            f"{roots}\n{ranked.formula}",
        ),
        Question(_("Project each row onto that eigenvector."), scores.tables, scores.formula),
        Question(
            _("Rebuild each row from its score. Find the mean of ‖x − x̂‖² over the rows."),
            rebuilt.tables[:1],
            rebuilt.formula,
        ),
    ]
    return Sheet(task, data_table(data), questions, data)


EXERCISES = {
    "pca": Exercise(N_("PCA by hand"), {"dataset": "practice-pca", "n_components": 1}, pca_sheet)
}
