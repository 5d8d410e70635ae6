"""The lines of an exported script that repeat each clustering. They define `labels`."""

from typing import Any

import numpy as np
from sklearn.cluster import DBSCAN, HDBSCAN, KMeans

from algorithms.clustering import (
    agnes,
    birch,
    dbscan,
    diana,
    gmm,
    hdbscan,
    kmeans,
    kmedoids,
    scores,
    spectral,
    tree,
)
from algorithms.clustering.density import density_labels, nearest_rows
from algorithms.clustering.family import SCIPY_METRIC, Clustering, unit_rows
from algorithms.clustering.spanning import spanning_tree
from algorithms.clustering.stable import stable_clusters
from algorithms.clustering.ward import ward_tree
from algorithms.sampling import moved_code, sample_code
from algorithms.source import embed
from algorithms.work import Array, finish
from ui.runtime.workers import compute

CHECKED_WORK = 20_000_000  # cells × k, up to which the library is tried before it is exported


def sampled_code(X: Array, limit: int, code: str, metric: str = "euclidean") -> str:
    """Apply the sampling rule to `code`, which finds `labels` for the rows that it calls POINTS."""
    if len(X) <= limit:
        return code.replace("POINTS", "X")
    moving, name = ("", "X") if metric == "cosine" else moved_code(X)
    return (
        "from sklearn.neighbors import NearestNeighbors\n"
        f"# Fitted on a sample of {limit} rows. Every other row follows its nearest sampled row.\n"
        f"sampled = {sample_code(limit)}\n"
        + code.replace("POINTS", "X[sampled]")
        + f"{moving}index = NearestNeighbors(n_neighbors=1, metric={metric!r}).fit({name}[sampled])\n"
        f"distance, nearest = (found[:, 0] for found in index.kneighbors({name}))\n"
        "distance[sampled], nearest[sampled] = 0, np.arange(len(sampled))\n"
        "labels = labels[nearest]\n"
    )


def points_code(X: Array, limit: int) -> str:
    """The line that defines `points`: all rows, or a sample of them."""
    return f"points = X[{sample_code(limit)}]  # a sample\n" if len(X) > limit else "points = X\n"


def kmeans_code(X: Array, variable: str = "X", **params: Any) -> str:
    ours = compute(kmeans.fit, X, **params)
    init, max_iter = params.get("init", "k-means++"), params.get("max_iter", 300)
    if ours.metric == "euclidean":
        drawn = {
            "init": init,
            "n_init": params.get("n_init", 10),
            "random_state": params.get("seed", 0),
        }
        given = {"init": ours.start.tolist(), "n_init": 1}
        options = {"n_clusters": params["k"], "max_iter": max_iter}
        options |= drawn if init in ("k-means++", "random") else given
        # Where a row is exactly between two centres, the library may send it the other way.
        quick = X.size * params["k"] <= CHECKED_WORK
        if quick and np.array_equal(KMeans(**options).fit(X).labels_, ours.labels):
            arguments = ", ".join(f"{name}={value!r}" for name, value in options.items())
            return (
                f"from sklearn.cluster import KMeans\nmodel = KMeans({arguments}).fit({variable})\n"
                "labels, inertia = model.labels_, model.inertia_\n"
            )
    points = f"unit_rows({variable})" if ours.metric == "cosine" else variable
    return (
        f"{embed(kmeans.lloyd, kmeans.tolerance_for)}points = {points}\n"
        f"start = np.array({ours.start.tolist()})  # of the best run\n"
        f"run = lloyd(points, start, {max_iter}, tolerance_for(points), {ours.metric == 'cosine'})\n"
        "*_, (centres, labels, inertia) = run\n"
    )


# scikit-learn has no setting for how batches are drawn, so the script brings its own generator.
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


def minibatch_code(X: Array, k: int, batch_size: int, n_init: int, seed: int) -> str:
    moving, name = moved_code(X)
    return (
        f"import numpy as np\nfrom sklearn.cluster import MiniBatchKMeans\n{SAME_BATCHES}"
        f"batch_size = {batch_size}\n"
        f"model = MiniBatchKMeans({k}, batch_size=batch_size, n_init={n_init}, random_state=SameBatches({seed}))\n"
        f"{moving}labels, inertia = model.fit({name}).labels_, model.inertia_\n"
    )


def kmedoids_code(X: Array, k: int, metric: str) -> str:
    name = SCIPY_METRIC[metric]
    return (
        f"{embed(kmedoids.pam, kmeans.assign)}{points_code(X, kmedoids.ROW_LIMIT)}"
        f"*_, medoids = pam(cdist(points, points, {name!r}), k={k})\n"
        f"labels, nearest = assign(X, points[medoids], {name!r})\n"
        "total_distance = nearest.sum()\n"
    )


def cut_code(k: int, height: float | None) -> str:
    """The line that cuts `tree` into `labels`."""
    count = k if height is None else f"1 + (tree[:, 2] > {height!r}).sum()"
    return f"labels = cut_tree(tree, k={count})[: len(tree) + 1]\n"


def agnes_code(
    X: Array,
    linkage: str = "ward",
    metric: str = "euclidean",
    cut: str = "k",
    k: int = 1,
    height: float | None = None,
) -> str:
    limit = agnes.row_limit(X, linkage)
    definitions = embed(tree.cut_tree)
    if len(X) == 1:
        lines = "tree = np.empty((0, 4))\n"
    elif min(len(X), limit) <= agnes.MATRIX_ROWS:
        lines = (
            "from scipy.cluster.hierarchy import linkage\n"
            f"tree = linkage(POINTS, {linkage!r}, {SCIPY_METRIC[metric]!r})\n"
        )
    else:
        ward = linkage == "ward"
        definitions = embed(finish, ward_tree if ward else agnes.single_tree, tree.cut_tree)
        call = "ward_tree(POINTS)" if ward else f"single_tree(POINTS, {metric!r})"
        lines = (
            "# SciPy's linkage would hold every distance, which is too much for so many rows.\n"
            f"tree = finish({call})\n"
        )
    if (scale := agnes.height_scale(X, linkage)) > 1:
        lines += f"tree[:, 2] *= {scale!r}  # from the sample's heights to those of all rows\n"
    return definitions + sampled_code(X, limit, lines + cut_code(k, height), metric)


def diana_code(X: Array, metric: str, cut: str, k: int = 1, height: float | None = None) -> str:
    lines = (
        "from scipy.spatial.distance import pdist, squareform\n"
        f"tree = finish(divide(squareform(pdist(POINTS, {SCIPY_METRIC[metric]!r}))))\n"
        f"divisive_coefficient = coefficient(tree)\n{cut_code(k, height)}"
    )
    definitions = embed(finish, diana.divide, diana.coefficient) + embed(tree.cut_tree)
    return definitions + sampled_code(X, diana.ROW_LIMIT, lines, metric)


def birch_code(X: Array, k: int, threshold: float, branching_factor: int) -> str:
    fit = compute(birch.fit, X, k=k, threshold=threshold, branching_factor=branching_factor)
    definitions, count = embed(tree.cut_tree), len(fit.leaf_labels)
    moving, name = moved_code(X)
    merging = (
        f"cut_tree(linkage(centres, 'ward'), k={min(k, count)})"
        if count > 1
        else "np.zeros(1, dtype=int)"
    )
    return (
        f"{definitions}from scipy.cluster.hierarchy import linkage\nfrom sklearn.cluster import Birch\n"
        f"model = Birch(threshold={threshold!r}, branching_factor={branching_factor}, n_clusters=None)\n"
        f"{moving}centres = model.fit({name}.copy()).subcluster_centers_\n"
        f"labels = in_order_of_appearance({merging}[model.predict({name})])\n"
        "n_subclusters = len(centres)\n"
    )


def dbscan_code(X: Array, eps: float, min_pts: int = 5, metric: str = "euclidean") -> str:
    ours = compute(dbscan.fit, X, eps=eps, min_pts=min_pts, metric=metric)
    library = DBSCAN(eps, min_samples=min_pts, metric=metric)
    # On a row exactly eps away, the library's answer can depend on its search method.
    if (
        len(X) <= min(dbscan.LIBRARY_ROWS, dbscan.row_limit(X))
        and (library.fit_predict(X) == ours.labels).all()
    ):
        return (
            "from sklearn.cluster import DBSCAN\n"
            f"labels = DBSCAN(eps={eps!r}, min_samples={min_pts}, metric={metric!r}).fit_predict(X)\n"
        )
    p, cosine = dbscan.POWER[metric], metric == "cosine"
    count = dbscan.fitted_count(X, min_pts)
    lines = (
        f"points = {'unit_rows(POINTS)' if cosine else 'POINTS'}\n"
        f"listed = finish(nearest_rows(points, {dbscan.listed_for(count)}, {p}))\n"
        f"reach = {dbscan.eps_power(eps, metric)!r}  # for eps = {eps!r}\n"
        f"min_pts = {count}{f'  # in the sample, for {min_pts} in all rows' * bool(ours.sample)}\n"
        f"labels, core = finish(density_labels(points, *listed, reach, min_pts, {p}))\n"
    )
    source = embed(finish, nearest_rows, density_labels, *[unit_rows] * cosine)
    outside = f"labels[distance > {eps!r}] = -1\n" if ours.sample else ""
    return source + sampled_code(X, dbscan.row_limit(X), lines, metric) + outside


def library_agrees(X: Array, min_cluster_size: int, min_pts: int, metric: str) -> bool:
    """True if scikit-learn gives our labels, and no tie where a cluster splits off could alter that."""
    if len(X) > min(dbscan.LIBRARY_ROWS, dbscan.row_limit(X)) or X.shape[1] > 100:
        return False
    merges = compute(hdbscan.grow, X, min_pts, metric)
    labels, births = stable_clusters(merges, min_cluster_size)
    if any(np.isclose(merges[:, 2], height, atol=0, rtol=1e-9).sum() > 1 for height in births):
        return False
    model = HDBSCAN(min_cluster_size, min_pts, metric=metric, copy=True)
    return np.array_equal(model.fit_predict(X), labels)


def hdbscan_code(X: Array, min_cluster_size: int, min_pts: int, metric: str) -> str:
    call = f"HDBSCAN({min_cluster_size}, min_samples={min_pts}, metric={metric!r}, copy=True)"
    if library_agrees(X, min_cluster_size, min_pts, metric):
        return f"from sklearn.cluster import HDBSCAN\nlabels = {call}.fit_predict(X)\n"
    smallest, count = dbscan.fitted_count(X, min_cluster_size), dbscan.fitted_count(X, min_pts)
    p = dbscan.POWER[metric]
    scaled = "  # scaled to the sample" if len(X) > dbscan.row_limit(X) else ""
    lines = (
        f"# In scikit-learn this is {call}.\n"
        "# That is slower on many rows, and settles ties differently on different computers.\n"
        f"min_cluster_size, min_pts = {smallest}, {count}{scaled}\n"
        f"listed = finish(nearest_rows(POINTS, {dbscan.listed_for(count)}, {p}))\n"
        f"tree = finish(spanning_tree(POINTS, *listed, min_pts, {p}))\n"
        "labels = stable_clusters(tree, min_cluster_size)[0]\n"
    )
    source = embed(finish, nearest_rows, spanning_tree, stable_clusters)
    return source + sampled_code(X, dbscan.row_limit(X), lines, metric)


def spectral_code(
    X: Array, k: int, affinity: str, seed: int, n_neighbors: int = 10, gamma: float | None = None
) -> str:
    embedding = compute(spectral.fit, X, k, affinity, n_neighbors, gamma, seed).embedding
    lines = (
        f"weights = affinities(POINTS, n_neighbors={spectral.fitted_neighbours(X, n_neighbors)}, gamma={gamma!r})\n"
        f"embedding = finish(spectrum(weights, {spectral.eigenpairs_for(k)}, flat={X.shape[1] <= 2}))[1][:, :{k}]\n"
    ) + kmeans_code(embedding, "embedding", k=k, seed=seed)
    definitions = embed(finish, spectral.affinities, spectral.spectrum)
    return definitions + sampled_code(X, spectral.row_limit(X, gamma), lines)


def gmm_code(X: Array, k: int, covariance_type: str, seed: int) -> str:
    return (
        f"from sklearn.mixture import GaussianMixture\n{points_code(X, gmm.ROW_LIMIT)}"
        f"model = GaussianMixture({k}, covariance_type={covariance_type!r}, random_state={seed}).fit(points)\n"
        "labels, bic = model.predict(X), model.bic(points)\n"
    )


def scores_code(X: Array, truth: Array | None, fit: Clustering) -> str:
    """Lines that define `metrics`, through scikit-learn."""
    lines = "from sklearn import metrics as score\nkept = labels != -1  # noise is not scored\n"
    scored = "kept"
    if len(X) > scores.SCORED_ROWS:
        lines += f"scored = {sample_code(scores.SCORED_ROWS)}  # the silhouette's sample\n"
        lines += "scored = scored[kept[scored]]\n"
        scored = "scored"
    calls = {
        "n_clusters": "len(set(labels[kept]))",
        "n_noise": "int((~kept).sum())",
        "silhouette": f"score.silhouette_score(X[{scored}], labels[{scored}], metric={fit.metric!r})",
        "calinski_harabasz": "score.calinski_harabasz_score(X[kept], labels[kept])",
        "davies_bouldin": "score.davies_bouldin_score(X[kept], labels[kept])",
        "ari": "score.adjusted_rand_score(y[y >= 0], labels[y >= 0])",
        "nmi": "score.normalized_mutual_info_score(y[y >= 0], labels[y >= 0])",
    }
    entries = [
        f'    "{name}": {None if value is None else calls.get(name, name)},\n'
        for name, value in compute(scores.all_scores, X, truth, fit).items()
    ]
    return f"{lines}metrics = {{\n{''.join(entries)}}}\n"
