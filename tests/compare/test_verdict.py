"""The winner rule, on generated contests whose truth is known."""

import json

import numpy as np
import pytest

from algorithms.compare.verdict import Verdict
from tests.lab import Lab

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def contests(gap, count=300):
    """Five folds of true accuracies p + gap and p, with the noise of counting so many rows."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        rows, p = rng.integers(100, 500), rng.uniform(0.6, 0.8)
        yield {name: rng.binomial(rows, q, 5) / rows for name, q in [("a", p + gap), ("b", p)]}


def test_equal_models_seldom_have_a_winner():
    assert np.mean([Verdict(each).winner is not None for each in contests(0)]) < 0.12


def test_a_clearly_better_model_wins_and_a_worse_one_never_does():
    assert {Verdict(each).winner for each in contests(0.17)} == {"a"}
    assert "b" not in {Verdict(each).winner for each in contests(0.04)}


@pytest.mark.parametrize("bad", [np.nan, -np.inf, -1e200, -1e6, -40])
def test_a_broken_model_does_not_hide_the_winner(bad):
    for index, scores in enumerate(contests(0.17, 30)):
        broken = np.roll([bad, 0.1, 0.2, 0.1, 0.3], index)
        verdict = Verdict({"c": broken} | scores)
        assert (verdict.winner, verdict.ranking) == ("a", ["a", "b", "c"])


def test_a_diverged_model_loses_whatever_it_scores():
    for scores in contests(0.17, 30):
        assert Verdict(scores, ["a"]).winner == "b"
        assert Verdict(scores, ["a", "b"]).winner is None
    assert Verdict({"a": np.full(3, np.nan), "b": np.full(3, np.nan)}).winner is None


@pytest.mark.parametrize(
    "diverging",
    [
        "mlp&b.solver=sgd&b.learning_rate=3&b.epochs=60",  # overflows
        "mlp&b.solver=sgd&b.learning_rate=3&b.epochs=2",
        "gbdt&b.learning_rate=2.5&b.n_estimators=10",
    ],
)
def test_the_page_calls_it_diverged(diverging):
    lab = Lab(f"compare?dataset=boston&folds=2&a.algorithm=gbdt&b.algorithm={diverging}")
    (board,), results = lab.frames("compared"), lab.results()
    assert (results["winner"], results["diverged"]) == ("a", ["b"])
    assert "diverged, so it loses" in board["sentence"] and len(board["sentence"]) < 300
    assert board["numbers"][1][1] == board["tables"][0]["rows"][1][2] == "Diverged"
    folds = json.loads(lab.boards()["compared"]["figures"][2])
    assert (
        len(folds["data"][1]["error_y"]["array"]) == 2 > max(folds["data"][1]["error_y"]["array"])
    )
