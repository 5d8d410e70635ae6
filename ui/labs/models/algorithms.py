"""The models lab's algorithms and their settings."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from algorithms.models import bayes, knn, linear, logistic, svm
from algorithms.params import Choice, Number, Param, Settings
from algorithms.text import N_
from datasets import Prepared
from ui.algorithm import Algorithm, by_name
from ui.labs.models import script
from ui.prediction import tree
from ui.prediction.settings import CLASS_WEIGHT

READABLE_DEPTH = 3  # a tree whose every node fits in the first picture
# A setting whose name means something else in another algorithm must not carry its value over.
PER_ALGORITHM = ("algorithm",)


def is_penalised(settings: Settings) -> bool:
    return bool(settings["penalty"] != "none")


N_NEIGHBORS = Number(
    "n_neighbors",
    N_("Neighbours k, n_neighbors"),
    N_("More neighbours give a smoother boundary. Too few follow the noise; too many blur it."),
    default=5,
    low=1,
    high=knn.USUAL_K,
    limits=(1, knn.MOST_K),
    lookup=True,
)
WEIGHTS = Choice(
    "weights",
    N_("Votes, weights"),
    N_("Every neighbour has one vote, or a nearer one counts for more."),
    "uniform",
    {"uniform": N_("One each"), "distance": N_("1 / distance")},
    folded=True,
)
METRIC = Choice(
    "metric",
    N_("Distance"),
    N_("Euclidean is the straight line. Manhattan adds up the differences in each feature."),
    "euclidean",
    {"euclidean": N_("Euclidean"), "manhattan": N_("Manhattan")},
    folded=True,
)
DEGREE = Number(
    "degree",
    N_("Polynomial degree"),
    N_("1 is a straight line. A higher degree can bend more, and in the end follows the noise."),
    default=1,
    low=1,
    high=linear.MOST_DEGREE,
    limits=(1, linear.MOST_DEGREE),
    resets_with=(*PER_ALGORITHM, "dataset", "file"),
)
PENALTY = Choice(
    "penalty",
    N_("Penalty"),
    N_("Ridge shrinks all the weights. The lasso also sets the least useful ones to exactly 0."),
    "none",
    {"none": N_("None"), "l2": N_("L2 (ridge)"), "l1": N_("L1 (lasso)")},
    resets_with=PER_ALGORITHM,
)
ALPHA = Number(
    "alpha",
    N_("Penalty strength, alpha"),
    N_("A stronger penalty gives smaller weights and a flatter fit."),
    default=1.0,
    low=1e-4,
    high=1e5,
    step=1e-4,
    log=True,
    limits=(1e-40, 1e40),
    when=is_penalised,
    resets_with=(*PER_ALGORITHM, "penalty", "dataset", "file", "target"),
)
C = Number(
    "C",
    N_("Cost of errors, C"),
    N_("A higher C fits the training rows more closely. A lower C keeps the weights small."),
    default=1.0,
    low=0.001,
    high=1000.0,
    step=0.001,
    log=True,
    limits=(1e-10, 1e10),
)
SVM_C = replace(
    C,
    low=0.01,
    help=N_("A higher C lets fewer points into the margin, which makes the margin narrower."),
)
KERNEL = Choice(
    "kernel",
    N_("Kernel"),
    N_(
        "How the similarity of two points is measured. The linear kernel gives a straight boundary."
    ),
    "rbf",
    {"linear": N_("Linear"), "poly": N_("Polynomial"), "rbf": N_("RBF (Gaussian)")},
)
GAMMA = Number(
    "gamma",
    N_("Kernel coefficient, gamma"),
    N_("A higher gamma lets the boundary bend more tightly around single points."),
    default=1.0,
    low=0.01,
    high=100.0,
    step=0.01,
    log=True,
    limits=(1e-100, 1e100),
    when=lambda settings: settings["kernel"] != "linear",
    resets_with=("dataset", "file", "scale"),
)
KERNEL_DEGREE = replace(
    DEGREE, default=3, high=6, limits=(1, 10), when=lambda settings: settings["kernel"] == "poly"
)
SMOOTHING = Number(
    "alpha",
    N_("Laplace smoothing, alpha"),
    N_("Added to every count. At 0, one value that a class has never shown rules that class out."),
    default=1.0,
    low=0,
    high=10,
    step=0.1,
    limits=(0, 1e6),
    resets_with=PER_ALGORITHM,
)
VAR_SMOOTHING = Number(
    "var_smoothing",
    N_("Extra variance, var_smoothing"),
    N_("Widens every bell curve, by this share of the largest variance of any feature."),
    default=1e-9,
    low=1e-9,
    high=1.0,
    step=1e-9,
    log=True,
    limits=(1e-15, 1000),
)

ALGORITHMS = by_name(
    tree.ALGORITHM,
    Algorithm(
        "knn",
        N_("k-nearest neighbours"),
        (N_NEIGHBORS, WEIGHTS, METRIC),
        knn.fit,
        script.knn_code,
        tasks=("classes", "numbers"),
        path=N_NEIGHBORS.name,
        unit=N_("Neighbours, k"),
    ),
    Algorithm(
        "linear",
        N_("Linear regression"),
        (DEGREE, PENALTY, ALPHA),
        linear.fit,
        script.linear_code,
        tasks=("numbers",),
    ),
    Algorithm(
        "logistic",
        N_("Logistic regression"),
        (replace(PENALTY, default="l2"), replace(C, when=is_penalised), CLASS_WEIGHT),
        logistic.fit,
        script.logistic_code,
        tasks=("classes",),
    ),
    Algorithm(
        "svm",
        N_("Support vector machine"),
        (KERNEL, SVM_C, GAMMA, KERNEL_DEGREE, CLASS_WEIGHT),
        svm.fit,
        script.svm_code,
        tasks=("classes",),
    ),
    Algorithm(
        "naive-bayes",
        N_("Naive Bayes"),
        (SMOOTHING, VAR_SMOOTHING, CLASS_WEIGHT),
        bayes.fit,
        script.bayes_code,
        tasks=("classes",),
    ),
)


def degree_fields(data: Prepared, settings: Settings) -> dict[str, Any]:
    return {"high": linear.highest_degree(len(data.train), len(data.names))}


def alpha_fields(data: Prepared, settings: Settings) -> dict[str, Any]:
    assert data.y is not None
    low, high = linear.alpha_range(data.y[data.train], settings["penalty"])
    default = float(f"{high / 100:.1g}") if settings["penalty"] == "l1" else ALPHA.default
    return {"default": default, "low": low, "high": high}


def gamma_fields(data: Prepared, settings: Settings) -> dict[str, Any]:
    usual = svm.usual_gamma(data.X[data.train])
    power = round(math.log10(usual))
    return {"default": usual, "low": float(f"1e{power - 2}"), "high": float(f"1e{power + 2}")}


def adapt_to_data(data: Prepared, params: Sequence[Param]) -> list[Param]:
    """The params that apply to this data, with ranges and defaults from its training rows."""

    def adapted(param: Param, fields: Callable[[Prepared, Settings], dict[str, Any]]) -> Param:
        return replace(param, adapt_to_data=lambda X, settings: fields(data, settings))

    plan, found = data.plan, []
    for each in params:
        if each is tree.DEPTH:
            found.append(replace(each, default=READABLE_DEPTH))
        elif each is DEGREE:
            found.append(adapted(each, degree_fields))
        elif each is ALPHA:
            found.append(adapted(each, alpha_fields))
        elif each is GAMMA:
            found.append(adapted(each, gamma_fields))
        elif each is SMOOTHING:
            found += [each] if plan.categories and not plan.reduce_to else []
        elif each is not VAR_SMOOTHING or plan.numbers or plan.reduce_to:
            found.append(each)
    return found
