"""MiniBatch K-Means: each move looks at a small random batch of rows."""

from dataclasses import dataclass
from typing import Any

from sklearn.cluster import KMeans, MiniBatchKMeans

from algorithms.clustering.family import Clustering, check_k
from algorithms.sampling import near_zero, origin_of
from algorithms.timing import timed
from algorithms.work import Array, finish


@dataclass(frozen=True, eq=False, kw_only=True)
class TimedFit(Clustering):
    seconds: float


def timed_fit(model: Any, X: Array) -> TimedFit:
    return TimedFit(
        seconds=finish(timed(model.fit, near_zero(X)))[1],
        labels=model.labels_,
        centres=model.cluster_centers_ + origin_of(X),
        metrics={"inertia": float(model.inertia_)},
    )


def fit(X: Array, k: int, batch_size: int = 200, n_init: int = 3, seed: int = 0) -> TimedFit:
    check_k(X, k)
    return timed_fit(MiniBatchKMeans(k, batch_size=batch_size, n_init=n_init, random_state=seed), X)


def full_fit(X: Array, k: int, n_init: int, seed: int) -> TimedFit:
    """Full K-Means from the same library, so that the times can be compared."""
    return timed_fit(KMeans(k, n_init=n_init, random_state=seed), X)
