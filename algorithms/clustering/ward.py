"""Ward's tree without a distance matrix, which for 15,000 rows would take gigabytes."""

import numpy as np
from scipy.spatial.distance import cdist

from algorithms.clustering.spanning import linkage_of
from algorithms.work import Array, Work


def ward_tree(X: Array) -> Work[Array]:
    """Follow a chain of nearest clusters until two are each other's nearest, and merge those."""
    centres, inverse_sizes, members = X - X[0], np.ones(len(X)), np.arange(len(X))
    chain: list[int] = []
    pairs, heights = [], []
    for last in range(len(X) - 1, 0, -1):  # the clusters are in places 0 to `last`
        if last % 100 == 0:
            yield 1 - (last / len(X)) ** 2
        chain = chain or [0]
        while True:
            tip = chain[-1]
            rises = cdist(centres[tip : tip + 1], centres[: last + 1], "sqeuclidean")[0]
            rises /= inverse_sizes[: last + 1] + inverse_sizes[tip]  # in SSE, if merged with tip
            rises[chain[:-2]] = rises[tip] = np.inf
            nearest = int(rises.argmin())
            if len(chain) > 1 and rises[chain[-2]] <= rises[nearest]:
                break
            chain.append(nearest)
        heights.append(np.sqrt(2 * rises[chain[-2]]))
        kept, gone = sorted([chain.pop(), chain.pop()])
        pairs.append((members[kept], members[gone]))
        share = inverse_sizes[kept] / (inverse_sizes[kept] + inverse_sizes[gone])
        centres[kept] += share * (centres[gone] - centres[kept])
        inverse_sizes[kept] = share * inverse_sizes[gone]
        for values in (centres, inverse_sizes, members):
            values[gone] = values[last]
        chain = [gone if place == last else place for place in chain]
    return linkage_of(len(X), np.array(pairs), np.array(heights))
