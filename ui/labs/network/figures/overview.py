"""A network's first view: its diagram, its boundary, its loss by epoch, and what they say."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.text import _, ngettext
from ui.charts.board import Board, Chart, number
from ui.charts.marks import axis
from ui.charts.paths import stepped, with_lines_as_shapes
from ui.labs.network.figures.diagram import diagram_chart
from ui.labs.network.scene import Net, dead_at, epochs_until, has_ended, layers_at
from ui.prediction.figures.boundary import boundary
from ui.prediction.figures.curves import (
    FEW_STAGES,
    TEST,
    TRAINING,
    VALIDATION,
    log_axis,
    stage_chart,
)
from ui.prediction.figures.findings import joined, standing, worsening
from ui.prediction.scene import Scene

FRAMES = 80
CURVE_POINTS = 1000
CODE = (
    "weights = random_weights()",
    "for epoch in range(epochs):",
    "    for X, y in shuffled_batches():",
    "        output = forward(weights, X)",
    "        gradient = backward(loss(output, y))",
    "        weights -= rate * optimiser(gradient)",
)


def loss_chart(scene: Net, last: int) -> Chart:
    """The curves up to epoch `last`, on an axis with room for the epochs still to come."""
    stages = np.array(epochs_until(last, CURVE_POINTS))
    losses = scene.model.losses[stages]
    losses = np.where(np.isfinite(losses), losses, np.nan)
    sides = [(_("Training"), TRAINING), (_("Validation"), VALIDATION), (_("Test"), TEST)]
    curves = [(*side, values) for side, values in zip(sides, losses.T, strict=True)]
    up = axis(rangemode="tozero")
    if losses[:, 0].max() > 30 * losses[0, 0]:
        up = axis(**log_axis(losses))
    title = _("Cross-entropy loss") if scene.n_classes else _("Loss: half the squared error")
    if scene.model.problem.by_class:
        title = _("Cross-entropy loss, with class weights")
    end = last if scene.model.ended_by(scene.params["epochs"]) else scene.params["epochs"]
    # Axes that seldom change let a drag through the epochs move only the curves.
    steady = scene.settings.get("dragging") == "epochs" and last > FEW_STAGES and "type" not in up
    if steady:
        end, up = 2 ** int(end - 1).bit_length(), axis(range=[0, stepped(np.nanmax(losses) or 1)])
    chart = stage_chart(scene, stages, curves, title, up, end=end)
    chart.figure["layout"]["margin"] = {"l": 40}
    drawn = with_lines_as_shapes(chart.figure) if steady else chart.figure
    return replace(chart, figure=drawn, width=0.8)


def has_lost_its_weights(scene: Net) -> bool:
    """Has some layer lost nearly all of its weight?"""
    pairs = zip(layers_at(scene, 0), layers_at(scene, scene.stage), strict=True)
    return any(np.abs(W).max() < 0.05 * np.abs(start).max() for (start, __), (W, __) in pairs)


def loss_worsening(scene: Net) -> str:
    """A sentence if the loss has risen. Batches make it noisy, so a rise must exceed a tenth."""
    training, __, test = scene.model.losses[: scene.stage + 1].T
    margins = [0.1 * curve.min() + 0.02 for curve in (training, test)]
    return worsening(scene, (training, test), margins, _("loss"), partial(number, digits=3), 0)


def advice(scene: Net, worse: bool) -> str:
    model, plan = scene.model, scene.model.problem.plan
    training = model.losses[: scene.stage + 1, 0]
    if training[-1] > 1.5 * training[0]:
        return _("The loss is higher than at the start: the learning rate is too high.")
    if scene.stage >= 10 and np.diff(training[-10:]).clip(0).sum() > 0.5 * training[0]:
        return _("The loss jumps about: lower the learning rate, or use larger batches.")
    dead = dead_at(model, scene.data, scene.stage)
    if (count := sum(int(each.sum()) for each in dead)) > 0.25 * sum(plan.hidden_layer_sizes):
        return ngettext(
            "{n} ReLU is dead: it gives 0 for every training row.",
            "{n} ReLUs are dead: they give 0 for every training row.",
            count,
        )
    straight = plan.activation == "linear" or not plan.hidden_layer_sizes
    if straight and not plan.inputs:
        return _(
            "Without a non-linear hidden layer, this is a linear model, which cannot follow a curve."
        )
    if scene.stage >= 10 and (plan.l1 or plan.alpha) and has_lost_its_weights(scene):
        return _("The penalty has pushed the weights to nearly 0. Lower L1 or L2.")
    if worse:
        return ""
    if scene.stage >= 20 and training[-1] > 0.85 * training[0]:
        if plan.learning_rate < 0.001:
            return _("It has hardly learnt: the steps are tiny. Raise the learning rate.")
        return _(
            "It has hardly learnt. The data may hold little to learn, or the gradients may vanish."
        )
    if scene.stage >= 20 and training[-1] < 0.95 * training[-10] - 0.005:
        return _("The loss is still falling, so train on.")
    return ""


def summary(scene: Net) -> str:
    if has_ended(scene):
        return joined(*scene.model.notes, not scene.diverged and standing(scene))
    if not scene.stage:
        return _(
            "Before any training, the weights are random, so the predictions mean nothing yet."
        )
    (first, __, first_test), (training, __, test) = (
        [number(each, 3 if each >= 1 else 2) for each in scene.model.losses[stage]]
        for stage in (0, scene.stage)
    )
    words: dict[str, object] = {"n": scene.stage, "first": first, "training": training}
    if scene.tested:
        text = _(
            "By epoch {n}, training loss has gone from {first} to {training}, "
            "and test loss from {first_test} to {test}.",
            first_test=first_test,
            test=test,
            **words,
        )
    else:
        text = _(
            "By epoch {n}, training loss has gone from {first} to {training}. There are no test rows.",
            **words,
        )
    if scene.diverged:
        return joined(_("The network diverged: the learning rate is too high."), text)
    worse = loss_worsening(scene)
    return joined(standing(scene), worse or text, advice(scene, bool(worse)))


def charts(scene: Net, last: int, editable: bool = True) -> list[Chart]:
    title = _("Decision boundary") if scene.n_classes else ""
    figure = boundary(scene, title=title, margin={"l": 48} | scene.legend_margin)
    picture = Chart(figure, 1.15, main=True)
    return [diagram_chart(scene, 1.25, editable), picture, loss_chart(scene, last)]


def headline(scene: Scene[Any]) -> list[tuple[str, str]]:
    stage, epochs = scene.stage, scene.params["epochs"]
    epoch = _("{n:,} of {all:,}", n=stage, all=epochs) if stage < epochs else f"{stage:,}"
    return [(_("Epoch"), epoch), *scene.headline()]


def path_board(scene: Net) -> Board:
    """The overview without the network's pictures."""
    return Board(
        [replace(loss_chart(scene, scene.stage), width=1)], headline(scene), summary(scene)
    )


def overview(scene: Net) -> Board:
    numbers = headline(scene)
    if not scene.balanced:  # with a rare class, its scores need the space
        numbers.append((_("Weights and biases"), f"{len(scene.model.thetas[0]):,}"))
    return Board(charts(scene, scene.stage), numbers, summary(scene))


def replay(scene: Net) -> Iterator[Board]:
    for stage in epochs_until(scene.stage, FRAMES):
        then = replace(scene if stage == scene.stage else scene.as_fitted, stage=stage, pixels=90)
        shown = charts(then, scene.stage, editable=False)
        shown[-1] = replace(shown[-1], on_click=None, hint="")
        training, __, test = scene.model.losses[scene.model.kept(stage)]
        losses = [(_("Training loss"), number(training)), (_("Test loss"), number(test))]
        lines = [_("Epoch {n}", n=scene.model.kept(stage))] + [
            "      ".join(f"{name} = {value}" for name, value in pair)
            for pair in zip(losses, then.scores(), strict=True)
        ]
        yield Board(shown, (), summary(then), "\n".join(lines), code=CODE, line=5 if stage else 0)
