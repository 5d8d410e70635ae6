"""What every predicting algorithm returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, TypeAlias
from uuid import uuid4

import numpy as np

from algorithms.limits import TooLargeError
from algorithms.text import N_, Phrase
from algorithms.work import Array, Work

MOST_OUTPUTS = 5_000_000
DIVERGED = 10  # times the training loss at the start


@dataclass(frozen=True, eq=False, kw_only=True)
class Model(ABC):
    """A fitted path: the model as it stood after each stage, counted from 1.

    A stage is a round of boosting or an epoch of training, as in scikit-learn's `staged_predict`.

    An output has shape (rows, n_classes) and holds probabilities, or (rows,) and holds numbers.
    """

    n_classes: int  # 0 for numbers
    stages: int  # fewer than were asked for, if it stopped early
    notes: tuple[Phrase, ...] = ()
    key: str = field(default_factory=lambda: uuid4().hex, init=False)  # for the cache
    # False where probabilities rank the rows but stay close to 1 / n_classes, as AdaBoost's do.
    calibrated: ClassVar[bool] = True

    @abstractmethod
    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        """The output at each of these stages, which are in order and at most `self.stages`."""

    def predictions(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        """The class codes or numbers at each of these stages."""
        return map(decide, self.outputs(X, stages))

    def diverged(self, stage: int) -> bool:
        """Has the training loss blown up by this stage, which may lie beyond the last?"""
        return False

    def reached(self, stage: int | None) -> int:
        """The stage itself, or the last one if there is no such stage."""
        return self.stages if stage is None else min(stage, self.stages)

    def output(self, X: Array, stage: int | None = None) -> Array:
        return next(self.outputs(X, [self.reached(stage)]))

    def predict(self, X: Array, stage: int | None = None) -> Array:
        return decide(self.output(X, stage))


def check_outputs(rows: int, n_classes: int) -> None:
    if rows * n_classes > MOST_OUTPUTS:
        message = N_(
            "{rows:,} rows × {classes} classes make more than {most:,} probabilities. "
            "Use fewer rows, or a target with fewer classes.",
            rows=rows,
            classes=n_classes,
            most=MOST_OUTPUTS,
        )
        raise TooLargeError(message, MOST_OUTPUTS // n_classes)


def decide(output: Array, threshold: float = 0.5, positive: int = 1) -> Array:
    """The number or the likeliest class. Of two classes, another threshold can favour either."""
    if threshold != 0.5:
        return np.where(output[:, positive] > threshold, positive, 1 - positive)
    return output if output.ndim == 1 else output.argmax(axis=1)


# Takes X, y, n_classes (0 for numbers) and hyperparameters by name. y may lack a class.
Fit: TypeAlias = Callable[..., Work[Model] | Model]
