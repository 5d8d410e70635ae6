"""Density-reachability: the chain of core rows between two rows."""

from collections import deque

import numpy as np

from algorithms.clustering import dbscan
from algorithms.work import Array, Work

WALKED_ROWS = 5_000


def can_walk(X: Array) -> bool:
    return len(X) <= min(WALKED_ROWS, dbscan.row_limit(X))


def chain(X: Array, core: Array, start: int, end: int, eps: float, metric: str) -> Work[list[int]]:
    """The fewest hops of at most eps from start to end in which every hop has a core end."""
    before, queue = np.full(len(X), -1), deque([start])
    before[start] = start
    while queue and before[end] < 0:
        yield float((before >= 0).mean())
        row = queue.popleft()
        near = dbscan.within_eps(X, row, eps, metric)[0]
        new = near[(before[near] < 0) & (core[near] | core[row])]
        before[new] = row
        queue.extend(new[core[new]].tolist())
    path = [end] if before[end] >= 0 else []
    while path and path[-1] != start:
        path.append(int(before[path[-1]]))
    return path[::-1]
