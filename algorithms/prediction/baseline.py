"""The model that ignores the features, which any other must beat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.prediction.family import Model
from algorithms.work import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Constant(Model):
    answer: Array  # each class's share of the training rows, or their mean

    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        return (np.full((len(X), *self.answer.shape), self.answer) for __ in stages)


def fit(X: Array, y: Array, n_classes: int) -> Constant:
    answer = np.bincount(y, minlength=n_classes) / len(y) if n_classes else y.mean()
    return Constant(n_classes=n_classes, stages=1, answer=np.asarray(answer))
