"""A hierarchy in SciPy's linkage form, and the ways to cut it. AGNES and DIANA share these."""

from dataclasses import dataclass

import numpy as np

from algorithms.clustering.density import components
from algorithms.clustering.family import Clustering, check_k, in_order_of_appearance, spread
from algorithms.sampling import sample_of
from algorithms.work import Array, Reuse, afresh


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeFit(Clustering):
    tree: Array  # row i joins nodes [i, 0] and [i, 1] at height [i, 2], into node n + i
    node_labels: Array  # the cluster of each node, or -1 above the cut
    height: float  # of the cut
    seconds: float | None = None  # the time taken, for a large tree only


def cut_tree(tree: Array, k: int) -> Array:
    """Each node's cluster once the last k - 1 merges are undone. The rows come first.

    Counting merges gives exactly k clusters, also where several merges have the same height.
    """
    rows = len(tree) + 1
    kept = rows - k
    children = tree[:kept, :2].astype(int).ravel()
    parents = np.repeat(rows + np.arange(kept), 2)
    return in_order_of_appearance(components(rows + kept, children, parents))


def count_at(tree: Array, height: float) -> int:
    return 1 + int((tree[:, 2] > height).sum())


def height_for(tree: Array, k: int) -> float:
    """Halfway between the merges that leave k and k - 1 clusters."""
    top = tree[-1, 2] if len(tree) else 0
    heights = np.concatenate([[0], tree[:, 2], [1.08 * top]])
    below = max(len(tree) + 1 - k, 0)
    return float(heights[below : below + 2].mean())


def round_height(tree: Array, k: int) -> float:
    """`height_for` in the fewest digits, from two, that make the same cut."""
    height = height_for(tree, k)
    shorter = (float(f"{height:.{digits}g}") for digits in range(2, 18))
    return next(each for each in shorter if count_at(tree, each) == count_at(tree, height))


def cut(
    X: Array, tree: Array, metric: str, k: int, height: float | None, reuse: Reuse = afresh
) -> TreeFit:
    rows = len(tree) + 1
    if height is None:
        check_k(sample_of(X, rows), k)
        height = height_for(tree, k)
    else:
        k = count_at(tree, height)
    nodes = np.concatenate([cut_tree(tree, k), np.full(k - 1, -1)])
    return TreeFit(
        labels=spread(X, nodes[:rows], metric, reuse),
        metric=metric,
        sample=rows if rows < len(X) else None,
        tree=tree,
        node_labels=nodes,
        height=height,
    )
