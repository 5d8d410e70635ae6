"""What the tree's pictures look up: a node's rows and splits, and errors along the fitted path."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from algorithms.params import Settings
from algorithms.trees.model import TreeModel
from algorithms.trees.path import Path, fit_path
from algorithms.trees.splits import Node, Split
from algorithms.work import Array, Work
from datasets import Prepared
from ui.prediction.fitting import folds_of, training
from ui.prediction.scene import Scene
from ui.prediction.tree.settings import CCP_ALPHA, MAX_DEPTH, alpha_range
from ui.runtime.cache import cached
from ui.runtime.workers import compute

Grown: TypeAlias = Scene[TreeModel]
PATH_ROWS, PATH_CELLS = 50_000, 500_000  # with more, only the chosen tree is fitted


def chosen_node(scene: Grown) -> int:
    """The root, if the tree has lost the node that was chosen."""
    number = scene.settings.get("node", 0)
    return number if number < len(scene.model.tree) else 0


@cached
def node_of(data: Prepared, model: TreeModel, number: int) -> Node:
    """The training rows that reach a node, and the splits that can be made of them."""
    return model.node(number, *training(data))


@cached
def best_splits(data: Prepared, model: TreeModel, number: int) -> Work[list[Split]]:
    return node_of(data, model, number).best_splits()


def own_split(scene: Grown, number: int) -> Split | None:
    """The split that the tree made. None for a leaf."""
    tree, node = scene.model.tree, node_of(scene.data, scene.model, number)
    if not (children := tree.children(number)):
        return None
    if scene.model.many_way:
        return node.fan(tree.column[children].tolist())
    return node.cut(int(tree.column[children[0]]), tree.threshold[children[0]])


def candidates(scene: Grown, number: int) -> list[Split]:
    """Each feature's best split. Of equally good cuts of one feature, it is the tree's own."""
    own = own_split(scene, number)
    splits = best_splits(scene.data, scene.model, number)
    return [own if own and own.columns == each.columns else each for each in splits]


@dataclass(frozen=True, eq=False)
class Curves:
    """The training and validation error as one setting moves and the others stay."""

    setting: str
    values: Sequence[float]
    errors: Array  # shape (2, values)
    folds: int

    @property
    def best(self) -> int | None:
        """The place of the lowest validation error; of equals, the smallest tree's."""
        if not self.folds:
            return None
        lowest = np.flatnonzero(np.isclose(self.errors[1], self.errors[1].min(), atol=0))
        return int(lowest[0 if self.setting == "max_depth" else -1])


def has_path(data: Prepared) -> bool:
    cells = len(data.train) * max(len(data.names), len(data.classes))
    return len(data.train) <= PATH_ROWS and cells <= PATH_CELLS


@cached
def path_of(data: Prepared, params: Settings, depths: Sequence[int], balanced: bool) -> Path:
    path = fit_path(*training(data), len(data.classes), folds_of(data), params, depths, compute)
    return replace(path, balanced=balanced)


def path_and_depths(scene: Grown) -> tuple[Path, list[int]]:
    params = scene.model.params
    depths = [*sorted({*map(int, MAX_DEPTH.stops()), params["max_depth"]} - {0}), 0]
    unpruned = {**params, "max_depth": 0, "ccp_alpha": 0}
    return path_of(scene.data, unpruned, depths, scene.weighted), depths


@cached
def errors_at(path: Path, depths: Sequence[int], alphas: Array) -> Array:
    return np.hstack([path.errors(depth, alphas) for depth in depths])


def by_depth(scene: Grown) -> Curves:
    path, depths = path_and_depths(scene)
    errors = errors_at(path, depths, np.array([scene.model.params["ccp_alpha"]]))
    return Curves("max_depth", depths, errors, len(path.validation[0]))


def by_alpha(scene: Grown) -> Curves:
    path, params = path_and_depths(scene)[0], scene.model.params
    slider = replace(CCP_ALPHA, **alpha_range(scene.data))
    alphas = sorted({*slider.stops(), params["ccp_alpha"]})
    errors = errors_at(path, [params["max_depth"]], np.array(alphas))
    return Curves("ccp_alpha", alphas, errors, len(path.validation[0]))
