"""A ranking as results, rows, a script and a report's summary. It holds what is on screen."""

from dataclasses import replace
from typing import Any

import pandas as pd

from algorithms.compare.verdict import fold_summary
from algorithms.params import Param, algorithm_choice
from algorithms.text import N_
from ui.compare.baseline import BASELINE
from ui.compare.conclusion import of_verdict
from ui.compare.export import lettered
from ui.compare.families import LAB_OF
from ui.compare.figures.ranking import unfinished
from ui.compare.ranking.standings import Ranking
from ui.compare.script import models_code, validation_code
from ui.data.choose import data_notes
from ui.export.results import Conclusion, Export
from ui.prediction.export import leak_notes
from ui.prediction.figures.findings import joined

UNEVEN = 10  # the ratio of two columns' standard deviations from which their scales get a note


def notes_of(ranking: Ranking) -> list[object]:
    data = ranking.baseline.data
    notes: list[object] = [*leak_notes(data)]
    notes += [
        N_("{model} could not be fitted. {reason}", model=ranking.models[name][0].title, reason=why)
        for name, why in ranking.refusals.items()
    ]
    notes.append(N_("Every model has its lab's starting settings. Tuning may change the order."))
    if data.recipe.scale == "none" and data.plan.numbers:
        spreads = data.X[data.train, : len(data.plan.numbers)].std(axis=0)
        if (spreads[spreads > 0] < spreads.max() / UNEVEN).any():
            notes.append(
                N_(
                    "The columns have very different scales, which handicaps neighbours, support vector "
                    "machines and networks. Set Scaling to Standardise for a fair ranking."
                )
            )
    return [*notes, *ranking.searches[BASELINE.name].notes, *data_notes(data)]


def conclusion_of(ranking: Ranking) -> Conclusion:
    scene = ranking.baseline
    found = of_verdict(
        scene.data, ranking.verdict, ranking.titles, scene.balanced, scene.score_text
    )
    return replace(found, certainty=joined(unfinished(ranking), found.certainty))


def export_of(ranking: Ranking) -> Export:
    data, verdict = ranking.baseline.data, ranking.verdict
    prefix = "cv_balanced" if ranking.baseline.balanced else "cv"
    metrics = {name: fold_summary(verdict.scores[name], prefix) for name in ranking.scored}
    standings: list[dict[str, Any]] = [
        {"rank": ranking.rank(name), "algorithm": name, "status": ranking.status(name)}
        for name in ranking.order
    ]
    titles = ranking.titles
    params = {name: {"algorithm": name, **ranking.models[name][1]} for name in titles}
    declared: dict[str, Param] = {
        f"{name}.{each.name}": each
        for name in titles
        for each in (algorithm_choice(titles), *LAB_OF[name].params(name, data))
    }

    def rows() -> pd.DataFrame:
        frame = pd.DataFrame(standings).astype({"rank": "Int64"})
        scores = pd.DataFrame(metrics.values())
        folds = pd.DataFrame(scores.pop(f"{prefix}_scores").tolist())
        return frame.join([scores, folds.rename(columns=lambda fold: f"fold_{fold + 1}")])

    def code() -> str:
        return (
            models_code(data, {name: ranking.models[name] for name in metrics})
            + "metrics = {name: {} for name in models}\n"
            + validation_code(data, ranking.folds, [prefix])
        )

    winner = verdict.winner if verdict.winner in titles and not ranking.waiting else None
    return Export(
        "compare",
        {"folds": ranking.folds} | lettered(params),
        metrics,
        rows,
        code,
        notes_of(ranking),
        {"family": "prediction", "ranking": standings, "winner": winner},
        data,
        conclusion=lambda: conclusion_of(ranking),
        declared=declared,
    )
