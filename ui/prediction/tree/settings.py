"""The settings of a tree, alone or in an ensemble."""

import math
from collections.abc import Iterable
from dataclasses import replace

from algorithms.params import Choice, Number, Param, Settings
from algorithms.text import N_
from datasets import BUILT_IN, Prepared
from datasets.reading.options import MOST_ROWS
from ui.prediction.settings import Penalty, has_classes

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


def only_categories(data: Prepared) -> bool:
    return not data.plan.numbers and not data.plan.reduce_to


def is_binary(settings: Settings) -> bool:
    return settings.get("branching") != "many"


BRANCHING = Choice(
    "branching",
    N_("Splits"),
    N_("CART asks one yes-or-no question at a node. ID3 gives each value of a category a branch."),
    "binary",
    {"binary": N_("Yes or no (CART)"), "many": N_("A branch for each value (ID3)")},
    resets_with=("dataset", "file"),
)
CRITERION = Choice(
    "criterion",
    N_("Impurity, criterion"),
    N_("How a node's mix of classes is measured. A fall in entropy is called information gain."),
    "gini",
    {"gini": N_("Gini"), "entropy": N_("Entropy")},
    when=has_classes,
    adapt_to_data=lambda X, settings: {} if is_binary(settings) else {"default": "entropy"},
    resets_with=("branching",),
)


def alpha_range(data: Prepared) -> Settings:
    """For numbers, alpha has the units of the target's variance."""
    if data.classes or data.y is None:
        return {}
    power = math.ceil(math.log10(data.y[data.train].var() or 1))
    return {"low": float(f"1e{power - 5}"), "high": float(f"1e{power}")}


CCP_ALPHA = Penalty(
    "ccp_alpha",
    N_("Pruning, ccp_alpha"),
    N_(
        "The price of a leaf. A branch is cut off unless it removes more impurity than its leaves cost."
    ),
    default=0.0,
    low=0.0001,
    high=1.0,
    step=0.0001,
    log=True,
    lookup=True,
    limits=(0, math.inf),
    resets_with=("target", "task"),
)
NODE = Number(
    "node",
    N_("Node"),
    N_("Nodes are numbered level by level, from 0 at the root. You can also click one."),
    default=0,
    low=0,
    high=0,
    lookup=True,
    limits=(0, 10**7),
    resets_with=("dataset", "file"),
)


def adapt_to_data(data: Prepared, params: Iterable[Param]) -> list[Param]:
    """The params, with ID3 offered only where it applies, and pruning in the target's units."""
    adapted: list[Param] = []
    for each in params:
        if each is CCP_ALPHA:
            adapted.append(replace(each, **alpha_range(data)))
        elif each is not BRANCHING:
            adapted.append(each)
        elif data.classes and only_categories(data):
            source = None if data.dataset.uploaded else BUILT_IN.get(data.dataset.name)
            # Textbooks work their examples with ID3.
            textbook = source and source.group == "examples"
            adapted.append(replace(each, default="many") if textbook else each)
    return adapted
