"""What any predicting lab must say of a model: whether it beats the baseline, and if it got worse."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from algorithms.prediction.metrics import score, standard_error
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import number
from ui.charts.text import clipped
from ui.prediction.figures.words import class_text, quoted
from ui.prediction.scene import Scene

ROUNDING = 1e-9
LOW_RECALL = 0.5


def joined(*sentences: object) -> str:
    """The sentences as one text, without those that are empty or false."""
    return " ".join(str(each) for each in sentences if each)


def top_note(shown: int, total: int) -> str:
    """The note on a chart or table that lists only its largest items."""
    return _("the top {count} of {total}", count=shown, total=total) if shown < total else ""


def rarity(scene: Scene[Any]) -> str:
    """A sentence on how rare the rare class is, if there is one."""
    if scene.rare is None:
        return ""
    return _(
        "Only {share:.2g}% of the training rows are “{name}”, so accuracy says little about that class.",
        share=100 * np.mean(scene.y[scene.data.train] == scene.rare),
        name=clipped(scene.label(scene.rare), 20),
    )


def rare_finding(scene: Scene[Any]) -> str:
    if scene.rare is None:
        return ""
    found = scene.predicted[scene.judged][scene.y[scene.judged] == scene.rare] == scene.rare
    if not len(found):
        return joined(rarity(scene), _("None of them is among the test rows."))
    text = _(
        "The model finds {found:,} of the {count:,} among the {rows}.",
        found=found.sum(),
        count=len(found),
        rows=scene.judged_name,
    )
    could_weigh = found.mean() < LOW_RECALL and scene.params.get("class_weight") == "none"
    return joined(
        rarity(scene), text, could_weigh and _("Try balanced class weights, under “More settings”.")
    )


def baseline_finding(scene: Scene[Any]) -> str:
    if not scene.score(scene.judged) <= scene.baseline + ROUNDING:
        return ""
    if not scene.n_classes:
        return _("The model does not beat the baseline, which always predicts the training mean.")
    text = _(
        "The model's accuracy does not beat the baseline, which always guesses “{name}”.",
        name=clipped(scene.label(scene.guess), 20),
    )
    if not scene.weighted and scene.sought is None:
        return text
    truth = scene.y[scene.judged]
    least = score(truth, np.full(len(truth), scene.guess), scene.n_classes, balanced=True)
    better = scene.score(scene.judged, balanced=True) > least + ROUNDING
    return joined(text, better and _("Its balanced accuracy does beat it."))


def performance(scene: Scene[Any]) -> str:
    """How the model does beside the baseline, for a reader who knows no scores by name."""
    y, predicted = scene.y[scene.judged], scene.predicted[scene.judged]
    words = {"count": len(y), "rows": scene.judged_name}
    if not scene.n_classes:
        return _(
            "On {count:,} {rows}, the model misses {target} by {error} on average, "
            "against {baseline} for always guessing the mean.",
            target=quoted(scene.data.recipe.target),
            error=number(np.abs(y - predicted).mean(), 3),
            baseline=number(np.abs(y - scene.guess).mean(), 3),
            **words,
        )
    text = _(
        "On {count:,} {rows}, the model is right for {accuracy}, "
        "against {baseline} for always guessing “{name}”.",
        accuracy=scene.score_text(scene.score(scene.judged)),
        baseline=scene.score_text(scene.baseline),
        name=class_text(scene, scene.guess),
        **words,
    )
    if scene.sought is None:
        return text
    present, called = y == scene.sought, predicted == scene.sought
    found = _(
        "It finds {found:,} of the {count:,} rows with “{name}”, and wrongly gives that answer for {wrong:,} others.",
        found=np.sum(present & called),
        count=present.sum(),
        wrong=np.sum(called & ~present),
        name=class_text(scene, scene.sought),
    )
    return joined(text, found)


def standing(scene: Scene[Any]) -> str:
    """How the model does on a rare class, and whether it fails to beat the baseline."""
    return joined(rare_finding(scene), baseline_finding(scene))


def worsening(
    scene: Scene[Any],
    curves: Sequence[Array] | Array,
    margins: Sequence[float],
    measure: str,
    written: Callable[[float], str],
    first: int = 1,
) -> str:
    """A sentence for each curve, training and test, that ends over a margin above its lowest point.

    The curves run from stage `first` to the one shown. A rise is called overfitting only if it is
    over twice the margin.
    """
    training, sentences = curves[0], list[str]()
    for tested, (curve, margin) in enumerate(zip(curves, margins, strict=True)):
        best = int(curve.argmin())
        if not (rise := curve[-1] - curve[best]) > margin:
            continue
        words = {"measure": measure, "lowest": written(curve[best]), "last": written(curve[-1])}
        words["stage"] = (
            _("epoch {n}", n=best + first)
            if scene.algorithm.path == "epochs"
            else _("round {n}", n=best + first)
        )
        if not tested:
            text = _("Training {measure} rose from {lowest} at {stage} to {last}.", **words)
        elif sentences or rise <= 2 * margin or training[-1] >= training[best]:
            text = _("Test {measure} rose from {lowest} at {stage} to {last}.", **words)
        else:
            text = _(
                "Test {measure} rose from {lowest} at {stage} to {last} while training {measure} fell: "
                "that is overfitting.",
                **words,
            )
        sentences.append(text)
    return joined(*sentences)


def error_worsening(scene: Scene[Any], errors: Array) -> str:
    """A rise counts if it is over one standard error."""
    margins = [
        standard_error(curve[-1], scene.y[rows], scene.n_classes, scene.balanced)
        + ROUNDING * curve[0]
        if len(rows)
        else np.inf
        for rows, curve in zip((scene.data.train, scene.data.test), errors, strict=True)
    ]
    return worsening(scene, errors, margins, scene.error_name, scene.error_text)
