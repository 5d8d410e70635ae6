"""The thresholds with which the lab opens, on baskets with a planted rule and without."""

import numpy as np
import pytest

from algorithms.rules import from_lists, mine, suggest


def opening_rules(seed, planted):
    rng = np.random.default_rng(seed)
    count, items = [300, 600, 2000][seed % 3], [15, 40, 90, 150][seed % 4]
    shares = np.arange(1, items + 1) ** -rng.uniform(0.3, 0.8)
    holds = rng.random((count, items)) < np.minimum(4 * shares / shares.sum(), 0.5)
    if planted:
        holds[:, 7] |= holds[:, 3] & (rng.random(count) < rng.uniform(0.5, 0.9))
    baskets = from_lists([map(str, np.flatnonzero(row)) for row in holds])
    return holds, mine(baskets, **suggest(baskets)).rules


@pytest.mark.parametrize("seed", range(12))
def test_a_planted_rule_leads(seed):
    left, right = opening_rules(seed, planted=True)[1].sides(0)
    assert {"3", "7"} & {*left} and {"3", "7"} & {*right}


@pytest.mark.parametrize("seed", range(12))
def test_unrelated_items_open_on_their_commonest_pairs(seed):
    holds, rules = opening_rules(seed, planted=False)
    pairs = np.sort(np.triu(holds.T.astype(int) @ holds, 1), axis=None)
    assert len(rules) >= 20 and rules.measures["count"].min() >= 0.8 * pairs[-10]
