"""One round's arithmetic, with the numbers filled in. Each step is a sentence and a formula."""

from collections import Counter

import numpy as np

from algorithms.boosting.adaboost import EPS, Round, Samme, SammeR, real_votes
from algorithms.text import _, ngettext
from algorithms.work import Array
from ui.charts.board import number, vector
from ui.charts.text import first_few
from ui.charts.view import row_names
from ui.labs.boosting.figures.rows import describe
from ui.labs.boosting.scene import Boosted

Words = tuple[str, str]
MOST_TERMS = 4
LOSSES = {
    "linear": "|y − h(x)| / D",
    "square": "(|y − h(x)| / D)²",
    "exponential": "1 − exp(−|y − h(x)| / D)",
}


def sum_text(weights: Array) -> str:
    """The largest weights first, with equal ones counted if there are too many to list."""
    terms = [number(each) for each in np.sort(weights)[::-1]]
    if len(terms) > MOST_TERMS:
        terms = [f"{n} × {term}" if n > 1 else term for term, n in Counter(terms).items()]
    return first_few(terms, MOST_TERMS, " + ")


def digits_for(step: Round, rate: float) -> int:
    """Near chance the vote weight is a small difference, which four digits of the error would not give."""
    return int(np.clip(4 - np.log10(step.alpha / rate or 1), 4, 10))


def learning(scene: Boosted, step: Round) -> Words:
    learner, error = describe(scene, step.learner), number(step.error)
    if not scene.n_classes:
        X, y = scene.model.inputs(scene.data.X[scene.data.train]), scene.y[scene.data.train]
        largest = number(np.abs(step.learner.predict(X) - y).max())
        sentence = _(
            "A learner ({learner}) is fitted to points drawn by their weights. Rings mark its largest errors.",
            learner=learner,
        )
        loss = LOSSES[scene.params["loss"]]
        return sentence, f"D = max |y − h(x)| = {largest}\nL = {loss}\nε = Σ w · L = {error}"
    wrong = step.weights[step.losses]
    sentence = _(
        "The new learner ({learner}) gets {count:,} of {total:,} points wrong. They are ringed.",
        learner=learner,
        count=len(wrong),
        total=len(step.weights),
    )
    terms = f"{sum_text(wrong)} = " if len(wrong) > 1 else ""
    lines = [_("ε = the weight of the mistakes"), f"ε = {terms}{error}"]
    if isinstance(scene.model, SammeR):
        lines.append(_("SAMME.R does not use ε: its votes come from the probabilities."))
    return sentence, "\n".join(lines)


def voting(scene: Boosted, step: Round) -> Words:
    model, count = scene.model, len(scene.model.seen)
    digits = digits_for(step, scene.params["learning_rate"])
    rate, alpha = number(scene.params["learning_rate"]), number(step.alpha)
    error = number(step.error, digits)
    if isinstance(model, SammeR):
        row, name = example(scene, step)
        chances = step.learner.predict(model.inputs(scene.data.X[scene.data.train[[row]]]))[0]
        sentence = _(
            "The learner votes with its probabilities p: the surer it is, the larger its vote h. Take row {name}.",
            name=name,
        )
        mean = number(np.log(np.maximum(chances, EPS)).mean())
        lines = [f"p = {vector(chances)},   mean ln p = {mean}"]
        lines.append(
            f"h = (K − 1)(ln p − mean ln p) = {vector(real_votes(chances))},   K = {count}"
        )
        if chances.min() < EPS:
            lines.append(_("A probability of 0 counts as {least}.", least=number(EPS, 2)))
        return sentence, "\n".join(lines)
    if step.updated is None:
        sentence = _(
            "The formula for the vote weight does not apply at this error, so boosting stops with this learner."
        )
        return sentence, f"ε = {error}\nα = {alpha}"
    sentence = _(
        "The smaller its error, the more weight the learner's vote gets. The ensemble now includes it."
    )
    odds = f"ln((1 − {error}) / {error})"
    if not isinstance(model, Samme):
        beta = number(step.error / (1 - step.error), digits)
        lines = [f"β = ε / (1 − ε) = {error} / (1 − {error}) = {beta}"]
        return sentence, "\n".join(
            [*lines, f"α = η · ln(1 / β) = {rate} · ln(1 / {beta}) = {alpha}"]
        )
    lines = ["SAMME: α = η · [ln((1 − ε) / ε) + ln(K − 1)]"]
    lines.append(f"      = {rate} · [{odds} + ln {count - 1}] = {alpha}")
    if count == 2:
        half = f"α = η · ½ ln((1 − ε) / ε) = {rate} · ½ {odds} = {number(step.alpha / 2)}"
        lines.append(_("Textbook: {formula}", formula=half))
        lines.append(_("Halving every vote weight changes no prediction."))
    return sentence, "\n".join(lines)


def example(scene: Boosted, step: Round) -> tuple[int, str]:
    """The training row with the most weighted loss: its place among them, and its name."""
    row = int((step.weights * step.losses).argmax())
    return row, row_names(scene.data, scene.data.train[[row]])[0]


def reweighting(scene: Boosted, step: Round) -> Words:
    if step.updated is None:
        return " ".join(map(str, scene.model.notes)), f"ε = {number(step.error)}"
    updated, total, rate = step.updated, step.updated.sum(), number(scene.params["learning_rate"])
    alpha, count, lines = number(step.alpha), len(scene.model.seen), []
    for row in dict.fromkeys([example(scene, step)[0], int(step.losses.argmin())]):
        if isinstance(scene.model, Samme):
            rule = "w ← w · exp(α · [h(x) ≠ y]) / Z"
            factor = f"exp({alpha})" if step.losses[row] else "1"
        elif scene.n_classes:
            rule, place = "w ← w · exp(−η · h(y) / (K − 1)) / Z", scene.data.train[row]
            votes = step.learner.predict(scene.model.inputs(scene.data.X[[place]]), real_votes)[0]
            own = votes[np.searchsorted(scene.model.seen, scene.y[place])]
            factor = f"exp(−{rate} · ({number(own)}) / {count - 1})"
        else:
            rule, beta = "w ← w · β^(η · (1 − L)) / Z", number(step.error / (1 - step.error))
            factor = f"{beta}^({rate} · (1 − {number(step.losses[row])}))"
        working = f"{number(step.weights[row])} · {factor} / {number(total)} = {number(updated[row] / total)}"
        name = row_names(scene.data, scene.data.train[[row]])[0]
        lines.append(_("Row {name}: {working}", name=name, working=working))
    if isinstance(scene.model, Samme) and count == 2:
        half, z = number(step.alpha / 2), number(total / np.exp(step.alpha / 2))
        same = f"w · exp(±{half}) / {z}"
        lines.append(_("The textbook's {formula} gives the same weights.", formula=same))
    else:
        lines.append(_("Dividing by Z makes the weights add up to 1."))
    sentence = _(
        "Weight moves to the points on which this learner did worst, so the next will try hardest on them."
    )
    if isinstance(scene.model, Samme):
        sentence = ngettext(
            "The {n:,} wrong point now holds {share:.0%} of all the weight, so the next learner focuses on it.",
            "The {n:,} wrong points now hold {share:.0%} of all the weight, so the next learner focuses on them.",
            int(step.losses.sum()),
            share=updated[step.losses].sum() / total,
        )
    return sentence, "\n".join([f"{rule},   Z = {number(total)}", *lines])
