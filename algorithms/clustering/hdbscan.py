"""HDBSCAN: DBSCAN at every eps at once, keeping the clusters that last the longest."""

from dataclasses import replace

from sklearn.cluster import HDBSCAN

from algorithms.cache import cached
from algorithms.clustering.dbscan import MIN_PTS
from algorithms.clustering.family import METRIC, Algorithm, Clustering, sampled_code, spread
from algorithms.params import Number, Settings
from algorithms.sampling import sample_of
from algorithms.text import N_, UserError, _
from algorithms.work import Array


def row_limit(X: Array) -> int:
    return 10_000 if X.shape[1] <= 3 else 3_000


def search_for(X: Array) -> str:
    """On wide data a tree takes many seconds, in which it keeps every other thread waiting."""
    return "brute" if X.shape[1] > 100 else "auto"


@cached
def fit(X: Array, min_cluster_size: int, min_pts: int = 5, metric: str = "euclidean") -> Clustering:
    points = sample_of(X, row_limit(X))
    if len(X) < max(min_pts, 2):
        raise UserError(
            _("HDBSCAN needs at least two rows, and no fewer than MinPts. Lower MinPts.")
        )
    model = HDBSCAN(min_cluster_size, min_pts, metric=metric, algorithm=search_for(X), copy=True)
    labels = model.fit_predict(points)
    sample = len(points) if len(points) < len(X) else None
    return Clustering(labels=spread(X, labels, metric), metric=metric, sample=sample)


def code(X: Array, min_cluster_size: int, min_pts: int, metric: str) -> str:
    lines = (
        "from sklearn.cluster import HDBSCAN\n"
        f"model = HDBSCAN({min_cluster_size}, min_samples={min_pts}, metric={metric!r}, "
        f"algorithm={search_for(X)!r}, copy=True)\n"
        "labels = model.fit_predict(POINTS)\n"
    )
    return sampled_code(X, row_limit(X), lines, metric)


def suit_size(X: Array, settings: Settings) -> Settings:
    return {"default": min(max(len(X) // 25, 2), 100)}


SIZE = Number(
    "min_cluster_size",
    N_("Smallest cluster"),
    N_("A larger value drops small clusters into noise, or joins them to a neighbour."),
    default=5,
    low=2,
    high=200,
    limits=(2, 10_000),
    suit=suit_size,
    resets_with=("dataset", "file"),
)
DISTANCE = replace(
    METRIC, options={name: METRIC.options[name] for name in ("euclidean", "manhattan")}
)
ALGORITHM = Algorithm(N_("HDBSCAN"), (SIZE, MIN_PTS, DISTANCE), fit, code)
