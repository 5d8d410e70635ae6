"""DBSCAN the textbook way, a row at a time: its queue, and the chains between two rows."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from algorithms.clustering import dbscan
from algorithms.clustering.density import powered
from algorithms.clustering.family import NOISE
from algorithms.work import Array, Work, finish
from ui.runtime.cache import cached

WALKED_ROWS = 5_000


def within_eps(X: Array, row: int, eps: float, metric: str) -> tuple[Array, Array]:
    """The rows within eps of `row`, and its distance to every row."""
    powers = powered(
        dbscan.space(X, metric), np.array([row]), np.arange(len(X)), dbscan.POWER[metric]
    )
    return np.flatnonzero(powers <= dbscan.reach_of(eps, metric)), dbscan.distances_of(
        powers, metric
    )


def can_walk(X: Array) -> bool:
    return len(X) <= min(WALKED_ROWS, dbscan.row_limit(X))


@dataclass(frozen=True, eq=False)
class Walk:
    """Each row is visited once. Steps count from 1; len + 1 means never."""

    order: Array
    visited: Array  # the step at which each row was visited
    joined: Array  # and at which it joined a cluster
    labels: Array


@cached
def walk(X: Array, eps: float, min_pts: int, metric: str) -> Work[Walk]:
    never = len(X) + 1
    visited, joined, labels = np.full(len(X), never), np.full(len(X), never), np.full(len(X), NOISE)
    queue, unvisited = deque[int](), (row for row in range(len(X)) if visited[row] == never)
    for step in range(1, never):
        yield step / never
        row = queue.popleft() if queue else next(unvisited)
        visited[row] = step
        near = within_eps(X, row, eps, metric)[0]
        if len(near) >= min_pts:
            new = near[labels[near] == NOISE]
            labels[new] = labels.max() + 1 if labels[row] == NOISE else labels[row]
            joined[new] = step
            queue.extend(new[visited[new] == never].tolist())
    return Walk(np.argsort(visited), visited, joined, labels)


@cached
def chain(X: Array, core: Array, start: int, end: int, eps: float, metric: str) -> Work[list[int]]:
    """The fewest hops of at most eps from start to end in which every hop has a core end."""
    before, queue = np.full(len(X), -1), deque([start])
    before[start] = start
    while queue and before[end] < 0:
        yield float((before >= 0).mean())
        row = queue.popleft()
        near = within_eps(X, row, eps, metric)[0]
        new = near[(before[near] < 0) & (core[near] | core[row])]
        before[new] = row
        queue.extend(new[core[new]].tolist())
    path = [end] if before[end] >= 0 else []
    while path and path[-1] != start:
        path.append(int(before[path[-1]]))
    return path[::-1]


@cached
def settings_map(
    X: Array, metric: str, radii: tuple[float, ...], counts: tuple[int, ...]
) -> Work[Array]:
    """Clusters and the share of noise for every MinPts and eps, shape (2, counts, radii)."""
    found = np.zeros((2, len(counts), len(radii)))
    listed = dbscan.neighbours(X, metric, dbscan.fitted_count(X, max(counts)))
    for cell, (row, column) in enumerate(np.ndindex(found.shape[1:])):
        count = dbscan.fitted_count(X, counts[row])
        work = dbscan.labels_at(X, listed, radii[column], count, metric)
        yield cell / found[0].size
        labels: Array = finish(work)[0]
        found[:, row, column] = labels.max() + 1, (labels == NOISE).mean()
    return found
