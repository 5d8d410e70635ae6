"""Models side by side: SAMME and SAMME.R, and bagging and boosting."""

from typing import Any

import numpy as np

from algorithms.params import Number, defaults_of
from algorithms.sampling import sample_rows
from algorithms.text import N_, _
from ui.charts.board import Board, Chart, Table, number
from ui.charts.marks import axis, bars, colour, figure, safe
from ui.labs.boosting.algorithms import ALGORITHMS
from ui.labs.boosting.scene import Boosted, errors_of, is_adaboost, resampled, rival, stages_shown
from ui.prediction.figures.boundary import boundary
from ui.prediction.figures.curves import error_axis, stage_chart
from ui.prediction.tree.settings import MAX_FEATURES, SIZE_LIMITS

RESAMPLES = Number(
    "resamples",
    N_("Resamples"),
    N_("More resamples give steadier estimates, and take longer."),
    default=10,
    low=3,
    high=50,
)
RESAMPLED_ROWS, RESAMPLED_ROUNDS = 1000, 50


def side_by_side(scenes: dict[str, Boosted]) -> list[Chart]:
    return [
        Chart(boundary(scene, title=name, margin=scene.legend_margin))
        for name, scene in scenes.items()
    ]


def scores_of(scenes: dict[str, Boosted]) -> list[tuple[str, str]]:
    scores = {name: each.judged_score() for name, each in scenes.items()}
    return [
        (_("{model}: {score}", model=name, score=score), value)
        for name, (score, value) in scores.items()
    ]


def variants_board(scene: Boosted) -> Board:
    scenes = {
        name.upper().replace("-", "."): rival(scene, name, **scene.params)
        for name in ("samme", "samme-r")
    }
    longest = max(len(stages_shown(each)) for each in scenes.values())
    side, curves = int(scene.tested), []
    for index, (name, each) in enumerate(scenes.items()):
        errors = errors_of(each)[side]
        padded = np.pad(errors, (0, longest - len(errors)), constant_values=np.nan)
        curves.append((name, colour(index + 2), padded))
    title = _("Test error") if side else _("Training error")
    chart = stage_chart(scene, range(1, longest + 1), curves, title, error_axis(scene))
    discrete, real = (each.error_text(each.error(each.judged)) for each in scenes.values())
    sentence = _(
        "Neither always wins. Here the {measure} on the {rows} is {discrete} for SAMME, whose learners name a class, "
        "and {real} for SAMME.R, whose learners give probabilities.",
        measure=scene.error_name,
        rows=scene.judged_name,
        discrete=discrete,
        real=real,
    )
    return Board([*side_by_side(scenes), chart], scores_of(scenes), sentence)


def contenders(scene: Boosted) -> dict[str, tuple[str, dict[str, Any]]]:
    """Shallow trees alone, bagged and boosted; then full trees alone and bagged."""
    boosts = is_adaboost(scene) or scene.algorithm.name == "gbdt"
    name = scene.algorithm.name if boosts else "samme" if scene.n_classes else "r2"
    params = defaults_of(ALGORITHMS[name].params)
    params |= scene.params if boosts else {}
    rounds, depth = {"n_estimators": RESAMPLED_ROUNDS}, params["max_depth"] or 3
    # The comparison is fair only if the same tree stands alone, is bagged and is boosted.
    params |= {"max_depth": depth} | ({"learner": "tree"} if "learner" in params else {})
    shallow = {each.name: params[each.name] for each in (MAX_FEATURES, *SIZE_LIMITS)}
    shallow |= {"max_depth": depth, "class_weight": params.get("class_weight", "none")}
    return {
        _("One tree of depth {depth}", depth=depth): ("tree", shallow),
        _("Bagging, depth {depth}", depth=depth): ("bagging", shallow | rounds),
        str(ALGORITHMS[name].title): (name, params | rounds),
        _("One full tree"): ("tree", {}),
        _("Bagging, full trees"): ("bagging", rounds),
    }


def bagging_board(scene: Boosted) -> Board:
    data, models, resamples = scene.data, contenders(scene), scene.settings["resamples"]
    train, judged = (
        rows[sample_rows(len(rows), RESAMPLED_ROWS)] for rows in (data.train, scene.judged)
    )
    rounds = min(scene.params.get("n_estimators", RESAMPLED_ROUNDS), RESAMPLED_ROUNDS)
    paths = [resampled(scene, *model, train, judged) for model in models.values()]
    parts = np.array([path[:rounds][-1] for path in paths])
    names, measure = list(models), _("Error rate") if scene.n_classes else _("Mean squared error")
    shallow, __, boosted, full, bagged = names
    biases, variances = (dict(zip(names, each, strict=True)) for each in parts.T)
    labels = [_("Bias² and noise"), _("Variance")]
    horizontal = {"orientation": "h", "y": list(map(safe, names)), "showlegend": True}
    traces = [
        bars(colour(i + 2), **horizontal, x=parts[:, i], name=label, hoverinfo="x")
        for i, label in enumerate(labels)
    ]
    up = axis(autorange="reversed", automargin=True, ticklabelstandoff=4)
    layout = {"barmode": "stack", "xaxis": axis(measure), "yaxis": up}
    drawn = figure(traces, _("Bias and variance"), scene.judged_name, **layout)
    pair = {
        title: rival(scene, models[title][0], **models[title][1] | {"n_estimators": rounds})
        for title in (bagged, boosted)
    }
    sentence = _(
        "Bagging aims to lower variance. "
        "Here it takes the variance of a full tree from {tree_variance} to {bagged_variance}. "
        "Boosting aims to lower bias. "
        "It takes the bias² and noise of a shallow tree from {tree_bias} to {boosted_bias}. "
        "Each model, with up to {rounds} trees, was fitted to {resamples} bootstrap samples of {rows:,} points.",
        tree_variance=number(variances[full], 2),
        bagged_variance=number(variances[bagged], 2),
        tree_bias=number(biases[shallow], 2),
        boosted_bias=number(biases[boosted], 2),
        rounds=rounds,
        resamples=resamples,
        rows=len(train),
    )
    lines = [
        [name, *(number(v, 3) for v in (*each, each.sum()))]
        for name, each in zip(names, parts, strict=True)
    ]
    table = Table([_("Model"), *labels, measure], lines)
    charts = [*side_by_side(pair), Chart(drawn, width=1.2)]
    return Board(charts, scores_of(pair), sentence, tables=[table])
