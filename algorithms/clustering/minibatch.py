"""MiniBatch K-Means: each move looks at a small random batch of rows."""

from dataclasses import dataclass, replace
from typing import Any

from sklearn.cluster import KMeans, MiniBatchKMeans

from algorithms.clustering.family import Algorithm, Clustering, K, check_k
from algorithms.clustering.kmeans import N_INIT
from algorithms.params import SEED, Number
from algorithms.text import N_
from algorithms.timing import timed
from algorithms.work import Array, finish
from ui.runtime.cache import cached

MiniBatch = MiniBatchKMeans
Full = KMeans


@dataclass(frozen=True, eq=False, kw_only=True)
class TimedFit(Clustering):
    seconds: float


def timed_fit(model: Any, X: Array) -> TimedFit:
    return TimedFit(
        seconds=finish(timed(model.fit, X))[1],
        labels=model.labels_,
        centres=model.cluster_centers_,
        metrics={"inertia": float(model.inertia_)},
    )


@cached
def fit(X: Array, k: int, batch_size: int = 200, n_init: int = 3, seed: int = 0) -> TimedFit:
    check_k(X, k)
    return timed_fit(MiniBatch(k, batch_size=batch_size, n_init=n_init, random_state=seed), X)


@cached
def full_fit(X: Array, k: int, n_init: int, seed: int) -> TimedFit:
    """The same job on all rows, by the same library, so that the times can be compared."""
    return timed_fit(Full(k, n_init=n_init, random_state=seed), X)


# No setting chooses how the batches are drawn, so the script's random numbers see to it.
SAME_BATCHES = '''
class SameBatches(np.random.RandomState):
    """Makes older versions of scikit-learn draw the same batches as newer ones."""

    started = False  # the first draw is not a batch

    def randint(self, low, high, size):
        if self.started and size == min(batch_size, high):
            return self.choice(high, size, p=np.ones(high) / high)
        self.started = True
        return super().randint(low, high, size)


'''


def code(X: Array, k: int, batch_size: int, n_init: int, seed: int) -> str:
    return (
        f"import numpy as np\nfrom sklearn.cluster import MiniBatchKMeans\n{SAME_BATCHES}"
        f"batch_size = {batch_size}\n"
        f"model = MiniBatchKMeans({k}, batch_size=batch_size, n_init={n_init}, random_state=SameBatches({seed}))\n"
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
