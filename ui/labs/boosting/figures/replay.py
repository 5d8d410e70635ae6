"""AdaBoost step by step: a learner and its mistakes, then its vote weight, then the new weights."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.boosting.adaboost import Round, Samme
from algorithms.text import _, ngettext
from algorithms.work import Array
from ui.charts.board import MAX_FRAMES, Board, Chart, Table, number, thin
from ui.charts.marks import INK, PAPER, key, ring_dots
from ui.charts.view import NAMED_ROWS, row_names
from ui.labs.boosting.figures import arithmetic
from ui.labs.boosting.figures.rows import rounds
from ui.labs.boosting.scene import Boosted, errors_of
from ui.prediction.figures.boundary import boundary, pixel_rows, places, target_dots
from ui.runtime.jobs import current_job

STEPS = 3
LARGE_LOSS = 0.6  # of the round's largest


def weights_chart(
    scene: Boosted, weights: Array, losses: Array, output: Array, title: str
) -> Chart:
    """The training rows, with areas in proportion to their weights, over one learner's picture."""
    place = np.full(len(scene.y), -1)
    place[scene.data.train] = np.arange(len(weights))
    drawn = place[scene.view.rows] >= 0
    rows = place[scene.view.rows][drawn]
    usual = 20 if len(weights) <= NAMED_ROWS else scene.view.marker_size()
    sizes = np.clip(usual * np.sqrt(weights[rows] * len(weights)), 2, 44).round().astype(np.uint8)
    missed = losses[rows] > LARGE_LOSS * losses.max()
    edge = {"line": {"color": PAPER, "width": 0.5}} if scene.n_classes else {}
    points = [
        target_dots(scene, drawn, size=sizes, **edge),
        ring_dots(places(scene)[drawn][missed], size=sizes[missed] + 5, width=1),
        key(_("Mistake") if scene.n_classes else _("Large miss"), INK, "circle-open"),
    ]
    return Chart(boundary(scene, _("area shows weight"), title=title, output=output, points=points))


def ensemble_chart(scene: Boosted, output: Array, stage: int) -> Chart:
    training, test = map(scene.error_text, errors_of(scene)[:, stage - 1])
    notes = [_("train {measure} {value}", measure=scene.error_name, value=training)]
    notes += [_("test {value}", value=test)] if scene.tested else []
    title = _("The ensemble after round {round}", round=stage)
    return Chart(boundary(scene, *notes, title=title, output=output))


def weights_table(scene: Boosted, step: Round, updated: bool) -> list[Table]:
    data, train, model = scene.data, scene.data.train, scene.model
    if len(train) > NAMED_ROWS:
        return []
    guesses = step.learner.predict(model.inputs(data.X[train]))
    guesses = model.seen[guesses.argmax(axis=1)] if scene.n_classes else guesses
    after: Any = [None] * len(train)
    if updated and step.updated is not None:
        after = step.updated / step.updated.sum()
    cells = zip(row_names(data, train), scene.y[train], guesses, step.weights, after, strict=True)
    lines = [
        [n, scene.label(y), scene.label(h), number(w), number(new)] for n, y, h, w, new in cells
    ]
    wrong = np.flatnonzero(step.losses).tolist() if scene.n_classes else []
    header = [_("Row"), "y", "h(x)", _("Weight"), _("New weight")]
    return [Table(header, lines, [(row, 4 if updated else 3) for row in wrong])]


def replay(scene: Boosted) -> Iterator[Board]:
    model, scene = scene.model, replace(scene, pixels=min(scene.pixels, 140))
    grid, shown = pixel_rows(scene), thin(scene.stage, MAX_FRAMES // STEPS)
    # Each shown round starts from the ensemble of the round before it.
    stages = sorted({stage for index in shown for stage in (index, index + 1) if stage})
    ensembles = (
        (stage, ensemble_chart(scene, output, stage))
        for stage, output in zip(stages, model.outputs(grid, stages), strict=True)
    )
    blank = np.ones((len(grid), scene.n_classes)) if scene.n_classes else np.full(len(grid), np.nan)
    stage, ensemble = 0, Chart(boundary(scene, title=_("No learner yet"), output=blank))
    previous = -1
    for index, step in enumerate(rounds(scene)):
        current_job().report(index / scene.stage)
        if index not in shown:
            continue
        if stage < index:
            stage, ensemble = next(ensembles)
        own = model.widen(step.learner.predict(model.inputs(grid)))
        if isinstance(model, Samme):  # its learners only name a class, however sure they are
            own = model.vote(1.0, own)
        title = _("The learner of round {round}", round=index + 1)
        before = after = weights_chart(scene, step.weights, step.losses, own, title)
        if step.updated is not None:
            title = _("The weights after round {round}", round=index + 1)
            after = weights_chart(scene, step.updated / step.updated.sum(), step.losses, own, title)
        earlier, (stage, ensemble) = ensemble, next(ensembles)
        learning, voting = arithmetic.learning(scene, step), arithmetic.voting(scene, step)
        updating = arithmetic.reweighting(scene, step)
        if skipped := index - previous - 1:
            gap = ngettext("({n} round is not shown.)", "({n} rounds are not shown.)", skipped)
            learning = f"{gap} {learning[0]}", learning[1]
        if index + 1 == scene.stage:
            name, value = scene.judged_score()
            result = _("That was the last round. {score}: {value}.", score=name, value=value)
            updating = f"{updating[0]} {result}", updating[1]
        previous = index
        for (sentence, formula), charts, updated in [
            (learning, [before, earlier], False),
            (voting, [before, ensemble], False),
            (updating, [after, ensemble], True),
        ]:
            sentence = _("Round {round}. {sentence}", round=index + 1, sentence=sentence)
            yield Board(charts, (), sentence, formula, weights_table(scene, step, updated))
