"""DBSCAN: clusters are chains of rows that each have at least MinPts rows within eps."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.cluster import DBSCAN

from algorithms.clustering.density import LINKED, density_labels, nearest_rows
from algorithms.clustering.family import (
    METRIC,
    NOISE,
    UNITS,
    Algorithm,
    Clustering,
    check_metric,
    sampled_code,
    unit_rows,
)
from algorithms.curves import knee, round_scale
from algorithms.params import Number, Settings
from algorithms.sampling import (
    by_columns,
    nearest_among,
    nearest_sampled,
    sample_of,
    sample_rows,
    scaled_count,
)
from algorithms.source import embed
from algorithms.text import N_, Phrase
from algorithms.work import Array, Work, finish
from ui.runtime.cache import cached

POWER = {"euclidean": 2, "manhattan": 1, "cosine": 2}
ROOM = 1.6  # the suggested ball has this many times the volume of the knee's
SPECKLED_ROWS = 2_000  # up to here, the knee seldom leaves specks
RAISES = 1.25 ** np.arange(5)
LIBRARY_ROWS = 5_000  # up to here, scikit-learn's neighbour lists are small at any eps
# By columns, the rows that take up to about 20 s. A k-d tree helps less as columns are added.
MOST_ROWS = {5: 200_000, 6: 150_000, 8: 100_000, 10: 50_000, 15: 30_000, 30: 20_000, 100: 10_000}


@dataclass(frozen=True, eq=False, kw_only=True)
class DBSCANFit(Clustering):
    core: Array
    eps: float

    def predict(self, X: Array, new: Array) -> Array:
        """A new row joins the nearest core point if that is within eps, and is noise otherwise.

        After a fit on a sample, it follows the nearest sampled row, as the rest of X did.
        """
        check_metric(new, self.metric)
        if not self.core.any():
            return np.full(len(new), NOISE)
        rows = sample_rows(len(X), self.sample or len(X))
        rows = rows if self.sample else rows[self.core]
        distance, nearest = nearest_among(X[rows], new, self.metric)
        return np.where(distance <= self.eps, self.labels[rows[nearest]], NOISE)


def row_limit(X: Array) -> int:
    """All rows if they are few enough. A sample must leave time to assign the other rows to it."""
    most = by_columns(X, MOST_ROWS, 3_000)
    return most if len(X) <= most else max(min(most // 2, 10**11 // X.size), 3_000)


def fitted_count(X: Array, count: int) -> int:
    """A sample is less dense, so a count such as MinPts shrinks with it to mean the same."""
    return scaled_count(count, X, row_limit(X))


def min_pts_note(X: Array, min_pts: int) -> Phrase:
    return N_(
        "The sample is less dense than the data, so MinPts = {given} counts as {used} there. "
        "The result is an estimate, and a rough one when that count is small.",
        given=min_pts,
        used=fitted_count(X, min_pts),
    )


@cached
def space(X: Array, metric: str) -> Array:
    """The rows that are fitted. Cosine distance is half the squared distance of unit rows."""
    check_metric(X, metric)
    points = sample_of(X, row_limit(X))
    return unit_rows(points) if metric == "cosine" else points


def reach_of(eps: float, metric: str) -> float:
    return {"euclidean": eps * eps, "manhattan": eps, "cosine": 2 * eps}[metric]


def distances_of(powers: Array, metric: str) -> Array:
    return {"euclidean": np.sqrt(powers), "manhattan": powers, "cosine": powers / 2}[metric]


def listed_for(min_pts: int) -> int:
    """Neighbours are listed a dozen at a time, so that most moves of MinPts only look them up."""
    return -(-min_pts // LINKED) * LINKED


def neighbours(X: Array, metric: str, min_pts: int) -> tuple[Array, Array]:
    return cached_neighbours(space(X, metric), listed_for(min_pts), POWER[metric])


cached_neighbours = cached(nearest_rows)


def core_distances(X: Array, metric: str, min_pts: int) -> Array:
    """The eps at which each fitted row becomes core. Empty if there are too few rows."""
    count = fitted_count(X, min_pts)
    return distances_of(neighbours(X, metric, count)[1][:, count - 1 : count].ravel(), metric)


@cached
def k_distances(X: Array, metric: str, min_pts: int) -> Array:
    return np.sort(core_distances(X, metric, min_pts))


def knee_eps(X: Array, metric: str, min_pts: int) -> float | None:
    """A little above the knee of the k-distance curve; at the knee itself, clusters break up."""
    distances = k_distances(X, metric, min_pts)
    if not len(distances):
        return None
    # One far outlier would pull the knee to the very end.
    body = distances[distances <= (10 * np.quantile(distances, 0.9) or np.inf)]
    return float(body[knee(body)] * ROOM ** (1 / max(X.shape[1], 2))) or None


@cached
def suggested_eps(X: Array, metric: str, min_pts: int) -> Work[float | None]:
    """The knee's eps, raised if that leaves fewer specks and joins no large clusters.

    Among many rows, a few on the fringe of a cluster lie close by chance, and count as a cluster.
    """
    eps = knee_eps(X, metric, min_pts)
    if eps is None or len(X) <= SPECKLED_ROWS:
        return eps
    points, count = space(X, metric), fitted_count(X, min_pts)
    listed, tried = neighbours(X, metric, count), list[tuple[int, float, int]]()
    for step, radius in enumerate(eps * RAISES):
        work = density_labels(points, *listed, reach_of(radius, metric), count, POWER[metric])
        yield step / len(RAISES)
        labels: Array = finish(work)[0]
        sizes = np.bincount(labels[labels != NOISE])
        large = int((sizes >= max(10 * count, len(points) / 1000)).sum())
        if tried and large < tried[-1][2]:
            break
        tried.append((len(sizes) - large, float(radius), large))
        if len(sizes) == large:
            break
    return min(tried)[1]


def eps_scale(X: Array, metric: str, min_pts: int) -> tuple[float, float, float]:
    """The eps to start from, and the slider's top and step."""
    nearby = distances_of(neighbours(X, metric, 1)[1][:, -1], metric)
    typical = knee_eps(X, metric, 5) or float(nearby.max()) or 1.0
    start = suggested_eps(X, metric, min_pts) or typical
    return start, *round_scale(max(4 * typical, 1.5 * start))


def suit_eps(X: Array, settings: Settings) -> dict[str, Any]:
    metric = settings["metric"]
    default, high, step = eps_scale(X, metric, settings["min_pts"])
    tries = [default]
    if len(X) <= LIBRARY_ROWS and len(distances := k_distances(X, metric, settings["min_pts"])):
        # Where the suggestion leaves one lump, the first view is of a smaller eps that splits it.
        tries += np.quantile(distances, [0.75, 0.5, 0.25]).tolist()
    tries = [float(f"{max(np.ceil(each / step), 1) * step:.6g}") for each in tries]
    splitting = (
        eps
        for eps in tries
        if len(tries) > 1 and fit(X, eps, settings["min_pts"], metric).count > 1
    )
    default = next(splitting, tries[0])
    return {"default": default, "low": step, "high": high, "step": step}


def labels_at(
    X: Array, listed: tuple[Array, Array], eps: float, count: int, metric: str
) -> Work[tuple[Array, Array]]:
    """Labels for all rows, and which are core, where a core row needs `count` fitted rows."""
    points, reach = space(X, metric), reach_of(eps, metric)
    labels, core = yield from density_labels(points, *listed, reach, count, POWER[metric])
    if len(points) == len(X):
        return labels, core
    distance, nearest = nearest_sampled(X, len(points), metric)
    return np.where(distance <= eps, labels[nearest], NOISE), core[nearest] & (distance <= eps)


@cached
def fit(X: Array, eps: float, min_pts: int = 5, metric: str = "euclidean") -> Work[DBSCANFit]:
    count = fitted_count(X, min_pts)
    labels, core = yield from labels_at(X, neighbours(X, metric, count), eps, count, metric)
    result = DBSCANFit(labels=labels, core=core, eps=eps, metric=metric)
    if len(X) <= row_limit(X):
        return result
    return replace(result, sample=row_limit(X), notes=(min_pts_note(X, min_pts),))


def code(X: Array, eps: float, min_pts: int = 5, metric: str = "euclidean") -> str:
    ours = fit(X, eps, min_pts, metric)
    library = DBSCAN(eps, min_samples=min_pts, metric=metric)
    # On a row exactly eps away, the library's answer can depend on its search method.
    if len(X) <= min(LIBRARY_ROWS, row_limit(X)) and (library.fit_predict(X) == ours.labels).all():
        return (
            "from sklearn.cluster import DBSCAN\n"
            f"labels = DBSCAN(eps={eps!r}, min_samples={min_pts}, metric={metric!r}).fit_predict(X)\n"
        )
    p, cosine = POWER[metric], metric == "cosine"
    count = fitted_count(X, min_pts)
    lines = (
        f"points = {'unit_rows(POINTS)' if cosine else 'POINTS'}\n"
        f"listed = finish(nearest_rows(points, {listed_for(count)}, {p}))\n"
        f"reach = {reach_of(eps, metric)!r}  # for eps = {eps!r}\n"
        f"min_pts = {count}{f'  # in the sample, for {min_pts} in all rows' * bool(ours.sample)}\n"
        f"labels, core = finish(density_labels(points, *listed, reach, min_pts, {p}))\n"
    )
    source = embed(finish, nearest_rows, density_labels, *[unit_rows] * cosine)
    outside = f"labels[distance > {eps!r}] = -1\n" if ours.sample else ""
    return source + sampled_code(X, row_limit(X), lines, metric) + outside


MIN_PTS = Number(
    "min_pts",
    N_("MinPts"),
    N_(
        "A core point has at least this many rows within eps, itself included. More means more noise."
    ),
    default=5,
    low=1,
    high=48,
    limits=(1, 96),
    suit=lambda X, settings: {"default": min(5, len(X) // 10 + 2)},
    resets_with=("dataset", "file"),
)
EPS = Number(
    "eps",
    N_("Radius, eps"),
    N_("A larger radius turns noise into clusters, and then joins clusters together."),
    default=0.5,
    low=0.01,
    high=2,
    step=0.01,
    limits=(1e-300, 1e300),
    suit=suit_eps,
    resets_with=UNITS,
)
ALGORITHM = Algorithm(N_("DBSCAN"), (METRIC, MIN_PTS, EPS), fit, code)
