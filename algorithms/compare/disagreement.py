"""The rows that several results treat differently."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from sklearn.neighbors import kneighbors_graph

from algorithms.clustering.family import NOISE
from algorithms.work import Array

NEIGHBOURS = 10
NEIGHBOUR_ROWS = 1_000
FAR_APART = 0.5  # standard deviations of the target


@dataclass(frozen=True, eq=False)
class Disagreement:
    checked: Array  # rows of X
    rows: Array  # those on which the results differ, the largest difference first

    @property
    def share(self) -> float:
        return len(self.rows) / len(self.checked)


def beyond(checked: Array, amounts: Array, limit: float) -> Disagreement:
    order = np.argsort(-amounts, kind="stable")
    return Disagreement(checked, checked[order[amounts[order] > limit]])


def of_classes(predictions: Sequence[Array]) -> Disagreement:
    pairs = np.sum([one != other for one, other in combinations(predictions, 2)], axis=0)
    return beyond(np.arange(len(pairs)), pairs, 0)


def of_numbers(predictions: Sequence[Array], limit: float) -> Disagreement:
    return beyond(np.arange(len(predictions[0])), np.ptp(predictions, axis=0), limit)


def matched(labels: Array, reference: Array) -> Array:
    """The labels renumbered to agree with the reference on the most rows. Noise stays noise."""
    count, known = labels.max() + 1, max(reference.max() + 1, 1)
    if not count:
        return labels
    both = (labels != NOISE) & (reference != NOISE)
    cells = np.ones(both.sum()), (labels[both], reference[both])
    overlap = sparse.csr_matrix(cells, shape=(count, known))
    overlap.data += 1
    # Each cluster also has a spare number of its own, worth less than any overlap.
    choices = sparse.hstack([overlap, sparse.identity(count)], format="csr")
    numbers = min_weight_full_bipartite_matching(choices, maximize=True)[1]
    return np.asarray(np.concatenate([numbers, [NOISE]])[labels])


def of_clusters(clusterings: Sequence[Array]) -> Disagreement:
    first, *others = clusterings
    return of_classes([first, *(matched(labels, first) for labels in others)])


def neighbour_count(rows: int) -> int:
    return min(NEIGHBOURS, (rows - 1) // 2)


def of_neighbours(checked: Array, scores: Sequence[Array]) -> Disagreement:
    """Rows whose nearest neighbours are mostly other ones in one reduction than in another."""
    if not (count := neighbour_count(len(checked))):
        return Disagreement(checked, checked[:0])
    graphs = [kneighbors_graph(each, count) for each in scores]
    shared = [np.ravel(one.multiply(other).sum(axis=1)) for one, other in combinations(graphs, 2)]
    return beyond(checked, count - np.min(shared, axis=0), count / 2)
