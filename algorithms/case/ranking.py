"""Models judged by how they rank the rows: ROC AUC and lift, in cross-validation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import auc, roc_curve
from sklearn.pipeline import Pipeline, make_pipeline

from algorithms.params import Settings
from algorithms.prediction.family import Fit
from algorithms.prediction.search import Fold, Search
from algorithms.work import Array, Reuse, Work, afresh, part

SHARES = np.arange(101) / 100
TRIED_STAGES = 10


def judge(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """ROC AUC, then the share of the positives found in the top 0%, 1%, ... 100% of the rows.

    Rows with equal scores count as taken in random order.
    """
    # Sums of the same votes in another order differ by rounding, which must not break a tie.
    false, true, _thresholds = roc_curve(y, scores.round(12))
    taken = true * y.mean() + false * (1 - y.mean())
    return np.append(auc(false, true), np.interp(SHARES, taken, true))


def lift(judged: np.ndarray, share: float) -> float:
    """How many times more positives the top `share` of the rows holds than a random pick."""
    return float(np.interp(share, SHARES, judged[1:]) / share)


def segmenter(X: np.ndarray, n_components: int, k: int, seed: int) -> Pipeline:
    """PCA and then K-Means, as in chapters 2 and 3, fitted to these rows alone."""
    reducing = PCA(min(n_components, *X.shape), svd_solver="full")
    return make_pipeline(reducing, KMeans(min(k, len(X)), n_init=10, random_state=seed)).fit(X)


def with_segments(X: np.ndarray, fitted: Pipeline) -> np.ndarray:
    """X, then a 0/1 column for each segment."""
    return np.hstack([X, np.eye(fitted[-1].n_clusters)[fitted.predict(X)]])


@dataclass(frozen=True, eq=False)
class Tuned:
    search: Search  # scored by ROC AUC
    params: Settings  # the best settings
    judged: Array  # what `judge` gives for those settings, a row for each fold

    @property
    def auc(self) -> float:
        return float(self.judged[:, 0].mean())

    @property
    def spread(self) -> float:
        return float(self.judged[:, 0].std(ddof=1))

    def lift(self, share: float) -> float:
        return lift(self.judged.mean(axis=0), share)


def stages_up_to(last: int) -> list[int]:
    return sorted({-(-last * step // TRIED_STAGES) for step in range(1, TRIED_STAGES + 1)})


def tune(
    fit: Fit,
    path: str,
    folds: Sequence[Fold],
    params: Settings,
    tried: Mapping[str, Sequence[Any]],
    reuse: Reuse = afresh,
) -> Tuned:
    """Search the one setting in `tried`, and the `path` param up to its value in `params`."""
    ((name, values),), stages = tried.items(), stages_up_to(params[path])
    by_fold = [reuse(judge_path, fit, folds, {**params, name: each}, stages) for each in values]
    judged = np.array(by_fold).swapaxes(1, 2)
    search = Search({name: values, path: stages}, judged[..., 0])
    return Tuned(search, {**params, **search.settings(search.best)}, judged[search.best])


def judge_path(
    fit: Fit, folds: Sequence[Fold], params: Settings, stages: Sequence[int]
) -> Work[Array]:
    """`judge` for each fold and stage, from one fit for each fold. The shape is (folds, stages, 102)."""
    found = []
    for index, (X, y, X_valid, y_valid) in enumerate(folds):
        model = yield from part(fit(X, y, 2, **params), index, len(folds))
        outputs = model.outputs(X_valid, [model.reached(stage) for stage in stages])
        found.append([judge(y_valid, output[:, 1]) for output in outputs])
    return np.array(found)
