"""Seeded exercises. Each is drawn again until its numbers are easy to work by hand and it has one answer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations, islice
from math import isqrt

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from algorithms.boosting.adaboost import samme
from algorithms.boosting.learners import stump_finder
from algorithms.clustering.kmeans import lloyd
from algorithms.text import N_, Phrase
from algorithms.trees.splits import gain
from algorithms.work import Array
from datasets.builtin.generated import DATA_SEED, NO_LICENCE, points
from datasets.builtin.shapes import as_frame
from datasets.dataset import Card, Dataset, Source, digest

ROUNDS = 3
BASKETS, ITEMS, LEAST_COUNT, LEAST_CONFIDENCE = 10, "ABCDE", 3, 0.75
EPS, MIN_PTS = 2.5, 3  # distances are whole numbers, so none equals eps
CATEGORIES = {"x1": "ABC", "x2": "PQ", "x3": "ST"}
QUERY = "APS"  # the new row that naive Bayes classifies
EXERCISE = replace(
    DATA_SEED,
    label=N_("Exercise number"),
    help=N_("Each number gives another exercise of the same kind."),
    folded=False,
)
Draw = Callable[[Generator], pd.DataFrame | None]


def grid_points(rng: Generator, count: int, side: int) -> Array:
    """Different points with coordinates from 1 to `side`."""
    return np.column_stack(np.divmod(rng.choice(side * side, count, replace=False), side)) + 1


def kmeans_points(rng: Generator) -> pd.DataFrame | None:
    """From the first two rows, K-Means settles after two moves, on short decimals."""
    X = grid_points(rng, 7, 9)
    run = list(islice(lloyd(X.astype(float), X[:2].astype(float), 10, 0, False), 4))
    for centres, labels, __ in run:
        close_call = np.abs(np.diff(cdist(X, centres))).min() < 0.1
        if close_call or labels.sum() in (1, 6) or not np.allclose(centres, centres.round(2)):
            return None
    return as_frame(X, None) if len(run) == 3 else None


def agnes_points(rng: Generator) -> pd.DataFrame | None:
    """With complete linkage and Manhattan distance, one pair is closest at every step."""
    X = grid_points(rng, 6, 9)
    apart = cdist(X, X, "cityblock")
    np.fill_diagonal(apart, np.inf)
    for __ in X[1:]:
        closest = np.argwhere(apart == apart.min())
        if len(closest) > 2:
            return None
        kept, gone = closest[0]
        apart[kept] = apart[:, kept] = np.maximum(apart[kept], apart[gone])
        apart[gone] = apart[:, gone] = np.inf
    return as_frame(X, None)


def adaboost_points(rng: Generator) -> pd.DataFrame | None:
    """Three stumps get every row right. The lab picks a stump by Gini impurity and a student by
    error, so both must pick the same one."""
    X, y = grid_points(rng, 8, 4), rng.permutation(8) % 2
    if any(len(set(column)) < 4 for column in X.T):
        return None
    missed = np.array([(column > cut) != y for column in X.T for cut in (1, 2, 3)])
    find, weights, votes = stump_finder(X.astype(np.float32), y), np.full(8, 1 / 8), np.zeros(8)
    for __ in range(ROUNDS):
        least, second = np.sort(np.vstack([missed, ~missed]) @ weights)[:2]
        if second - least < 0.01 or (stump := find(weights)) is None:
            return None
        step = samme(stump, weights, X, y, 1, 2)
        if step.updated is None or not np.isclose(step.error, least):
            return None
        if len(set(stump.values.argmax(axis=1))) < 2:
            return None
        weights = step.updated / step.updated.sum()
        votes += np.where(step.losses, -step.alpha, step.alpha)
        if np.abs(votes).min() < 0.05:
            return None
    return as_frame(X, 2 * y - 1) if votes.min() > 0 else None


def pca_points(rng: Generator) -> pd.DataFrame | None:
    """The mean, the covariances and the eigenvalues are whole numbers."""
    Z = rng.integers(-4, 5, (5, 2))
    Z[-1] -= Z.sum(axis=0)
    scatter = Z.T @ Z
    if (scatter % 4).any() or np.abs(Z).max() > 4 or len(np.unique(Z, axis=0)) < 5:
        return None
    (a, b), (__, d) = (scatter // 4).tolist()
    gap = isqrt(square := (a - d) ** 2 + 4 * b * b)
    if not b or gap * gap != square or gap == a + d:
        return None
    # The first row is the worked one, so it should lie on neither axis.
    off_axes = (Z[0] @ [2 * b, d - a + gap]) * (Z[0] @ [2 * b, d - a - gap])
    return as_frame(Z + rng.integers(6, 10, 2), None) if off_axes else None


def apriori_baskets(rng: Generator) -> pd.DataFrame | None:
    """One triple is frequent, another is pruned, and there are only a few rules."""
    holds = rng.random((BASKETS, len(ITEMS))) < 0.55
    if holds.sum(axis=1).min() < 2 or not holds.any(axis=0).all():
        return None
    itemsets = (each for size in (1, 2, 3) for each in combinations(range(len(ITEMS)), size))
    counts = {each: holds[:, each].all(axis=1).sum() for each in itemsets}
    frequent = [each for each in counts if counts[each] >= LEAST_COUNT]
    pairs = [each for each in frequent if len(each) == 2]
    pruned = any(a[0] == b[0] and (a[1], b[1]) not in pairs for a, b in combinations(pairs, 2))
    rules = sum(
        counts[each] >= LEAST_CONFIDENCE * counts[left]
        for each in frequent
        for size in range(1, len(each))
        for left in combinations(each, size)
    )
    if not pruned or sum(len(each) == 3 for each in frequent) != 1 or not 3 <= rules <= 6:
        return None
    basket, item = np.nonzero(holds)
    return pd.DataFrame({"basket": basket + 1, "item": [ITEMS[each] for each in item]})


def dbscan_points(rng: Generator) -> pd.DataFrame | None:
    """Two clusters, with border points and noise. At MinPts = 3, a border point has only one
    other neighbour, so two clusters cannot both claim it."""
    X = grid_points(rng, 9, 8)
    near = cdist(X, X, "cityblock") <= EPS
    core = near.sum(axis=1) >= MIN_PTS
    reached = near[:, core].any(axis=1)
    if not 1 <= (~reached).sum() <= 2 or (reached & ~core).sum() < 2:
        return None
    return as_frame(X, None) if connected_components(near[core][:, core])[0] == 2 else None


def tree_points(rng: Generator) -> pd.DataFrame | None:
    """Of six cuts, one is clearly best. It is not perfect, and each of its sides has a majority."""
    X, y = grid_points(rng, 8, 4), (rng.permutation(8) < rng.integers(3, 6)).astype(int)
    if any(len(set(column)) < 4 for column in X.T):
        return None
    sides = np.array([[column <= cut, column > cut] for column in X.T for cut in (1, 2, 3)])
    counts = sides @ np.eye(2)[y]
    gains = gain(counts, "gini")
    second, best = np.sort(gains)[-2:]
    chosen = counts[gains.argmax()]
    if best - second < 0.03 or not chosen.min(axis=1).any():
        return None
    return as_frame(X, y) if np.diff(chosen).prod() < 0 else None


def bayes_rows(rng: Generator) -> pd.DataFrame | None:
    """Every value occurs, the query is a new row, and one class is clearly the likelier."""
    y = (rng.permutation(10) < rng.choice([4, 6])).astype(int)
    columns = {name: rng.choice(list(values), 10) for name, values in CATEGORIES.items()}
    sizes = np.array([len(values) for values in CATEGORIES.values()])
    matches = np.column_stack(list(columns.values())) == list(QUERY)
    if [len(set(each)) for each in columns.values()] != sizes.tolist() or matches.all(axis=1).any():
        return None
    products = [
        rows.mean() * np.prod((matches[rows].sum(axis=0) + 1) / (rows.sum() + sizes))
        for rows in (y == 0, y == 1)
    ]
    clear = min(products) >= 0.015 and max(products) >= 1.5 * min(products)
    return pd.DataFrame({**columns, "y": y}) if clear else None


def backprop_points(rng: Generator) -> pd.DataFrame | None:
    """Small whole inputs. None is 0, so every weight has a gradient."""
    X = np.array([-2, -1, 1, 2])[grid_points(rng, 6, 4) - 1]
    return as_frame(X, rng.permutation(6) % 2)


def make(name: str, draw: Draw, data_seed: int) -> Dataset:
    rng = np.random.default_rng(data_seed)
    while (frame := draw(rng)) is None:
        pass
    columns = frame.to_dict("list")
    code = f"import pandas as pd\n\nframe = pd.DataFrame({columns})\n"
    frame, key = pd.DataFrame(columns), digest(code)
    if "basket" in frame:
        kinds = {"basket": "identifier", "item": "category"}
        return Dataset(
            name=name, key=key, frame=frame, kinds=kinds, features=(), write_code=lambda: code
        )
    task = "classes" if "y" in frame else None
    data = points(name, frame, task, key=key, write_code=lambda: code, clusters=2, test_size=0.0)
    categories = dict.fromkeys(frame.select_dtypes(exclude="number"), "category")
    return replace(data, kinds={**data.kinds, **categories})


def practice(
    name: str, title: Phrase, good_for: Phrase, draw: Draw, task: str | None = None
) -> tuple[str, Source]:
    kind, row = "table", N_("One point of an exercise.")
    if draw is apriori_baskets:
        kind, row = "baskets", N_("One item in one of ten baskets.")
    source = N_("Generated for the Exercises page")
    card = Card(row, good_for, source, "MLScope", NO_LICENCE)
    load = partial(make, name, draw)
    return name, Source(title, card, "examples", task, load, params=(EXERCISE,), kind=kind)


PRACTICE = [
    practice(
        "practice-kmeans",
        N_("Exercise: K-Means"),
        N_("Started on rows 1 and 2, K-Means settles after two moves."),
        kmeans_points,
    ),
    practice(
        "practice-agnes",
        N_("Exercise: AGNES"),
        N_("Complete linkage with Manhattan distance, in whole numbers and without ties."),
        agnes_points,
    ),
    practice(
        "practice-adaboost",
        N_("Exercise: AdaBoost"),
        N_("AdaBoost by hand: three stumps get every point right."),
        adaboost_points,
        "classes",
    ),
    practice(
        "practice-pca",
        N_("Exercise: PCA"),
        N_("The mean, the covariances and the eigenvalues are whole numbers."),
        pca_points,
    ),
    practice(
        "practice-baskets",
        N_("Exercise: Apriori"),
        N_("At a support of 0.3, Apriori prunes a candidate and finds one frequent triple."),
        apriori_baskets,
    ),
    practice(
        "practice-dbscan",
        N_("Exercise: DBSCAN"),
        N_("With Manhattan distance, eps = 2.5 and MinPts = 3, there are two clusters and noise."),
        dbscan_points,
    ),
    practice(
        "practice-tree",
        N_("Exercise: decision tree"),
        N_("Of the six cuts that a tree can make first, one has clearly the highest gain."),
        tree_points,
        "classes",
    ),
    practice(
        "practice-bayes",
        N_("Exercise: naive Bayes"),
        N_("Three categorical features, with few enough rows to count by hand."),
        bayes_rows,
        "classes",
    ),
    practice(
        "practice-backprop",
        N_("Exercise: backpropagation"),
        N_("Small whole inputs, for following one row through a network by hand."),
        backprop_points,
        "classes",
    ),
]
