"""Everything that a picture of a predicting model is drawn from."""

from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np
from scipy.special import logit

from algorithms.params import Settings
from algorithms.prediction.family import Model, decide
from algorithms.prediction.imbalance import rare_class
from algorithms.prediction.metrics import confusion, error, errors_along, rare_metrics, score
from algorithms.text import _
from algorithms.work import Array, Work, cached_property
from datasets import Prepared
from ui.algorithm import Algorithm
from ui.charts.board import number, percent, rounded
from ui.charts.text import clipped, fixed
from ui.charts.view import View
from ui.runtime.cache import cached

Fit = TypeVar("Fit", bound=Model, covariant=True)
CHUNK_ROWS = 10_000
WORST_SHOWN = -1000  # an R2 has no lower bound
error_curves = cached(errors_along)


@cached
def output_of(model: Model, X: Array, stage: int) -> Work[Array]:
    parts = []
    for start in range(0, len(X), CHUNK_ROWS):
        yield start / len(X)
        parts.append(model.output(X[start : start + CHUNK_ROWS], stage))
    return np.concatenate(parts)


def threshold_of(data: Prepared, settings: Settings) -> float:
    return float(settings.get("threshold", 0.5)) if len(data.classes) == 2 else 0.5


@dataclass(frozen=True, eq=False)
class Scene(Generic[Fit]):
    data: Prepared
    view: View  # a flat one: view_params(data, solid=False)
    settings: Settings
    algorithm: Algorithm
    params: Settings  # the hyperparameters, as the visitor set them
    model: Fit
    stage: int  # the one shown, at most model.stages
    pixels: int = 120  # along each side of the boundary picture
    stored_rows: int = 0  # the training rows with which the model compares each new row
    threshold: float = 0.5  # of two classes, the positive one is predicted above this probability

    @property
    def y(self) -> Array:
        assert self.data.y is not None
        return self.data.y

    @property
    def n_classes(self) -> int:
        return len(self.data.classes)

    @cached_property
    def output(self) -> Array:
        """For every row, at the stage shown."""
        return output_of(self.model, self.data.X, self.stage)

    @cached_property
    def predicted(self) -> Array:
        return self.decided(self.output)

    def decided(self, output: Array) -> Array:
        """The predictions for these outputs, at the scene's threshold."""
        return output if output.ndim == 1 else decide(output, self.threshold, self.positive)

    @property
    def as_fitted(self) -> "Scene[Fit]":
        """The scene without the visitor's threshold, which plays no part in the steps of a fit."""
        return replace(self, threshold=0.5)

    @property
    def cut(self) -> float:
        """The threshold, as the log-odds of the second of two classes."""
        return float(logit(self.threshold)) * (1 if self.positive else -1)

    @property
    def positive(self) -> int:
        """Of two classes, the rare one, or else the second."""
        return 1 if self.rare is None else self.rare

    @property
    def tested(self) -> bool:
        return len(self.data.test) > 0

    @property
    def judged(self) -> Array:
        """The rows that diagnostics use: the test rows, or without any, the training rows."""
        return self.data.test if self.tested else self.data.train

    @property
    def judged_name(self) -> str:
        return _("test rows") if self.tested else _("training rows")

    @property
    def legend_margin(self) -> dict[str, int]:
        """Room for a second line of legend, where the target's keys need it in a narrow chart."""
        short = 0 < self.n_classes <= 4 and len("".join(self.data.classes)) <= 16
        return {} if short else {"b": 90}

    @cached_property
    def rare(self) -> int | None:
        """The rare class of the training rows, if there is one."""
        return rare_class(self.y[self.data.train]) if self.n_classes else None

    @property
    def balanced(self) -> bool:
        """With a rare class, scores and errors count every class the same."""
        return self.rare is not None

    @property
    def weighted(self) -> bool:
        """Whether every class counts the same, because one is rare or the model was fitted so."""
        asked = self.params.get("class_weight") == "balanced"
        return self.balanced or (asked and self.n_classes > 0)

    @property
    def sought(self) -> int | None:
        """The class whose recall matters more than accuracy: a rare one, or that of a threshold."""
        return self.rare if self.threshold == 0.5 else self.positive

    @property
    def diverged(self) -> bool:
        # A path that overflowed ends before the stage that was asked for.
        asked = self.params.get(self.algorithm.path or "", self.stage)
        return self.model.diverged(asked if self.stage == self.model.stages else self.stage)

    @cached_property
    def guess(self) -> float:
        """What the baseline always predicts: the training rows' commonest class, or their mean."""
        y = self.y[self.data.train]
        return int(np.bincount(y).argmax()) if self.n_classes else float(y.mean())

    @cached_property
    def baseline(self) -> float:
        """The baseline's accuracy or R2 on the judged rows."""
        return score(self.y[self.judged], np.full(len(self.judged), self.guess), self.n_classes)

    @property
    def confusion(self) -> Array:
        """The confusion matrix of the judged rows."""
        return confusion(self.y[self.judged], self.predicted[self.judged], self.n_classes)

    def score(self, rows: Array, balanced: bool = False) -> float:
        return score(self.y[rows], self.predicted[rows], self.n_classes, balanced)

    def error(self, rows: Array) -> float:
        return error(self.y[rows], self.predicted[rows], self.n_classes, self.balanced)

    def score_text(self, value: float) -> str:
        """An accuracy or an R2."""
        if np.isnan(value):
            return "—"
        if value < WORST_SHOWN:
            return f"< {number(WORST_SHOWN)}"
        if not self.n_classes:
            return fixed(value, 3)
        if self.balanced and 0.99 < value < 1:
            # Mistakes on a rare class show only in the last digits.
            return rounded(f"{value:.2%}", 100 * value, "%")
        # Exact halves go to the even digit, so that accuracy and error add up to 100%.
        return rounded(percent(round(round(value * 1000, 6)) / 1000), 100 * value, "%")

    def error_text(self, value: float) -> str:
        """An error rate or an RMSE."""
        return self.score_text(value) if self.n_classes else number(value, 3)

    @property
    def error_name(self) -> str:
        if self.balanced:
            return _("balanced error")
        return _("error") if self.n_classes else _("RMSE")

    def label(self, value: float) -> str:
        """A class's name, or a number."""
        return self.data.classes[int(value)] if self.n_classes else number(value)

    def score_names(self, balanced: bool = False) -> tuple[str, str]:
        if balanced:
            return _("Training balanced accuracy"), _("Test balanced accuracy")
        if self.n_classes:
            return _("Training accuracy"), _("Test accuracy")
        return _("Training R²"), _("Test R²")

    @property
    def cv_name(self) -> str:
        if self.balanced:
            return _("Cross-validation balanced accuracy")
        return _("Cross-validation accuracy") if self.n_classes else _("Cross-validation R²")

    def scores(self) -> list[tuple[str, str]]:
        """The training score and the test score."""
        values = [
            _("Diverged")
            if self.diverged and len(rows)
            else self.score_text(self.score(rows, self.balanced))
            for rows in (self.data.train, self.data.test)
        ]
        return list(zip(self.score_names(self.balanced), values, strict=True))

    def judged_score(self) -> tuple[str, str]:
        return self.scores()[self.tested]

    def rare_scores(self) -> list[tuple[str, str]]:
        """The rare class's recall, precision and average precision on the judged rows."""
        if self.rare is None:
            return []
        name = clipped(self.label(self.rare), 14)
        rows = self.judged
        found = rare_metrics(self.y[rows], self.output[rows], self.predicted[rows], self.rare)
        return [
            (_("Recall of “{name}”", name=name), percent(found["rare_recall"])),
            (_("Precision of “{name}”", name=name), percent(found["rare_precision"])),
            (_("Average precision"), fixed(found["rare_average_precision"], 3)),
        ]

    def headline(self, *more: tuple[str, str]) -> list[tuple[str, str]]:
        """The main scores, the baseline's, and `more` unless a rare class's scores need the room."""
        name = _("Baseline accuracy") if self.n_classes else _("Baseline R²")
        baseline = name, self.score_text(self.baseline)
        if not self.balanced:
            return [*self.scores(), baseline, *more]
        accuracy = self.score_names()[self.tested], self.score_text(self.score(self.judged))
        return [self.judged_score(), *self.rare_scores(), accuracy, baseline]
