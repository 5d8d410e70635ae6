from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from algorithms.clustering import diana
from algorithms.compare import disagreement
from algorithms.compare.verdict import Verdict
from ui.runtime.workers import compute, compute_timed


@pytest.mark.parametrize(
    ("scores", "winner"),
    [
        ({"a": [0.9, 0.8, 0.7], "b": [0.69, 0.69, 0.69]}, "a"),  # a lead of 0.11, a spread of 0.1
        ({"a": [0.9, 0.8, 0.7], "b": [0.7, 0.7, 0.7]}, None),  # equal to the spread
        ({"a": [0.8, 0.8, 0.8], "b": [0.9, 0.7, 0.5]}, None),  # the loser's spread counts
        ({"a": [0.9, 0.9, 0.9], "b": [0.8, 0.8, 0.8], "c": [1, 1, 0.1]}, None),  # so does a third's
        ({"a": [1, 1, 1], "b": [1, 1, 1]}, None),
    ],
)
def test_a_winner_leads_everyone_by_more_than_the_spread(scores, winner):
    assert Verdict({name: np.array(each) for name, each in scores.items()}).winner == winner


@pytest.mark.parametrize("seed", range(25))
def test_clusters_are_paired_as_well_as_brute_force_can(seed):
    random = np.random.default_rng(seed)
    one, other = (random.integers(-1, random.integers(0, 5), 30) for _ in range(2))
    fewest = min((np.array([*order, -1])[other] != one).sum() for order in permutations(range(4)))
    assert len(disagreement.of_clusters([one, other]).rows) == fewest


def test_renumbering_thousands_of_clusters_is_no_disagreement():
    labels = np.arange(5000)
    assert not len(disagreement.of_clusters([labels, labels[::-1].copy()]).rows)


def test_the_widest_gaps_come_first():
    found = disagreement.of_numbers([np.zeros(4), np.array([1.0, 2, -3, 0])], limit=1)
    assert found.rows.tolist() == [2, 1]


def test_shared_neighbours_against_brute_force():
    X = np.random.default_rng(0).normal(size=(60, 3)) * [1, 1, 0.7]
    near = [np.argsort(cdist(each, each), axis=1)[:, 1:11] for each in (X, X[:, :1])]
    expected = [row for row in range(60) if len(set(near[0][row]) & set(near[1][row])) < 5]
    found = disagreement.of_neighbours(np.arange(60), [X, X[:, :1].copy()])
    assert 0 < len(expected) < 60
    assert sorted(found.rows) == expected


def test_a_fits_time_includes_the_steps_that_were_cached():
    X = np.random.default_rng(5).normal(size=(400, 2))
    compute(diana.fit, X, k=2)
    first, second = (compute_timed(diana.fit, X, k=k)[1] for k in (2, 3))
    assert first == second == compute_timed(diana.grow, X, "euclidean")[1] > 0
