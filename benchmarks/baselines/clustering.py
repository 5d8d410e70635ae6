"""The clustering lab's page, written the usual way: refit on every move, plotly.express."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from scipy.cluster import hierarchy
from scipy.linalg import eigh
from scipy.sparse.csgraph import laplacian
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.metrics import calinski_harabasz_score, silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from algorithms.clustering import agnes, dbscan, diana, gmm, kmedoids, spectral
from algorithms.clustering.family import SCIPY_METRIC
from algorithms.clustering.starts import canopies, farthest_first, parse_points, parse_rows
from algorithms.work import Array, finish
from benchmarks.baselines.data import DRAWN, add_data, plane
from benchmarks.baselines.sidebar import Form, Sidebar
from ui.labs.clustering.algorithms import ALGORITHMS

# Every sample is as large as MLScope's, so that both do the same job.
SCORED = 2000
Result = tuple[Array, Any]  # the labels of the first rows, and the diagnostic chart


def controls(form: Form) -> Array:
    data = add_data(form, "blobs")
    form.add_all(form.add_algorithm(ALGORITHMS).params, data.X, k=data.clusters or 3)
    return data.X


def silhouette(points: Array, labels: Array) -> float:
    return float(silhouette_score(points, labels, sample_size=SCORED, random_state=0))


def elbow(X: Array, k: int, fit: Callable[[Array, int], tuple[Array, float]]) -> Result:
    labels, errors = zip(*(fit(X[:SCORED], each) for each in range(2, 11)), strict=True)
    scores = [silhouette(X[: len(each)], each) for each in labels]
    st.write(f"Silhouette peaks at k = {np.argmax(scores) + 2}")
    return fit(X, k)[0], px.line(x=range(2, 11), y=errors, markers=True).add_vline(k)


def start_of(form: Form, X: Array, k: int) -> Any:
    if (init := form["init"]) in ("k-means++", "random"):
        return init
    given = X[:1]
    if init == "rows":
        given = X[[row % len(X) for row in parse_rows(form["start_rows"], 10**9)]]
    elif init == "placed" and form["start_points"]:
        given = parse_points(form["start_points"], X.shape[1])
    elif init == "canopy":
        found = finish(canopies(X, form["t1"], form["t2"], form["seed"]))
        given = np.array([each.mean for each in sorted(found, key=lambda each: -each.removed)])
    return farthest_first(X, given[:k], k)


def kmeans(form: Form, X: Array) -> Result:
    def fit(points: Array, k: int) -> tuple[Array, float]:
        options = {"n_init": form.values.get("n_init", 1), "max_iter": form["max_iter"]}
        init = start_of(form, points, k)
        model = cluster.KMeans(k, init=init, **options, random_state=form["seed"]).fit(points)
        return model.labels_, model.inertia_

    return elbow(normalize(X) if form["metric"] == "cosine" else X, form["k"], fit)


def minibatch(form: Form, X: Array) -> Result:
    options = {"n_clusters": form["k"], "n_init": form["n_init"], "random_state": form["seed"]}
    quick = cluster.MiniBatchKMeans(**options, batch_size=form["batch_size"]).fit(X)
    full = cluster.KMeans(**options).fit(X)
    return quick.labels_, px.bar(x=["MiniBatch", "Full"], y=[quick.inertia_, full.inertia_])


def medoids(form: Form, X: Array) -> Result:
    points = X[: kmedoids.ROW_LIMIT]
    distances = cdist(points, points, SCIPY_METRIC[form["metric"]])

    def fit(_: Array, k: int) -> tuple[Array, float]:
        near = distances[list(kmedoids.pam(distances, k))[-1]]
        return near.argmin(axis=0), near.min(axis=0).sum()

    return elbow(points, form["k"], fit)


def dendrogram(tree: Array, height: float) -> Any:
    drawn = hierarchy.dendrogram(tree, 30, "lastp", height, no_plot=True)
    links = pd.DataFrame({"x": drawn["icoord"], "y": drawn["dcoord"], "c": drawn["color_list"]})
    corners = links.explode(["x", "y"]).reset_index()
    return px.line(corners, x="x", y="y", color="c", line_group="index")


def hierarchical(form: Form, X: Array) -> Result:
    metric = SCIPY_METRIC[form["metric"]]
    if form["algorithm"] == "diana":
        points = X[: diana.ROW_LIMIT]
        tree = finish(diana.divide(cdist(points, points, metric)))
    else:
        points = X[: agnes.MATRIX_ROWS]  # SciPy would hold gigabytes of distances
        tree = hierarchy.linkage(points, form["linkage"], metric)
    height = form["height"] if form["cut"] == "height" else tree[-form["k"], 2]
    if "factory" in form.link:
        from plotly.figure_factory import create_dendrogram

        chart = create_dendrogram(X, linkagefun=lambda each: hierarchy.linkage(each, "ward"))
        chart.update_xaxes(showticklabels=False, tickvals=[], ticktext=[])
    else:
        chart = dendrogram(tree, height)
    return hierarchy.fcluster(tree, height, "distance") - 1, chart.add_hline(height)


def birch(form: Form, X: Array) -> Result:
    options = {name: form[name] for name in ("threshold", "branching_factor")}
    model = cluster.Birch(**options, n_clusters=form["k"]).fit(X)
    return model.labels_, px.bar(np.bincount(model.subcluster_labels_))


def density(form: Form, X: Array) -> Result:
    options = {"min_samples": form["min_pts"], "metric": form["metric"]}
    points = X[: dbscan.row_limit(X)]
    index = NearestNeighbors(n_neighbors=form["min_pts"], metric=form["metric"]).fit(points)
    chart = px.line(y=np.sort(index.kneighbors(points)[0][:, -1]))
    if eps := form.values.get("eps"):
        return cluster.DBSCAN(eps, **options).fit_predict(points), chart.add_hline(eps)
    model = cluster.HDBSCAN(form["min_cluster_size"], **options, copy=True)
    return model.fit_predict(points), chart


def spectrum(form: Form, X: Array) -> Result:
    options = {
        name: form[name] for name in ("affinity", "n_neighbors", "gamma") if name in form.values
    }
    model = cluster.SpectralClustering(form["k"], **options, random_state=form["seed"])
    graph = laplacian(model.fit(X[: spectral.ROW_LIMIT]).affinity_matrix_, normed=True)
    if form["affinity"] == "rbf":
        values = eigh(graph, eigvals_only=True, subset_by_index=(0, 10))
    else:
        values = eigsh(graph.tocsc(), 11, sigma=-0.01, return_eigenvectors=False)
    return model.labels_, px.line(y=np.sort(values), markers=True).add_vline(form["k"])


def mixture(form: Form, X: Array) -> Result:
    options = {"covariance_type": form["covariance_type"], "random_state": form["seed"]}
    bic = [GaussianMixture(k, **options).fit(X[:SCORED]).bic(X[:SCORED]) for k in range(1, 11)]
    labels = GaussianMixture(form["k"], **options).fit(X[: gmm.ROW_LIMIT]).predict(X)
    return labels, px.line(x=range(1, 11), y=bic, markers=True).add_vline(form["k"])


FITS = {
    "kmeans": kmeans,
    "minibatch": minibatch,
    "kmedoids": medoids,
    "agnes": hierarchical,
    "diana": hierarchical,
    "birch": birch,
    "dbscan": density,
    "hdbscan": density,
    "spectral": spectrum,
    "gmm": mixture,
}


def main() -> None:
    form = Sidebar("clustering")
    X = controls(form)
    labels, diagnostic = FITS[form["algorithm"]](form, X)
    if len(labels) < len(X):
        index = NearestNeighbors(n_neighbors=1).fit(X[: len(labels)])
        labels = labels[index.kneighbors(X)[1][:, 0]]

    kept = labels != -1
    first, second, third = st.columns(3)
    first.metric("Clusters", labels.max() + 1)
    if labels.max() > 0:
        second.metric("Silhouette", f"{silhouette(X[kept], labels[kept]):.3f}")
        third.metric("Calinski-Harabasz", f"{calinski_harabasz_score(X[kept], labels[kept]):.0f}")
    left, right = st.container(key="overview").columns(2)
    # A trace for each of hundreds of clusters would be unfair, so colours repeat.
    (x, y), colours = plane(X).T, np.fmod(labels[:DRAWN], 20).astype(str)
    left.plotly_chart(px.scatter(x=x, y=y, color=colours))
    right.plotly_chart(diagnostic)

    profile = pd.DataFrame(X).groupby(labels).mean().head(20)
    left, right = st.columns(2)
    left.plotly_chart(px.bar(pd.Series(labels).value_counts()))
    right.plotly_chart(px.imshow(((profile - X.mean(axis=0)) / X.std(axis=0)).T, text_auto=True))
    st.table(profile)


if __name__ == "__main__":
    main()
