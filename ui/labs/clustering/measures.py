"""What the pictures need beyond the fit itself: scores, and other fits. Each is computed once."""

from functools import partial
from typing import Any

from algorithms.clustering import (
    choosing,
    dbscan,
    eps,
    kmeans,
    minibatch,
    outliers,
    reach,
    scores,
    starts,
)
from algorithms.clustering.family import Clustering, distance_matrix
from algorithms.params import Settings
from algorithms.sampling import nearest_among
from algorithms.work import Array
from ui.labs.clustering.scene import Scene
from ui.runtime.cache import cached
from ui.runtime.workers import compute

# These take time in step with the rows, so they stay in the server.
sums_of_squares = cached(scores.sums_of_squares)
calinski_harabasz = cached(scores.calinski_harabasz)
davies_bouldin = cached(scores.davies_bouldin)
agreement = cached(scores.agreement)
point_silhouette = cached(scores.point_silhouette)
clear_cut = cached(choosing.clear_cut)
elbow = cached(choosing.elbow)
farthest_rows = cached(outliers.outliers)

# These can be slow, so they may go to a worker.
all_scores = partial(compute, scores.all_scores)
silhouettes = partial(compute, scores.silhouettes)
distance_ratios = partial(compute, choosing.distance_ratios)
distances = partial(compute, distance_matrix)
nearest = partial(compute, nearest_among)
canopies = partial(compute, starts.canopies)
full_kmeans = partial(compute, minibatch.full_fit)
core_distances = partial(compute, eps.core_distances)
k_distances = partial(compute, eps.k_distances)
suggested_eps = partial(compute, eps.suggested_eps)
eps_range = partial(compute, eps.eps_range)
settings_map = partial(compute, eps.settings_map)
expansion = partial(compute, dbscan.expand)
chain = partial(compute, reach.chain)


def swept_params(scene: Scene[Clustering]) -> Settings:
    """The settings for trying every k. Starts that were picked for one k do not suit the rest."""
    params = {name: value for name, value in scene.params.items() if name not in ("cut", "height")}
    if params.get("init") in ("canopy", "rows", "placed"):
        params = {name: params[name] for name in ("k", "metric", "max_iter", "seed")}
    # Any slider but k refits every k, which keeps up with a drag only from one start each.
    if "n_init" in params and scene.settings.get("dragging", "k") != "k":
        params["n_init"] = 1
    return params


def sweep_for(scene: Scene[Clustering]) -> choosing.Sweep:
    return compute(choosing.sweep_of, scene.algorithm.fit, scene.data.X, swept_params(scene))


def stability_for(scene: Scene[Clustering]) -> Array:
    others = {name: value for name, value in swept_params(scene).items() if name != "k"}
    return compute(choosing.stability, scene.algorithm.fit, sweep_for(scene), others)


def single_runs(X: Array, count: int, **params: Any) -> list[kmeans.KMeansFit]:
    return [compute(kmeans.fit, X, **params, n_init=1, seed=seed) for seed in range(count)]
