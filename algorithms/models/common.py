"""What several of the classic models need."""

import warnings

import numpy as np
from scipy.special import softmax

from algorithms.sampling import sample_rows
from algorithms.text import N_, Phrase, UserError

NOT_CONVERGED = N_("The solver did not converge. Standardise the features, or lower C.")
# A solver that does not converge is reported in the model's notes.
warnings.filterwarnings(
    "ignore",
    "Solver terminated early|Objective did not converge|newton-cg failed|The max_iter was reached"
    "|.*[Ll]ine [Ss]earch|Setting penalty=None|Regressors in active set|Early stopping the lars path",
)


def kept_rows(y: np.ndarray, n_classes: int, limit: int) -> np.ndarray:
    """All rows, or a seeded sample of `limit` and one row of any class that it missed."""
    rows = sample_rows(len(y), limit)
    if not n_classes or len(rows) == len(y):
        return rows
    classes, firsts = np.unique(y, return_index=True)
    return np.union1d(rows, firsts[~np.isin(classes, y[rows])])


def sample_notes(kept: int, total: int) -> tuple[Phrase, ...]:
    note = N_(
        "To stay quick, this model learns from a random {kept:,} of the {total:,} training rows.",
        kept=kept,
        total=total,
    )
    return (note,) if kept < total else ()


def check_classes(y: np.ndarray) -> None:
    if not np.ptp(y):
        raise UserError(N_("The training rows hold only one class. Change the split."))


def probabilities(scores: np.ndarray, seen: np.ndarray, n_classes: int) -> np.ndarray:
    """The softmax of the scores of the classes `seen`. A single score is the second class's log-odds."""
    scores = scores.reshape(len(scores), -1).T
    if len(scores) < len(seen):
        scores = np.vstack([np.zeros_like(scores), scores])
    output = np.zeros((n_classes, len(scores[0])))
    output[seen] = softmax(np.ascontiguousarray(scores), axis=0)
    return output.T


def one_hot_groups(X: np.ndarray) -> list[list[int]]:
    """The columns of each category: runs at the end of X that hold exactly one 1 in every row."""
    groups: list[list[int]] = []
    ones, end = np.zeros(len(X)), X.shape[1]
    for column in reversed(range(X.shape[1])):
        ones += X[:, column]
        if not np.array_equal(np.unique(np.append(X[:, column], 0)), [0, 1]) or ones.max() > 1:
            break
        if ones.all():
            groups.insert(0, list(range(column, end)))
            ones, end = np.zeros(len(X)), column
    return groups
