"""How good predictions are."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import (
    average_precision_score,
    mean_absolute_error,
    precision_recall_fscore_support,
    r2_score,
    roc_auc_score,
    root_mean_squared_error,
)

from algorithms.prediction.family import Model
from algorithms.prediction.imbalance import class_weights, rare_class
from algorithms.work import Array, Work

CHUNK_ROWS = 4000


def class_metrics(y: np.ndarray, output: np.ndarray, predicted: np.ndarray) -> dict:
    """Of two classes, the second is the positive one. More are averaged over those present."""
    if not len(y):
        return dict.fromkeys(["accuracy", "precision", "recall", "f1", "roc_auc"])
    scored = [1] if output.shape[1] == 2 else np.unique(y)
    precision, recall, f1, _support = precision_recall_fscore_support(
        y, predicted, labels=scored, average="macro", zero_division=0
    )
    area = None
    if len(np.unique(y)) > 1:
        area = np.mean([roc_auc_score(y == each, output[:, each]) for each in scored])
    accuracy = np.mean(predicted == y)
    return dict(accuracy=accuracy, precision=precision, recall=recall, f1=f1, roc_auc=area)  # noqa: C408


def balanced_accuracy(y: np.ndarray, predicted: np.ndarray) -> float | None:
    """The mean recall of the classes present, or None if there are fewer than two."""
    counts = np.bincount(y)
    if np.count_nonzero(counts) < 2:
        return None
    return float(np.mean(np.bincount(y, predicted == y)[counts > 0] / counts[counts > 0]))


def rare_metrics(y: np.ndarray, output: np.ndarray, predicted: np.ndarray, rare: int) -> dict:
    """The rare class against the rest."""
    truth, called = y == rare, predicted == rare
    found = {"rare_recall": called[truth].mean() if truth.any() else None}
    found["rare_precision"] = truth[called].mean() if called.any() else None
    found["rare_average_precision"] = None
    if truth.any():
        # Sums of the same votes in another order differ by rounding, which must not break a tie.
        ranks = output[:, rare].round(12)
        found["rare_average_precision"] = average_precision_score(truth, ranks)
    return found


def number_metrics(y: np.ndarray, output: np.ndarray) -> dict:
    """R2 is undefined where the target does not vary."""
    if not len(y):
        return dict.fromkeys(["r2", "rmse", "mae"])
    return {
        "r2": r2_score(y, output) if np.ptp(y) else None,
        "rmse": root_mean_squared_error(y, output),
        "mae": mean_absolute_error(y, output),
    }


def score_classes(
    y: np.ndarray,
    output: np.ndarray,
    train: np.ndarray,
    test: np.ndarray,
    predicted: np.ndarray | None = None,
) -> dict:
    """Unless the predicted classes are given, they are the likeliest ones."""
    predicted = output.argmax(axis=1) if predicted is None else predicted
    metrics, rare = dict[str, float | None](), rare_class(y[train])
    for side, rows in [("train", train), ("test", test)]:
        found = class_metrics(y[rows], output[rows], predicted[rows])
        found["balanced_accuracy"] = balanced_accuracy(y[rows], predicted[rows])
        found |= {} if rare is None else rare_metrics(y[rows], output[rows], predicted[rows], rare)
        metrics |= {f"{side}_{name}": value for name, value in found.items()}
    return metrics | {"baseline_accuracy": baseline_accuracy(y, train, test)}


def baseline_accuracy(y: np.ndarray, train: np.ndarray, test: np.ndarray) -> float | None:
    """The test accuracy of always guessing the commonest class of the training rows."""
    return float(np.mean(y[test] == np.bincount(y[train]).argmax())) if len(test) else None


def score_numbers(y: np.ndarray, output: np.ndarray, train: np.ndarray, test: np.ndarray) -> dict:
    """The baseline always predicts the mean of the training rows, and is scored on the test rows."""
    mean = np.full(len(y), y[train].mean())
    sides = [("train", train, output), ("test", test, output), ("baseline", test, mean)]
    return {
        f"{side}_{name}": value
        for side, rows, predicted in sides
        for name, value in number_metrics(y[rows], predicted[rows]).items()
    }


def all_metrics(
    y: Array, output: Array, train: Array, test: Array, predicted: Array | None = None
) -> dict[str, float | None]:
    if output.ndim == 1:
        return score_numbers(y, output, train, test)
    return score_classes(y, output, train, test, predicted)


def total_loss(y: Array, predicted: Array, n_classes: int) -> float:
    """The number of mistakes, or the sum of squared errors."""
    return float(np.count_nonzero(predicted != y) if n_classes else ((predicted - y) ** 2).sum())


def error(y: Array, predicted: Array, n_classes: int, balanced: bool = False) -> float:
    """The share of mistakes, 1 − balanced accuracy, or the RMSE. NaN where it is undefined."""
    if balanced:
        return 1 - score(y, predicted, n_classes, balanced=True)
    mean = total_loss(y, predicted, n_classes) / len(y) if len(y) else np.nan
    return float(mean if n_classes else np.sqrt(mean))


def score(y: Array, predicted: Array, n_classes: int, balanced: bool = False) -> float:
    """Accuracy, balanced accuracy or R2, quickly enough for a drag. NaN where it is undefined."""
    if not len(y) or ((balanced or not n_classes) and not np.ptp(y)):
        return np.nan
    if balanced:
        return balanced_accuracy(y, predicted) or 0.0
    return float(1 - total_loss(y, predicted, n_classes) / len(y) / (1 if n_classes else y.var()))


def errors_along(
    model: Model, X: Array, y: Array, test: Array, stages: Sequence[int]
) -> Work[Array]:
    """The training and test error at each stage, shape (2, stages). Other rows are training rows.

    With a rare class it is the balanced error, in which every class counts the same.
    """
    sides, train = np.zeros((len(y), 2)), np.delete(np.arange(len(y)), test)
    balanced = model.n_classes and rare_class(y[train]) is not None
    for column, own in enumerate((train, test)):
        if not balanced:
            sides[own, column] = 1
        elif len(own) and np.ptp(y[own]):
            sides[own, column] = class_weights(y[own], "balanced")[y[own]]
    totals = np.zeros((len(stages), 2))
    for start in range(0, len(y), CHUNK_ROWS):
        yield start / len(y)
        rows = slice(start, start + CHUNK_ROWS)
        truth, side = y[rows], sides[rows]
        for total, predicted in zip(totals, model.predictions(X[rows], stages), strict=True):
            total += (predicted != truth if model.n_classes else (predicted - truth) ** 2) @ side
    counts = sides.sum(axis=0)
    means = (totals / np.where(counts, counts, np.nan)).T
    return np.ascontiguousarray(means if model.n_classes else np.sqrt(means))


def standard_error(value: float, y: Array, n_classes: int, balanced: bool) -> float:
    """Roughly how much an error rate or an RMSE varies between samples like these rows."""
    if not n_classes:
        return float(value / np.sqrt(2 * len(y)))
    weights = class_weights(y, "balanced" if balanced else "none")[y]
    return float(np.sqrt(max(value * (1 - value), 0) * (weights**2).sum()) / len(y))


def confusion(y: Array, predicted: Array, n_classes: int) -> Array:
    """Counts, with a row for each true class and a column for each predicted one."""
    cells = np.bincount(y * n_classes + predicted, minlength=n_classes**2)
    return cells.reshape(n_classes, n_classes)


def class_rates(counts: Array) -> Array:
    """Each class's precision, recall and F1, shape (classes, 3). NaN where undefined."""
    right, called, present = counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    with np.errstate(invalid="ignore"):
        return np.column_stack([right / called, right / present, 2 * right / (called + present)])
