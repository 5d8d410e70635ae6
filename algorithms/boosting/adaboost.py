"""AdaBoost: fit a learner to weighted rows, give it a vote weight α, and reweight the rows.

SAMME, SAMME.R and AdaBoost.R2 are three rules for the same loop.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, ClassVar

import numpy as np

from algorithms.boosting.ensemble import Ensemble, Median, bytes_of, inputs, recode, softmax
from algorithms.boosting.learners import TIE, classifier, regressor
from algorithms.boosting.trees import check_memory, check_size, grows_trees, tree_options
from algorithms.params import Settings
from algorithms.prediction.imbalance import class_weights
from algorithms.text import N_, Phrase, UserError
from algorithms.work import Array, Work

EPS = np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class Round:
    learner: Any
    weights: Array  # the rows' weights that it learned from
    losses: Array  # each row's, from 0 to 1; for classes, whether it is wrong
    error: float
    alpha: float  # α, the weight of its vote
    updated: Array | None  # the rows' next weights before normalising; None ends the boosting


def boost(learn: Callable, judge: Callable[..., Round], weights: Array) -> Iterator[Round]:
    while True:
        weights = np.maximum(weights, EPS)
        result = judge(learn(weights), weights)
        yield result
        if result.updated is None:
            return
        weights = result.updated / result.updated.sum()


def mistakes(learner: Any, weights: Array, X: Array, y: Array) -> tuple[Array, float]:
    wrong = learner.predict(X, lambda chances: chances.argmax(axis=1)) != y
    return wrong, (wrong * weights).sum() / weights.sum()


def samme(learner: Any, weights: Array, X: Array, y: Array, rate: float, count: int) -> Round:
    """With two classes, this is the original AdaBoost with every α doubled."""
    wrong, error = mistakes(learner, weights, X, y)
    if not 0 < error < 1 - 1 / count:
        return Round(learner, weights, wrong, error, float(error == 0), None)
    alpha = rate * (np.log((1 - error) / error) + np.log(count - 1))
    # Through the logarithm, as in scikit-learn, so that ties are rounded the same way.
    return Round(learner, weights, wrong, error, alpha, np.exp(np.log(weights) + alpha * wrong))


def real_votes(chances: Array) -> Array:
    """SAMME.R's vote for each class: (K - 1) (ln p - the mean of ln p)."""
    logs = np.log(np.maximum(chances, EPS))
    return (chances.shape[-1] - 1) * (logs - logs.mean(axis=-1, keepdims=True))


def samme_r(learner: Any, weights: Array, X: Array, y: Array, rate: float, count: int) -> Round:
    wrong, error = mistakes(learner, weights, X, y)
    own_votes = learner.predict(X, real_votes)[np.arange(len(y)), y]
    updated = weights * np.exp(-rate * own_votes / (count - 1))
    return Round(learner, weights, wrong, error, 1.0, updated if error else None)


def r2(learner: Any, weights: Array, X: Array, y: Array, rate: float, loss: str) -> Round:
    losses = np.abs(learner.predict(X) - y)
    losses /= losses.max() or 1
    if loss != "linear":
        losses = losses**2 if loss == "square" else 1 - np.exp(-losses)
    error = (weights * losses).sum()
    if not 0 < error < 0.5:
        return Round(learner, weights, losses, error, float(error == 0), None)
    beta = error / (1 - error)
    updated = weights * beta ** ((1 - losses) * rate)
    return Round(learner, weights, losses, error, rate * np.log(1 / beta), updated)


class SammeR(Ensemble):
    calibrated: ClassVar[bool] = False

    def vote(self, alpha: Any, values: Array) -> Array:
        return real_votes(values)

    def finish(self, totals: Array, stage: int) -> Array:
        return softmax(totals / (stage * (len(self.seen) - 1)))


class Samme(Ensemble):
    """Each learner gives its whole α to one class."""

    calibrated: ClassVar[bool] = False

    def vote(self, alpha: Any, values: Array) -> Array:
        return alpha * (values.argmax(axis=-1)[..., None] == np.arange(values.shape[-1]))

    def finish(self, totals: Array, stage: int) -> Array:
        count = len(self.seen)
        return softmax(totals * (count / (count - 1) ** 2 / self.alphas[:stage].sum()))

    def support(self, X: Array, stage: int) -> Array:
        return self.widen(next(self.totals(X, [stage])) / self.alphas[:stage].sum())


MODELS = {"samme": Samme, "samme-r": SammeR, "r2": Median}


def options_of(params: Settings) -> dict[str, Any] | None:
    return tree_options(params) if grows_trees(params) else None


def judge_of(name: str, X: Array, y: Array, params: Settings) -> Callable[..., Round]:
    given = {"X": X, "y": y, "rate": params["learning_rate"]}
    if name == "r2":
        return partial(r2, **given, loss=params["loss"])
    rule = samme if name == "samme" else samme_r
    return partial(rule, **given, count=int(y.max()) + 1)


def first_weights(y: np.ndarray, class_weight: str) -> np.ndarray:
    weights = np.ones(len(y)) if class_weight == "none" else class_weights(y, class_weight)[y]
    return np.asarray(weights / weights.sum())


def fit(
    name: str, X: Array, y: Array, n_classes: int, start: Ensemble | None = None, **params: Any
) -> Work[Ensemble]:
    """`start` is the same model with fewer rounds, which are not fitted again."""
    check_size(X, n_classes)
    rounds, tree = params["n_estimators"], options_of(params)
    (seen, y), X = recode(y, n_classes), inputs(X, tree is None)
    rng = np.random.RandomState(params["seed"])
    weights = first_weights(y, params.get("class_weight", "none"))
    kept: list[tuple[Any, float, float]] = []
    if start and start.errors is not None:
        kept = list(zip(start.learners, start.alphas, start.errors, strict=True))
        weights = start.state[0]
        rng.set_state(start.state[1])
    learn = (classifier if n_classes else regressor)(X, y, tree, rng)
    held = sum(bytes_of(learner) for learner, _alpha, _error in kept)
    yield len(kept) / rounds
    for last in islice(boost(learn, judge_of(name, X, y, params), weights), rounds - len(kept)):
        if not kept:
            check_first(last, len(seen))
            check_memory(bytes_of(last.learner) * rounds * (last.updated is not None))
        check_memory(held := held + bytes_of(last.learner))
        if last.alpha or not kept:
            kept.append((last.learner, last.alpha, last.error))
        yield len(kept) / rounds
    learners, alphas, errors = zip(*kept, strict=True)
    going = last.updated
    return MODELS[name](
        n_classes=n_classes,
        stages=len(kept),
        notes=(why_stopped(last, len(kept), n_classes),) if going is None else (),
        seen=seen,
        learners=learners,
        alphas=np.array(alphas),
        errors=np.array(errors),
        state=None if going is None else (going / going.sum(), rng.get_state()),
    )


def check_first(first: Round, count: int) -> None:
    if count and first.error > 1 - 1 / count - TIE:
        raise UserError(
            N_(
                "The first learner is no better than chance: its error is {error:.0%}, so there is nothing to boost. "
                "Under “More settings”, try a tree of depth 2 or more.",
                error=first.error,
            )
        )


def why_stopped(last: Round, rounds: int, n_classes: int) -> Phrase:
    if not last.error:
        return N_(
            "Boosting stopped after round {rounds}: that learner makes no mistake on the training rows, "
            "so there is nothing left to reweight.",
            rounds=rounds,
        )
    if n_classes:
        return N_(
            "Boosting stopped after round {rounds}: the next learner was no better than chance. "
            "A lower learning rate or a deeper tree may go further.",
            rounds=rounds,
        )
    return N_(
        "Boosting stopped after round {rounds}: the weighted loss reached 0.5. "
        "A lower learning rate or a deeper tree may go further.",
        rounds=rounds,
    )


def rounds_of(name: str, model: Ensemble, X: Array, y: Array, params: Settings) -> Iterator[Round]:
    """The model's rounds, with their row weights recomputed from the fitted learners."""
    learners, weights = iter(model.learners), first_weights(y, params.get("class_weight", "none"))
    judge = judge_of(name, model.inputs(X), recode(y, model.n_classes)[1], params)
    return islice(boost(lambda __: next(learners), judge, weights), model.stages)
