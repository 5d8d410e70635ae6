from itertools import combinations

import pytest

from tests.compare.test_page import board, compare, send
from tests.lab import Lab

BASKETS = [set(line) for line in ["abc", "ab", "acd", "bcd", "abcd", "ad", "bc", "abd"]]
FILE = "\n".join(",".join(sorted(each)) for each in BASKETS).encode()


def by_hand(support, confidence, longest=4):
    def count(items):
        return sum(set(items) <= basket for basket in BASKETS)

    return {
        (", ".join(left), ", ".join(item for item in whole if item not in left))
        for size in range(2, longest + 1)
        for whole in combinations("abcd", size)
        for part in range(1, size)
        for left in combinations(whole, part)
        if count(whole) >= support * len(BASKETS) and count(whole) >= confidence * count(left)
    }


def pairs(frame):
    return set(zip(frame["antecedent"], frame["consequent"], strict=True))


def test_disputes_and_the_script_agree_with_brute_force(tmp_path):
    lab = compare(
        "dataset=upload&form=lines",
        "apriori&min_support=0.25&min_confidence=0.625",
        "fpgrowth&min_support=0.125&min_confidence=0.5",
        "apriori&min_support=0.375&min_confidence=0.5&max_length=2",
    ).upload(FILE)
    (tmp_path / "table.csv").write_bytes(FILE)
    expected = {"a": by_hand(0.25, 0.625), "b": by_hand(0.125, 0.5), "c": by_hand(0.375, 0.5, 2)}
    rows, found = lab.build().rows(), lab.run_script(tmp_path)
    for letter, rules in expected.items():
        assert pairs(rows[rows[f"{letter}.listed"]]) == rules == pairs(found["rules"][letter])
    disputed = set.union(*expected.values()) - set.intersection(*expected.values())
    shown = lab.app.dataframe[0].value
    assert pairs(rows[rows["disagree"]]) == disputed == pairs(shown)
    assert f"disagree on {len(disputed)} of {len(rows)} rules" in board(lab)["sentence"]
    assert found["metrics"] == lab.results()["metrics"]
    lab.check_figures()


@pytest.mark.parametrize(
    "data", ["dataset=five-baskets&typed=x,y%0Ax,y,z%0Ay,z&exclude=z", "dataset=iris&bins=4"]
)
def test_the_rules_lab_sends_its_setting_and_its_baskets(data):
    lab = Lab(f"rules?{data}&algorithm=fpgrowth&min_support=0.1&min_confidence=0.7")
    own = lab.results()["metrics"]
    assert send(lab)["a.algorithm"] == "fpgrowth"
    assert (lab.results()["metrics"]["a"], lab.messages) == (own, "")
    params = send(lab.go("rules").set(min_confidence=0.9))
    assert (params["a.min_confidence"], params["c.min_confidence"]) == (0.7, 0.9)


def test_no_rules_at_all():
    lab = compare("dataset=five-baskets", "apriori&min_support=1", "fpgrowth&min_support=1")
    assert board(lab)["sentence"].startswith("None of them finds a rule")
    assert lab.build().rows().empty


def test_a_gap_in_rules_is_not_put_down_to_the_algorithms():
    for second, told in (("fpgrowth", True), ("apriori", False)):
        lab = compare(
            "dataset=five-baskets", "apriori&min_support=0.4", f"{second}&min_support=0.6"
        )
        assert ("both algorithms list the same rules" in board(lab)["sentence"]) == told
