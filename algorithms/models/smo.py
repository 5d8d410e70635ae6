"""The steps of sequential minimal optimisation, seen by stopping scikit-learn's solver early."""

from dataclasses import dataclass

import numpy as np
from sklearn import clone

from algorithms.models.svm import Machine
from algorithms.work import Array, Work

FIRST_STEPS, LATER_STEPS = 8, 10


@dataclass(frozen=True, eq=False)
class Step:
    """One update of two rows: y α rises for the first, and falls as much for the second."""

    number: int
    machine: Machine  # after the step
    pair: Array  # training rows
    signs: Array  # their y, as +1 or −1
    errors: Array  # f(x) − y before the step
    distance: float  # between them, squared, in the kernel's space
    before: Array  # their α
    after: Array

    @property
    def wanted(self) -> float:
        """The best size of the update, if α had no bounds."""
        return float((self.errors[1] - self.errors[0]) / max(self.distance, 1e-12))

    @property
    def taken(self) -> float:
        return float(abs(self.after[0] - self.before[0]))


def first_pair(model: Machine, X: Array, y: Array, steps: int | None = None) -> Machine:
    """The machine that tells its first two classes apart, after so many steps or at its end."""
    if model.binary and steps is None:
        return model
    pair = model.svc.classes_[:2]
    rows = model.rows[np.isin(y[model.rows], pair)]
    weights = dict(zip(pair, model.svc.class_weight_, strict=False))
    svc = clone(model.svc).set_params(class_weight=weights, max_iter=steps or model.svc.max_iter)
    return Machine(n_classes=model.n_classes, stages=1, svc=svc.fit(X[rows], y[rows]), rows=rows)


def signed_alphas(machine: Machine | None, count: int) -> Array:
    found = np.zeros(count)
    if machine:
        found[machine.support] = machine.svc.dual_coef_[0]
    return found


def steps_of(model: Machine, X: Array, y: Array) -> Work[list[Step]]:
    """The first steps for the first two classes, and ever fewer of the rest, up to the last."""
    last = int(model.svc.n_iter_[0])
    later = np.geomspace(min(FIRST_STEPS, last), last, LATER_STEPS + 1).round().astype(int)
    steps: list[Step] = []
    for number in sorted({*range(1, later[0]), *later.tolist()}):
        yield number / last
        earlier = first_pair(model, X, y, number - 1) if number > 1 else None
        machine = first_pair(model, X, y, number)
        before, after = signed_alphas(earlier, len(X)), signed_alphas(machine, len(X))
        pair = np.array([(after - before).argmax(), (after - before).argmin()])
        signs = np.where(y[pair] == machine.svc.classes_[1], 1, -1)
        errors = (earlier.decisions(X[pair]) if earlier else 0.0) - signs
        values = machine.similarities(X[pair], X[pair])
        distance = float(values.trace() - 2 * values[0, 1])
        alphas = np.abs(before[pair]), np.abs(after[pair])
        steps.append(Step(number, machine, pair, signs, errors, distance, *alphas))
    return steps
