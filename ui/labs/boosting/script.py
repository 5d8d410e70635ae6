"""The lines of an exported script that repeat each ensemble. They define `output`."""

from typing import Any

from algorithms.boosting.adaboost import boost, first_weights, options_of, samme_r
from algorithms.boosting.learners import classifier
from algorithms.boosting.library import STEMS, arguments, weighs_rows
from algorithms.source import embed
from algorithms.work import Array
from ui.prediction.script import TIES, call_code, output_code


def adaboost_code(X: Array, y: Array, n_classes: int, **params: Any) -> str:
    kind = "Classifier" if n_classes else "Regressor"
    if (tree := options_of(params)) is not None:
        learner = TIES + call_code("tree", f"DecisionTree{kind}", "learner", **tree)
    elif n_classes:
        learner = call_code(
            "linear_model", "LogisticRegression", "learner", "C=len(train)", max_iter=500
        )
    else:
        learner = call_code("linear_model", "LinearRegression", "learner")
    passed: dict[str, Any] = {
        k: params[k] for k in ("n_estimators", "learning_rate", "loss") if k in params
    }
    passed["random_state"] = params["seed"]
    model = call_code("ensemble", f"AdaBoost{kind}", "model", "learner", **passed)
    if n_classes:
        model += (
            'if model.get_params().get("algorithm") == "SAMME.R":  # before scikit-learn 1.6\n'
            '    model.set_params(algorithm="SAMME")\n'
        )
    return learner + model + output_code(n_classes, params.get("class_weight") == "balanced")


def samme_r_code(X: Array, y: Array, n_classes: int, **params: Any) -> str:
    tree = options_of(params)
    return (
        "from functools import partial\nfrom itertools import islice\n"
        "from scipy.special import softmax\n"
        "# scikit-learn no longer has SAMME.R, so this is MLScope's own code.\n"
        + embed(classifier, boost, samme_r, first_weights)
        + ("" if tree is None else TIES + "X = np.ascontiguousarray(X, dtype=np.float32)\n")
        + "seen, codes = np.unique(y[train], return_inverse=True)\n"
        f"learn = classifier(X[train], codes, {tree!r}, np.random.RandomState({params['seed']}))\n"
        f"rate, n_estimators = {params['learning_rate']}, {params['n_estimators']}\n"
        "judge = partial(samme_r, X=X[train], y=codes, rate=rate, count=len(seen))\n"
        f"weights = first_weights(codes, {params.get('class_weight', 'none')!r})\n"
        "rounds = islice(boost(learn, judge, weights), n_estimators)\n"
        "learners = [each.learner for each in rounds]\n"
        "votes = sum(learner.predict(X, real_votes) for learner in learners) / len(learners)\n"
        "output = np.zeros((len(X), n_classes))\n"
        "output[:, seen] = softmax(votes / (len(seen) - 1), axis=1)\n"
    )


def library_code(name: str, X: Array, y: Array, n_classes: int, **params: Any) -> str:
    (own, options), kind = arguments(name, params), "Classifier" if n_classes else "Regressor"
    inner = call_code("tree", f"DecisionTree{kind}", "learner", **options) if options else ""
    first = ["learner"] if options else []
    model = call_code("ensemble", STEMS[name] + kind, "model", *first, **own)
    # Counts of rows add up exactly, but weights and numbers do not.
    exact = n_classes and name != "gbdt" and params.get("class_weight") != "balanced"
    return (
        ("" if exact else TIES) + inner + model + output_code(n_classes, weighs_rows(name, params))
    )
