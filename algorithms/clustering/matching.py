"""Which cluster of a new clustering is the same group of rows as a cluster of an old one."""

import numpy as np

from algorithms.clustering.colouring import overlap
from algorithms.work import Array

# Of the rows in either cluster, the share that is in both (Jaccard's index). Hennig (2008) calls a
# cluster stable from here on. Above a half, no cluster can have two matches.
SAME_GROUP = 0.75


def same_groups(old: Array, new: Array) -> dict[int, int]:
    """Each old cluster's number among the new ones, if it is still there. -1 is in no cluster."""
    shared = overlap(old + 1, new + 1, old.max() + 2, new.max() + 2)
    either = shared.sum(axis=0) + shared.sum(axis=1)[:, None] - shared
    olds, news = np.nonzero((shared / np.maximum(either, 1))[1:, 1:] >= SAME_GROUP)
    return dict(zip(olds.tolist(), news.tolist(), strict=True))
