"""The boosting lab's algorithms and their settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from algorithms.boosting import adaboost, library
from algorithms.boosting.trees import grows_trees
from algorithms.params import SEED, Choice, Number, Param, defaults_of
from algorithms.text import N_, Phrase
from datasets.reading.options import MOST_ROWS
from ui.algorithm import Algorithm, by_name
from ui.labs.boosting import script
from ui.prediction.settings import CLASS_WEIGHT

MOST_ROUNDS = 500

N_ESTIMATORS = Number(
    "n_estimators",
    N_("Rounds, n_estimators"),
    N_("Each round adds a learner. More fit the training rows better, and may start to fit noise."),
    default=50,
    low=1,
    high=MOST_ROUNDS,
    lookup=True,
)
LEARNING_RATE = Number(
    "learning_rate",
    N_("Learning rate"),
    N_("A higher rate makes each round correct more boldly: fewer rounds, but it may overshoot."),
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
    N_("How a row's miss counts, as a share of the largest. Square dwells on the worst rows."),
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
MAX_DEPTH = Number(
    "max_depth",
    N_("Tree depth, max_depth (0: no limit)"),
    N_("Deeper trees combine more features, and overfit sooner. 1 is a stump; 0 sets no limit."),
    default=1,
    low=0,
    high=10,
    limits=(0, 100),
    resets_with=("task",),
)
FEATURE_RULES = {"all": N_("All"), "sqrt": N_("Square root of all"), "log2": N_("Log₂ of all")}
MAX_FEATURES = Choice(
    "max_features",
    N_("Features tried, max_features"),
    N_(
        "How many features each split may choose from. More make the trees stronger but more alike."
    ),
    "all",
    FEATURE_RULES,
    adapt_to_data=lambda X, settings: {
        "options": FEATURE_RULES | {str(n): str(n) for n in range(1, min(X.shape[1], 100) + 1)}
    },
)
SIZE_LIMITS = (
    Number(
        "min_samples_split",
        N_("Rows to split, min_samples_split"),
        N_("A node with fewer rows is not split, so a higher value gives smaller trees."),
        default=2,
        low=2,
        high=100,
        limits=(2, MOST_ROWS),
    ),
    Number(
        "min_samples_leaf",
        N_("Rows in a leaf, min_samples_leaf"),
        N_("Every leaf keeps at least this many rows, so a higher value gives smoother trees."),
        default=1,
        low=1,
        high=100,
        limits=(1, MOST_ROWS),
    ),
    Number(
        "min_weight_fraction_leaf",
        N_("Weight in a leaf, min_weight_fraction_leaf"),
        N_("Every leaf keeps this share of the weight, so a higher value gives coarser trees."),
        default=0.0,
        low=0,
        high=0.5,
        step=0.01,
    ),
    Number(
        "max_leaf_nodes",
        N_("Leaves, max_leaf_nodes"),
        N_("More leaves allow finer trees. Below 2 there is no limit."),
        default=0,
        low=0,
        high=64,
        limits=(0, MOST_ROWS),
    ),
)


def tree_params(depth: Number, features: Choice = MAX_FEATURES) -> tuple[Param, ...]:
    rest = [replace(each, folded=True) for each in (features, *SIZE_LIMITS)]
    return (depth, *rest)


def adaboost_params(name: str) -> tuple[Param, ...]:
    depth = replace(MAX_DEPTH, default=3 if name == "r2" else 1, folded=True)
    main = (N_ESTIMATORS, LEARNING_RATE, *([LOSS] if name == "r2" else []))
    tree = [replace(each, when=grows_trees) for each in tree_params(depth)]
    return (*main, *([] if name == "r2" else [CLASS_WEIGHT]), LEARNER, *tree, SEED)


def library_params(name: str) -> tuple[Param, ...]:
    # AdaBoost's depth and rate would make poor settings here, so each algorithm keeps its own.
    own = ("algorithm", "task")
    depth = replace(MAX_DEPTH, default=3 if name == "gbdt" else 0, resets_with=own)
    features = MAX_FEATURES
    main = [] if name == "tree" else [N_ESTIMATORS]
    if name == "gbdt":
        main.append(replace(LEARNING_RATE, default=0.1, resets_with=own))
    if name == "forest":
        features = replace(features, default="sqrt", resets_with=own)
    first, *rest = tree_params(depth, features)
    return (*main, first, CLASS_WEIGHT, *rest, SEED)


def adaboost_variant(name: str, title: Phrase, task: str, code: Callable[..., str]) -> Algorithm:
    params = adaboost_params(name)
    fit, code = (
        partial(adaboost.fit, name, **defaults_of(params)),
        partial(code, **defaults_of(params)),
    )
    return Algorithm(name, title, params, fit, code, tasks=(task,), path="n_estimators")


def library_model(name: str, title: Phrase) -> Algorithm:
    params, path = library_params(name), None if name == "tree" else "n_estimators"
    fit = partial(library.fit, name, **defaults_of(params))
    code = partial(script.library_code, name, **defaults_of(params))
    return Algorithm(name, title, params, fit, code, tasks=("classes", "numbers"), path=path)


ALGORITHMS = by_name(
    adaboost_variant("samme", N_("AdaBoost (SAMME)"), "classes", script.adaboost_code),
    adaboost_variant("samme-r", N_("AdaBoost (SAMME.R)"), "classes", script.samme_r_code),
    adaboost_variant("r2", N_("AdaBoost.R2"), "numbers", script.adaboost_code),
    library_model("gbdt", N_("Gradient boosting")),
    library_model("bagging", N_("Bagging")),
    library_model("forest", N_("Random forest")),
    library_model("tree", N_("One tree")),
)
