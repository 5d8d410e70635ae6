"""The hyperparameters of ensembles and their trees, and the limits on their size."""

from dataclasses import replace
from typing import Any

from algorithms.params import Choice, Number, Param, Settings
from algorithms.text import N_, UserError, _
from algorithms.work import Array

MOST_ROUNDS = 500
MOST_ROWS, MOST_CELLS = 200_000, 4_000_000
MOST_BYTES = 60_000_000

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
    suit=lambda X, settings: {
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


def grows_trees(settings: Settings) -> bool:
    return bool(settings.get("learner", "tree") == "tree")


def tree_params(depth: Number, features: Choice = MAX_FEATURES) -> tuple[Param, ...]:
    rest = [replace(each, folded=True) for each in (features, *SIZE_LIMITS)]
    return (depth, *rest)


def tree_options(params: Settings) -> dict[str, Any]:
    """The settings as scikit-learn's trees take them, without those at a single tree's default."""
    options = {
        p.name: params[p.name] for p in SIZE_LIMITS if params.get(p.name) not in (None, p.default)
    }
    if options.get("max_leaf_nodes") == 1:
        del options["max_leaf_nodes"]
    if (features := params.get("max_features", "all")) != "all":
        options["max_features"] = features if features in FEATURE_RULES else int(features)
    return {"max_depth": params.get("max_depth") or None} | options


def check_size(X: Array, n_classes: int) -> None:
    if len(X) > MOST_ROWS or len(X) * max(X.shape[1], n_classes) > MOST_CELLS:
        raise UserError(
            _(
                "This lab takes at most {rows:,} rows, and rows × features (or × classes) up to {cells:,}. "
                "Choose fewer features, or use fewer rows.",
                rows=MOST_ROWS,
                cells=MOST_CELLS,
            )
        )


def largest_tree_bytes(rows: int, options: Settings) -> int:
    """Of a regression tree: two nodes a leaf, of 72 bytes each."""
    leaves = rows // options.get("min_samples_leaf", 1), 2 ** (options["max_depth"] or 64)
    return int(144 * min(*leaves, options.get("max_leaf_nodes", rows)))


def check_memory(total_bytes: float) -> None:
    if total_bytes > MOST_BYTES:
        raise UserError(
            _(
                "These trees would take over {most} MB. Set a small max_depth, or raise min_samples_leaf.",
                most=MOST_BYTES // 10**6,
            )
        )
