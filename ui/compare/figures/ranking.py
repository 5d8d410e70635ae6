"""The ranking of every model, as a chart and as a table of the folds."""

import numpy as np

from algorithms.text import N_, _, ngettext
from ui.charts.board import Board, Chart, Table
from ui.charts.marks import ACCENT, GREY, INK, axis, dots, figure, key, named_axis, rule
from ui.compare.baseline import BASELINE
from ui.compare.figures.prediction import DRAWN_SPAN, NONE_BEATS_BASELINE, mean_and_spread
from ui.compare.ranking.standings import Ranking
from ui.prediction.figures.findings import joined, rarity

UNSCORED = {
    "waiting": N_("Waiting…"),
    "refused": N_("Cannot be fitted"),
    "diverged": N_("Diverged"),
}


def score_text(ranking: Ranking, name: str) -> str:
    if status := UNSCORED.get(ranking.status(name)):
        return str(status)
    return mean_and_spread(ranking.baseline, ranking.verdict, name)


def unfinished(ranking: Ranking) -> str:
    if not ranking.waiting:
        return ""
    return ngettext(
        "{n} model has not finished, so the order may change.",
        "{n} models have not finished, so the order may change.",
        len(ranking.waiting),
    )


def finding(ranking: Ranking) -> str:
    verdict, best = ranking.verdict, ranking.scored[0]
    if len(ranking.scored) == 1:
        return unfinished(ranking) or _("No model has a score.")
    if not verdict.beats(best, BASELINE.name):
        lead = str(NONE_BEATS_BASELINE)
    elif verdict.close:
        lead = ngettext(
            "{model} has the best mean, but {n} other model is within the spread between folds.",
            "{model} has the best mean, but {n} other models are within the spread between folds.",
            len(verdict.close),
            model=ranking.titles[best],
        )
    else:
        lead = _("{model} is clearly ahead of the rest.", model=ranking.titles[best])
    return joined(lead, unfinished(ranking), rarity(ranking.baseline))


def ranking_chart(ranking: Ranking) -> Chart:
    verdict, scene, names = ranking.verdict, ranking.baseline, ranking.order
    scores = np.array([verdict.scores[name] for name in ranking.scored])
    places, least = np.arange(len(scores)), verdict.mean(BASELINE.name)
    spreads = np.array([verdict.spread(name) for name in ranking.scored])
    means = scores.mean(axis=1)
    lowest, highest = min(scores.min(), (means - spreads).min()), scores.max()
    low = max(lowest, min(highest - DRAWN_SPAN, least))
    margin = 0.06 * (highest - low) or 0.05
    leaders = np.isin(ranking.scored, [names[0], *verdict.close])
    folds = np.column_stack([scores.ravel(), np.repeat(places + 0.25, scores.shape[1])])
    traces = [dots(folds, {"color": GREY, "size": 5}, hoverinfo="x"), key(_("One fold"), GREY)]
    for among, paint, symbol, label in (
        (leaders, ACCENT, "square", _("The best, or within the spread of it")),
        (~leaders, INK, "square-open", _("Clearly behind")),
    ):
        bars = {"array": spreads[among].tolist(), "color": paint, "width": 0}
        marker = {"color": paint, "size": 10, "symbol": symbol}
        points = np.column_stack([means, places])[among]
        traces += [dots(points, marker, error_x=bars, hoverinfo="x"), key(label, paint, symbol)]
    titles = [ranking.models[name][0].title for name in names]
    beside = {"x": 1, "xref": "paper", "xanchor": "left", "showarrow": False}
    note = _("{count} folds of the training rows", count=scores.shape[1])
    drawn = figure(
        traces,
        _("Mean ± spread"),
        note,
        low > lowest and _("the worst are cut off"),
        xaxis=axis(
            scene.cv_name,
            range=[low - margin, highest + margin],
            tickformat=".1~%" if scene.n_classes else "",
            tickangle=0,
            nticks=3,
            zeroline=False,
        ),
        yaxis=named_axis(titles, range=[len(names) - 0.4, -0.6], automargin=True),
        shapes=[rule("x", least, color=GREY)],
        annotations=[
            beside | {"y": i, "text": score_text(ranking, n)} for i, n in enumerate(names)
        ],
        margin={"r": 115},
    )
    return Chart(drawn)


def overview(ranking: Ranking) -> Board:
    best, count = ranking.scored[0], len(ranking.titles)
    numbers = [
        (str(ranking.models[name][0].title), score_text(ranking, name))
        for name in dict.fromkeys([best, BASELINE.name])
    ]
    tried = _("{count} of {most}", count=count - len(ranking.waiting), most=count)
    numbers.append((_("Models tried"), tried))
    return Board([ranking_chart(ranking)], numbers, finding(ranking), height=440)


def folds_board(ranking: Ranking) -> Board:
    text, scores = ranking.baseline.score_text, ranking.verdict.scores
    count = len(scores[BASELINE.name])
    rows = [
        [
            str(ranking.rank(name) or "—"),
            str(ranking.models[name][0].title),
            score_text(ranking, name),
            *(map(text, scores[name]) if ranking.rank(name) else ["—"] * count),
        ]
        for name in ranking.order
    ]
    folds = [_("Fold {n}", n=n + 1) for n in range(count)]
    return Board(tables=[Table([_("Rank"), _("Model"), _("Mean ± spread"), *folds], rows)])
