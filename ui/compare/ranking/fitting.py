"""Cross-validates the models of a ranking in turns, so that a slow one holds up no other."""

import math
import time
from dataclasses import replace

from algorithms.params import Settings
from algorithms.text import UserError
from datasets import Prepared
from ui.algorithm import Algorithm
from ui.charts.view import flat_view
from ui.compare.baseline import BASELINE
from ui.compare.families import LAB_OF, algorithms_of
from ui.compare.fitting import baseline_entry
from ui.compare.ranking.standings import Ranking
from ui.prediction.fitting import searched
from ui.runtime.jobs import current_job, watching
from ui.runtime.progress import TooSlowError

FIRST_TURN_SECONDS = 3.0
LONGER = 4  # a model that runs out of time gets this many times as long on its next turn


def starting_params(name: str, data: Prepared) -> Settings:
    lab, link = LAB_OF[name], {"algorithm": name, "task": data.recipe.task}
    return lab.chosen(data, lab.with_defaults(data, link))


def begin(data: Prepared, folds: int) -> Ranking:
    """The ranking with only the baseline scored. Raises UserError if the data allows no folds."""
    baseline = baseline_entry(data, flat_view(data, {})).scene
    models: dict[str, tuple[Algorithm, Settings]] = {
        name: (algorithm, starting_params(name, data))
        for name, algorithm in algorithms_of("prediction").items()
        if name in LAB_OF[name].offered(data)
    }
    search = searched(BASELINE, data, folds, {}, {}, baseline.balanced)
    waiting = dict.fromkeys(models, FIRST_TURN_SECONDS)
    models = {BASELINE.name: (BASELINE, {}), **models}
    return Ranking(baseline, folds, models, {BASELINE.name: search}, waiting)


def take_turn(ranking: Ranking) -> Ranking:
    """Score the next model. If its time runs out it goes to the back, and keeps its finished folds."""
    (name, seconds), *others = ranking.waiting.items()
    (algorithm, params), scene, rest = ranking.models[name], ranking.baseline, dict(others)
    job, deadline = current_job(), time.monotonic() + (seconds if rest else math.inf)

    def report(share: float) -> None:
        job.report(share)
        if time.monotonic() > deadline:
            raise TooSlowError

    try:
        with watching(report, job.queued):
            search = searched(algorithm, scene.data, ranking.folds, params, {}, scene.balanced)
    except TooSlowError:
        return replace(ranking, waiting=rest | {name: LONGER * seconds})
    except UserError as error:
        return replace(ranking, waiting=rest, refusals={**ranking.refusals, name: error.args[0]})
    return replace(ranking, waiting=rest, searches={**ranking.searches, name: search})
