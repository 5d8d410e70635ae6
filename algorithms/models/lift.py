"""Points of a plane lifted into a bowl, where a flat cut can enclose a ring."""

from dataclasses import dataclass

import numpy as np

from algorithms.models.svm import fit_svm
from algorithms.work import Array

C = 10.0


@dataclass(frozen=True, eq=False)
class Lifted:
    points: Array  # the third coordinate is the squared distance from the centre
    normal: Array  # of the cut, where normal @ point + offset = 0
    offset: float
    flat_accuracy: float  # of a linear SVM on these points
    lifted_accuracy: float


def lift(points: Array, y: Array) -> Lifted:
    heights = ((points - points.mean(axis=0)) ** 2).sum(axis=1)
    lifted = np.column_stack([points, heights])
    centre, unit = lifted.mean(axis=0), (heights.mean() or 1) ** np.array([0.5, 0.5, 1])
    X = (lifted - centre) / unit
    flat, solid = (fit_svm(each, y, C, "linear", 1, 1, "none") for each in (X[:, :2], X))
    normal = solid.coef_[0] / unit
    offset = float(solid.intercept_[0] - normal @ centre)
    return Lifted(lifted, normal, offset, flat.score(X[:, :2], y), solid.score(X, y))
