import json
import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from mlxtend.frequent_patterns import association_rules, fpgrowth
from pytest import approx

from algorithms.rules import TooManyError, from_lists, mine, mining, recommend, suggest
from algorithms.rules.apriori import apriori, count_bits
from algorithms.rules.fpgrowth import fp_growth
from algorithms.rules.rules import at_least, misleading
from algorithms.work import finish
from datasets import BUILT_IN
from datasets.baskets import from_long, read_baskets, read_text
from datasets.baskets.example import FIVE_BASKETS
from tests.reference import reference
from ui.runtime.workers import compute

FIVE = read_text(FIVE_BASKETS).baskets


def from_reference(name):
    return read_baskets(reference(name).read_bytes(), name).baskets


def one_hot(baskets):
    return pd.DataFrame(baskets.holds.toarray().astype(bool), columns=baskets.items)


def subsets(items):
    return [frozenset(c) for size in range(1, len(items) + 1) for c in combinations(items, size)]


def counts_of(path, rows):
    return {frozenset(path.names(row)): path.counts[row] for row in rows}


def rules_of(mined):
    return [tuple(map(frozenset, mined.rules.sides(i))) for i in range(len(mined.rules))]


def brute_force(
    lists,
    min_support,
    max_length,
    min_confidence,
    min_lift,
    if_items,
    then_items,
    itemsets,
    hide_redundant,
):
    n = len(lists)
    count = {s: sum(s <= set(basket) for basket in lists) for s in subsets(set().union(*lists))}
    frequent = {
        s
        for s in count
        if Fraction(count[s], n) >= Fraction(str(min_support)) and len(s) <= (max_length or 99)
    }
    covers = {
        "all": lambda s, t: False,
        "closed": lambda s, t: count[s] == count[t],
        "maximal": lambda s, t: True,
    }[itemsets]
    kept = {s for s in frequent if not any(s < t and covers(s, t) for t in frequent)}
    rules = {
        (x, s - x): sure
        for s in kept
        for x in subsets(s)[:-1]
        if (sure := Fraction(count[s], count[x])) >= Fraction(str(min_confidence))
        and sure * n / count[s - x] >= Fraction(str(min_lift))
        and set(if_items) <= x
        and set(then_items) <= s - x
    }
    redundant = {
        (x, y)
        for (x, y), sure in rules.items()
        if hide_redundant and any(rules.get((part, y), -1) >= sure for part in subsets(x)[:-1])
    }
    return {s: count[s] for s in kept}, set(rules) - redundant


@pytest.mark.parametrize("seed", range(150))
def test_against_brute_force(seed):
    pick = random.Random(seed)
    density = pick.uniform(0.2, 0.85)
    lists = [["a"], ["b"]] + [
        [i for i in "abcdefg" if pick.random() < density]
        for _ in range(pick.choice([3, 8, 18, 62, 68]))
    ]
    settings = {
        "min_support": pick.choice([0.01, 0.1, 0.2, 0.3]),
        "max_length": pick.choice([0, 0, 0, 1, 3]),
        "min_confidence": pick.choice([0, 0.3, 0.6, 0.8, 1]),
        "min_lift": pick.choice([0, 0, 1, 1.25]),
        "if_items": pick.choice([(), (), (), ("a",), ("a", "c")]),
        "then_items": pick.choice([(), (), (), ("b",)]),
        "itemsets": pick.choice(["all", "all", "closed", "maximal"]),
        "hide_redundant": pick.random() < 0.5,
    }
    itemsets, rules = brute_force(lists, **settings)
    for algorithm in ("apriori", "fpgrowth"):
        mined = mine(from_lists(lists), algorithm=algorithm, **settings)
        assert counts_of(mined.path, mined.rows) == itemsets
        assert set(rules_of(mined)) == rules and mined.metrics["n_rules"] == len(
            mined.rules
        ) == len(rules)
        curve = {stop: tuple(totals) for stop, *totals in zip(*mined.curves(), strict=True)}
        assert curve.get(settings["min_support"], (len(itemsets), len(rules))) == (
            len(itemsets),
            len(rules),
        )


@pytest.mark.parametrize("limit", [30, 300, 3000])
@pytest.mark.parametrize(("count", "items"), [(500, 12), (17_000, 300)])
def test_a_result_cut_by_a_limit_is_complete_from_its_floor(count, items, limit):
    pick = random.Random(limit)
    weights = [1 / (rank + 1) for rank in range(items)]
    baskets = from_lists(map(str, pick.choices(range(items), weights, k=5)) for _ in range(count))
    cut = finish(apriori(baskets, 1, limit=limit))[0]
    whole = finish(fp_growth(baskets, cut.floor))[0]
    assert 1 < len(cut.counts) <= limit + 1
    for name in ("members", "subsets", "counts"):
        np.testing.assert_array_equal(getattr(cut, name), getattr(whole, name))


def test_groceries_as_in_r():
    baskets = from_reference("r/groceries.csv")
    runs = json.loads(reference("r/arules.json").read_text())["groceries"]["runs"]
    for run, answer in zip(runs, [(333, 15), (13_492, 413)], strict=True):
        mined = mine(baskets, run["support"], min_confidence=run["confidence"])
        assert (len(mined.rows), len(mined.rules)) == answer
        assert (mined.path.sizes[mined.rules.right] == 1).sum() == run["arules_rules"]
        for kind in ("closed", "maximal"):
            assert len(mined.path.rows(mined.count, kind)) == run[kind]
    assert compute(mine, baskets, 0.01).path is compute(mine, baskets, 0.02).path


def test_chess():
    baskets = from_reference("fimi/chess.dat")
    for run in json.loads(reference("fimi/expected.json").read_text())["chess"]["runs"]:
        mined = mine(baskets, run["support"])
        assert np.bincount(mined.path.sizes[mined.rows])[1:].tolist() == list(
            run["by_size"].values()
        )
    assert len(finish(fp_growth(baskets, 2557))[0].counts) - 1 == 8227
    assert mined.rules is None and mine(baskets, **mined.remedy()).rules
    with pytest.raises(TooManyError, match="100,000 itemsets") as refusal:
        mine(baskets, 0.1)
    assert mine(baskets, **refusal.value.changes).rules


def test_measures_as_in_mlxtend():
    baskets = from_long(BUILT_IN["baskets"].load().frame, "basket", "item")
    theirs = association_rules(
        fpgrowth(one_hot(baskets), 0.02505, use_colnames=True), min_threshold=0
    )
    theirs = {(row.antecedents, row.consequents): row for row in theirs.itertuples()}
    mined = mine(baskets, 0.02505, min_confidence=0)
    assert set(rules_of(mined)) == set(theirs) != set()
    for name in ("support", "confidence", "lift", "leverage", "conviction"):
        assert mined.rules.measures[name] == approx(
            [getattr(theirs[each], name) for each in rules_of(mined)]
        )


def test_thresholds_are_exact():
    assert len(mine(from_lists(["AB"] * 7 + ["C"] * 18), 0.28).rows) == 4
    assert len(mine(from_lists(["AB"] * 16 + ["A"] * 4), 0.1, min_confidence=0.8).rules) == 2
    third = np.array([10**6]), np.array([3 * 10**6])
    assert at_least(*third, 0.3333333333333333) and not at_least(*third, 0.33333333333333337)


@pytest.mark.parametrize("size", [14, 30])
def test_one_long_basket_stops_and_offers_a_length(size):
    baskets = from_lists([map(str, range(size))])
    try:
        changes = mine(baskets, 1).refusal().changes
    except TooManyError as error:
        changes = error.changes
    assert (
        changes == {"max_length": 3}
        and 0 < len(mine(baskets, 1, **changes).rules) <= mining.MOST_RULES
    )


def test_tea_and_coffee_is_misleading():
    rules = mine(from_lists(["TC"] * 15 + ["T"] * 5 + ["C"] * 65 + [""] * 15), 0.1).rules
    assert rules.sides(0) == (["T"], ["C"]) and misleading(rules).tolist() == [True]
    assert (rules.measures["confidence"][0], rules.measures["lift"][0]) == (0.75, 0.9375)


def test_recommending():
    rules = mine(FIVE, 0.4).rules
    advice = recommend(rules, ["bread", "cheese"])
    confidences = [(item, rules.measures["confidence"][rule]) for item, rule in advice.items()]
    assert confidences == [("apples", 1), ("eggs", 0.5)]
    assert rules.sides(advice["eggs"])[0] == ["bread"] and not recommend(
        rules, ["dates", "unknown"]
    )


def test_a_subset_is_mined_as_if_it_were_all():
    frame = BUILT_IN["baskets"].load().frame
    some = frame[frame["household"] < 300]
    part = from_long(frame, "basket", "item").subset(some["basket"])
    assert part.key == from_long(some, "basket", "item").key
    assert mine(part, **suggest(part)).rules


def test_bits_are_counted_without_numpy_2(monkeypatch):
    words = np.random.default_rng(0).integers(2**64, size=(5, 9), dtype=np.uint64)
    known = [sum(word.bit_count() for word in row) for row in words.tolist()]
    assert count_bits(words).tolist() == known
    monkeypatch.delattr(np, "bitwise_count")
    assert count_bits(words).tolist() == known
