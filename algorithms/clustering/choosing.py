"""Evidence for choosing k."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from algorithms.clustering import kmeans, scores
from algorithms.clustering.family import MOST_K, Clustering, count_distinct
from algorithms.clustering.tree import cut_tree
from algorithms.curves import bend, peak, steepest_drop
from algorithms.params import Settings
from algorithms.sampling import sample_of, sample_rows
from algorithms.text import UserError
from algorithms.work import Array, Reuse, Work, afresh, finish

SWEPT_ROWS = scores.SCORED_ROWS
REPEATS, REPEATED_ROWS = 4, 300
# An elbow counts when its SSE is this far below that of shapeless data.
CLEAR_ELBOW = 0.85
CLEAR_GAP = 1.5  # the least ratio of two single-linkage heights that suggests a cut


@dataclass(frozen=True, eq=False)
class Sweep:
    """One algorithm at every k. An undefined score is NaN."""

    points: Array
    ks: Array
    fits: tuple[Clustering, ...]
    sse: Array
    silhouette: Array

    @property
    def calinski_harabasz(self) -> Array:
        return np.array([scores.calinski_harabasz(self.points, f.labels) for f in self.fits], float)

    def best(self, score: Array, lowest: bool = False) -> int | None:
        """The k with the best score. None if that is the last k tried, as the next may be better."""
        place = peak(-score if lowest else score)
        return None if place is None else int(self.ks[place])


def sweep_of(fit: Callable[..., Any], X: Array, params: Settings, reuse: Reuse = afresh) -> Sweep:
    others = {name: value for name, value in params.items() if name != "k"}
    top = max(params.get("k", 0), MOST_K)
    swept: Sweep = reuse(sweep, fit, sample_of(X, SWEPT_ROWS), others, top)
    return swept


def sweep(
    fit: Callable[..., Any], X: Array, params: Settings, top: int, reuse: Reuse = afresh
) -> Work[Sweep]:
    fits, rows = [], []
    for k in range(1, count_distinct(X, top) + 1):
        yield k / top
        try:
            result = reuse(fit, X, k=k, **params)
        except UserError:
            if k == 1:
                raise
            break
        labels = result.labels
        # Keep only the labels and scores, because a hundred models could fill the memory.
        fits.append(Clustering(labels=labels, metric=result.metric, metrics=result.metrics))
        own = result.metrics.get("inertia", result.metrics.get("total_distance"))
        sse = scores.sums_of_squares(X, labels)[0] if own is None else own
        rows.append((sse, reuse(scores.silhouettes, X, labels, result.metric).mean))
    return Sweep(X, np.arange(1, len(fits) + 1), tuple(fits), *np.array(rows, dtype=float).T)


def elbow(swept: Sweep) -> int | None:
    """The k after which SSE stops falling quickly, if the clusters there beat shapeless data."""
    points = kmeans.points_for(swept.points, swept.fits[0].metric)
    # With fewer than two rows to a cluster, SSE collapses whatever the data is like.
    fits = swept.fits[: len(points) // 2]
    # K-Medoids' own curve is of plain distances, whose bend is blunter than that of squares.
    sse = np.array([scores.sums_of_squares(points, fit.labels)[0] for fit in fits])
    if len(sse) < 3:
        return None
    # A poor last fit makes the curve look flat, so add an estimate of SSE at the next k.
    curve = np.append(sse, sse.min() - split_saving(points, fits[sse.argmin()].labels))
    place = bend(curve[curve > 1e-12 * sse[0]])
    if place is None or place == len(fits) - 1:
        return None
    return place + 1 if beats_shapeless(points, fits[place].labels, place + 1) else None


def split_saving(X: Array, labels: Array) -> float:
    """How far SSE falls if the cluster with the most of it is cut in two."""
    own = np.bincount(labels, scores.scatter(X, labels)[2])
    widest = X[labels == own.argmax()]
    if count_distinct(widest, 2) < 2:
        return 0.0
    return float(own.max() - finish(kmeans.fit(widest, 2, n_init=1)).metrics["inertia"])


def beats_shapeless(X: Array, labels: Array, k: int) -> bool:
    """Are the clusters clearly tighter than k clusters of uniform data, as in the gap statistic?

    k centres span at most k - 1 directions, so only that many principal axes are compared.
    """
    centred = X - X.mean(axis=0)
    along = centred @ np.linalg.svd(sample_of(centred, 500), full_matrices=False)[2][: k - 1].T
    within, between = scores.sums_of_squares(along, labels)
    random, shares = np.random.default_rng(0), []
    for _ in range(min(3 + 600 // len(X), 20)):  # few rows make chance clumps likelier
        uniform = random.random((min(len(X), 400), along.shape[1]))
        uniform *= along.std(axis=0) / uniform.std(axis=0)
        left = finish(kmeans.fit(uniform, k, n_init=2)).metrics["inertia"]
        shares.append(left / (uniform.var(axis=0).sum() * len(uniform)))
    return bool(within / (within + between) < CLEAR_ELBOW * min(shares))


def height_jump(tree: Array) -> int | None:
    """The k at which the next merge is the most times higher than the last one.

    A difference of heights would favour the top of the tree, where all the heights are large.
    """
    place = steepest_drop(tree[::-1, 2][: min(MOST_K, (len(tree) + 1) // 2 + 1)])
    return None if place is None else place + 1


def clear_cut(X: Array, tree: Array, linkage: str | None, metric: str) -> int | None:
    """`height_jump`, unless data without clusters would give as good a cut."""
    if not (k := height_jump(tree)):
        return None
    if linkage == "single":  # it looks for gaps, so its clusters need not be compact
        return k if tree[1 - k, 2] >= CLEAR_GAP * tree[-k, 2] else None
    rows = sample_rows(len(tree) + 1, SWEPT_ROWS)
    points = kmeans.points_for(sample_of(X, len(tree) + 1)[rows], metric)
    return k if beats_shapeless(points, cut_tree(tree, k)[rows], k) else None


def distance_ratios(swept: Sweep, reuse: Reuse = afresh) -> Array:
    """At each k: the mean distance within clusters over the mean distance between them."""
    ratios = np.full(len(swept.ks), np.nan)
    for place, fit in enumerate(swept.fits):
        rows, codes, table = scores.mean_distances(swept.points, fit.labels, fit.metric, reuse)
        sizes = np.bincount(codes)
        sums = table * sizes[:, None]
        within, pairs = sums[codes, np.arange(len(rows))].sum(), sizes @ (sizes - 1)
        if len(sizes) > 1 and pairs:
            between = (sums.sum() - within) / (len(rows) * (len(rows) - 1) - pairs)
            ratios[place] = within / pairs / between
    return ratios


def ratio_bend(ratios: Array) -> int | None:
    """The ratio keeps falling as k grows, so its bend is what counts, as with SSE."""
    place = bend(ratios[1:][np.logical_and.accumulate(ratios[1:] > 0)])
    return None if place is None else place + 2


def reliable_bic(swept: Sweep, covariance_type: str) -> Array:
    """BIC, but infinite where a component has too few rows for its shape.

    Such a component can shrink onto its rows, and so lower BIC without limit.
    """
    too_few = {"full": swept.points.shape[1], "tied": 0}.get(covariance_type, 2)
    reliable = [np.bincount(fit.labels).min() > too_few for fit in swept.fits]
    return np.where(reliable, [fit.metrics["bic"] or 0 for fit in swept.fits], np.inf)


def stability(
    fit: Callable[..., Any], swept: Sweep, params: Settings, reuse: Reuse = afresh
) -> Work[Array]:
    """At each k: the mean ARI between the clustering and repeats on other samples and seeds."""
    X = swept.points
    agreement = np.full((REPEATS, len(swept.ks)), np.nan)
    size = min(int(0.8 * len(X)), REPEATED_ROWS)
    for repeat in range(REPEATS):
        rows = np.sort(np.random.default_rng(repeat).choice(len(X), size, replace=False))
        points = X[rows]
        again = {**params, "seed": repeat + 1} if "seed" in params else params
        for k in range(2, min(len(swept.ks), size - 1) + 1):
            yield (repeat + k / len(swept.ks)) / REPEATS
            try:
                labels = reuse(fit, points, k=k, **again).labels
            except UserError:
                break
            agreement[repeat, k - 1] = adjusted_rand_score(swept.fits[k - 1].labels[rows], labels)
    return np.asarray(agreement.mean(axis=0))
