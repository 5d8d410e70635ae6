"""The boosting lab's algorithms and their settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from algorithms.boosting import adaboost, library
from algorithms.boosting.trees import grows_trees
from algorithms.params import SEED, Choice, Number, Param, defaults_of
from algorithms.text import N_, Phrase
from ui.algorithm import Algorithm, by_name
from ui.labs.boosting import script
from ui.prediction import tree
from ui.prediction.settings import CLASS_WEIGHT
from ui.prediction.tree.settings import MAX_DEPTH, MAX_FEATURES, tree_params

MOST_ROUNDS = 500

N_ESTIMATORS = Number(
    "n_estimators",
    N_("Rounds, n_estimators"),
    N_(
        "Each round adds a learner. More of them fit the training points better, and may start to fit noise."
    ),
    default=50,
    low=1,
    high=MOST_ROUNDS,
    lookup=True,
)
LEARNING_RATE = Number(
    "learning_rate",
    N_("Learning rate"),
    N_("A higher rate makes larger corrections. It needs fewer rounds, but may overshoot."),
    default=1.0,
    low=0.01,
    high=3.0,
    step=0.01,
    log=True,
    limits=(0.0001, 10),
)
LOSS = Choice(
    "loss",
    N_("Loss"),
    N_(
        "How a point's error counts, as a share of the largest. The square loss stresses the worst points."
    ),
    "linear",
    {"linear": N_("Linear"), "square": N_("Square"), "exponential": N_("Exponential")},
)
LEARNER = Choice(
    "learner",
    N_("Weak learner"),
    N_("A tree cuts along one feature at a time; a linear model draws one straight boundary."),
    "tree",
    {"tree": N_("Decision tree"), "linear": N_("Linear model")},
    folded=True,
)


def adaboost_params(name: str) -> tuple[Param, ...]:
    depth = replace(MAX_DEPTH, default=3 if name == "r2" else 1, folded=True)
    main = (N_ESTIMATORS, LEARNING_RATE, *([LOSS] if name == "r2" else []))
    sizes = [replace(each, when=grows_trees) for each in tree_params(depth)]
    return (*main, *([] if name == "r2" else [CLASS_WEIGHT]), LEARNER, *sizes, SEED)


def library_params(name: str) -> tuple[Param, ...]:
    # AdaBoost's depth and rate would make poor settings here, so each algorithm keeps its own.
    own = ("algorithm", "task")
    depth = replace(MAX_DEPTH, default=3 if name == "gbdt" else 0, resets_with=own)
    features = MAX_FEATURES
    main = [N_ESTIMATORS]
    if name == "gbdt":
        main.append(replace(LEARNING_RATE, default=0.1, resets_with=own))
    if name == "forest":
        features = replace(features, default="sqrt", resets_with=own)
    first, *rest = tree_params(depth, features)
    return (*main, first, CLASS_WEIGHT, *rest, SEED)


def ensemble(name: str, title: Phrase, *tasks: str) -> Algorithm:
    fit: Callable[..., object]
    code: Callable[..., str]
    if name in adaboost.MODELS:
        params, fit = adaboost_params(name), adaboost.fit
        code = script.samme_r_code if name == "samme-r" else script.adaboost_code
    else:
        params, fit, code = library_params(name), library.fit, partial(script.library_code, name)
    defaults = defaults_of(params)
    fit, code = partial(fit, name, **defaults), partial(code, **defaults)
    return Algorithm(name, title, params, fit, code, tasks=tasks, path=N_ESTIMATORS.name)


ALGORITHMS = by_name(
    ensemble("samme", N_("AdaBoost (SAMME)"), "classes"),
    ensemble("samme-r", N_("AdaBoost (SAMME.R)"), "classes"),
    ensemble("r2", N_("AdaBoost.R2"), "numbers"),
    ensemble("gbdt", N_("Gradient boosting"), "classes", "numbers"),
    ensemble("bagging", N_("Bagging"), "classes", "numbers"),
    ensemble("forest", N_("Random forest"), "classes", "numbers"),
    tree.ALGORITHM,
)
