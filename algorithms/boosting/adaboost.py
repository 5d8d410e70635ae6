"""SAMME, SAMME.R and AdaBoost.R2: one loop, three rules."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from algorithms.boosting import loop, settings
from algorithms.boosting.ensemble import Ensemble, Median, Samme, SammeR, bytes_of, inputs, recode
from algorithms.boosting.learners import TIE, classifier, regressor
from algorithms.boosting.library import TIES, call_code, output_code
from algorithms.boosting.loop import Round, boost
from algorithms.params import SEED, Choice, Param, Settings, defaults_of
from algorithms.prediction.family import Algorithm
from algorithms.prediction.imbalance import CLASS_WEIGHT, class_weights
from algorithms.source import embed
from algorithms.text import N_, Phrase, UserError, _
from algorithms.work import Array, Work

LOSS = Choice(
    "loss",
    N_("Loss"),
    N_("How a row's miss counts, as a share of the largest. Square dwells on the worst rows."),
    "linear",
    {"linear": N_("Linear"), "square": N_("Square"), "exponential": N_("Exponential")},
)
MODELS = {"samme": Samme, "samme-r": SammeR, "r2": Median}


def options_of(params: Settings) -> dict[str, Any] | None:
    return settings.tree_options(params) if settings.grows_trees(params) else None


def judge_of(name: str, X: Array, y: Array, params: Settings) -> Callable[..., Round]:
    given = {"X": X, "y": y, "rate": params["learning_rate"]}
    if name == "r2":
        return partial(loop.r2, **given, loss=params["loss"])
    rule = loop.samme if name == "samme" else loop.samme_r
    return partial(rule, **given, count=int(y.max()) + 1)


def first_weights(y: np.ndarray, class_weight: str) -> np.ndarray:
    weights = np.ones(len(y)) if class_weight == "none" else class_weights(y, class_weight)[y]
    return np.asarray(weights / weights.sum())


def fit(
    name: str, X: Array, y: Array, n_classes: int, start: Ensemble | None = None, **given: Any
) -> Work[Ensemble]:
    """`start` is the same model with fewer rounds, which are not fitted again."""
    settings.check_size(X, n_classes)
    params = defaults_of(params_of(name)) | given
    rounds, tree = params["n_estimators"], options_of(params)
    (seen, y), X = recode(y, n_classes), inputs(X, tree is None)
    rng = np.random.RandomState(params["seed"])
    weights = first_weights(y, params.get("class_weight", "none"))
    kept: list[tuple[Any, float, float]] = []
    if start and start.errors is not None:
        kept = list(zip(start.learners, start.says, start.errors, strict=True))
        weights = start.state[0]
        rng.set_state(start.state[1])
    learn = (classifier if n_classes else regressor)(X, y, tree, rng)
    held = sum(bytes_of(learner) for learner, _say, _error in kept)
    yield len(kept) / rounds
    for last in islice(boost(learn, judge_of(name, X, y, params), weights), rounds - len(kept)):
        if not kept:
            check_first(last, len(seen))
            settings.check_memory(bytes_of(last.learner) * rounds * (last.updated is not None))
        settings.check_memory(held := held + bytes_of(last.learner))
        if last.say or not kept:
            kept.append((last.learner, last.say, last.error))
        yield len(kept) / rounds
    learners, says, errors = zip(*kept, strict=True)
    going = last.updated
    return MODELS[name](
        n_classes=n_classes,
        stages=len(kept),
        notes=(why_stopped(last, len(kept), n_classes),) if going is None else (),
        seen=seen,
        learners=learners,
        says=np.array(says),
        errors=np.array(errors),
        state=None if going is None else (going / going.sum(), rng.get_state()),
    )


def check_first(first: Round, count: int) -> None:
    if count and first.error > 1 - 1 / count - TIE:
        raise UserError(
            _(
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
    """The model's rounds with their row weights, which are too many to keep. Nothing is refitted."""
    learners, weights = iter(model.learners), first_weights(y, params.get("class_weight", "none"))
    judge = judge_of(name, model.inputs(X), recode(y, model.n_classes)[1], params)
    return islice(boost(lambda __: next(learners), judge, weights), model.stages)


def library_code(X: Array, y: Array, n_classes: int, **params: Any) -> str:
    kind = "Classifier" if n_classes else "Regressor"
    if (tree := options_of(params)) is not None:
        learner = TIES + call_code("tree", f"DecisionTree{kind}", "learner", **tree)
    elif n_classes:
        learner = call_code(
            "linear_model", "LogisticRegression", "learner", "C=len(train)", max_iter=500
        )
    else:
        learner = call_code("linear_model", "LinearRegression", "learner")
    passed: dict[str, Any] = {
        k: params[k] for k in ("n_estimators", "learning_rate", "loss") if k in params
    }
    passed["random_state"] = params["seed"]
    model = call_code("ensemble", f"AdaBoost{kind}", "model", "learner", **passed)
    if n_classes:
        model += (
            'if model.get_params().get("algorithm") == "SAMME.R":  # before scikit-learn 1.6\n'
            '    model.set_params(algorithm="SAMME")\n'
        )
    return learner + model + output_code(n_classes, params.get("class_weight") == "balanced")


def samme_r_code(X: Array, y: Array, n_classes: int, **params: Any) -> str:
    tree = options_of(params)
    return (
        "from functools import partial\nfrom itertools import islice\n"
        "from scipy.special import softmax\n"
        "# scikit-learn no longer has SAMME.R, so this is MLScope's own code.\n"
        + embed(classifier, boost, loop.samme_r, first_weights)
        + ("" if tree is None else TIES + "X = np.ascontiguousarray(X, dtype=np.float32)\n")
        + "seen, codes = np.unique(y[train], return_inverse=True)\n"
        f"learn = classifier(X[train], codes, {tree!r}, np.random.RandomState({params['seed']}))\n"
        f"rate, n_estimators = {params['learning_rate']}, {params['n_estimators']}\n"
        "judge = partial(samme_r, X=X[train], y=codes, rate=rate, count=len(seen))\n"
        f"weights = first_weights(codes, {params.get('class_weight', 'none')!r})\n"
        "rounds = islice(boost(learn, judge, weights), n_estimators)\n"
        "learners = [each.learner for each in rounds]\n"
        "votes = sum(learner.read(X, real_votes) for learner in learners) / len(learners)\n"
        "output = np.zeros((len(X), n_classes))\n"
        "output[:, seen] = softmax(votes / (len(seen) - 1), axis=1)\n"
    )


def params_of(name: str) -> tuple[Param, ...]:
    depth = replace(settings.MAX_DEPTH, default=3 if name == "r2" else 1, folded=True)
    main = (settings.N_ESTIMATORS, settings.LEARNING_RATE, *([LOSS] if name == "r2" else []))
    tree = [replace(each, when=settings.grows_trees) for each in settings.tree_params(depth)]
    return (*main, *([] if name == "r2" else [CLASS_WEIGHT]), settings.LEARNER, *tree, SEED)


ALGORITHMS = [
    Algorithm(name, title, (task,), params_of(name), partial(fit, name), code, "n_estimators")
    for name, title, task, code in [
        ("samme", N_("AdaBoost (SAMME)"), "classes", library_code),
        ("samme-r", N_("AdaBoost (SAMME.R)"), "classes", samme_r_code),
        ("r2", N_("AdaBoost.R2"), "numbers", library_code),
    ]
]
