"""HDBSCAN's last step: of all the clusters in a tree, keep those that last the longest."""

import numpy as np

from algorithms.work import Array


def stable_clusters(tree: Array, smallest: int) -> tuple[Array, Array]:
    """Each row's cluster or -1, and the height at which each cluster splits off.

    A cluster's stability adds up, over its rows, the range of 1 / height in which they belong to
    it. It is kept if that is no less than the best that the clusters inside it can offer.
    """
    rows = len(tree) + 1
    children, heights = tree[:, :2].astype(int).tolist(), tree[:, 2].tolist()
    sizes = [1] * rows + tree[:, 3].tolist()
    # For each node: the sum of 1 / height at which its rows leave, and the best stability inside.
    leaving, inside, kept = [0.0] * len(sizes), [0.0] * len(sizes), {}
    for node, (pair, height) in enumerate(zip(children, heights, strict=True), rows):
        density = 1 / height if height else np.inf
        splits = height and min(sizes[pair[0]], sizes[pair[1]]) >= smallest
        for child in pair:
            if splits:
                stability = leaving[child] - sizes[child] * density
                if stability >= inside[child]:
                    kept[child] = height
                inside[node] += max(stability, inside[child])
            goes_on = not splits and sizes[child] >= smallest
            leaving[node] += leaving[child] if goes_on else sizes[child] * density
            inside[node] += inside[child] if goes_on else 0
    labels, births, queue = [-1] * len(sizes), list[float](), [len(sizes) - 1]
    for node in queue:
        if labels[node] < 0 and node in kept:
            labels[node] = len(births)
            births.append(kept[node])
        for child in children[node - rows] if node >= rows else ():
            labels[child] = labels[node]
            queue.append(child)
    return np.array(labels[:rows]), np.array(births)
