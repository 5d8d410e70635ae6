"""The lines of an exported script that repeat each model. They define `output`."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from algorithms.models import bayes, knn, linear, logistic, svm
from algorithms.models.common import kept_rows, probabilities
from algorithms.source import embed
from algorithms.work import Array
from ui.prediction.script import output_code


def all_params(fit: Callable[..., Any], given: dict[str, Any]) -> dict[str, Any]:
    """The hyperparameters of a fit, with its own defaults for those that are not in use."""
    declared = list(signature(fit).parameters.values())[3:]
    return {each.name: given.get(each.name, each.default) for each in declared}


def keywords(params: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in params.items())


def sample_code(X: Array, n_classes: int, limit: int) -> tuple[str, str]:
    """Any lines that pick the rows to learn from, and the name of those rows."""
    if len(X) <= limit:
        return "", "train"
    return f"{embed(kept_rows)}kept = train[kept_rows(y[train], {n_classes}, {limit})]\n", "kept"


def knn_code(X: Array, y: Array, n_classes: int, **given: Any) -> str:
    params, (sampling, rows) = all_params(knn.fit, given), sample_code(X, n_classes, knn.MOST_ROWS)
    options = knn.search_options(X, params["n_neighbors"], params["metric"])
    count = options.pop("n_neighbors")
    return (
        embed(knn.nearest, knn.vote_weights, knn.vote)
        + sampling
        + "# As KNeighborsClassifier and KNeighborsRegressor do, with a fixed rule for tied distances.\n"
        f"search = NearestNeighbors(n_neighbors=min({count}, len({rows})), {keywords(options)})\n"
        f"distances, neighbours = nearest(search.fit(X[{rows}]), X)\n"
        f"k = {params['n_neighbors']}\n"
        f"votes = vote_weights(distances[:, :k], {params['weights']!r})\n"
        f"output = vote(y[{rows}][neighbours[:, :k]], votes, {n_classes})\n"
    )


def linear_code(X: Array, y: Array, n_classes: int, **given: Any) -> str:
    model = f"model = regression(X.shape[1], {keywords(all_params(linear.fit, given))})\n"
    return embed(linear.regression) + model + output_code(0)


def logistic_code(X: Array, y: Array, n_classes: int, **given: Any) -> str:
    return embed(logistic.fit_logistic, probabilities) + (
        f"model = fit_logistic(X[train], y[train], {keywords(all_params(logistic.fit, given))})\n"
        "output = probabilities(model.decision_function(X), model.classes_, n_classes)\n"
    )


def svm_code(X: Array, y: Array, n_classes: int, **given: Any) -> str:
    params = all_params(svm.fit, {"gamma": svm.usual_gamma(X)} | given)
    sampling, rows = sample_code(X, n_classes, svm.row_limit(X))
    return (
        embed(svm.fit_svm, probabilities)
        + sampling
        + f"model = fit_svm(X[{rows}], y[{rows}], {keywords(params)})\n"
        "# These rank the rows, and are not calibrated.\n"
        "output = probabilities(model.decision_function(X), model.classes_, n_classes)\n"
    )


def bayes_code(X: Array, y: Array, n_classes: int, **given: Any) -> str:
    params = keywords(all_params(bayes.fit, given))
    return embed(bayes.fit_bayes, bayes.log_products, probabilities) + (
        f"priors, distributions = fit_bayes(X[train], y[train], {params})\n"
        "products = log_products(priors, distributions, X)\n"
        "output = probabilities(products, np.unique(y[train]), n_classes)\n"
    )
