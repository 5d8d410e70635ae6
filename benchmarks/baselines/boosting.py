"""The boosting lab's page, written the usual way: refit on every move, plotly.express."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn import ensemble, metrics, tree
from sklearn.linear_model import LinearRegression, LogisticRegression

from algorithms.boosting import library
from algorithms.boosting.trees import tree_options
from algorithms.trees import cart
from algorithms.work import Array, finish
from benchmarks.baselines.boundary import boundary, output_of
from benchmarks.baselines.data import DRAWN, Data, add_data
from benchmarks.baselines.sidebar import Form, Sidebar
from ui.labs.boosting.algorithms import ALGORITHMS


def controls(form: Form) -> tuple[Data, dict[str, Any]]:
    data = add_data(form, "parallel-bands", predict=True)
    suited = {name: each for name, each in ALGORITHMS.items() if form["task"] in each.tasks}
    # scikit-learn's trees have no many-way splits.
    params = [each for each in form.add_algorithm(suited).params if each.name != "branching"]
    return data, form.add_all(params, data.X)


def fit(name: str, kind: str, X: Array, y: Array, params: dict[str, Any]) -> Any:
    if name == "samme-r":  # scikit-learn has dropped it
        return finish(ALGORITHMS[name].fit(X, y, int(y.max()) + 1, **params))
    one_tree = getattr(tree, f"DecisionTree{kind}")
    if name == "tree":
        return one_tree(**cart.arguments(kind == "Classifier", params)).fit(X, y)
    if name in library.STEMS:
        own, options = library.arguments(name, params)
        model = getattr(ensemble, library.STEMS[name] + kind)
        return model(*([one_tree(**options)] if options else []), **own).fit(X, y)
    learner = one_tree(**tree_options(params))
    if params["learner"] == "linear":
        learner = LinearRegression() if name == "r2" else LogisticRegression()
    own = {key: params[key] for key in ("n_estimators", "learning_rate", "loss") if key in params}
    return getattr(ensemble, f"AdaBoost{kind}")(learner, **own, random_state=params["seed"]).fit(
        X, y
    )


def staged(model: Any, X: Array) -> Iterable[Array]:
    """The predictions after each round."""
    if hasattr(model, "staged_predict"):
        return model.staged_predict(X)
    if hasattr(model, "stages"):
        return model.predictions(X, range(1, model.stages + 1))
    if not hasattr(model, "estimators_"):
        return [model.predict(X)]
    if hasattr(model, "classes_"):
        votes = np.cumsum([each.predict_proba(X) for each in model.estimators_], axis=0)
        return model.classes_[votes.argmax(axis=2)]
    totals = np.cumsum([each.predict(X) for each in model.estimators_], axis=0)
    return totals / np.arange(1, len(totals) + 1)[:, None]


def main() -> None:
    form = Sidebar("boosting")
    data, params = controls(form)
    X, y, train, test = data.X, data.y, data.train, data.test
    classes = form["task"] == "classes"
    kind = "Classifier" if classes else "Regressor"
    model = fit(form["algorithm"], kind, X[train], y[train], params)
    errors = {
        name: [
            np.mean(each != y[rows] if classes else (each - y[rows]) ** 2)
            for each in staged(model, X[rows])
        ]
        for name, rows in [("Training", train), ("Test", test)]
    }
    rival = getattr(tree, f"DecisionTree{kind}")(random_state=0).fit(X[train], y[train])
    first, second, third = st.columns(3)
    first.metric("Training error", f"{errors['Training'][-1]:.3f}")
    second.metric("Test error", f"{errors['Test'][-1]:.3f}")
    third.metric("One tree's score", f"{rival.score(X[test], y[test]):.3f}")

    output, binary = output_of(model), classes and y.max() == 1
    sides = np.where(np.isin(np.arange(len(X))[:DRAWN], test), "Test", "Training")
    left, right = st.container(key="overview").columns(2)
    left.plotly_chart(boundary(data, output, 200, symbol=sides))
    right.plotly_chart(px.line(pd.DataFrame(errors)))

    scores = output(X[test])
    first, second, third = st.columns(3)
    if not classes:
        first.plotly_chart(px.scatter(x=scores, y=y[test] - scores))
        return
    confusion = metrics.confusion_matrix(y[test], scores > 0.5 if binary else scores)
    first.plotly_chart(px.imshow(confusion, text_auto=True))
    if binary:
        false, true, _ = metrics.roc_curve(y[test], scores)
        precision, recall, _ = metrics.precision_recall_curve(y[test], scores)
        second.plotly_chart(px.line(x=false, y=true), key="roc")
        third.plotly_chart(px.line(x=recall, y=precision))


if __name__ == "__main__":
    main()
