"""What a report says first about a model: the question, the finding, and how sure it is."""

from typing import Any

import numpy as np

from algorithms.prediction.intervals import beats_guess, mean_interval, share_interval
from algorithms.text import _, listed
from ui.charts.board import number, percent
from ui.export.results import Conclusion
from ui.prediction.explain.scene import dependence_of, importance_of
from ui.prediction.figures.dependence import effect
from ui.prediction.figures.findings import joined, performance
from ui.prediction.figures.importance import reliance
from ui.prediction.figures.words import class_text, quoted
from ui.prediction.scene import Scene

NAMED_COLUMNS = 8
FEWEST_TEST_ROWS = 5


def question(scene: Scene[Any]) -> str:
    target, features = quoted(scene.data.recipe.target), scene.data.features
    if len(features) > NAMED_COLUMNS:
        return _(
            "How well can {target} be predicted from {count:,} other columns?",
            target=target,
            count=len(features),
        )
    columns = listed(map(quoted, features), NAMED_COLUMNS)
    return _("How well can {target} be predicted from {columns}?", target=target, columns=columns)


def finding(scene: Scene[Any], leaks: list[str]) -> str:
    if scene.diverged:
        return _("Training diverged, so this model cannot be used.")
    found = importance_of(scene)
    strongest = found.drivers and effect(scene, dependence_of(scene, found.drivers[0]))
    leak = leaks and _(
        "{column} gives the answer away, so the result holds only if it is known at the time of predicting.",
        column=quoted(leaks[0]),
    )
    return joined(performance(scene), reliance(found), strongest, leak)


def interval(scene: Scene[Any]) -> str:
    y, predicted = scene.y[scene.data.test], scene.predicted[scene.data.test]
    if not scene.n_classes:
        low, high = mean_interval(np.abs(y - predicted))
        return _(
            "On new rows like these, the average error is likely to be between {low} and {high} (a 95% interval).",
            low=number(max(low, 0), 3),
            high=number(high, 3),
        )
    if scene.sought is not None and (sought := y == scene.sought).any():
        low, high = share_interval(np.sum(predicted[sought] == scene.sought), sought.sum())
        return _(
            "On new rows like these, it is likely to find between {low} and {high} "
            "of those with “{name}” (a 95% interval).",
            low=percent(low),
            high=percent(high),
            name=class_text(scene, scene.sought),
        )
    low, high = share_interval(np.sum(predicted == y), len(y))
    return _(
        "On new rows like these, it is likely to be right for between {low} and {high} (a 95% interval).",
        low=percent(low),
        high=percent(high),
    )


def certainty(scene: Scene[Any]) -> str:
    data = scene.data
    if scene.diverged:
        return _("Its scores mean nothing. Lower the learning rate, and fit it again.")
    if len(data.test) < FEWEST_TEST_ROWS:
        return _(
            "Too few rows were kept for testing to say how well the model would do on new ones."
        )
    y, predicted = scene.y[data.test], scene.predicted[data.test]
    # Class weights and a threshold give up accuracy on purpose, so it would be the wrong judge.
    balanced = scene.weighted or scene.sought is not None
    if beats_guess(y, predicted, scene.guess, scene.n_classes, balanced):
        lead = _("Its lead over always giving the same answer is too large to be chance.")
    else:
        lead = _("The test rows do not show that it is better than always giving the same answer.")
    measure = balanced and _("This comparison counts every class the same, however large it is.")
    related = (data.recipe.split in ("group", "time") or data.copies is not None) and _(
        "Some test rows are alike or related, so the true uncertainty may be larger."
    )
    cause = _("The model shows what goes together, and not what causes what.")
    return joined(interval(scene), lead, measure, related, cause)


def method(scene: Scene[Any]) -> str:
    data = scene.data
    fitting = _(
        "The model ({algorithm}) learned from {train:,} rows, and {test:,} others were kept for testing.",
        algorithm=scene.algorithm.heading or scene.algorithm.title,
        train=len(data.train),
        test=len(data.test),
    )
    calling = scene.n_classes == 2 and _(
        "It predicts “{name}” when it gives that a probability above {threshold}.",
        name=class_text(scene, scene.positive),
        threshold=number(scene.threshold),
    )
    shuffling = _(
        "A column's importance is how much worse the model does when that column is shuffled."
    )
    return joined(fitting, calling, shuffling)


def conclusion_of(scene: Scene[Any], leaks: list[str]) -> Conclusion:
    """`leaks` are the columns that give the target away."""
    return Conclusion(question(scene), finding(scene, leaks), certainty(scene), method(scene))
