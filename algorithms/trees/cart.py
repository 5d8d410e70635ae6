"""CART, by scikit-learn: a tree of yes-or-no questions."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from algorithms.boosting.trees import check_memory, tree_options
from algorithms.params import Settings
from algorithms.trees.nodes import DecisionTree
from algorithms.work import Array

NODE_BYTES = 64


def arguments(n_classes: int, params: Settings) -> dict[str, Any]:
    """The settings as scikit-learn takes them."""
    options = {"criterion": params["criterion"]} if n_classes else {}
    options |= tree_options(params)
    if params.get("ccp_alpha"):
        options["ccp_alpha"] = params["ccp_alpha"]
    if n_classes and params["class_weight"] == "balanced":
        options["class_weight"] = "balanced"
    return options | {"random_state": params["seed"]}


def grow(X: Array, y: Array, n_classes: int, **params: Any) -> DecisionTree:
    kind = DecisionTreeClassifier if n_classes else DecisionTreeRegressor
    model = kind(**arguments(n_classes, params))
    # On small data, the library's checks take longer than the tree.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        nodes = model.fit(np.ascontiguousarray(X, dtype=np.float32), y, check_input=False).tree_
    check_memory(NODE_BYTES * nodes.node_count + nodes.value.nbytes)
    if not n_classes:
        return by_levels(nodes, nodes.value[:, 0, 0])
    shares = np.zeros((nodes.node_count, n_classes))
    shares[:, model.classes_] = nodes.value[:, 0]
    return by_levels(nodes, shares)


def by_levels(nodes: Any, values: Array) -> DecisionTree:
    """scikit-learn's tree_, whose nodes are numbered depth first, with a value for each node."""
    children = np.column_stack([nodes.children_left, nodes.children_right])
    is_split, levels = children[:, 0] >= 0, [np.zeros(1, int)]
    while len(below := children[levels[-1][is_split[levels[-1]]]].ravel()):
        levels.append(below)
    order = np.concatenate(levels)
    parent = np.append(-1, np.flatnonzero(is_split[order]).repeat(2))
    return DecisionTree(
        parent,
        depth=np.arange(len(levels)).repeat(list(map(len, levels))),
        column=nodes.feature[order[parent]],
        threshold=nodes.threshold[order[parent]],
        above=np.arange(len(order)) % 2 == 0,
        weight=nodes.weighted_n_node_samples[order],
        impurity=nodes.impurity[order].clip(0),
        values=values[order],
        shortcut=(nodes, order.argsort()),
    )
