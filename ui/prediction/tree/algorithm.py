"""The tree's declaration, and the lines of an exported script that repeat it."""

from dataclasses import replace
from functools import partial
from typing import Any

from algorithms.params import SEED, defaults_of
from algorithms.source import embed
from algorithms.text import N_
from algorithms.trees import cart, id3, model
from algorithms.work import Array, finish
from ui.algorithm import Algorithm
from ui.prediction.script import TIES, call_code, output_code
from ui.prediction.settings import CLASS_WEIGHT
from ui.prediction.tree import settings

DEPTH, *SIZE = settings.tree_params(
    replace(settings.MAX_DEPTH, default=0, lookup=True, resets_with=("algorithm", "task"))
)
PARAMS = (
    settings.BRANCHING,
    DEPTH,
    settings.CCP_ALPHA,
    settings.CRITERION,
    CLASS_WEIGHT,
    *(replace(each, when=settings.is_binary) for each in (*SIZE, SEED)),
)
DEFAULTS = defaults_of(PARAMS)


def tree_code(X: Array, y: Array, n_classes: int, **params: Any) -> str:
    if model.is_many_way(n_classes, params):
        options = ", ".join(f"{name}={params[name]!r}" for name in model.ID3_SETTINGS)
        return (
            "# scikit-learn has no many-way splits, so this is MLScope's own code.\n"
            + embed(id3.grow, finish)
            + f"tree = finish(grow(X[train], y[train], n_classes, {options}))\n"
            + f"output = tree.pruned({params['ccp_alpha']}).predict(X)\n"
        )
    kind = "DecisionTreeClassifier" if n_classes else "DecisionTreeRegressor"
    # Counts of rows add up exactly, but weights and numbers do not.
    exact = n_classes and params["class_weight"] != "balanced"
    call = call_code("tree", kind, "model", **cart.arguments(n_classes, params))
    return ("" if exact else TIES) + call + output_code(n_classes)


ALGORITHM = Algorithm(
    "tree",
    N_("Decision tree"),
    PARAMS,
    partial(model.fit, **DEFAULTS),
    partial(tree_code, **DEFAULTS),
    tasks=("classes", "numbers"),
)
