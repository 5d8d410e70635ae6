"""A support vector machine is trained, two weights at a time."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.models.smo import Step
from algorithms.text import _
from ui.charts.board import Board, Chart, Table, number
from ui.charts.marks import SUGGESTED, Trace, ring_dots
from ui.charts.text import term
from ui.charts.view import row_names
from ui.labs.models.figures.shared import class_name
from ui.labs.models.figures.svm import Fitted, pair_sentence, picture
from ui.labs.models.fits import solver_steps
from ui.prediction.figures.boundary import boundary, target_dots
from ui.prediction.figures.findings import joined

CODE = (
    "alpha = np.zeros(len(y))  # y is +1 or -1",
    "while not optimal(alpha):",
    "    E = K @ (alpha * y) + b - y",
    "    i, j = most_promising_pair(E, alpha)",
    "    t = (E[j] - E[i]) / (K[i,i] + K[j,j] - 2*K[i,j])",
    "    t = keep_within(t, 0, C)",
    "    alpha[i] += y[i] * t; alpha[j] -= y[j] * t",
    "support_vectors = X[alpha > 0]",
)


def is_cut_short(step: Step) -> bool:
    return step.taken < step.wanted * (1 - 1e-3)


def step_formula(step: Step) -> str:
    first, second = step.errors
    lines = [f"t = (Eⱼ − Eᵢ) / d² = ({number(second)} − {term(first)}) / {number(step.distance)}"]
    lines[0] += f" = {number(step.wanted)}" if step.distance > 1e-12 else ""
    if is_cut_short(step):
        lines.append(_("α must stay between 0 and C, so t = {value}", value=number(step.taken)))
    moves = (
        f"α{letter} = {number(before)} {'+' if way > 0 else '−'} {number(step.taken)} = {number(after)}"
        for letter, before, after, way in zip(
            "ᵢⱼ", step.before, step.after, step.signs * [1, -1], strict=True
        )
    )
    return "\n".join([*lines, ",    ".join(moves)])


def step_board(scene: Fitted, step: Step, points: list[Trace]) -> Board:
    rows = scene.data.train[step.pair]
    names = row_names(scene.data, rows)
    pair = ring_dots(scene.view.project(scene.data.X[rows]), SUGGESTED, 26, 3.5)
    drawn = picture(replace(scene.as_fitted, model=step.machine), points=[*points, pair])
    sentence = _(
        "Step {n} changes the weights α of rows {first} and {second}. E is a point's error f(x) − y, "
        "and d is their distance in the kernel's space.",
        n=step.number,
        first=names[0],
        second=names[1],
    )
    lines = [
        [letter, name, f"{sign:+}".replace("-", "−"), number(error), number(alpha)]
        for letter, name, sign, error, alpha in zip(
            "ij", names, step.signs, step.errors, step.after, strict=True
        )
    ]
    title = _("Support vectors so far: {count:,}", count=len(step.machine.support))
    table = Table(["", _("Row"), "y", "E", "α"], lines, [(0, 4), (1, 4)], title)
    return Board([Chart(drawn)], (), sentence, step_formula(step), [table], code=CODE, line=6)


def replay(scene: Fitted) -> Iterator[Board]:
    model, steps = scene.model, solver_steps(scene)
    learned = scene.data.train[steps[0].machine.rows]
    points = [target_dots(scene, np.isin(scene.view.rows, learned))]
    first, second = (class_name(scene, each) for each in model.svc.classes_[:2])
    start = joined(
        _(
            "Each training point gets a weight α, which starts at 0. The solver improves two at a time."
        ),
        pair_sentence(scene),
    )
    bare = boundary(scene, title=_("Training points"), points=points)
    bare["layout"]["images"] = []
    formula = f"f(x) = Σ αᵢ yᵢ K(xᵢ, x) + b\ny({first}) = −1,   y({second}) = +1"
    yield Board([Chart(bare)], (), start, formula, code=CODE, line=0)
    yield from (step_board(scene, step, points) for step in steps)
    end = _(
        "The {count:,} points whose α is above 0 are the support vectors. No other point affects the boundary.",
        count=len(model.support),
    )
    if model.binary:
        formula = f"b = {number(model.svc.intercept_[0])}\n"
        formula += f"{_('Margin width')} = 2 / ‖w‖ = {number(model.margin_width())}"
    else:
        end, formula = joined(_("Every other pair of classes is solved in the same way."), end), ""
    yield Board([Chart(picture(scene))], (), end, formula, code=CODE, line=len(CODE) - 1)
