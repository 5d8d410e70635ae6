"""Evidence for choosing DBSCAN's eps: the k-distance curve, and what to take from it."""

import numpy as np

from algorithms.clustering import dbscan
from algorithms.clustering.dbscan import POWER, distances_of, eps_power, fitted_count, neighbours
from algorithms.clustering.density import density_labels
from algorithms.clustering.family import NOISE
from algorithms.curves import knee, round_scale
from algorithms.work import Array, Reuse, afresh

VOLUME_RATIO = 1.6  # the suggested ball has this many times the volume of the knee's
FEW_ROWS = 2_000  # up to here, the knee seldom leaves tiny clusters
FACTORS = 1.25 ** np.arange(5)  # by which the knee's eps may be raised


def core_distances(X: Array, metric: str, min_pts: int, reuse: Reuse = afresh) -> Array:
    """The eps at which each fitted row becomes core. Empty if there are too few rows."""
    count = fitted_count(X, min_pts)
    powers = neighbours(X, metric, count, reuse)[1][:, count - 1 : count]
    return distances_of(powers.ravel(), metric)


def k_distances(X: Array, metric: str, min_pts: int, reuse: Reuse = afresh) -> Array:
    return np.sort(core_distances(X, metric, min_pts, reuse))


def knee_eps(X: Array, metric: str, min_pts: int, reuse: Reuse = afresh) -> float | None:
    """A little above the knee of the k-distance curve; at the knee itself, clusters break up."""
    distances = reuse(k_distances, X, metric, min_pts)
    if not len(distances):
        return None
    # One far outlier would pull the knee to the very end.
    body = distances[distances <= (10 * np.quantile(distances, 0.9) or np.inf)]
    return float(body[knee(body)] * VOLUME_RATIO ** (1 / max(X.shape[1], 2))) or None


def suggested_eps(X: Array, metric: str, min_pts: int, reuse: Reuse = afresh) -> float | None:
    """The knee's eps, raised if that leaves fewer tiny clusters and joins no large ones.

    Among many rows, a few on the fringe of a cluster lie close by chance, and count as a cluster.
    """
    eps = knee_eps(X, metric, min_pts, reuse)
    if eps is None or len(X) <= FEW_ROWS:
        return eps
    points, count = dbscan.space(X, metric), fitted_count(X, min_pts)
    listed, tried = neighbours(X, metric, count, reuse), list[tuple[int, float, int]]()
    for radius in eps * FACTORS:
        reach = eps_power(radius, metric)
        labels = reuse(density_labels, points, *listed, reach, count, POWER[metric])[0]
        sizes = np.bincount(labels[labels != NOISE])
        large = int((sizes >= max(10 * count, len(points) / 1000)).sum())
        if tried and large < tried[-1][2]:
            break
        tried.append((len(sizes) - large, float(radius), large))
        if len(sizes) == large:
            break
    return min(tried)[1]


def eps_range(X: Array, metric: str, min_pts: int, reuse: Reuse = afresh) -> dict[str, float]:
    """A slider's default, ends and step. The default splits the data, if a nearby eps can."""
    nearby = distances_of(neighbours(X, metric, 1, reuse)[1][:, -1], metric)
    typical = knee_eps(X, metric, 5, reuse) or float(nearby.max()) or 1.0
    tries = [reuse(suggested_eps, X, metric, min_pts) or typical]
    high, step = round_scale(max(4 * typical, 1.5 * tries[0]))
    if len(X) <= dbscan.LIBRARY_ROWS and len(distances := reuse(k_distances, X, metric, min_pts)):
        tries += np.quantile(distances, [0.75, 0.5, 0.25]).tolist()
    tries = [float(f"{max(np.ceil(each / step), 1) * step:.6g}") for each in tries]
    splitting = (
        eps
        for eps in tries
        if len(tries) > 1
        and reuse(dbscan.fit, X, eps=eps, min_pts=min_pts, metric=metric).count > 1
    )
    return {"default": next(splitting, tries[0]), "low": step, "high": high, "step": step}


def settings_map(
    X: Array, metric: str, radii: tuple[float, ...], counts: tuple[int, ...], reuse: Reuse = afresh
) -> Array:
    """Clusters and the share of noise for every MinPts and eps, shape (2, counts, radii)."""
    found = np.zeros((2, len(counts), len(radii)))
    listed = neighbours(X, metric, fitted_count(X, max(counts)), reuse)
    for row, column in np.ndindex(found.shape[1:]):
        count = fitted_count(X, counts[row])
        labels = dbscan.labels_at(X, listed, radii[column], count, metric, reuse)[0]
        found[:, row, column] = labels.max() + 1, (labels == NOISE).mean()
    return found
