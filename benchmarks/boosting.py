"""Fitting and tuning, beside scikit-learn: python -m benchmarks.boosting"""

from typing import Any

import numpy as np
from sklearn.datasets import make_classification, make_moons
from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_limits

from algorithms.prediction.search import grid_search
from algorithms.work import Array, finish
from benchmarks.timing import median_seconds
from datasets import BUILT_IN, Recipe, prepare
from ui.labs.boosting.algorithms import ALGORITHMS


def report(title: str, usual: float, ours: float, gap: float) -> None:
    print(f"| {title} | {usual * 1e3:,.0f} | {ours * 1e3:,.0f} | {usual / ours:.1f}x | {gap:.0e} |")


def stumps(X: Array, y: Array, rounds: int, repeats: int) -> None:
    library = AdaBoostClassifier(n_estimators=rounds, random_state=0)
    usual, __ = median_seconds(lambda: library.fit(X, y), repeats)
    ours, model = median_seconds(
        lambda: finish(ALGORITHMS["samme"].fit(X, y, 2, n_estimators=rounds)), 5
    )
    gap = np.abs(model.output(X) - library.predict_proba(X)).max()
    report(f"{rounds} stumps, {len(X):,} x {X.shape[1]}", usual, ours, gap)


def boston_grid() -> None:
    boston = BUILT_IN["boston"].load()
    features = tuple(boston.frame.columns.drop("MEDV"))
    data = prepare(boston, Recipe.of(boston, features=features, scale="none", task="numbers"))
    assert data.y is not None
    X, y = data.X[data.train], data.y[data.train]
    grid: Any = {"learning_rate": [0.5, 0.6, 0.7, 0.8, 0.9], "n_estimators": [50, 60, 70, 80]}
    library = GridSearchCV(AdaBoostRegressor(random_state=0), grid, cv=3, refit=False)
    usual, __ = median_seconds(lambda: library.fit(X, y), 1)
    ours, search = median_seconds(
        lambda: finish(
            grid_search(ALGORITHMS["r2"].fit, "n_estimators", data.folds, 3, 0, {}, grid)
        ),
        1,
    )
    gap = np.abs(search.means.ravel() - library.cv_results_["mean_test_score"]).max()
    report("Boston grid, 4 x 5, 3 folds", usual, ours, gap)


def main() -> None:
    print("| case | scikit-learn, ms | MLScope, ms | speed-up | largest difference |")
    print("| --- " * 5 + "|")
    with threadpool_limits(1):
        X, y = make_moons(1000, noise=0.3, random_state=0)
        stumps(X, y, rounds=200, repeats=5)
        X, y = make_classification(20_000, 10, n_informative=6, random_state=0)
        stumps(X, y, rounds=50, repeats=1)
        boston_grid()


if __name__ == "__main__":
    main()
