"""Ways to choose the centroids that K-Means starts from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from algorithms.text import N_, UserError
from algorithms.work import Array, Work

MOST_CANOPIES = 200


def random_starts(X: Array, k: int, init: str, seed: int) -> Iterator[Array]:
    """One start after another, drawn as scikit-learn draws them."""
    random = np.random.RandomState(seed)
    centred = X - X.mean(axis=0) if init == "k-means++" else X
    lengths = np.einsum("ij,ij->i", centred, centred)
    while True:
        if init == "k-means++":
            yield X[plus_plus(centred, lengths, k, random)]
        elif init == "random":
            yield X[random.choice(len(X), k, replace=False, p=np.ones(len(X)) / len(X))]
        else:
            yield farthest_first(X, X[[random.randint(len(X))]], k)


def plus_plus(X: Array, lengths: Array, k: int, random: np.random.RandomState) -> list[int]:
    """k-means++: draw a few rows by their squared distance from those so far, and keep the best.

    `lengths` are the rows' squared lengths. scikit-learn's kmeans_plusplus gives the same rows,
    but on small data its checks take several times as long as the draws.
    """

    def squared_from(rows: Any) -> Array:
        return np.maximum(-2 * (X[rows] @ X.T) + lengths[rows, None] + lengths, 0)

    ones = np.ones(len(X))
    chosen = [int(random.choice(len(X), p=ones / len(X)))]
    squared = squared_from(chosen)[0]
    while len(chosen) < k:
        draws = random.uniform(size=2 + int(np.log(k))) * (squared @ ones)
        tried = squared.cumsum()[:-1].searchsorted(draws)
        after = np.minimum(squared, squared_from(tried))
        best = (after @ ones[:, None]).argmin()
        chosen.append(int(tried[best]))
        squared = after[best]
    return chosen


def farthest_first(X: Array, centres: Array, k: int) -> Array:
    """Exactly k centres: those given, then each time the row farthest from all so far."""
    centres = centres[:k] if len(centres) else X[:1]
    squared = reduce(np.minimum, (cdist([each], X, "sqeuclidean")[0] for each in centres))
    while len(centres) < k:
        centres = np.vstack([centres, X[squared.argmax()]])
        squared = np.minimum(squared, cdist(centres[-1:], X, "sqeuclidean")[0])
    return centres


@dataclass(frozen=True, eq=False)
class Canopy:
    row: int  # its centre
    size: int  # rows within T1
    removed: int  # rows within T2, which can no longer be centres
    mean: Array


def canopies(X: Array, t1: float, t2: float, seed: int) -> Work[tuple[Canopy, ...]]:
    if t2 > t1:
        raise UserError(N_("T2 is the inner circle, so it cannot be larger than T1. Lower T2."))
    waiting = np.random.default_rng(seed).permutation(len(X))
    found: list[Canopy] = []
    while len(waiting):
        if len(found) == MOST_CANOPIES:
            raise UserError(N_("T2 makes more than {n} canopies. Raise T2.", n=MOST_CANOPIES))
        yield 1 - len(waiting) / len(X)
        distance = cdist(X[waiting[:1]], X)[0, waiting]
        inside = waiting[distance <= t1]
        removed = int((distance <= t2).sum())
        found.append(Canopy(int(waiting[0]), len(inside), removed, X[inside].mean(axis=0)))
        waiting = waiting[distance > t2]
    return tuple(found)


def parse_rows(text: str, count: int) -> list[int]:
    """Typed row numbers, which count from 1, as indices."""
    words = re.findall(r"[^\s,;，、]+", text)
    for word in words:
        if not (word.isdecimal() and len(word) < 10 and 1 <= int(word) <= count):
            message = N_("“{word}” is not a row number from 1 to {count}.", word=word, count=count)
            raise UserError(message)
    return list(dict.fromkeys(int(word) - 1 for word in words))


def parse_points(text: str, columns: int) -> Array:
    """Points written as "x,y;x,y"."""
    try:
        points = [
            [float(x) for x in point.split(",")] for point in text.split(";") if point.strip()
        ]
        array = np.array(points).reshape(len(points), columns)
        if (np.abs(array) < 1e150).all():
            return array
    except ValueError:
        pass
    raise UserError(
        N_(
            "Each point needs {n} numbers with commas between them. Separate the points with “;”.",
            n=columns,
        )
    )


def write_points(points: Array) -> str:
    return ";".join(",".join(f"{x:.6g}" for x in point) for point in points)
