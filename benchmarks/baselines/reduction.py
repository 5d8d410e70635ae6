"""The reduction lab's page, written the usual way: refit on every move, plotly.express."""

from typing import Any, cast

import numpy as np
import plotly.express as px
import streamlit as st
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.manifold import TSNE, trustworthiness

from algorithms.params import Choice
from algorithms.reduction.kernel_pca import FITTED_ROWS
from algorithms.work import Array
from benchmarks.baselines.data import DRAWN, Data, add_data, plane
from benchmarks.baselines.sidebar import Form, Sidebar
from ui.labs.reduction.algorithms import ALGORITHMS, KEEP, SHARE, components_param

ROWS = {"all": "All rows", "train": "The training rows"}


def controls(form: Form) -> tuple[Data, dict[str, Any]]:
    algorithm = form.add_algorithm(ALGORITHMS)
    data = add_data(form, "iris", bool(algorithm.tasks))
    if form["algorithm"] == "pca" and form.add(KEEP) == "share":
        form.add(SHARE)
    elif form["algorithm"] != "tsne":
        form.add(components_param(algorithm.name, cast(Any, data)))
    params = form.add_all(algorithm.params, data.X)
    if algorithm.tasks:
        form.add(Choice("fit_on", "Find the axes from", "", "all", ROWS))
    return data, params


def scatter(scores: Array, data: Data) -> Any:
    x, y = scores[:DRAWN, :2][:, [0, -1]].T
    return px.scatter(x=x, y=y, color=data.y[:DRAWN].astype(str))


def scree(shares: Array, count: int) -> Any:
    counts = np.arange(1, len(shares) + 1)
    bars = px.bar(x=counts, y=shares, color=counts <= count)
    return bars.add_scatter(x=counts, y=shares.cumsum())


def show(numbers: dict[str, Any], charts: list[Any]) -> None:
    for place, (label, value) in zip(st.columns(len(numbers)), numbers.items(), strict=True):
        place.metric(label, f"{value:.4g}")
    for place, chart in zip(st.container(key="overview").columns(len(charts)), charts, strict=True):
        place.plotly_chart(chart)


def pca(form: Form, data: Data) -> None:
    X, count, solver = data.X, form["n_components"], form["svd_solver"]
    shares = PCA().fit(X).explained_variance_ratio_
    if form["keep"] == "share":
        count = int(np.searchsorted(shares.cumsum(), count, "right")) + 1
    seed = form.values.get("seed")
    model = PCA(count, whiten=form["whiten"], svd_solver=solver, random_state=seed).fit(X)
    scores = model.transform(X)
    rebuilt = model.inverse_transform(scores)
    error = ((X - rebuilt) ** 2).sum(axis=1).mean()
    charts = [scatter(scores, data), scree(shares, count)]
    if images := form["dataset"] == "digits" and X.shape[1] == 64:
        pairs = np.hstack([X[:10].reshape(80, 8), rebuilt[:10].reshape(80, 8)])
        charts.append(px.imshow(np.hstack(np.split(pairs, 2))))
    show({"Components": count, "Variance kept": shares[:count].sum(), "Error": error}, charts)
    if images:
        st.plotly_chart(px.imshow(np.hstack(list(model.components_[:24].reshape(-1, 8, 8)))))
    else:
        st.plotly_chart(px.imshow(model.components_[:8, :16].T, text_auto=".2f"))


def kernel_pca(form: Form, data: Data, params: dict[str, Any]) -> None:
    count = form["n_components"]
    model = KernelPCA(max(count, 9), **params, random_state=0).fit(data.X[:FITTED_ROWS])
    shares = model.eigenvalues_ / model.eigenvalues_.sum()
    scores = model.transform(data.X[:DRAWN])[:, :count]
    charts = [scatter(plane(data.X), data), scatter(scores, data), scree(shares, count)]
    show({"Components": count, "Variance kept": shares[:count].sum()}, charts)


def tsne(data: Data, params: dict[str, Any]) -> None:
    X, steps = data.X[:FITTED_ROWS], max(params["max_iter"], 250)  # scikit-learn's minimum
    model = TSNE(
        perplexity=params["perplexity"], max_iter=steps, init=params["init"], random_state=0
    )
    Y = model.fit_transform(X)
    trust = trustworthiness(X[:1000], Y[:1000], n_neighbors=10)
    chart = px.scatter(x=Y[:, 0], y=Y[:, 1], color=data.y[: len(Y)].astype(str))
    show({"Trustworthiness": trust, "KL divergence": model.kl_divergence_}, [chart])


def lda(form: Form, data: Data) -> None:
    X, y, train, test, count = data.X, data.y, data.train, data.test, form["n_components"]

    def fit(rows: Any) -> Any:
        model = LinearDiscriminantAnalysis("eigen", form["shrinkage"] or None)
        # Only the default solver copes with columns that repeat each other, such as 0/1 codes.
        return (model if form["shrinkage"] else LinearDiscriminantAnalysis()).fit(X[rows], y[rows])

    tested = fit(train)
    model = tested if form["fit_on"] == "train" else fit(slice(None))
    flat = PCA(count).fit(X[train]).transform(X)
    rival = LinearDiscriminantAnalysis().fit(flat[train], y[train])
    charts = [scatter(model.transform(X)[:, :count], data), scatter(flat, data)]
    charts.append(scree(model.explained_variance_ratio_, count))
    scores = {"LDA": tested.score(X[test], y[test]), "PCA": rival.score(flat[test], y[test])}
    show({"Axes": count, **scores}, charts)


def main() -> None:
    form = Sidebar("reduction")
    data, params = controls(form)
    if form["algorithm"] == "kernel-pca":
        kernel_pca(form, data, params)
    elif form["algorithm"] == "tsne":
        tsne(data, params)
    else:
        (pca if form["algorithm"] == "pca" else lda)(form, data)


if __name__ == "__main__":
    main()
