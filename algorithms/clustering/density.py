"""DBSCAN's labels without its neighbour lists, which outgrow memory when eps is large."""

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from algorithms.clustering.family import in_order_of_appearance
from algorithms.work import Array, Work

LINKED = 12  # each row is first linked to this many of its nearest rows
LEAF_ROWS = 48  # in a k-d tree. With more than a few columns, SciPy's 10 is twice as slow.


def nearest_rows(X: Array, count: int, p: int) -> Work[tuple[Array, Array]]:
    """Each row's `count` nearest rows, itself included, and their distances to the power p."""
    count, tree = min(count, len(X)), KDTree(X, LEAF_ROWS)
    rows, powers = np.empty((len(X), count), dtype=np.int32), np.empty((len(X), count))
    # Rows that lie together are quicker to search together, and copies need one search only.
    size = int(np.clip(100_000_000 // X.size, 10, 1000))
    for start in range(0, len(X), size):
        yield start / len(X)
        block = tree.indices[start : start + size]
        new = np.append(True, np.diff(X[block], axis=0).any(axis=1))
        rows[block] = tree.query(X[block[new]], range(1, count + 1), p=p)[1][new.cumsum() - 1]
        powers[block] = distance_powers(X, block[:, None], rows[block], p)
    return rows, powers


def distance_powers(X: Array, these: Array, those: Array, p: int) -> Array:
    """Distances to the power p, summed in scikit-learn's order so that ties at eps agree."""
    return np.asarray(sum(np.abs(column[these] - column[those]) ** p for column in X.T))


def components(count: int, starts: Array, ends: Array) -> Array:
    graph = coo_matrix((np.ones(len(starts), dtype=bool), (starts, ends)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1])


def join_dense_groups(X: Array, crowded: Array, groups: Array, reach: float, p: int) -> Work[Array]:
    """Merge groups that have `crowded` rows within reach of each other, beyond the first links.

    Two groups differ in some bit of their numbers, so one search for each bit tries all pairs.
    """
    while True:
        numbers = np.unique(groups[crowded], return_inverse=True)[1]
        starts, ends = [], []
        for bit in range(bits := int(numbers.max(initial=0)).bit_length()):
            yield bit / bits
            side = (numbers >> bit) & 1 == 1
            these, those = sorted([crowded[side], crowded[~side]], key=len)
            bound = reach ** (1 / p) * (1 + 1e-9)
            tree = KDTree(X[those], LEAF_ROWS, balanced_tree=False)
            found = tree.query(X[these], p=p, distance_upper_bound=bound)[1]
            these, those = these[found < len(those)], those[found[found < len(those)]]
            within = distance_powers(X, these, those, p) <= reach
            starts += groups[these[within]].tolist()
            ends += groups[those[within]].tolist()
        if not starts:
            return groups
        groups = components(len(X), np.array(starts), np.array(ends))[groups]


def density_labels(
    X: Array, rows: Array, powers: Array, reach: float, min_pts: int, p: int
) -> Work[tuple[Array, Array]]:
    """Labels, and which rows are core. `reach` is eps to the power p."""
    near = powers <= reach
    core = near.sum(axis=1) >= min_pts
    near &= core[rows]
    starts, places = np.nonzero(near[:, :LINKED] & core[:, None])
    groups = components(len(X), starts, rows[starts, places])
    crowded = np.flatnonzero(core & (powers[:, :LINKED] <= reach).all(axis=1))
    # Copies of a row all list the same first neighbour, so only that one needs a search.
    crowded = crowded[rows[crowded, 0] == crowded]
    groups = yield from join_dense_groups(X, crowded, groups, reach, p)
    labels = np.full(len(X), len(X), dtype=np.int32)
    labels[core] = in_order_of_appearance(groups[core])
    # A border row has all its neighbours listed. The first cluster to reach it keeps it.
    labels[~core] = np.where(near[~core], labels[rows[~core]], len(X)).min(axis=1)
    return np.where(labels == len(X), -1, labels), core
