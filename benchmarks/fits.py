"""Our fits beside a library's, on one thread: python -m benchmarks.fits [REGEX]

It also times the explanations, and t-SNE's first picture. REGEX picks cases by their titles.
"""

import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from timeit import timeit
from typing import Any

import numpy as np
import pandas as pd
from mlxtend import frequent_patterns
from scipy.cluster.hierarchy import linkage
from sklearn import cluster, decomposition, ensemble
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from algorithms.clustering import agnes, dbscan, hdbscan, kmeans
from algorithms.network import mlp
from algorithms.reduction import kernel_pca, lda, pca
from algorithms.rules import TooManyError, mine
from algorithms.rules.apriori import apriori
from algorithms.rules.fpgrowth import fp_growth
from algorithms.rules.itemsets import min_count
from algorithms.work import Array, finish
from benchmarks.browser import WINDOW, chromium, serving, visit
from datasets import Recipe, from_table, prepare, read_table
from datasets.baskets import read_baskets
from ui.labs.boosting.algorithms import ALGORITHMS
from ui.page.navigation import labs
from ui.prediction.explain import scene as explain
from ui.prediction.figures.calibration import calibration_board
from ui.runtime.workers import warm_up

Fit = Callable[[Array, Array], Any]
Row = tuple[str, float, float | None]  # what was timed, our seconds, and the library's
NETWORK = {"hidden_layer_sizes": (32,), "activation": "tanh", "batch_size": 32}
EXPLANATIONS: dict[str, Callable[[Any], object]] = {
    "importance": explain.importance_of,
    "dependence": lambda scene: explain.dependence_of(scene, "x0"),
    "one row": lambda scene: explain.contributions_of(scene, 0, {}),
    "calibration": calibration_board,
    "threshold from costs": explain.mistakes_of,
}


def seconds(work: Callable[..., object], *args: Any) -> float:
    """The shortest of up to five runs, or of as many as begin within a second."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        times.append(timeit(lambda: finish(work(*args)), number=1))
    return min(times)


def race(rows: int, columns: int, ours: Fit, theirs: Fit) -> Iterator[Row]:
    X, y = make_classification(rows, columns, n_informative=columns, n_redundant=0, random_state=0)
    yield f"{rows:,} x {columns}", seconds(ours, X, y), seconds(theirs, X, y)


def shop_file(baskets: int, items: int) -> bytes:
    """About ten items a line, a few common and most rare. Every other item brings its neighbour."""
    random = np.random.default_rng(0)
    weights = 1 / (np.arange(items) + 10)
    ends = np.cumsum(random.poisson(6, baskets) + 1)
    drawn = random.choice(items, ends[-1], p=weights / weights.sum())
    lines = (
        ",".join(f"p{item}" for item in [*each, *each[::2] ^ 1])
        for each in np.split(drawn, ends[:-1])
    )
    return "\n".join(lines).encode()


def mining(count: int, items: int, support: float) -> Iterator[Row]:
    baskets = read_baskets(shop_file(count, items), "shop.csv").baskets
    size = f"{count:,} x {items}"
    table, floor = pd.DataFrame(baskets.holds.toarray().astype(bool)), min_count(support, count)
    miners: dict[str, Any] = {
        # Without low_memory, mlxtend's Apriori needs several GB.
        "Apriori": (apriori, partial(frequent_patterns.apriori, low_memory=True)),
        "FP-growth": (fp_growth, frequent_patterns.fpgrowth),
    }
    for name, (ours, theirs) in miners.items():
        yield f"{size}, {name}", seconds(ours, baskets, floor), seconds(theirs, table, support)

    def lowest_support() -> None:
        with suppress(TooManyError):
            mine(baskets, 1e-9)

    yield f"{size}, stopping at the limit", seconds(lowest_support), None


def explanations(rows: int, numbers: int) -> Iterator[Row]:
    """Each explanation with its slowest model, on columns of numbers and two categories."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, numbers))).add_prefix("x")
    frame = frame.assign(two=rng.choice([*"ab"], rows), three=rng.choice([*"abc"], rows))
    signal = frame.x0 + frame.x1 * frame.x2 + 2 * (frame.two == "a") + rng.normal(size=rows)
    frame = frame.assign(label=np.where(signal > 1.5, "yes", "no"))
    dataset = from_table(read_table(frame.to_csv(index=False).encode(), "table.csv"))
    data = prepare(dataset, Recipe.of(dataset, task="classes", target="label"))
    slowest = dict.fromkeys(EXPLANATIONS, (0.0, ""))
    warm_up()
    for lab in (labs()[name] for name in ("models", "boosting", "network")):
        for model in lab.offered(data):
            scene = lab.fit(data, lab.with_defaults(data, {"algorithm": model}))
            scene.headline()  # as on the page, where the scores come first
            for name, explanation in EXPLANATIONS.items():
                taken = timeit(partial(explanation, scene), number=1)  # a repeat would be cached
                slowest[name] = max(slowest[name], (taken, model))
    for name, (taken, model) in slowest.items():
        yield f"{rows:,} x {numbers + 2}, {name} ({model})", taken, None


def first_map() -> Iterator[Row]:
    """From choosing t-SNE on a new server, until its map is drawn."""
    choose = """history.pushState(null, '', '?dataset=digits&algorithm=tsne');
        dispatchEvent(new PopStateEvent('popstate'))"""
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport=WINDOW)
        visit(page, f"{server.url}/reduction?dataset=digits")
        page.wait_for_timeout(2000)  # for the first worker to start
        page.evaluate(choose)
        drawn = (
            "document.querySelector('.st-key-overview .gtitle')?.textContent.startsWith('The map')"
        )
        yield "digits", timeit(lambda: page.wait_for_function(drawn), number=1), None


# A generator does nothing until it is read, so only the chosen cases run.
CASES = {
    "AdaBoost, 50 stumps": race(
        20_000,
        10,
        lambda X, y: ALGORITHMS["samme"].fit(X, y, 2, n_estimators=50),
        ensemble.AdaBoostClassifier().fit,
    ),
    "Network, 50 epochs": race(
        2000,
        64,
        lambda X, y: mlp.fit(X, y, 2, 50, learning_rate=0.001, **NETWORK),
        MLPClassifier(max_iter=50, n_iter_no_change=50, **NETWORK).fit,
    ),
    "K-Means": race(20_000, 8, lambda X, y: kmeans.fit(X, 6), cluster.KMeans(6, n_init=10).fit),
    "DBSCAN": race(100_000, 2, lambda X, y: dbscan.fit(X, 0.05), cluster.DBSCAN(0.05).fit),
    "HDBSCAN": race(
        20_000, 5, lambda X, y: hdbscan.fit(X, 50), cluster.HDBSCAN(50, 5, copy=True).fit
    ),
    "Ward": race(15_000, 3, lambda X, y: agnes.fit(X, k=6), lambda X, y: linkage(X, "ward")),
    "PCA": race(100_000, 100, pca.fit, decomposition.PCA(2, svd_solver="covariance_eigh").fit),
    "LDA": race(100_000, 100, lda.fit, LinearDiscriminantAnalysis(solver="eigen").fit),
    "Kernel PCA": race(
        2000,
        3,
        partial(kernel_pca.fit, gamma=0.3, steady=False),
        decomposition.KernelPCA(20, kernel="rbf", gamma=0.3, eigen_solver="arpack").fit,
    ),
    "Itemsets": mining(10_000, 400, 0.003),
    "Explanations, small": explanations(891, 5),
    "Explanations, large": explanations(50_000, 18),
    "t-SNE's first picture": first_map(),
}


def main(pattern: str = "") -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    print("| case | data | MLScope, ms | library, ms | speed-up |\n" + "| --- " * 5 + "|")
    for title, rows in CASES.items():
        for data, ours, theirs in rows if re.search(pattern, title, re.IGNORECASE) else ():
            beside = f"{1000 * theirs:,.0f} | {theirs / ours:.1f}" if theirs else "|"
            print(f"| {title} | {data} | {1000 * ours:,.0f} | {beside} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
