"""The single-linkage tree of many rows, from a minimum spanning tree found by Borůvka's method."""

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import breadth_first_order
from scipy.spatial import KDTree

from algorithms.clustering.density import LEAF_ROWS, LINKED, components
from algorithms.work import Array, Work


def linkage_of(count: int, pairs: Array, heights: Array) -> Array:
    """SciPy's linkage form of these links between rows. A link within one cluster is skipped."""
    above, sizes = list(range(2 * count - 1)), [1] * count
    merges = np.empty((count - 1, 4))

    def top(node: int) -> int:
        while above[node] != node:
            above[node] = above[above[node]]
            node = above[node]
        return node

    for link in np.argsort(heights, kind="stable"):
        left, right = map(top, pairs[link].tolist())
        if left != right:
            above[left] = above[right] = len(sizes)
            sizes.append(sizes[left] + sizes[right])
            merges[len(sizes) - count - 1] = left, right, heights[link], sizes[-1]
    return merges


def spanning_tree(X: Array, rows: Array, powers: Array, min_pts: int, p: int) -> Work[Array]:
    """Single linkage, where no link is shorter than the k-distance of either of its ends.

    In each round, groups take their shortest link to another group. That is usually among the
    neighbours that `nearest_rows` listed. Only when no group can be sure of it are more searched.
    """
    core = powers[:, min_pts - 1] ** (1 / p)
    listed, rows = powers[:, : max(min_pts, LINKED)], rows[:, : max(min_pts, LINKED)]
    beyond = listed[:, -1] ** (1 / p)  # a row's unlisted links to other groups are no shorter
    groups, pairs, heights = np.arange(len(X)), [], []

    def offer(these: Array, those: Array, distances: Array) -> None:
        """Keep for each group the shortest of these links, if it has no shorter one."""
        lengths = np.maximum(distances, np.maximum(core[these], core[those]))
        np.minimum.at(shortest, groups[these], lengths)
        best = np.flatnonzero(lengths == shortest[groups[these]])
        best = best[np.unique(groups[these[best]], return_index=True)[1]]
        links[groups[these[best]]] = np.column_stack([these[best], those[best]])

    def search(these: Array, those: Array) -> Work[None]:
        tree = KDTree(X[those], LEAF_ROWS, balanced_tree=False)
        these = these[np.argsort(-shortest[groups[these]], kind="stable")]
        for block in np.array_split(these, len(these) // 200 + 1):
            wanted = 1
            while len(block):
                yield done
                bound = shortest[groups[block]].max()
                distances, found = tree.query(X[block], range(1, wanted + 1), 0, p, bound)
                at = np.nonzero(found < len(those))
                offer(block[at[0]], those[found[at]], distances[at])
                block, wanted = block[distances[:, -1] < shortest[groups[block]]], 4 * wanted

    while (count := int(groups.max()) + 1) > 1:
        yield (done := 1 - np.log(count) / np.log(len(X)))
        shortest, links = np.full(count, np.inf), np.zeros((count, 2), dtype=int)
        for start in range(0, len(X), 10_000):
            block = slice(start, start + 10_000)
            at = np.nonzero(groups[rows[block]] != groups[block, None])
            offer(start + at[0], rows[block][at], listed[block][at] ** (1 / p))
        unsure = beyond < shortest[groups]
        ready = np.bincount(groups[unsure], minlength=count) == 0
        if ready.sum() < count / 10:
            # The largest group is the slowest to search from, and others will link to it.
            ready = np.arange(count) != np.bincount(groups).argmax()
            unsure &= ready[groups]
            # Copies of a row list the same first neighbour. One of them stands for its group's.
            needed = np.zeros(len(X), dtype=bool)
            needed[np.unique(rows[:, 0] * np.int64(count) + groups, return_index=True)[1]] = True
            # Two groups differ in some bit of their numbers, so these searches try all pairs.
            for bit in range((count - 1).bit_length()):
                for side in (0, 1):
                    inside = (groups >> bit) & 1 == side
                    asking = needed & inside & ready[groups] & (beyond < shortest[groups])
                    if asking.any():
                        yield from search(np.flatnonzero(asking), np.flatnonzero(needed & ~inside))
            beyond[unsure] = np.maximum(beyond, shortest[groups])[unsure]
        pairs.append(links[ready])
        heights.append(shortest[ready])
        groups = components(count, *groups[links[ready]].T)[groups]
    return linkage_of(len(X), outwards(np.concatenate(pairs)), np.concatenate(heights))


def outwards(pairs: Array) -> Array:
    """Each link turned to lead away from row 0, so that clusters get scikit-learn's numbers."""
    graph = coo_matrix((np.ones(len(pairs)), tuple(pairs.T)), shape=(pairs.max() + 1,) * 2)
    reached = np.argsort(breadth_first_order(graph.tocsr(), 0, directed=False)[0])
    return np.take_along_axis(pairs, reached[pairs].argsort(axis=1), axis=1)
