"""scikit-learn's models, for comparison: gradient boosting, bagging, and a random forest."""

import warnings
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn import config_context, ensemble, tree

from algorithms.boosting.ensemble import ClassTrees, Ensemble, Gradient, bytes_of, recode
from algorithms.boosting.learners import from_library
from algorithms.boosting.trees import check_memory, check_size, largest_tree_bytes, tree_options
from algorithms.params import Settings
from algorithms.prediction.imbalance import class_weights
from algorithms.text import N_, UserError
from algorithms.work import Array, Work

# The names of scikit-learn's classes, before "Classifier" or "Regressor".
STEMS = {"gbdt": "GradientBoosting", "bagging": "Bagging", "forest": "RandomForest"}
BATCH_CELLS = 100_000  # trees are added in batches of about this much work, to report progress
MOST_DRAWS = 10_000_000
LARGEST_LOSS = 1e280  # a few more rounds would overflow
# The warning is about adding trees on other rows, and ours are always added on the same ones.
warnings.filterwarnings("ignore", "class_weight presets", UserWarning)


def arguments(name: str, params: Settings) -> tuple[dict[str, Any], dict[str, Any]]:
    """The model's own arguments, and for bagging those of its tree."""
    own: dict[str, Any] = {k: params[k] for k in ("n_estimators", "learning_rate") if k in params}
    own["random_state"], options = params["seed"], tree_options(params)
    if name == "forest":
        options.setdefault("max_features", None)
    if params["class_weight"] == "balanced" and name != "gbdt":
        # A forest's "balanced" has changed its meaning between releases of scikit-learn.
        options["class_weight"] = "balanced_subsample" if name == "forest" else "balanced"
    return (own, options) if name == "bagging" else (own | options, {})


def weighs_rows(name: str, params: Settings) -> bool:
    """Gradient boosting has no class_weight, so its rows carry the weights."""
    return name == "gbdt" and params.get("class_weight") == "balanced"


def unfitted(name: str, n_classes: int, params: Settings) -> Any:
    (own, options), kind = arguments(name, params), "Classifier" if n_classes else "Regressor"
    inner = [getattr(tree, f"DecisionTree{kind}")(**options)] if options else []
    return getattr(ensemble, STEMS[name] + kind)(*inner, **own, warm_start=True)


def fit(
    name: str, X: Array, y: Array, n_classes: int, start: Ensemble | None = None, **params: Any
) -> Work[Ensemble]:
    """`start` is the same model with fewer trees, which are not fitted again."""
    check_size(X, n_classes)
    (seen, y), own = recode(y, n_classes), arguments(name, params)[0]
    if name == "gbdt" and len(seen) > 2:
        # A round's trees are grown in one call. They may stay well below their largest size.
        check_memory(len(seen) * largest_tree_bytes(len(X), own) / 2)
    learners, rounds = list(start.learners if start else ()), own["n_estimators"]
    if start:
        # Other visitors hold `start`, so it is copied, all but its trees.
        model = deepcopy(start.state, {id(t): t for t in np.ravel(start.state.estimators_)})
    else:
        model = unfitted(name, n_classes, params)
    batch = int(np.clip(BATCH_CELLS // X.size, 1, 25))
    weights = class_weights(y, "balanced")[y] if weighs_rows(name, params) else None
    can_overflow = name == "gbdt" and not n_classes
    while len(learners) < rounds:
        yield len(learners) / rounds
        model.set_params(n_estimators=min(len(learners) + batch, rounds))
        # Otherwise scikit-learn checks the parameters again for every tree.
        with config_context(skip_parameter_validation=True), np.errstate(over="ignore"):
            model.fit(X, y, sample_weight=weights)
        for each in model.estimators_[len(learners) :]:
            trees = tuple(map(from_library, np.ravel(each)))
            learners.append(ClassTrees(trees) if name == "gbdt" and n_classes else trees[0])
        check_memory(bytes_of(learners[-1]) * rounds)
        if can_overflow and not model.train_score_[-1] < max(LARGEST_LOSS, y.var()):
            rounds = int(np.sum(model.train_score_ < LARGEST_LOSS)) or 1
            del learners[rounds:]
    common = {"n_classes": n_classes, "stages": rounds, "seen": seen, "state": model}
    alphas = np.full(rounds, own.get("learning_rate", 1.0))
    if name != "gbdt":
        # To add independent trees, scikit-learn needs only the number of the earlier ones.
        model.estimators_ = model.estimators_[:1] * rounds
        return Ensemble(**common, learners=tuple(learners), alphas=alphas)
    if n_classes:
        common["offset"] = np.log(np.bincount(y, weights) / len(y))
    else:
        common |= {"offset": y.mean(), "growth": model.train_score_ / (y.var() or 1)}
    if rounds < own["n_estimators"]:
        stop = N_(
            "Boosting stopped after round {rounds}, before its numbers overflowed.", rounds=rounds
        )
        common["notes"] = (stop,)
    return Gradient(**common, learners=tuple(learners), alphas=alphas)


def bootstrap_counts(name: str, X: Array, y: Array, n_classes: int, **params: Any) -> Array:
    """How often each tree of bagging or a forest drew each row, with shape (trees, rows).

    A model that was fitted in batches knows only its last batch's draws. They do not depend on the
    features' values, so they are drawn again for blank features, on which no tree grows.
    """
    if params["n_estimators"] * len(y) > MOST_DRAWS:
        raise UserError(
            N_(
                "This replay takes rounds × training rows up to {most:,}. Use fewer rounds.",
                most=MOST_DRAWS,
            )
        )
    model = unfitted(name, n_classes, params).fit(np.zeros(X.shape, np.float32), y)
    counts = [np.bincount(rows, minlength=len(y)) for rows in model.estimators_samples_]
    return np.array(counts, np.uint8)
