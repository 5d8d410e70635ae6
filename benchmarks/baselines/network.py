"""The network lab's first view, written the usual way: retrain on every move, plotly.express."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.linear_model import Perceptron
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor

from algorithms.network.mlp import widths_of
from algorithms.network.problem import with_extras
from benchmarks.baselines.boundary import boundary, output_of
from benchmarks.baselines.data import Data, add_data
from benchmarks.baselines.sidebar import Form, Sidebar
from ui.labs.network.algorithms import ALGORITHMS, WIDE


def controls(form: Form) -> Data:
    data = add_data(form, "moons", predict=True)
    form.values["wide"] = data.X.shape[1] > WIDE
    suited = {name: each for name, each in ALGORITHMS.items() if form["task"] in each.tasks}
    params = form.add_algorithm(suited).params
    form.add_all([each for each in params if each.name != "inputs" or form.columns == 2], data.X)
    return data


def model_of(form: Form) -> Any:
    if form["algorithm"] == "perceptron":
        seed = form.values.get("seed", 0)
        return Perceptron(eta0=form["learning_rate"], shuffle=form["shuffle"], random_state=seed)
    # scikit-learn has no L1 penalty. Leaving it out favours the baseline.
    return (MLPClassifier if form["task"] == "classes" else MLPRegressor)(
        hidden_layer_sizes=widths_of(form["hidden_layer_sizes"]),
        activation={"sigmoid": "logistic", "linear": "identity"}.get(
            form["activation"], form["activation"]
        ),
        solver="adam" if form["solver"] == "adam" else "sgd",
        momentum=0.9 * (form["solver"] == "momentum"),
        alpha=form["alpha"],
        batch_size=form["batch_size"],
        learning_rate_init=form["learning_rate"],
        random_state=form["seed"],
    )


def main() -> None:
    form = Sidebar("network")
    data, model = controls(form), model_of(form)
    extras, layered = form.values.get("inputs", ()), form["algorithm"] == "mlp"
    X, y, train, test = with_extras(data.X, extras), data.y, data.train, data.test
    labels = {"classes": np.unique(y)} if form["task"] == "classes" else {}
    if stopping := form.values.get("early_stopping"):
        train, held = train_test_split(train, test_size=form["validation_fraction"], random_state=0)

    def loss(rows: Any) -> float:
        if not layered:
            return 1 - model.score(X[rows], y[rows])
        if labels:
            return log_loss(y[rows], model.predict_proba(X[rows]), labels=labels["classes"])
        return mean_squared_error(y[rows], model.predict(X[rows]))

    losses, checks = [], []
    for epoch in range(max(form["epochs"], 1)):
        model.partial_fit(X[train], y[train], **labels)
        losses.append({"Training": model.loss_ if layered else loss(train), "Test": loss(test)})
        if stopping:
            checks.append(loss(held))
            if epoch - np.argmin(checks) >= form["n_iter_no_change"]:
                break
    first, second = st.columns(2)
    first.metric("Training score", f"{model.score(X[train], y[train]):.1%}")
    second.metric("Test score", f"{model.score(X[test], y[test]):.1%}")

    *left, middle, right = st.container(key="overview").columns(2 + layered)
    if layered:
        # The diagram has no pictures in its neurons, which favours the baseline.
        edges = pd.DataFrame(
            {"x": layer + end, "y": unit - W.shape[end] / 2, "edge": (layer, i, j), "plus": w > 0}
            for layer, W in enumerate(model.coefs_)
            for (i, j), w in np.ndenumerate(W)
            for end, unit in enumerate((i, j))
        )
        left[0].plotly_chart(px.line(edges, "x", "y", "edge", "plus", markers=True))
    middle.plotly_chart(boundary(data, lambda X: output_of(model)(with_extras(X, extras)), 120))
    right.plotly_chart(px.line(pd.DataFrame(losses)))


if __name__ == "__main__":
    main()
