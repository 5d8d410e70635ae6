"""Fitted ensembles: learners in order, and the ways in which their votes are combined."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.boosting.learners import Linear, Stump, Tree
from algorithms.prediction.family import DIVERGED, Model
from algorithms.text import N_, UserError
from algorithms.work import Array, Reuse, afresh

FEW_ROWS = 200
CHECKPOINT = 25  # rounds between kept totals, from which any stage is a few more votes
MEDIAN_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class ClassTrees:
    """Gradient boosting's trees of one round: one for each class, or one for the second of two."""

    trees: tuple[Stump | Tree, ...]

    def predict(self, X: Array, change: Callable[[Array], Array] = np.asarray) -> Array:
        scores = [tree.predict(X) for tree in self.trees]
        return change(np.column_stack(scores if len(scores) > 1 else [0 * scores[0], *scores]))


def trees_of(learner: Any) -> tuple[Any, ...]:
    return learner.trees if isinstance(learner, ClassTrees) else (learner,)


def bytes_of(learner: Any) -> int:
    """The memory of its trees. A node in scikit-learn takes 64 bytes beside its values."""
    trees = [each for each in trees_of(learner) if isinstance(each, Tree)]
    return sum(64 * len(tree.values) + tree.values.nbytes for tree in trees)


def inputs(X: Array, linear: bool) -> Array:
    """X as the learners take it: trees compare in single precision."""
    return X if linear else np.ascontiguousarray(X, dtype=np.float32)


def recode(y: Array, n_classes: int) -> tuple[Array, Array]:
    """The classes that occur, and y as indices into them. Numbers stay as they are."""
    if not n_classes:
        return np.arange(0), y
    seen, codes = np.unique(y, return_inverse=True)
    if len(seen) < 2:
        raise UserError(
            N_("These training rows hold only one class. Use fewer folds or more data.")
        )
    return seen, codes


def softmax(scores: Array) -> Array:
    # With the classes as rows: NumPy is slow at reducing along a short last axis.
    powers = np.array(scores.T, order="C")
    powers -= powers.max(axis=0)
    np.exp(powers, out=powers)
    powers /= powers.sum(axis=0)
    return powers.T


@dataclass(frozen=True, eq=False, kw_only=True)
class Ensemble(Model):
    """The plain mean of its learners, unless a subclass says otherwise."""

    seen: Array  # the classes of the training rows, which are all that the learners know
    learners: tuple[Any, ...]
    alphas: Array  # each learner's vote weight
    errors: Array | None = None  # AdaBoost's weighted error in each round
    offset: Any = 0.0  # the total before any vote
    state: Any = None  # what is needed to add more learners; None if it has stopped
    reuse: Reuse = afresh

    def inputs(self, X: Array) -> Array:
        return inputs(X, isinstance(self.learners[0], Linear))

    def vote(self, alpha: Any, values: Array) -> Array:
        return values

    def finish(self, totals: Array, stage: int) -> Array:
        return totals / stage

    def votes(self, X: Array, index: int) -> Array:
        """What one learner adds to the totals of rows that have passed through `inputs`."""
        return self.learners[index].predict(X, partial(self.vote, self.alphas[index]))

    def totals(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        """The running total of the votes. It is changed in place between stages."""
        stumps = all(isinstance(each, Stump) for each in self.learners[: stages[0]])
        if stumps and len(stages) == 1 and len(X) > FEW_ROWS and self.n_classes:
            yield self.stump_totals(self.inputs(X), stages[0])
            return
        done = 0 if stumps else stages[0] - stages[0] % CHECKPOINT
        totals, X = self.kept_totals(X, done), self.inputs(X)
        for stage in stages:
            for index in range(done, stage):
                totals += self.votes(X, index)
            done = stage
            yield totals

    def kept_totals(self, X: Array, stage: int) -> Array:
        """A copy of the totals at a checkpoint, which `reuse` may have kept."""
        if not stage:
            return np.zeros((len(X), len(self.seen)) if self.n_classes else len(X)) + self.offset
        return np.array(self.reuse(self.checkpoint, X, stage))

    def checkpoint(self, X: Array, stage: int) -> Array:
        totals, X = self.kept_totals(X, stage - CHECKPOINT), self.inputs(X)
        for index in range(stage - CHECKPOINT, stage):
            totals += self.votes(X, index)
        return totals

    def stump_totals(self, X: Array, stage: int) -> Array:
        """All the stumps on one feature add up to a staircase, which takes one look-up a row."""
        totals = self.kept_totals(X, 0)
        by_feature: dict[int, list[int]] = {}
        for index, learner in enumerate(self.learners[:stage]):
            by_feature.setdefault(learner.feature, []).append(index)
        for feature, indices in by_feature.items():
            indices.sort(key=lambda index: self.learners[index].threshold)
            stumps = [self.learners[index] for index in indices]
            votes = self.vote(
                self.alphas[indices, None, None], np.array([s.values for s in stumps])
            )
            steps = np.vstack([votes[:, 0].sum(axis=0), votes[:, 1] - votes[:, 0]]).cumsum(axis=0)
            totals += steps.take(np.searchsorted([s.threshold for s in stumps], X[:, feature]), 0)
        return totals

    def widen(self, chances: Array) -> Array:
        """With a column of zeros for each class that had no training rows. Numbers pass unchanged."""
        if len(self.seen) == self.n_classes:
            return chances
        wide = np.zeros((len(chances), self.n_classes))
        wide[:, self.seen] = chances
        return wide

    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        for stage, totals in zip(stages, self.totals(X, stages), strict=True):
            yield self.widen(self.finish(totals, stage))

    def predictions(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        if not self.n_classes:
            return self.outputs(X, stages)
        if len(self.seen) == self.n_classes == 2:
            return ((each[:, 1] > each[:, 0]).view(np.uint8) for each in self.totals(X, stages))
        return (self.seen[each.argmax(axis=1)] for each in self.totals(X, stages))

    def support(self, X: Array, stage: int) -> Array:
        """Each class's share of the vote, from 0 to 1. Margins are differences of these."""
        return self.output(X, stage)


@dataclass(frozen=True, eq=False, kw_only=True)
class Gradient(Ensemble):
    # For numbers, the training rows' squared error after each round, as a multiple of the first guess's.
    growth: Array | None = None

    def diverged(self, stage: int) -> bool:
        return self.growth is not None and bool(self.growth[self.reached(stage) - 1] > DIVERGED)

    def vote(self, alpha: Any, values: Array) -> Array:
        return alpha * values

    def finish(self, totals: Array, stage: int) -> Array:
        return softmax(totals) if self.n_classes else totals.copy()


class Median(Ensemble):
    """AdaBoost.R2: the learners' weighted median."""

    def guesses(self, X: Array, stage: int) -> Array:
        X = self.inputs(X)
        return np.column_stack([learner.predict(X) for learner in self.learners[:stage]])

    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        last, parts = stages[-1], []
        for rows in np.array_split(X, len(X) * last // MEDIAN_CELLS + 1):
            guesses = self.guesses(rows, last)
            if len(stages) > math.sqrt(last) > 1:
                parts.append(running_medians(guesses, self.alphas[:last])[np.array(stages) - 1])
            else:
                parts.append([weighted_median(guesses[:, :n], self.alphas[:n]) for n in stages])
        return iter(np.hstack(parts))


def weighted_median(guesses: Array, alphas: Array) -> Array:
    """For each row, the lowest guess that has half of the vote weight at or below it."""
    order, rows = guesses.argsort(axis=1), np.arange(len(guesses))
    below = alphas[order].cumsum(axis=1)
    return guesses[rows, order[rows, (below >= below[:, -1:] / 2).argmax(axis=1)]]


def running_medians(guesses: Array, alphas: Array) -> Array:
    """The weighted median after every round, shape (rounds, rows).

    Each row's guesses are sorted once and cut into blocks, so that a round searches the blocks'
    sums and then one block, not every guess.
    """
    count, rounds = guesses.shape
    size, rows = math.isqrt(rounds - 1) + 1, np.arange(count)
    order = guesses.argsort(axis=1)
    blocks, places = np.divmod(order.argsort(axis=1).T, size)
    held, sums = np.zeros((count, size, size)), np.zeros((count, size))
    medians = np.empty((rounds, count))
    for index, alpha in enumerate(alphas):
        held[rows, blocks[index], places[index]] = alpha
        sums[rows, blocks[index]] += alpha
        below = sums.cumsum(axis=1)
        half = below[:, -1:] / 2
        block = (below >= half).argmax(axis=1)
        inside = held[rows, block].cumsum(axis=1)
        beyond = below[rows, block, None] - half
        place = ((inside >= inside[:, -1:] - beyond) & (inside > 0)).argmax(axis=1)
        medians[index] = guesses[rows, order[rows, block * size + place]]
    return medians
