"""Everything that a picture of a predicting model is drawn from."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from algorithms.cache import cached
from algorithms.params import Settings
from algorithms.prediction.family import Algorithm, Model, decide
from algorithms.prediction.metrics import error, score
from algorithms.text import _
from algorithms.work import Array, Work, cached_property
from datasets import Prepared
from ui.figures.board import number, percent
from ui.figures.text import fixed
from ui.figures.view import View

Fit = TypeVar("Fit", bound=Model, covariant=True)
CHUNK_ROWS = 10_000
WORST_SHOWN = -1000  # the R2 of a model that diverged can have hundreds of digits


@cached
def output_of(model: Model, X: Array, stage: int) -> Work[Array]:
    parts = []
    for start in range(0, len(X), CHUNK_ROWS):
        yield start / len(X)
        parts.append(model.output(X[start : start + CHUNK_ROWS], stage))
    return np.concatenate(parts)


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
        return decide(self.output)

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

    def score(self, rows: Array) -> float:
        return score(self.y[rows], self.predicted[rows], self.n_classes)

    def error(self, rows: Array) -> float:
        return error(self.y[rows], self.predicted[rows], self.n_classes)

    def score_text(self, value: float) -> str:
        """An accuracy or an R2."""
        if np.isnan(value):
            return "—"
        if value < WORST_SHOWN:
            return f"< {number(WORST_SHOWN)}"
        if not self.n_classes:
            return fixed(value, 3)
        # Exact halves go to the even digit, so that accuracy and error add up to 100%.
        return percent(round(round(value * 1000, 6)) / 1000)

    def error_text(self, value: float) -> str:
        """An error rate or an RMSE."""
        return self.score_text(value) if self.n_classes else number(value)

    @property
    def error_name(self) -> str:
        return _("error") if self.n_classes else _("RMSE")

    def label(self, value: float) -> str:
        """A class's name, or a number."""
        return self.data.classes[int(value)] if self.n_classes else number(value)

    def score_names(self) -> tuple[str, str]:
        if self.n_classes:
            return _("Training accuracy"), _("Test accuracy")
        return _("Training R²"), _("Test R²")

    def headline(self) -> list[tuple[str, str]]:
        """The training score and the test score."""
        values = [self.score_text(self.score(rows)) for rows in (self.data.train, self.data.test)]
        return list(zip(self.score_names(), values, strict=True))

    def judged_score(self) -> tuple[str, str]:
        return self.headline()[self.tested]
