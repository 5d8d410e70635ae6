"""The models lab's page, written the usual way: refit on every move, plotly.express."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn import linear_model, metrics, neighbors, tree
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from algorithms.models.linear import highest_degree
from algorithms.models.svm import row_limit
from benchmarks.baselines.boundary import boundary, output_of
from benchmarks.baselines.data import DRAWN, Data, add_data
from benchmarks.baselines.sidebar import Form, Sidebar
from ui.labs.models.algorithms import ALGORITHMS

CURVE_ROWS = 2000  # as many as MLScope uses for its error by k


def controls(form: Form) -> tuple[Data, dict[str, Any]]:
    data = add_data(form, "blobs", predict=True)
    suited = {name: each for name, each in ALGORITHMS.items() if form["task"] in each.tasks}
    # scikit-learn's trees have no many-way splits.
    params = [each for each in form.add_algorithm(suited).params if each.name != "branching"]
    return data, form.add_all(params, data.X)


def model_of(name: str, kind: str, params: dict[str, Any]) -> Any:
    weights = "balanced" if params.get("class_weight") == "balanced" else None
    if name == "tree":
        depth, alpha = params["max_depth"] or None, params["ccp_alpha"]
        one_tree = getattr(tree, f"DecisionTree{kind}")
        return one_tree(max_depth=depth, ccp_alpha=alpha, random_state=0)
    if name == "knn":
        return getattr(neighbors, f"KNeighbors{kind}")(**params)
    if name == "svm":
        return SVC(**params | {"class_weight": weights}, coef0=1)
    if name == "naive-bayes":
        return GaussianNB(var_smoothing=params["var_smoothing"])
    if name == "logistic":
        own = {"l1_ratio": 1, "solver": "saga"} if params["penalty"] == "l1" else {}
        C = params.get("C", np.inf)
        return linear_model.LogisticRegression(C=C, class_weight=weights, **own)
    last = linear_model.LinearRegression()
    if params["penalty"] != "none":
        penalised = linear_model.Ridge if params["penalty"] == "l2" else linear_model.Lasso
        last = penalised(params["alpha"])
    return make_pipeline(
        StandardScaler(), PolynomialFeatures(params["degree"]), StandardScaler(), last
    )


def diagnostic(name: str, kind: str, params: dict[str, Any], model: Any, data: Data) -> Any:
    """A curve of refits where MLScope has a curve, with few enough values to be usable."""
    X, y = data.X[data.train], data.y[data.train]
    if name == "svm":
        return px.histogram(x=model.decision_function(X[:DRAWN]).ravel())
    if name == "logistic":
        return px.scatter(
            x=model.decision_function(X[:120]).ravel(),
            y=model.predict_proba(X[:120])[:, -model.coef_.shape[0] :].ravel(),
        )
    if name == "naive-bayes":
        x = np.linspace(X[:, 0].min(), X[:, 0].max(), 50)[:, None]
        variances = model.var_[:, 0]
        return px.line(np.exp(-((x - model.theta_[:, 0]) ** 2) / (2 * variances)) / variances**0.5)
    if params.get("penalty", "none") != "none":
        alphas = np.geomspace(1e-4, 1e5, 10)
        fits = (model_of(name, kind, params | {"alpha": each}).fit(X, y) for each in alphas)
        return px.line(pd.DataFrame([each[-1].coef_[:20] for each in fits], alphas), log_x=True)
    setting, values = {
        "tree": ("max_depth", range(1, 11)),
        "knn": ("n_neighbors", range(1, 51, 5)),
        "linear": ("degree", range(1, highest_degree(*X.shape) + 1)),
    }[name]
    sides = {"Training": data.train[:CURVE_ROWS], "Test": data.test[:CURVE_ROWS]}
    fits = (model_of(name, kind, params | {setting: each}).fit(X, y) for each in values)
    scores = [
        {side: each.score(data.X[rows], data.y[rows]) for side, rows in sides.items()}
        for each in fits
    ]
    return px.line(pd.DataFrame(scores, values))


def main() -> None:
    form = Sidebar("models")
    data, params = controls(form)
    X, y, train, test, name = data.X, data.y, data.train, data.test, form["algorithm"]
    kind = "Classifier" if form["task"] == "classes" else "Regressor"
    rows = train[: row_limit(X)] if name == "svm" else train  # MLScope samples as many
    model = model_of(name, kind, params).fit(X[rows], y[rows])
    first, second = st.columns(2)
    first.metric("Training score", f"{model.score(X[train], y[train]):.3f}")
    second.metric("Test score", f"{model.score(X[test], y[test]):.3f}")

    sides = np.where(np.isin(np.arange(len(X))[:DRAWN], test), "Test", "Training")
    left, right = st.container(key="overview").columns(2)
    left.plotly_chart(boundary(data, output_of(model), 100, symbol=sides))
    right.plotly_chart(diagnostic(name, kind, params, model, data))

    predicted = model.predict(X[test])
    if kind == "Classifier":
        st.plotly_chart(px.imshow(metrics.confusion_matrix(y[test], predicted), text_auto=True))
    else:
        st.plotly_chart(px.scatter(x=predicted, y=y[test] - predicted))


if __name__ == "__main__":
    main()
