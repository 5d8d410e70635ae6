"""The suggestion to take a logarithm, on families of columns whose answer is known."""

import numpy as np
import pandas as pd
import pytest

from datasets.preparation.skew import needs_log
from tests.lab import Lab
from tests.reference import reference

SKEWED = {
    "spending": lambda r, n: r.lognormal(r.uniform(3, 9), r.uniform(1, 2), n),
    "incomes": lambda r, n: 1000 * (1 + r.pareto(r.uniform(0.8, 1.5), n)),
    "counts": lambda r, n: r.poisson(r.lognormal(2, 1.4, n)),
    "many zeros": lambda r, n: r.lognormal(5, 1.2, n) * (r.random(n) < 0.5),
    "with gaps": lambda r, n: np.where(r.random(n) < 0.2, np.nan, r.lognormal(4, 1.4, n)),
}
FINE = {
    "normal": lambda r, n: r.normal(100, 15, n),
    "uniform": lambda r, n: r.uniform(0, 1e4, n),
    "mildly skewed": lambda r, n: r.gamma(5, 20, n),
    "skewed to the left": lambda r, n: 1e5 - r.lognormal(4, 1, n),
    "rare flag": lambda r, n: r.random(n) < 0.03,
    "few codes": lambda r, n: r.choice([1, 2, 3, 99], n, p=[0.6, 0.3, 0.07, 0.03]),
    "postcodes": lambda r, n: r.integers(0, 99, n) + np.where(r.random(n) < 0.05, 94000, 10000),
    "shares": lambda r, n: r.beta(0.3, 8, n),
    "one outlier": lambda r, n: np.r_[r.normal(50, 10, n - 1).clip(1), 9999],
    "a marker": lambda r, n: np.r_[r.normal(50, 10, n - 3), [-200] * 3],
    "empty": lambda r, n: np.full(n, np.nan),
} | {f"log of {name}": lambda r, n, f=make: np.log1p(f(r, n)) for name, make in SKEWED.items()}


def share_suggested(make):
    cases = [make(np.random.default_rng(seed), n) for seed in range(20) for n in (200, 1000, 5000)]
    return np.mean([needs_log(pd.Series(case, dtype=float)) for case in cases])


@pytest.mark.parametrize("family", SKEWED)
def test_long_tails_are_found(family):
    assert share_suggested(SKEWED[family]) >= 0.95


@pytest.mark.parametrize("family", FINE)
def test_other_columns_are_left_alone(family):
    assert share_suggested(FINE[family]) == 0


def has_offer(lab):
    return any(button.key == "take_log" for button in lab.app.button)


def test_one_click_takes_the_logs_except_for_trees_or_a_hidden_control():
    assert not has_offer(Lab("boosting?dataset=households&n_estimators=2"))
    assert not has_offer(Lab("reduction?dataset=households&hide=log"))
    lab = Lab("reduction?dataset=households&log=recency_days")
    lab.control("take_log").click()
    assert lab.run().link["log"] == ["recency_days", "spend", "trips"] and not has_offer(lab)


def test_wholesale_spending_but_not_its_codes():
    content = reference("messy/wholesale_customers.csv").read_bytes()
    lab = Lab("clustering?dataset=upload&as_read=codes").upload(content)
    assert "6 columns are heavily skewed" in lab.notes
    lab.control("take_log").click()
    data = lab.run().build().data
    assert set(data.features) - set(data.recipe.log) == {"Channel", "Region"}
