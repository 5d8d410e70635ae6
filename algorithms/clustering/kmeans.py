"""K-Means: the best of several runs of Lloyd's two steps."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from sklearn.cluster import KMeans

from algorithms.clustering import starts
from algorithms.clustering.family import (
    METRIC,
    UNITS,
    Algorithm,
    Clustering,
    K,
    check_k,
    check_metric,
    unit_rows,
)
from algorithms.clustering.lloyd import lloyd, tolerance_for
from algorithms.curves import round_scale
from algorithms.params import SEED, Choice, Number, Settings, Text
from algorithms.source import embed
from algorithms.text import N_
from algorithms.work import Array, Work
from ui.runtime.cache import cached

RANDOM_STARTS = ("k-means++", "random", "farthest")
CHECKED_WORK = 20_000_000  # cells × k, up to which the library is tried before it is exported


@dataclass(frozen=True, eq=False, kw_only=True)
class KMeansFit(Clustering):
    centres: Array
    start: Array  # of the run that won
    moves: int


@cached
def points_for(X: Array, metric: str) -> Array:
    """Cosine K-Means is K-Means on rows of length one, with centres of length one."""
    check_metric(X, metric)
    return unit_rows(X) if metric == "cosine" else X


@cached
def fit(
    X: Array,
    k: int,
    metric: str = "euclidean",
    init: str = "k-means++",
    n_init: int = 10,
    max_iter: int = 300,
    seed: int = 0,
    **start: Any,
) -> Work[KMeansFit]:
    X = points_for(X, metric)
    check_k(X, k)
    runs = n_init if init in RANDOM_STARTS else 1
    best, lowest, tolerance = None, math.inf, tolerance_for(X)
    for run, first in enumerate(islice(each_start(X, k, init, seed, **start), runs)):
        first = unit_rows(first) if metric == "cosine" else first
        for moves, state in enumerate(lloyd(X, first, max_iter, tolerance, metric == "cosine")):
            yield (run + moves / (moves + 10)) / runs
            centres, labels, sse = state
        if best is None or (sse < lowest and differ(labels, best.labels, k)):
            lowest = sse
            best = KMeansFit(
                labels=labels.astype(np.int16),
                metric=metric,
                centres=centres,
                metrics={"inertia": float(sse)},
                start=first,
                moves=moves,
            )
    assert best
    return best


def differ(labels: Array, other: Array, k: int) -> bool:
    """False if they are the same clusters under other numbers."""
    return bool(np.count_nonzero(np.bincount(labels * k + other)) > k)


def each_start(X: Array, k: int, init: str, seed: int, **start: Any) -> Iterator[Array]:
    if init in RANDOM_STARTS:
        return starts.random_starts(X, k, init, seed)
    if init == "canopy":
        found = starts.canopies(X, start["t1"], start["t2"], seed)
        given = np.array([each.mean for each in sorted(found, key=lambda each: -each.removed)])
    elif init == "rows":
        given = X[starts.parse_rows(start["start_rows"], len(X))]
    else:
        given = starts.parse_points(start["start_points"], X.shape[1])
    return iter([starts.farthest_first(X, given, k)])


def code(X: Array, variable: str = "X", **params: Any) -> str:
    ours = fit(X, **params)
    init, max_iter = params.get("init", "k-means++"), params.get("max_iter", 300)
    if ours.metric == "euclidean":
        drawn = {
            "init": init,
            "n_init": params.get("n_init", 10),
            "random_state": params.get("seed", 0),
        }
        given = {"init": ours.start.tolist(), "n_init": 1}
        options = {"n_clusters": params["k"], "max_iter": max_iter}
        options |= drawn if init in ("k-means++", "random") else given
        # Where a row is exactly between two centres, the library may send it the other way.
        quick = X.size * params["k"] <= CHECKED_WORK
        if quick and np.array_equal(KMeans(**options).fit(X).labels_, ours.labels):
            arguments = ", ".join(f"{name}={value!r}" for name, value in options.items())
            return (
                f"from sklearn.cluster import KMeans\nmodel = KMeans({arguments}).fit({variable})\n"
                "labels, inertia = model.labels_, model.inertia_\n"
            )
    points = f"unit_rows({variable})" if ours.metric == "cosine" else variable
    return (
        f"{embed(lloyd, tolerance_for)}points = {points}\n"
        f"start = np.array({ours.start.tolist()})  # of the best run\n"
        f"run = lloyd(points, start, {max_iter}, tolerance_for(points), {ours.metric == 'cosine'})\n"
        "*_, (centres, labels, inertia) = run\n"
    )


def radius(name: str, label: Any, help: Any, share: float) -> Number:
    """A canopy threshold, whose default is a share of the data's spread."""

    def suit(X: Array, settings: Settings) -> dict[str, Any]:
        spread = math.sqrt(points_for(X, settings["metric"]).var(axis=0).sum()) or 1.0
        high, step = round_scale(3 * spread)
        default = float(f"{round(share * spread / step) * step:.6g}")
        return {"default": default, "low": step, "high": high, "step": step}

    when = lambda settings: settings["init"] == "canopy"  # noqa: E731
    return Number(
        name,
        label,
        help,
        1.0,
        0,
        1,
        0.1,
        limits=(0, 1e300),
        when=when,
        suit=suit,
        resets_with=UNITS,
    )


def spaced_rows(X: Array, settings: Settings) -> dict[str, str]:
    rows = range(1, len(X) + 1, math.ceil(len(X) / settings["k"]))
    return {"default": ", ".join(map(str, rows))}


N_INIT = Number(
    "n_init",
    N_("Runs, n_init"),
    N_("More runs from different starts make a poor local optimum less likely. The best is kept."),
    default=10,
    low=1,
    high=30,
    when=lambda settings: settings.get("init", "random") in RANDOM_STARTS,
)
MAX_ITER = Number(
    "max_iter",
    N_("Most moves, max_iter"),
    N_("A higher limit lets a slow run finish. A run stops sooner when its centroids are still."),
    default=300,
    low=1,
    high=500,
    folded=True,
)
INIT = Choice(
    "init",
    N_("Start"),
    N_("Where the centroids begin. If fewer than k are given, the farthest rows make up the rest."),
    "k-means++",
    {
        "k-means++": N_("k-means++"),
        "random": N_("Random rows"),
        "farthest": N_("Farthest first"),
        "canopy": N_("Canopy"),
        "rows": N_("Chosen rows"),
        "placed": N_("Placed on the chart"),
    },
)
ALGORITHM = Algorithm(
    N_("K-Means"),
    (
        K,
        replace(
            METRIC, options={m: METRIC.options[m] for m in ("euclidean", "cosine")}, folded=True
        ),
        INIT,
        N_INIT,
        radius("t1", N_("Outer radius, T1"), N_("A larger T1 puts more rows in each canopy."), 1.2),
        radius("t2", N_("Inner radius, T2"), N_("A larger T2 makes fewer canopies."), 0.8),
        Text(
            "start_rows",
            N_("Starting rows"),
            N_("Row numbers, counted from 1, such as 1, 4, 7."),
            "",
            when=lambda settings: settings["init"] == "rows",
            suit=spaced_rows,
            resets_with=("dataset", "file", "n_samples"),
        ),
        Text(
            "start_points",
            N_("Starting points"),
            N_("Drag the diamonds on the chart, click to place one, or type x,y;x,y here."),
            "",
            when=lambda settings: settings["init"] == "placed",
            resets_with=UNITS,
        ),
        MAX_ITER,
        SEED,
    ),
    fit,
    code,
)
