"""Gradient descent for linear and logistic regression: the loss, its surface, and each step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.models.descent import STEPS, Descent
from algorithms.params import Number
from algorithms.text import N_, _, ngettext
from algorithms.work import Array
from ui.charts.board import Board, Chart, number
from ui.charts.marks import INK, SUGGESTED, axis, curve, dots, figure, here_dot, rule
from ui.charts.text import clipped, term
from ui.labs.models.figures import linear, logistic
from ui.labs.models.figures.shared import MAIN_WIDTH, class_name, loss_contours, sample_note
from ui.labs.models.fits import descent_of
from ui.labs.models.units import term_names, units_of
from ui.prediction.figures.findings import joined
from ui.prediction.scene import Scene

LEARNING_RATE = Number(
    "learning_rate",
    N_("Learning rate"),
    N_("The size of gradient descent's steps. It does not change the model that is scored."),
    default=0.1,
    low=0.001,
    high=3.0,
    step=0.001,
    log=True,
    limits=(1e-8, 1e4),
    lookup=True,
    resets_with=("algorithm",),
)
SHOWN_STEPS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 75, STEPS)
SURFACE_STOPS = 41


def learning_rate(scene: Scene[Any]) -> Number:
    """The log loss curves less than the squared error, so it takes larger steps."""
    if scene.n_classes:
        return replace(LEARNING_RATE, default=1.0, low=0.01, high=100.0)
    return LEARNING_RATE


def loss_name(scene: Scene[Any]) -> str:
    name = _("Log loss") if scene.n_classes else _("Mean squared error")
    return name if scene.params["penalty"] == "none" else _("{loss} + penalty", loss=name)


def weight_names(scene: Scene[Any]) -> list[str]:
    data = scene.data
    names = units_of(data).names if scene.n_classes else term_names(data, scene.model)
    return [_("Intercept"), *(_("Weight of {name}", name=clipped(each, 24)) for each in names)]


def loss_chart(scene: Scene[Any], descent: Descent, step: int) -> Chart:
    losses = descent.losses[: step + 1]
    top = 1.1 * min(descent.losses.max(), 4 * descent.losses[0]) or 1
    drawn = figure(
        [curve(np.arange(len(losses)), losses, line={"width": 3}), here_dot(step, losses[-1])],
        _("The loss, step by step"),
        sample_note(descent.rows, len(scene.data.train)),
        xaxis=axis(_("Step"), range=[-2, STEPS + 2], zeroline=False),
        yaxis=axis(loss_name(scene), range=[min(0, descent.lowest - 0.1 * top), top]),
        # The loss never falls below this line, so its label has room there.
        shapes=[rule("y", descent.lowest, _("the fitted model"), SUGGESTED, yanchor="top")],
    )
    return Chart(drawn)


def surface_chart(scene: linear.Fitted, thetas: Array, step: int) -> Chart:
    """Over the slope and intercept, or else over the two weights whose terms matter most alone."""
    model, whole = scene.model, len(scene.model.theta) == 2
    pair = [1, 0] if whole else sorted((np.argsort(-np.abs(model.moments))[:2] + 1).tolist())
    path, start = thetas[:, pair, 0], model.mean_squared_error(thetas[0])[0]
    # The steps of a descent that diverges soon leave the picture.
    near = path[[model.mean_squared_error(each)[0] <= start for each in thetas]]
    middle = model.theta[pair, 0] if whole else near[-1]
    reach = 1.3 * np.abs(near - middle).max() or model.variance**0.5 or 1
    across, up = np.linspace(middle - reach, middle + reach, SURFACE_STOPS).T
    names, walked = weight_names(scene), path[: step + 1]
    traces = [
        loss_contours(across, up, model.surface(thetas[step], pair, across, up)),
        curve(walked[:, 0], walked[:, 1], SUGGESTED, mode="lines+markers", marker={"size": 6}),
        dots(walked[-1:], {"color": INK, "size": 12}),
    ]
    fixed = {"zeroline": False, "showgrid": False, "constrain": "domain"}
    drawn = figure(
        traces,
        _("The loss surface"),
        _("terms are standardised")
        if whole
        else _("a slice through {count} weights", count=len(names)),
        xaxis=axis(names[pair[0]], range=[across[0], across[-1]], **fixed),
        yaxis=axis(names[pair[1]], range=[up[0], up[-1]], scaleanchor="x", **fixed),
    )
    return Chart(drawn)


def outcome(descent: Descent) -> str:
    if descent.diverged:
        return _(
            "The steps overshoot, and the loss ends higher than it began. Lower the learning rate."
        )
    if descent.arrival is not None:
        return ngettext(
            "Gradient descent comes close to the lowest loss after {n} step.",
            "Gradient descent comes close to the lowest loss after {n} steps.",
            descent.arrival,
        )
    if descent.overshot:
        return _("Some steps overshoot, so the loss jumps about. Lower the learning rate.")
    return _(
        "After {steps} steps the loss is still above its lowest. Larger steps go faster, until they overshoot.",
        steps=STEPS,
    )


def at_weights(scene: Scene[Any], theta: Array) -> Scene[Any]:
    return replace(scene.as_fitted, model=replace(scene.model, theta=theta))


def descent_board(scene: Scene[Any], rate: float) -> Board:
    descent = descent_of(scene, rate)
    last = len(descent.losses) - 1
    if scene.n_classes:
        first = Chart(logistic.picture(at_weights(scene, descent.thetas[last])))
    else:
        first = surface_chart(scene, descent.thetas, last)
    numbers = [
        (_("Loss at the start"), number(descent.losses[0], 3)),
        (_("Loss at step {n}", n=last), number(descent.losses[last], 3)),
        (_("Loss of the fitted model"), number(descent.lowest, 3)),
    ]
    return Board([first, loss_chart(scene, descent, last)], numbers, outcome(descent))


def step_formula(scene: Scene[Any], descent: Descent, step: int) -> str:
    """The update of the intercept and of one weight, in the last score."""
    before, gradient = descent.thetas[step - 1][:, -1], descent.gradients[step - 1][:, -1]
    followed = 1 + int(np.abs(descent.gradients[0][1:, -1]).argmax())
    names, lines = weight_names(scene), []
    several = scene.model.theta.shape[1] > 1
    whose = f" ({class_name(scene, scene.model.seen[-1])})" if several else ""
    for i in (0, followed):
        moved = before[i] - descent.rate * gradient[i]
        line = (
            f"{number(before[i])} − {number(descent.rate)} × {term(gradient[i])} = {number(moved)}"
        )
        if i and scene.params["penalty"] != "none":
            line += " → " + _(
                "{value} after the penalty", value=number(descent.thetas[step][i, -1])
            )
        lines.append(f"{names[i]}{whose}:  {line}")
    losses = map(number, descent.losses[step - 1 : step + 1])
    return "\n".join([*lines, f"{loss_name(scene)}:  {' → '.join(losses)}"])


def replay_frames(
    scene: Scene[Any], body: Sequence[str], charts: Callable[[Descent, int | None], list[Chart]]
) -> Iterator[Board]:
    """`body` has the lines that find the gradient. `charts` draws a step, or with None the fit."""
    descent = descent_of(
        scene, scene.settings.get(LEARNING_RATE.name, learning_rate(scene).default)
    )
    code = ["w, b = np.zeros(X.shape[1]), 0", f"for step in range({STEPS}):", *body]
    code += ["    w, b = w - rate * grad_w, b - rate * grad_b"]
    update, last = len(code) - 1, len(descent.losses) - 1
    code += ["    w = shrink(w, rate)  # the penalty"] * (scene.params["penalty"] != "none")
    code += ["return w, b"]

    def frame(step: int | None, line: int, sentence: str, loss: float | None = None) -> Board:
        formula = (
            step_formula(scene, descent, step) if step else f"{loss_name(scene)} = {number(loss)}"
        )
        return Board(charts(descent, step), (), sentence, formula, code=code, line=line)

    start = _("Gradient descent starts with every weight at 0. It works on standardised terms.")
    yield frame(0, 0, start, descent.losses[0])
    for step in [each for each in SHOWN_STEPS if each < last] + [last] * bool(last):
        if descent.losses[step] > descent.losses[step - 1] + 1e-9 * descent.losses[0]:
            text = _("Step {n} goes too far, and the loss rises.", n=step)
        else:
            text = _(
                "Step {n} moves each weight downhill, by the learning rate times its gradient.",
                n=step,
            )
        yield frame(step, update, joined(text, step == last and outcome(descent)))
    end = _("The fitted model is at the lowest loss, which scikit-learn's solver reaches directly.")
    yield frame(None, len(code) - 1, end, descent.lowest)


def linear_replay(scene: linear.Fitted) -> Iterator[Board]:
    def charts(descent: Descent, step: int | None) -> list[Chart]:
        thetas = descent.thetas
        if step is None:
            thetas, step = np.concatenate([thetas, [scene.model.theta]]), len(thetas)
        drawn = linear.picture(at_weights(scene, thetas[step]))
        return [Chart(drawn, MAIN_WIDTH), surface_chart(scene, thetas, step)]

    body = [
        "    error = X @ w + b - y",
        "    grad_w = 2 * X.T @ error / len(y)",
        "    grad_b = 2 * error.mean()",
    ]
    return replay_frames(scene, body, charts)


def logistic_replay(scene: logistic.Fitted) -> Iterator[Board]:
    def charts(descent: Descent, step: int | None) -> list[Chart]:
        shown = scene if step is None else at_weights(scene, descent.thetas[step])
        losses = loss_chart(scene, descent, len(descent.losses) - 1 if step is None else step)
        return [Chart(logistic.picture(shown), MAIN_WIDTH), losses]

    squash = "sigmoid" if logistic.is_binary(scene) else "softmax"
    error = "p - y" if scene.params["class_weight"] == "none" else "(p - y) * class_weight"
    body = [
        f"    p = {squash}(X @ w + b)",
        f"    error = {error}",
        "    grad_w = X.T @ error / len(y)",
        "    grad_b = error.mean(axis=0)",
    ]
    return replay_frames(scene, body, charts)
