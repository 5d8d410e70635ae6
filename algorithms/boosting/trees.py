"""The options of an ensemble's trees, and the limits on its size."""

from typing import Any

from algorithms.limits import ANY_MEMORY, TooLargeError, scaled
from algorithms.params import Settings
from algorithms.text import N_, UserError, _
from algorithms.work import Array

MOST_ROWS, MOST_CELLS, MOST_BYTES = 200_000, 4_000_000, 60_000_000  # with 1 GB of memory
# What a single tree in scikit-learn has. Below 2, max_leaf_nodes sets no limit.
UNLIMITED: dict[str, Any] = {
    "min_samples_split": 2,
    "min_samples_leaf": 1,
    "min_weight_fraction_leaf": 0,
    "max_leaf_nodes": 0,
}


def grows_trees(settings: Settings) -> bool:
    return bool(settings.get("learner", "tree") == "tree")


def tree_options(params: Settings) -> dict[str, Any]:
    """The settings as scikit-learn's trees take them, without those at a single tree's default."""
    options = {
        name: params[name] for name in UNLIMITED if params.get(name) not in (None, UNLIMITED[name])
    }
    if options.get("max_leaf_nodes") == 1:
        del options["max_leaf_nodes"]
    if (features := params.get("max_features", "all")) != "all":
        options["max_features"] = int(features) if features.isdecimal() else features
    return {"max_depth": params.get("max_depth") or None} | options


def is_stump(options: Settings | None) -> bool:
    """Do these `tree_options` make the one best split of all features?"""
    return options is not None and options["max_depth"] == 1 and "max_features" not in options


def check_size(X: Array, n_classes: int, memory: float = ANY_MEMORY) -> None:
    rows, cells = scaled(MOST_ROWS, memory), scaled(MOST_CELLS, memory)
    if len(X) > (fitting := min(rows, cells // max(X.shape[1], n_classes))):
        message = N_(
            "This lab takes at most {rows:,} rows, and rows × features (or × classes) up to {cells:,}. "
            "Choose fewer features, or use fewer rows.",
            rows=rows,
            cells=cells,
        )
        raise TooLargeError(message, fitting)


def largest_tree_bytes(rows: int, options: Settings) -> int:
    """Of a regression tree: two nodes a leaf, of 72 bytes each."""
    leaves = rows // options.get("min_samples_leaf", 1), 2 ** (options["max_depth"] or 64)
    return int(144 * min(*leaves, options.get("max_leaf_nodes", rows)))


def check_memory(total_bytes: float, memory: float = ANY_MEMORY) -> None:
    if total_bytes > (most := scaled(MOST_BYTES, memory)):
        raise UserError(
            _(
                "These trees would take over {most} MB. Set a small max_depth, or raise min_samples_leaf.",
                most=most // 10**6,
            )
        )
