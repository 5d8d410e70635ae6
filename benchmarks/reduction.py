"""Fit times beside scikit-learn's, on one thread: python -m benchmarks.reduction

With the argument `tsne`, it times t-SNE's first picture in the browser instead.
"""

import sys
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.datasets import make_swiss_roll
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from threadpoolctl import threadpool_limits

from algorithms.reduction import kernel_pca, lda, pca
from algorithms.sampling import sample_rows
from algorithms.work import finish
from benchmarks.browser import WINDOW, chromium, serving, visit
from benchmarks.moves import FOLLOW_LINK
from benchmarks.timing import median_seconds


def least_ms(run: Callable[[], object], repeat: int = 3) -> float:
    return 1000 * min(timeit.repeat(run, number=1, repeat=repeat))


def report(task: str, ours: float, theirs: dict[str, float]) -> None:
    fastest = min(theirs, key=theirs.__getitem__)
    best = theirs[fastest]
    print(f"| {task} | {ours:.0f} | {best:.0f} ({fastest}) | {ours / best:.2f} |", flush=True)


def main() -> None:
    print("| fit | MLScope, ms | scikit-learn's fastest, ms | ratio |")
    print("| --- " * 4 + "|")
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100_000, 100)) @ (rng.normal(size=(100, 100)) + 20 * np.eye(100))
    # scikit-learn finds only two components, which favours its partial solvers.
    theirs = {
        solver: least_ms(partial(PCA(2, svd_solver=solver).fit, X), repeat)
        for solver, repeat in {
            "covariance_eigh": 9,
            "randomized": 1,
            "arpack": 1,
            "full": 1,
        }.items()
    }
    report("PCA, 100,000 x 100", least_ms(lambda: finish(pca.fit(X)), 9), theirs)
    y = np.digitize(X[:, 0] + X[:, 1], [-20, 0, 20])
    theirs = {
        solver: least_ms(partial(LinearDiscriminantAnalysis(solver=solver).fit, X, y), 1)
        for solver in ("svd", "eigen")
    }
    report("LDA, 100,000 x 100", least_ms(lambda: finish(lda.fit(X, y))), theirs)
    X[:, 1], X[:, 2] = X[:, 0], 0
    theirs = {"covariance_eigh": least_ms(partial(PCA(2, svd_solver="covariance_eigh").fit, X), 9)}
    task = "PCA, the same with a constant and a duplicate column"
    report(task, least_ms(lambda: finish(pca.fit(X)), 9), theirs)
    roll = make_swiss_roll(15_000, random_state=0)[0]
    sample = roll[sample_rows(len(roll), kernel_pca.FITTED_ROWS)]
    settings = {"kernel": "rbf", "gamma": kernel_pca.suggested_gamma(roll, "rbf")}
    theirs = {
        solver: least_ms(partial(KernelPCA(20, eigen_solver=solver, **settings).fit, sample), 1)
        for solver in ("dense", "arpack", "randomized")
    }
    ours = least_ms(lambda: finish(kernel_pca.fit(roll)), 1)
    report("Kernel PCA, a sample of 2,000 of 15,000 rows", ours, theirs)


def first_map() -> None:
    """From choosing t-SNE on digits, on a new server, until its map is drawn."""
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport=WINDOW)
        visit(page, f"{server.url}/reduction?dataset=digits")
        page.wait_for_timeout(2000)  # for the first worker to start
        page.evaluate(FOLLOW_LINK, "?dataset=digits&algorithm=tsne")
        drawn = (
            "document.querySelector('.st-key-overview .gtitle')?.textContent.startsWith('The map')"
        )
        seconds = median_seconds(lambda: page.wait_for_function(drawn))[0]
        print(f"t-SNE on digits: the first picture after {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    with threadpool_limits(1):
        first_map() if sys.argv[1:] == ["tsne"] else main()
