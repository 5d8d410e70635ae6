"""What the replays of all ensembles share: which rounds are shown, and the ensemble after each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.text import _, ngettext
from algorithms.work import Array
from ui.charts.board import MAX_FRAMES, Board, Chart, thin
from ui.charts.marks import safe, subtitle
from ui.charts.view import NAMED_ROWS
from ui.labs.boosting.scene import Boosted, errors_of
from ui.prediction.figures.boundary import boundary, pixel_rows
from ui.prediction.figures.findings import joined
from ui.runtime.jobs import current_job

STEPS = 3  # frames for each round


@dataclass(frozen=True, eq=False)
class Shown:
    """A round that the replay shows."""

    index: int  # from 0
    skipped: int  # the rounds just before it that are not shown
    before: Chart  # the ensemble without it
    after: Chart
    ending: str  # what follows the last round's last sentence

    def frames(
        self, steps: Sequence[Board], code: Sequence[str], lines: Sequence[int]
    ) -> Iterator[Board]:
        """The round's steps, each with the round's number and its line of the code."""
        gap = ngettext("({n} round is not shown.)", "({n} rounds are not shown.)", self.skipped)
        for place, (step, line) in enumerate(zip(steps, lines, strict=True)):
            first, last = place == 0, place == STEPS - 1
            text = joined(first and self.skipped and gap, step.sentence, last and self.ending)
            sentence = _("Round {round}. {sentence}", round=self.index + 1, sentence=text)
            yield replace(step, sentence=sentence, code=code, line=line)


def coarser(scene: Boosted) -> Boosted:
    """With fewer pixels, as a replay holds many pictures."""
    return replace(scene, pixels=min(scene.pixels, 140))


def ensemble_chart(scene: Boosted, output: Array, stage: int) -> Chart:
    training, test = map(scene.error_text, errors_of(scene)[:, stage - 1])
    notes = [_("train {measure} {value}", measure=scene.error_name, value=training)]
    notes += [_("test {value}", value=test)] if scene.tested else []
    title = _("The ensemble after round {round}", round=stage)
    drawn = boundary(scene.as_fitted, title=title, output=output)
    # The chart beside it says what view this is, which leaves room here for the errors.
    drawn["layout"]["title"]["subtitle"]["text"] = safe(subtitle(*notes))
    return Chart(drawn)


def no_output(scene: Boosted) -> Array:
    """For a picture with nothing behind its points."""
    count = len(pixel_rows(scene))
    return np.ones((count, scene.n_classes)) if scene.n_classes else np.full(count, np.nan)


def shown_rounds(scene: Boosted, start: Chart | None = None) -> Iterator[Shown | None]:
    """One item for every round: None for those left out. `start` is the ensemble before round 1."""
    shown = thin(scene.stage, MAX_FRAMES // STEPS - bool(start))
    stages = sorted({stage for index in shown for stage in (index, index + 1) if stage})
    outputs = zip(stages, scene.model.outputs(pixel_rows(scene), stages), strict=True)
    charts = (ensemble_chart(scene, output, stage) for stage, output in outputs)
    if start is None:
        start = Chart(boundary(scene.as_fitted, title=_("No learner yet"), output=no_output(scene)))
    stage, chart = 0, start
    name, value = scene.judged_score()
    last = _("That was the last round. {score}: {value}.", score=name, value=value)
    for index in range(scene.stage):
        current_job().report(index / scene.stage)
        if index not in shown:
            yield None
            continue
        before, chart = next(charts) if stage < index else chart, next(charts)
        yield Shown(index, index - stage, before, chart, last * (index + 1 == scene.stage))
        stage = index + 1


def drawn_training(scene: Boosted) -> tuple[Array, Array]:
    """Which of the drawn rows are training rows, and their places among those."""
    place = np.full(len(scene.y), -1)
    place[scene.data.train] = np.arange(len(scene.data.train))
    drawn = place[scene.view.rows] >= 0
    return drawn, place[scene.view.rows][drawn]


def dot_sizes(scene: Boosted, areas: Array) -> Any:
    """Marker sizes, for areas of which 1 is the usual."""
    usual = 20 if len(scene.data.train) <= NAMED_ROWS else scene.view.marker_size()
    return np.clip(usual * np.sqrt(areas), 2, 44).round().astype(np.uint8)
