"""Evidence for choosing k."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import adjusted_rand_score

from algorithms.cache import cached
from algorithms.clustering import kmeans, scores
from algorithms.clustering.family import Clustering, K, count_distinct
from algorithms.curves import knee
from algorithms.params import Settings
from algorithms.sampling import sample_of
from algorithms.text import UserError
from algorithms.work import Array, Work

SWEPT_ROWS = scores.SCORED_ROWS
REPEATS, REPEATED_ROWS = 4, 300
# An elbow counts when its SSE is this far below that of shapeless data.
CLEAR_ELBOW = 0.85


@dataclass(frozen=True, eq=False)
class Sweep:
    """One algorithm at every k. An undefined score is NaN."""

    points: Array
    ks: Array
    fits: tuple[Clustering, ...]
    sse: Array
    silhouette: Array
    calinski_harabasz: Array

    def best(self, score: Array, lowest: bool = False) -> int | None:
        if np.isnan(score).all():
            return None
        return int(self.ks[np.nanargmin(score) if lowest else np.nanargmax(score)])


def sweep_of(fit: Callable[..., Clustering], X: Array, params: Settings) -> Sweep:
    others = {name: value for name, value in params.items() if name != "k"}
    return sweep(fit, sample_of(X, SWEPT_ROWS), others, max(params.get("k", 0), int(K.high)))


@cached
def sweep(fit: Callable[..., Clustering], X: Array, params: Settings, top: int) -> Work[Sweep]:
    fits, rows = [], []
    for k in range(1, count_distinct(X, top) + 1):
        yield k / top
        try:
            result = fit(X, k=k, **params)
        except UserError:
            if k == 1:
                raise
            break
        labels = result.labels
        # Without the model itself, of which a hundred could fill the memory.
        fits.append(Clustering(labels=labels, metric=result.metric, metrics=result.metrics))
        own = result.metrics.get("inertia", result.metrics.get("total_distance"))
        sse = scores.sums_of_squares(X, labels)[0] if own is None else own
        silhouette = scores.silhouettes(X, labels, result.metric).mean
        rows.append((sse, silhouette, scores.calinski_harabasz(X, labels)))
    return Sweep(X, np.arange(1, len(fits) + 1), tuple(fits), *np.array(rows, dtype=float).T)


def elbow(swept: Sweep) -> int | None:
    """The knee of the SSE curve. Every such curve bends, so it must also beat shapeless data."""
    sse = swept.sse[: int(K.high)]
    if len(sse) < 3 or not (place := knee(sse)):
        return None
    points = kmeans.points_for(swept.points, swept.fits[0].metric)
    # K-Medoids' own curve is of plain distances, which fall more slowly than squares.
    left, whole = (scores.sums_of_squares(points, swept.fits[at].labels)[0] for at in (place, 0))
    clear = left < CLEAR_ELBOW * shapeless_share(points, place + 1) * whole
    return place + 1 if clear else None


@cached
def shapeless_share(X: Array, k: int) -> float:
    """The share of SSE left at k on uniform data in the same box, as in the gap statistic."""
    centred = X - X.mean(axis=0)
    axes = np.linalg.svd(centred[:500], full_matrices=False)[2]
    # Outliers would stretch the box, so it is no wider than the data's spread implies.
    along = centred @ axes.T
    sides = np.minimum(np.ptp(along, axis=0), 5 * along.std(axis=0))
    random, shares = np.random.default_rng(0), []
    for _ in range(min(3 + 600 // len(X), 20)):  # few rows make chance clumps likelier
        uniform = random.random((min(len(X), 400), len(sides))) * sides
        left = kmeans.fit(uniform, k, n_init=2).metrics["inertia"]
        shares.append(left / (uniform.var(axis=0).sum() * len(uniform)))
    return float(min(shares))


def distance_ratios(swept: Sweep) -> Array:
    """At each k: the mean distance within clusters over the mean distance between them."""
    ratios = np.full(len(swept.ks), np.nan)
    for place, fit in enumerate(swept.fits):
        rows, codes, table = scores.mean_distances(swept.points, fit.labels, fit.metric)
        sizes = np.bincount(codes)
        sums = table * sizes[:, None]
        within, pairs = sums[codes, np.arange(len(rows))].sum(), sizes @ (sizes - 1)
        if len(sizes) > 1 and pairs:
            between = (sums.sum() - within) / (len(rows) * (len(rows) - 1) - pairs)
            ratios[place] = within / pairs / between
    return ratios


@cached
def stability(fit: Callable[..., Clustering], X: Array, params: Settings, top: int) -> Work[Array]:
    """At each k: the mean ARI between the clustering and repeats on other samples and seeds."""
    swept = sweep(fit, X, params, top)
    agreement = np.full((REPEATS, len(swept.ks)), np.nan)
    size = min(int(0.8 * len(X)), REPEATED_ROWS)
    for repeat in range(REPEATS):
        rows = np.sort(np.random.default_rng(repeat).choice(len(X), size, replace=False))
        points = X[rows]
        again = {**params, "seed": repeat + 1} if "seed" in params else params
        for k in range(2, min(len(swept.ks), size - 1) + 1):
            yield (repeat + k / len(swept.ks)) / REPEATS
            try:
                labels = fit(points, k=k, **again).labels
            except UserError:
                break
            agreement[repeat, k - 1] = adjusted_rand_score(swept.fits[k - 1].labels[rows], labels)
    return np.asarray(agreement.mean(axis=0))
