"""t-SNE: points move on a map until their neighbours there are their neighbours in the data.

scikit-learn hides the steps, so they are written out here, with its affinities and gradient.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import entr, rel_entr
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.extmath import randomized_svd

from algorithms.compare.disagreement import NEIGHBOUR_ROWS, neighbour_count
from algorithms.reduction.family import Projection, check_varies
from algorithms.sampling import nearest_among, sample_of
from algorithms.text import N_, Phrase
from algorithms.work import Array, Reuse, Work, afresh, cached_property, finish

FITTED_ROWS = 2000
EXAGGERATION = 12  # at first neighbours attract this many times as strongly, to gather the groups
EARLY_STEPS = 250
STRETCH = 10  # a snapshot is kept after this many steps
BLOCK = 32  # rows whose pairs stay in the processor's cache
ONCE = np.triu(np.ones((BLOCK, BLOCK)), 1)  # keeps each pair within a block once


@dataclass(frozen=True, eq=False)
class Affinities:
    """The pairs of neighbours, each once. Over both orders of every pair, p adds up to 1."""

    i: Array
    j: Array
    p: Array


@dataclass(frozen=True, eq=False)
class State:
    step: int
    Y: Array  # the map
    velocity: Array
    gains: Array  # each coordinate's own factor on the learning rate


def descend(P: Affinities, state: State, until: int) -> Work[State]:
    """Gradient descent on the KL divergence, with momentum."""
    Y, velocity, gains = state.Y, state.velocity, state.gains
    for step in range(state.step, until):
        yield (step - state.step) / (until - state.step)
        early = step < EARLY_STEPS
        if step == EARLY_STEPS:  # the gains so far suit the exaggerated gradient, not the true one
            velocity, gains = np.zeros_like(Y), np.ones_like(Y)
        # scikit-learn uses 50 throughout, at which exaggerated steps overshoot on few points.
        rate = len(Y) / EXAGGERATION / 4 if early else 50
        slope = gradient(P, Y, EXAGGERATION if early else 1)
        gains = np.maximum(np.where(velocity * slope < 0, gains + 0.2, gains * 0.8), 0.01)
        velocity = (0.5 if early else 0.8) * velocity - rate * gains * slope
        Y = Y + velocity
        Y -= Y.mean(axis=0)
    return State(until, Y, velocity, gains)


def gradient(P: Affinities, Y: Array, exaggeration: float) -> Array:
    """4 Σⱼ (pᵢⱼ − qᵢⱼ) wᵢⱼ (yᵢ − yⱼ): neighbours pull, and all points push."""
    strengths = sparse.coo_matrix((P.p * closeness(P, Y), (P.i, P.j)), shape=(len(Y), len(Y)))
    padded = np.column_stack([Y, np.ones(len(Y))])
    pull, (push, total) = strengths @ padded + strengths.T @ padded, repulsion(Y)
    sums = exaggeration * pull - push / total
    return np.asarray(4 * (sums[:, 2:] * Y - sums[:, :2]))


def closeness(P: Affinities, Y: Array) -> Array:
    """w = 1 / (1 + distance²) on the map, for each pair of neighbours."""
    across, up = (along.take(P.i) - along.take(P.j) for along in Y.T.copy())
    return np.asarray(1 / (1 + across**2 + up**2))


def repulsion(Y: Array) -> tuple[Array, float]:
    """For each point, Σ w² yⱼ and Σ w² over the others; and the sum of w over all pairs."""
    squares, ones = (Y**2).sum(axis=1), np.ones(len(Y))
    left, right = np.column_stack([-2 * Y, squares + 1, ones]), np.vstack([Y.T, ones, squares])
    padded, sums, total = np.column_stack([Y, ones]), np.zeros((len(Y), 3)), 0.0
    for start in range(0, len(Y), BLOCK):
        rows, later = slice(start, start + BLOCK), slice(start, None)
        w = left[rows] @ right[:, later]
        np.reciprocal(w, out=w)
        w[:, :BLOCK] *= ONCE[: len(w), : len(w)]
        total += 2 * w.sum()
        w *= w
        sums[rows] += w @ padded[later]
        sums[later] += w.T @ padded[rows]
    return sums, total


def divergence(P: Affinities, Y: Array, total: float) -> float:
    """KL(P ‖ Q), where q is w over the `total` of all w."""
    return float(2 * rel_entr(P.p, closeness(P, Y) / total).sum())


def affinities(X: Array, perplexity: float) -> Work[Affinities]:
    """P, from a Gaussian around each point whose width is bisected to match `perplexity`."""
    count = min(len(X) - 1, int(3 * perplexity + 1))  # farther points get next to nothing
    yield 0
    distances, nearest = NearestNeighbors(n_neighbors=count).fit(X - X.mean(axis=0)).kneighbors()
    squares = distances**2 - distances[:, :1] ** 2
    squares /= np.where(squares[:, -1:] > 0, squares[:, -1:], 1)
    low, high = np.full((len(X), 1), -10.0), np.full((len(X), 1), 50.0)  # of log(1 / 2σ²)
    for _ in range(24):
        middle = (low + high) / 2
        weights = np.exp(np.maximum(-np.exp(middle) * squares, -100))
        weights /= weights.sum(axis=1, keepdims=True)
        too_wide = entr(weights).sum(axis=1, keepdims=True) > np.log(perplexity)
        low, high = np.where(too_wide, middle, low), np.where(too_wide, high, middle)
    own = np.repeat(np.arange(len(X)), count)
    given = sparse.csr_matrix((weights.ravel(), (own, nearest.ravel())), shape=(len(X), len(X)))
    both = sparse.triu(given + given.T, 1).tocoo()
    return Affinities(both.row, both.col, both.data / (2 * len(X)))


def first_state(X: Array, init: str, seed: int) -> State:
    """A tiny cloud: of random points, or of the scores on the first two principal components."""
    Y = np.random.default_rng(seed).normal(size=(len(X), 2))
    if init == "pca":
        U, lengths, _ = randomized_svd(X - X.mean(axis=0), 2, random_state=0)
        Y /= 1000  # without a little noise, points that start on a line would stay on it
        Y[:, : len(lengths)] += U * lengths / lengths[0] * len(X) ** 0.5
    return State(0, 1e-4 * Y, np.zeros_like(Y), np.ones_like(Y))


def neighbour_ranks(X: Array) -> Array:
    """ranks[i, j] is 1 if j is the nearest point to i, 2 if it is the next, and so on."""
    distances, ranks = pairwise_distances(X), np.empty((len(X), len(X)), np.int16)
    np.fill_diagonal(distances, np.inf)
    np.put_along_axis(ranks, distances.argsort(axis=1), np.arange(1, len(X) + 1), axis=1)
    return ranks


def trustworthiness(ranks: Array, Y: Array) -> float | None:
    """scikit-learn's trustworthiness, from ranks that are computed once for all maps."""
    if not (k := neighbour_count(n := len(Y))):
        return None
    shown = NearestNeighbors(n_neighbors=k).fit(Y).kneighbors(return_distance=False)
    excess = (np.take_along_axis(ranks, shown, axis=1) - k).clip(0).sum(dtype=int)
    return float(1 - 2 * excess / (n * k * (2 * n - 3 * k - 1)))


@dataclass(frozen=True, eq=False)
class Snapshot:
    state: State
    total: float  # of w over all pairs
    divergence: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Embedding(Projection):
    prefix, has_shares = "tSNE", False
    fitted: Array
    affinities: Affinities
    ranks: Array  # among the rows on which trustworthiness is measured
    checked: Array  # where those rows are among the map's points
    snapshots: tuple[Snapshot, ...]

    @cached_property
    def trustworthiness(self) -> float | None:
        return trustworthiness(self.ranks, self.snapshots[-1].state.Y[self.checked])

    def count_for(self, n_components: float) -> int:
        return 2

    def transform(self, X: Array, count: int) -> Array:
        """A map has no formula for other rows, so each takes the place of its nearest fitted row."""
        nearest = finish(nearest_among(self.fitted, X, "euclidean"))[1]
        return np.asarray(self.snapshots[-1].state.Y[nearest, :count])


def advance(P: Affinities, state: State, until: int) -> Work[Snapshot]:
    state = yield from descend(P, state, until)
    total = repulsion(state.Y)[1]
    return Snapshot(state, total, divergence(P, state.Y, total))


def prepare(X: Array, init: str, seed: int) -> Work[tuple[Array, Array, Array, State]]:
    """The rows to fit, the ranks and map indices that trustworthiness needs, and the first state."""
    check_varies(fitted := sample_of(X, FITTED_ROWS))
    checked = sample_of(X, NEIGHBOUR_ROWS)
    places = (yield from nearest_among(fitted, checked, "euclidean"))[1]
    return fitted, neighbour_ranks(checked), places, first_state(fitted, init, seed)


def notes_for(X: Array) -> tuple[Phrase, ...]:
    placing = N_(
        "t-SNE has no formula for new rows. In a second file, each takes the place of its nearest fitted row."
    )
    sampled = N_(
        "Fitted on a seeded sample of {rows:,} of the {total:,} rows; "
        "each of the rest takes the place of its nearest sampled row.",
        rows=FITTED_ROWS,
        total=len(X),
    )
    checked = N_(
        "Trustworthiness is measured on a seeded sample of {rows:,} rows.", rows=NEIGHBOUR_ROWS
    )
    shown_above = {sampled: FITTED_ROWS, checked: NEIGHBOUR_ROWS, placing: 0}
    return tuple(note for note, rows in shown_above.items() if len(X) > rows)


def train(
    X: Array,
    perplexity: float = 30,
    max_iter: int = 500,
    init: str = "pca",
    seed: int = 0,
    reuse: Reuse = afresh,
) -> Iterator[Embedding]:
    """Yields the embedding after every few steps, up to `max_iter`."""
    fitted, ranks, checked, state = reuse(prepare, X, init, seed)
    P, snapshots = reuse(affinities, fitted, perplexity), list[Snapshot]()
    for until in [*range(0, max_iter, STRETCH), max_iter]:
        snapshots.append(reuse(advance, P, state, until))
        state = snapshots[-1].state
        yield Embedding(
            values=np.ones(2),
            total=2,
            rows=len(fitted),
            notes=notes_for(X),
            fitted=fitted,
            affinities=P,
            ranks=ranks,
            checked=checked,
            snapshots=tuple(snapshots),
        )


def fit(X: Array, y: object = None, reuse: Reuse = afresh, **params: Any) -> Embedding:
    return deque(train(X, **params, reuse=reuse), maxlen=1).pop()
