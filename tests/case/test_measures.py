from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from algorithms.case.choices import skewed_columns
from algorithms.case.contrast import contrast, item_shares
from algorithms.case.ranking import Tuned, judge, lift, stages_up_to, tune
from algorithms.prediction.search import Search
from algorithms.rules import from_lists
from algorithms.work import finish
from ui.case.contest import Contest
from ui.case.figures.predict import winner_sentence
from ui.labs.boosting.algorithms import ALGORITHMS


def test_auc_and_lift_by_hand():
    y, scores = np.array([1, 0, 1, 0, 0, 0, 0, 1, 0, 0]), np.arange(10.0)[::-1]
    judged = judge(y, scores)
    assert judged[0] == approx((7 + 6 + 2) / 21)
    assert [lift(judged, top) for top in (0.1, 0.3, 1)] == approx([10 / 3, (2 / 3) / 0.3, 1])


def test_equal_scores_rank_no_one():
    judged = judge(np.array([1, 1, 0, 0, 0]), np.ones(5))
    assert (judged[0], lift(judged, 0.2)) == approx((0.5, 1))


def test_tuning_matches_a_grid_search():
    random = np.random.default_rng(0)
    X = random.normal(size=(240, 3))
    y = (X[:, 0] + X[:, 1] ** 2 + random.normal(size=240) > 2).astype(int)
    folds = [(X[a], y[a], X[b], y[b]) for a, b in StratifiedKFold(3).split(X, y)]
    rates = {"learning_rate": (0.3, 1.0)}
    ours = tune(ALGORITHMS["samme"].fit, "n_estimators", folds, {"n_estimators": 6}, rates)
    model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), random_state=0)
    grid = rates | {"n_estimators": stages_up_to(6)}
    theirs = GridSearchCV(model, grid, scoring="roc_auc", cv=3).fit(X, y)
    assert ours.search.means.ravel() == approx(theirs.cv_results_["mean_test_score"])
    assert ours.params == theirs.best_params_


def test_only_a_rule_that_differs_sets_a_segment_apart():
    shared = [["tea", "milk"]] * 40 + [["tea"]] * 10 + [["salt"]] * 50
    first = shared + [["beer", "nuts"]] * 45 + [["beer"]] * 5
    second = shared + [["beer", "nuts"]] * 5 + [["beer"]] * 45
    baskets, segments = from_lists(first + second + [["tea"]]), np.repeat([0, 1, 2], [150, 150, 1])
    found = finish(contrast(baskets, segments, 3, 0, 0.01, 0.5))
    (rule,) = found.apart
    assert len(found.rules) == 4
    assert found.rules.sides(rule) == (["beer"], ["nuts"])
    assert (found.both[rule].tolist(), found.left[rule].tolist()) == ([45, 5, 0], [50, 50, 0])
    assert found.elsewhere[rule] == approx(0.1)
    assert finish(contrast(baskets, segments, 3, 2, 0.01, 0.5)) is None
    here, elsewhere = (
        each[0, baskets.places["nuts"]] for each in item_shares(baskets, segments, 3)
    )
    assert (here, elsewhere) == approx((45 / 150, 5 / 151))


def test_only_skewed_columns_amounts_get_a_logarithm():
    tail = np.random.default_rng(0).lognormal(size=300)
    columns = {"amount": tail, "share": tail / tail.max(), "signed": tail - 1, "even": range(300)}
    assert skewed_columns(pd.DataFrame(columns)) == ("amount",)


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        ([0.8, 0.85, 0.9], [0.78, 0.79, 0.8], "AdaBoost wins by 0.060"),
        ([0.84, 0.85, 0.86], [0.76, 0.81, 0.86], "No clear winner: AdaBoost leads by 0.040"),
        ([0.5, 0.54, 0.61], [0.4, 0.4, 0.4], "Neither model clearly beats"),
        # The lead equals the spread, though not in floating point.
        ([0.7, 0.8, 0.9], [0.7, 0.7, 0.7], "No clear winner"),
    ],
)
def test_a_winner_leads_by_more_than_the_larger_spread(first, second, said):
    areas = {"samme": first, "mlp": second}
    contest = Contest(SimpleNamespace(settings={"folds": 3}))
    vars(contest)["tuned"] = {
        name: Tuned(Search({}, np.array(each)), {}, np.c_[each]) for name, each in areas.items()
    }
    assert winner_sentence(contest).startswith(said)
