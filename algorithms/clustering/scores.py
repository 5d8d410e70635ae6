"""How good a clustering is. Noise is left out, and an undefined score is None."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from algorithms.clustering.family import NOISE, SCIPY_METRIC, Clustering
from algorithms.clustering.kmeans import means, totals
from algorithms.sampling import sample_of, sample_rows
from algorithms.work import Array, Reuse, Work, afresh, slices

SCORED_ROWS = 2_000
BLOCK_ROWS = 200  # distances come in blocks, so that a small cache can keep some of them
MOST_COMPARED = 1_000  # Davies-Bouldin compares every cluster with every other


@dataclass(frozen=True, eq=False)
class Silhouettes:
    rows: Array
    values: Array

    @property
    def mean(self) -> float | None:
        return float(self.values.mean()) if len(self.values) else None


def mean_distances(
    X: Array, labels: Array, metric: str, reuse: Reuse
) -> tuple[Array, Array, Array]:
    """Scored rows that are not noise, their clusters, and (clusters, rows) of mean distances."""
    rows = sample_rows(len(X), SCORED_ROWS)
    scored = sample_of(X, SCORED_ROWS)
    found, codes, sizes = np.unique(labels[rows], return_inverse=True, return_counts=True)
    sums = np.zeros((len(rows), len(found)))
    for start in range(0, len(rows), BLOCK_ROWS):
        # Each distance counts twice: for the row in the block, and for the other row.
        block, end = reuse(distances_to_block, scored, start, metric), start + BLOCK_ROWS
        sums[start:end] += totals(block, codes[start:], len(found)).T
        present, own = np.unique(codes[start:end], return_inverse=True)
        sums[end:, present] += block[BLOCK_ROWS:] @ np.eye(len(present))[own]
    kept, noisy = labels[rows] != NOISE, int(found[0] == NOISE)
    return rows[kept], codes[kept] - noisy, (sums / sizes).T[noisy:, kept]


def distances_to_block(X: Array, start: int, metric: str) -> Work[Array]:
    """The distances from the rows from `start` on, to the first block of them."""
    yield 0
    distances = cdist(X[start:], X[start : start + BLOCK_ROWS], SCIPY_METRIC[metric])
    np.fill_diagonal(distances, 0)
    return distances


def silhouettes(X: Array, labels: Array, metric: str, reuse: Reuse = afresh) -> Silhouettes:
    rows, codes, table = mean_distances(X, labels, metric, reuse)
    if not 1 < len(table) < len(rows):
        return Silhouettes(rows[:0], np.empty(0))
    own, sizes = (codes, np.arange(len(rows))), np.bincount(codes)[codes]
    within = table[own] * sizes / np.maximum(sizes - 1, 1)
    table[own] = np.inf
    between = table.min(axis=0)
    larger = np.maximum(within, between)
    values = (between - within) / np.where(larger > 0, larger, 1)
    return Silhouettes(rows, np.where(sizes > 1, values, 0))


@dataclass(frozen=True, eq=False)
class PointSilhouette:
    a: float  # the mean distance to the other points of its own cluster
    b: float  # the mean distance to the points of the nearest other cluster
    rival: int  # that cluster
    distances: Array  # to every point

    @property
    def value(self) -> float:
        """A point that is alone in its cluster has no a, and scores 0."""
        return (self.b - self.a) / max(self.a, self.b) if self.a + self.b > 0 else 0.0


def point_silhouette(X: Array, labels: Array, metric: str, row: int) -> PointSilhouette | None:
    """One row's silhouette among all rows, or None for noise or a single cluster."""
    if labels[row] == NOISE or cluster_count(labels) < 2:
        return None
    distances = cdist(X[[row]], X, SCIPY_METRIC[metric])[0]
    distances[row] = 0
    sums, sizes = np.bincount(labels + 1, distances)[1:], np.bincount(labels + 1)[1:]
    sizes[labels[row]] -= 1
    averages = sums / np.where(sizes > 0, sizes, np.nan)
    a, averages[labels[row]] = float(averages[labels[row]]), np.nan
    rival = int(np.nanargmin(averages))
    return PointSilhouette(a, float(averages[rival]), rival, distances)


def squared_offsets(X: Array, centres: Array, labels: Array) -> Array:
    """Each row's squared distance from its centre."""
    offsets = (centres[labels[rows]] - X[rows] for rows in slices(*X.shape))
    return np.concatenate([np.einsum("ij,ij->i", each, each) for each in offsets])


def scatter(X: Array, labels: Array) -> tuple[Array, Array, Array]:
    """Centres and sizes, those of noise first, and each row's squared distance from its centre."""
    centres = means(X, labels + 1, labels.max() + 2)
    return centres, np.bincount(labels + 1), squared_offsets(X, centres, labels + 1)


def sums_of_squares(X: Array, labels: Array) -> tuple[float, float]:
    """The sums of squares within and between the clusters."""
    centres, sizes, squared = scatter(X, labels)
    if not sizes[1:].any():
        return 0.0, 0.0
    within = squared[labels != NOISE].sum()
    middle = np.average(centres[1:], axis=0, weights=sizes[1:])
    return float(within), float(sizes[1:] @ ((centres[1:] - middle) ** 2).sum(axis=1))


def calinski_harabasz(X: Array, labels: Array) -> float | None:
    """The variance ratio, or None if the clusters have no spread (scikit-learn gives 1)."""
    rows, count = int((labels != NOISE).sum()), cluster_count(labels)
    within, between = sums_of_squares(X, labels)
    if not 1 < count < rows or within <= 1e-24 * between:
        return None
    return between / (count - 1) / (within / (rows - count))


def cluster_count(labels: Array) -> int:
    return int(np.count_nonzero(np.bincount(labels + 1)[1:]))


def davies_bouldin(X: Array, labels: Array) -> float | None:
    """The Davies-Bouldin index. As in scikit-learn, it skips pairs with the same centre."""
    if not 1 < cluster_count(labels) < min((labels != NOISE).sum(), MOST_COMPARED + 1):
        return None
    centres, sizes, squared = scatter(X, labels)
    found = np.flatnonzero(sizes[1:]) + 1
    spreads = np.bincount(labels + 1, np.sqrt(squared))[found] / sizes[found]
    apart = cdist(centres[found], centres[found])
    apart[apart <= 1e-12 * spreads.max()] = np.inf
    return float(((spreads[:, None] + spreads) / apart).max(axis=1).mean())


def agreement(truth: Array | None, labels: Array, score: str) -> float | None:
    """ARI or NMI over the rows that have a true label. Here noise counts as one more cluster."""
    if truth is None:
        return None
    measure = adjusted_rand_score if score == "ari" else normalized_mutual_info_score
    return float(measure(truth[truth >= 0], labels[truth >= 0]))


def all_scores(
    X: Array, truth: Array | None, fit: Clustering, reuse: Reuse = afresh
) -> dict[str, float | None]:
    return {
        "n_clusters": cluster_count(fit.labels),
        "n_noise": int((fit.labels == NOISE).sum()),
        "inertia": None,
        **fit.metrics,
        "silhouette": reuse(silhouettes, X, fit.labels, fit.metric).mean,
        "calinski_harabasz": calinski_harabasz(X, fit.labels),
        "davies_bouldin": davies_bouldin(X, fit.labels),
        "ari": agreement(truth, fit.labels, "ari"),
        "nmi": agreement(truth, fit.labels, "nmi"),
    }
