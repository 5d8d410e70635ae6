"""The clustering algorithms and their settings."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.clustering import (
    agnes,
    birch,
    dbscan,
    diana,
    gmm,
    hdbscan,
    kmeans,
    kmedoids,
    minibatch,
    spectral,
    tree,
)
from algorithms.clustering.choosing import height_jump
from algorithms.clustering.eps import eps_range, k_distances
from algorithms.clustering.family import MOST_K
from algorithms.clustering.starts import parse_rows
from algorithms.curves import round_scale
from algorithms.params import SEED, Choice, Number, Param, Settings, Text
from algorithms.sampling import sample_of
from algorithms.text import N_, Phrase, UserError
from algorithms.work import Array
from datasets import Prepared
from ui.algorithm import Algorithm, by_name
from ui.labs.clustering import script
from ui.runtime.cache import cached
from ui.runtime.workers import compute

typical_radius = cached(birch.typical_radius)
# A distance means something else as soon as one of these changes.
UNITS = ("dataset", "file", "features", "scale", "log", "reduce_to", "metric")
MOST_CLUSTERS = 100
K = Number(
    "k",
    N_("Clusters, k"),
    N_("More clusters fit the points more tightly, but may cut real groups apart."),
    default=3,
    low=1,
    high=MOST_K,
    limits=(1, MOST_CLUSTERS),
    resets_with=("dataset", "file"),
)
LOOKED_UP_K = replace(K, lookup=True)  # where one fit serves every k
METRIC = Choice(
    "metric",
    N_("Distance"),
    N_("Euclidean is a straight line, Manhattan adds up the axes, cosine compares directions."),
    "euclidean",
    {"euclidean": N_("Euclidean"), "manhattan": N_("Manhattan"), "cosine": N_("Cosine")},
)


def metric_among(*names: str) -> Choice:
    return replace(METRIC, options={name: METRIC.options[name] for name in names})


def distance_range(reach: float, default: float) -> dict[str, Any]:
    """A slider of round steps that covers `reach`, with its default on one of them."""
    high, step = round_scale(reach)
    default = float(f"{round(default / step) * step:.6g}")
    return {"default": default, "low": step, "high": high, "step": step}


def canopy_radius(name: str, label: Phrase, help: Phrase, share: float) -> Number:
    """A canopy threshold, whose default is a share of the data's spread."""

    def adapt_to_data(X: Array, settings: Settings) -> dict[str, Any]:
        spread = math.sqrt(kmeans.points_for(X, settings["metric"]).var(axis=0).sum()) or 1.0
        return distance_range(3 * spread, share * spread)

    return Number(
        name,
        label,
        help,
        default=1.0,
        low=0,
        high=1,
        step=0.1,
        limits=(0, 1e300),
        when=lambda settings: settings["init"] == "canopy",
        adapt_to_data=adapt_to_data,
        resets_with=UNITS,
    )


def spaced_rows(rows: Array, X: Array, settings: Settings) -> dict[str, str]:
    """`rows` are the places of X's rows in the table."""
    return {"default": ", ".join(map(str, rows[:: math.ceil(len(X) / settings["k"])] + 1))}


def arguments(data: Prepared, params: Settings) -> Settings:
    """The settings as a fit takes them. A visitor numbers the table's rows, and a fit those of X."""
    if "start_rows" not in params:
        return params
    typed = parse_rows(params["start_rows"], len(data.dataset.frame))
    if dropped := np.setdiff1d(typed, data.rows).tolist():
        message = N_(
            "Row {row} was left out when the data was prepared. Choose another starting row.",
            row=dropped[0] + 1,
        )
        raise UserError(message)
    return {**params, "start_rows": ",".join(map(str, data.rows.searchsorted(typed) + 1))}


N_INIT = Number(
    "n_init",
    N_("Runs, n_init"),
    N_("More runs from different starts make a poor local optimum less likely. The best is kept."),
    default=10,
    low=1,
    high=30,
    when=lambda settings: settings.get("init", "random") in kmeans.RANDOM_STARTS,
)
MAX_ITER = Number(
    "max_iter",
    N_("Most moves, max_iter"),
    N_("A higher limit lets a slow run finish. A run stops sooner if its centroids stop moving."),
    default=300,
    low=1,
    high=500,
    folded=True,
)
INIT = Choice(
    "init",
    N_("Start"),
    N_("Where the centroids begin. If you give fewer than k, the farthest points are added."),
    "k-means++",
    {
        "k-means++": N_("k-means++"),
        "random": N_("Random points"),
        "farthest": N_("Farthest first"),
        "canopy": N_("Canopy"),
        "rows": N_("Chosen rows"),
        "placed": N_("Placed on the chart"),
    },
)

KMEANS = (
    K,
    replace(metric_among("euclidean", "cosine"), folded=True),
    INIT,
    N_INIT,
    canopy_radius(
        "t1", N_("Outer radius, T1"), N_("A larger T1 puts more points in each canopy."), 1.2
    ),
    canopy_radius("t2", N_("Inner radius, T2"), N_("A larger T2 makes fewer canopies."), 0.8),
    Text(
        "start_rows",
        N_("Starting rows"),
        N_("Row numbers, counted from 1, such as 1, 4, 7."),
        "",
        when=lambda settings: settings["init"] == "rows",
        resets_with=("dataset", "file", "n_samples", "sample"),
    ),
    Text(
        "start_points",
        N_("Starting points"),
        N_("Drag the diamonds on the chart, click to place one, or type x,y;x,y here."),
        "",
        when=lambda settings: settings["init"] == "placed",
        resets_with=UNITS,
    ),
    MAX_ITER,
    SEED,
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
    help=N_("This many starts are tried on a sample, and only the best one is run."),
    default=3,
)


def cut_params(tree_for: Callable[[Array, Settings], Array]) -> tuple[Param, ...]:
    def height_range(X: Array, settings: Settings) -> dict[str, Any]:
        merges = tree_for(X, settings)
        default = tree.height_for(merges, height_jump(merges) or 2)
        return distance_range(tree.height_for(merges, 1), default) | {"low": 0}

    ways = {"k": N_("Number of clusters"), "height": N_("Height")}
    return (
        Choice("cut", N_("Cut by"), N_("Both cut the same tree, so neither refits it."), "k", ways),
        replace(LOOKED_UP_K, when=lambda settings: settings["cut"] == "k"),
        Number(
            "height",
            N_("Height of the cut"),
            N_("A higher cut keeps more merges, and so leaves fewer clusters."),
            default=1.0,
            low=0,
            high=1,
            step=0.01,
            lookup=True,
            limits=(0, 1e300),
            when=lambda settings: settings["cut"] == "height",
            adapt_to_data=height_range,
            resets_with=(*UNITS, "algorithm", "linkage"),
        ),
    )


def ward_metric(X: Array, settings: Settings) -> Settings:
    """Ward's method minimises variance, which only Euclidean distance measures."""
    if settings["linkage"] == "ward":
        return {"options": {"euclidean": N_("Euclidean (Ward needs it)")}}
    return {}


LINKAGE = Choice(
    "linkage",
    N_("Linkage"),
    N_(
        "How far apart two clusters are. Single follows chains; complete and Ward prefer round groups."
    ),
    "ward",
    {
        "single": N_("Single: the nearest pair"),
        "complete": N_("Complete: the farthest pair"),
        "average": N_("Average: the mean of all pairs"),
        "ward": N_("Ward: √(2 × rise in SSE)"),
    },
)


def threshold_range(X: Array, settings: Settings) -> dict[str, Any]:
    radius = typical_radius(X)
    return distance_range(4 * radius, radius)


THRESHOLD = Number(
    "threshold",
    N_("Threshold"),
    N_(
        "The largest radius that a subcluster may have. A larger one makes fewer, coarser subclusters."
    ),
    default=0.5,
    low=0.01,
    high=2,
    step=0.01,
    limits=(1e-150, 1e150),
    adapt_to_data=threshold_range,
    resets_with=UNITS,
)
BRANCHING = Number(
    "branching_factor",
    N_("Branching factor"),
    N_("The most entries that a node holds before it splits. More makes a flatter tree."),
    default=50,
    low=2,
    high=100,
)

MIN_PTS = Number(
    "min_pts",
    N_("MinPts"),
    N_(
        "A core point has at least this many points within eps, itself included. More means more noise."
    ),
    default=5,
    low=1,
    high=48,
    limits=(1, 96),
    adapt_to_data=lambda X, settings: {"default": min(5, len(X) // 10 + 2)},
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
    adapt_to_data=lambda X, settings: compute(
        eps_range, X, settings["metric"], settings["min_pts"]
    ),
    resets_with=UNITS,
)


MIN_CLUSTER_SIZE = Number(
    "min_cluster_size",
    N_("Smallest cluster"),
    N_("A larger value drops small clusters into noise, or joins them to a neighbour."),
    default=5,
    low=2,
    high=200,
    limits=(2, 10_000),
    adapt_to_data=lambda X, settings: {"default": min(max(len(X) // 25, 2), 100)},
    resets_with=("dataset", "file"),
)


def gamma_range(X: Array, settings: Settings) -> dict[str, Any]:
    """A width of about the distance to a row's tenth neighbour, so that weights stay local."""
    distances = compute(
        k_distances, sample_of(X, spectral.ROW_LIMIT), "euclidean", min(10, len(X) // 3 + 1)
    )
    gamma = float(f"{1 / (float(np.quantile(distances, 0.75)) or 1) ** 2:.0e}")
    return {
        "default": gamma,
        "low": float(f"{gamma / 1000:.0e}"),
        "high": float(f"{gamma * 100:.0e}"),
    }


AFFINITY = Choice(
    "affinity",
    N_("Graph"),
    N_(
        "Link each point to its nearest points, or link all points with weights that fade with distance."
    ),
    "nearest_neighbors",
    {"nearest_neighbors": N_("Nearest neighbours"), "rbf": N_("RBF weights")},
)
NEIGHBOURS = Number(
    "n_neighbors",
    N_("Neighbours"),
    N_("More neighbours connect the graph. Too many link groups that should stay apart."),
    default=10,
    low=2,
    high=50,
    when=lambda settings: settings["affinity"] == "nearest_neighbors",
    adapt_to_data=lambda X, settings: {"default": min(10, len(X) // 5 + 2)},
    resets_with=("dataset", "file"),
)
GAMMA = Number(
    "gamma",
    N_("Gamma"),
    N_("Weights are exp(−gamma × distance²). A larger gamma links only closer points."),
    default=1.0,
    low=0.01,
    high=100,
    step=0.01,
    log=True,
    limits=(1e-300, 1e300),
    when=lambda settings: settings["affinity"] == "rbf",
    adapt_to_data=gamma_range,
    resets_with=UNITS,
)

SHAPE = Choice(
    "covariance_type",
    N_("Shape of the clusters"),
    N_("Freer shapes fit more kinds of cluster, and need more points."),
    "full",
    {
        "full": N_("Any ellipse"),
        "tied": N_("One ellipse for all"),
        "diag": N_("Ellipses along the axes"),
        "spherical": N_("Round clusters"),
    },
)

AGNES = (
    LINKAGE,
    replace(METRIC, adapt_to_data=ward_metric),
    *cut_params(
        lambda X, settings: compute(agnes.grow, X, settings["linkage"], settings["metric"])[0]
    ),
)
DIANA = (METRIC, *cut_params(lambda X, settings: compute(diana.grow, X, settings["metric"])))
DBSCAN = (replace(METRIC, folded=True), MIN_PTS, EPS)
HDBSCAN = (MIN_CLUSTER_SIZE, MIN_PTS, metric_among("euclidean", "manhattan"))
MINIBATCH = (K, BATCH_SIZE, STARTS, SEED)
BIRCH = (LOOKED_UP_K, THRESHOLD, BRANCHING)
SPECTRAL = (LOOKED_UP_K, AFFINITY, NEIGHBOURS, GAMMA, SEED)

ALGORITHMS = by_name(
    Algorithm("kmeans", N_("K-Means"), KMEANS, kmeans.fit, script.kmeans_code),
    Algorithm(
        "minibatch", N_("MiniBatch K-Means"), MINIBATCH, minibatch.fit, script.minibatch_code
    ),
    Algorithm("kmedoids", N_("K-Medoids (PAM)"), (K, METRIC), kmedoids.fit, script.kmedoids_code),
    Algorithm("agnes", N_("AGNES (agglomerative)"), AGNES, agnes.fit, script.agnes_code),
    Algorithm("diana", N_("DIANA (divisive)"), DIANA, diana.fit, script.diana_code),
    Algorithm("birch", N_("BIRCH"), BIRCH, birch.fit, script.birch_code),
    Algorithm("dbscan", N_("DBSCAN"), DBSCAN, dbscan.fit, script.dbscan_code),
    Algorithm("hdbscan", N_("HDBSCAN"), HDBSCAN, hdbscan.fit, script.hdbscan_code),
    Algorithm("spectral", N_("Spectral"), SPECTRAL, spectral.fit, script.spectral_code),
    Algorithm("gmm", N_("Gaussian mixture"), (K, SHAPE, SEED), gmm.fit, script.gmm_code),
)
