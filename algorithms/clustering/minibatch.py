"""MiniBatch K-Means: each move looks at a small random batch of rows."""

import time
from dataclasses import dataclass, replace
from typing import Any

from sklearn.cluster import KMeans, MiniBatchKMeans

from algorithms.cache import cached
from algorithms.clustering.family import Algorithm, Clustering, K, check_k
from algorithms.clustering.kmeans import N_INIT
from algorithms.pacing import pausing
from algorithms.params import SEED, Number
from algorithms.text import N_
from algorithms.work import Array

MiniBatch = pausing(MiniBatchKMeans, "_init_centroids", "_mini_batch_convergence")
Full = pausing(KMeans, "_init_centroids")


@dataclass(frozen=True, eq=False, kw_only=True)
class TimedFit(Clustering):
    seconds: float


def timed(model: Any, X: Array) -> TimedFit:
    """The processor's time, not the clock's, which would count other visitors' work too."""
    times: list[float] = []
    # A quick fit is repeated, because the first one also pays for warming up.
    while len(times) < 2 and sum(times) < 0.3:
        start = time.thread_time()
        model.fit(X)
        times.append(time.thread_time() - start)
    return TimedFit(
        seconds=min(times),
        labels=model.labels_,
        centres=model.cluster_centers_,
        metrics={"inertia": float(model.inertia_)},
    )


@cached
def fit(X: Array, k: int, batch_size: int = 200, n_init: int = 3, seed: int = 0) -> TimedFit:
    check_k(X, k)
    return timed(MiniBatch(k, batch_size=batch_size, n_init=n_init, random_state=seed), X)


@cached
def full_fit(X: Array, k: int, n_init: int, seed: int) -> TimedFit:
    """The same job on all rows, by the same library, so that the times can be compared."""
    return timed(Full(k, n_init=n_init, random_state=seed), X)


def code(X: Array, k: int, batch_size: int, n_init: int, seed: int) -> str:
    return (
        "from sklearn.cluster import MiniBatchKMeans\n"
        f"model = MiniBatchKMeans({k}, batch_size={batch_size}, n_init={n_init}, random_state={seed})\n"
        "labels, inertia = model.fit(X).labels_, model.inertia_\n"
    )


BATCH_SIZE = Number(
    "batch_size",
    N_("Batch size"),
    N_("A larger batch makes each move slower, and closer to that of full K-Means."),
    default=200,
    low=10,
    high=5000,
    log=True,
)
STARTS = replace(
    N_INIT,
    label=N_("Starts, n_init"),
    help=N_("More starts are tried on a sample, and only the best one is run."),
    default=3,
)
ALGORITHM = Algorithm(N_("MiniBatch K-Means"), (K, BATCH_SIZE, STARTS, SEED), fit, code)
