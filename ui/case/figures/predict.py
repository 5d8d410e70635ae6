"""Chapter 5: AdaBoost against a network and a baseline, in cross-validation and on the test rows."""

from typing import Any

import numpy as np

from algorithms.case.ranking import SHARES, Tuned, lift
from algorithms.text import _
from ui.case.contest import MODELS, Contest
from ui.case.study import Study
from ui.charts.board import Board, Chart, Gesture, Table, percent
from ui.charts.marks import (
    GREY,
    INK,
    SUGGESTED,
    axis,
    colour,
    curve,
    dots,
    figure,
    named_axis,
    ring_dots,
    rule,
    safe,
)
from ui.charts.text import clipped
from ui.compare.families import ALGORITHMS
from ui.export.labels import brief_settings, plain_label
from ui.labs.clustering.figures.quality import share_text
from ui.prediction.figures.findings import joined

COLOURS = {"samme": colour(0), "mlp": colour(2), "baseline": GREY}


def score_text(tuned: Tuned) -> str:
    return f"{tuned.auc:.3f} ± {tuned.spread:.3f}"


def predict_board(study: Study) -> Board:
    contest = Contest(study)
    tuned, tested, chosen = contest.tuned, contest.tested, contest.chosen
    top = study.settings["top"]
    numbers = [
        (_("{model}: cross-validated AUC", model=MODELS[name]), score_text(each))
        for name, each in tuned.items()
    ]
    lift_name = _("{model}: cross-validated lift, top {top:.0%}", model=MODELS[chosen], top=top)
    baseline, count = contest.baseline_accuracy, len(contest.data.test)
    accuracy = "—" if baseline is None else share_text(round(baseline * count), count)
    numbers += [
        (lift_name, f"{tuned[chosen].lift(top):.2f}×"),
        (_("Baseline accuracy"), accuracy),
        (_("Test AUC"), _("Hidden") if tested is None else f"{tested[0]:.3f}"),
    ]
    finding = tuning_finding(contest) if tested is None else test_finding(contest)
    charts = [gains_chart(contest), folds_chart(contest)]
    return Board(charts, numbers, joined(winner_sentence(contest), finding))


def winner_sentence(contest: Contest) -> str:
    (first, second), judged = contest.ranked, contest.verdict
    if not judged.beats(first, "baseline"):
        return _("Neither model clearly beats the baseline's AUC of 0.5.")
    values = {"model": MODELS[first], "gap": judged.lead(first, second)}
    if judged.leads_by_spread(first, second):
        return _(
            "{model} wins by {gap:.3f}, which is more than the spread between folds.", **values
        )
    if judged.beats(first, second):
        return _("{model} wins.", **values)
    return _(
        "No clear winner: {model} leads by {gap:.3f}, less than the spread between folds.", **values
    )


def tuning_finding(contest: Contest) -> str:
    top, trained = contest.settings["top"], contest.y[contest.data.train]
    return _(
        "In cross-validation, the {top:.0%} of {things} with the highest scores include {found:.0%} of those with "
        "{target} = {name}. That class makes up {rate} of the training rows.",
        rate=share_text(int(trained.sum()), len(trained)),
        target=contest.settings["target"],
        name=contest.settings["positive"],
        top=top,
        things=contest.study.row_noun,
        found=contest.tuned[contest.chosen].lift(top) * top,
    )


def test_finding(contest: Contest) -> str:
    top = contest.settings["top"]
    text = _(
        "On {count:,} test {things} that no model was fitted to, {model} scores an AUC of {auc:.3f}. Its top {top:.0%} "
        "hold {found:.0%} of those with {target} = {name}: a lift of {lift:.2f}.",
        count=len(contest.data.test),
        things=contest.study.row_noun,
        model=MODELS[contest.chosen],
        auc=contest.tested[0],
        top=top,
        found=lift(contest.tested, top) * top,
        target=contest.settings["target"],
        name=contest.settings["positive"],
        lift=lift(contest.tested, top),
    )
    return joined(
        text, contest.tested[0] <= 0.5 and _("That does not beat the baseline's AUC of 0.5.")
    )


def gains_chart(contest: Contest) -> Chart:
    traces = [
        curve(SHARES, each.judged[:, 1:].mean(axis=0), COLOURS[name], str(MODELS[name]))
        for name, each in contest.tuned.items()
    ]
    traces.append(curve([0, 1], [0, 1], GREY, _("Baseline"), line={"dash": "dot"}))
    if contest.tested is not None:
        traces.append(
            curve(SHARES, contest.tested[1:], SUGGESTED, _("Test rows"), line={"width": 3})
        )
    top = contest.settings["top"]
    unit = {"range": [-0.02, 1.02], "tickformat": ".0%"}
    drawn = figure(
        traces,
        _("Gains"),
        _("Mean of the folds. Lift is the height divided by the baseline's."),
        xaxis=axis(_("Proportion selected, highest score first"), **unit),
        yaxis=axis(
            _("Proportion of “{name}” found", name=clipped(contest.settings["positive"], 20)),
            **unit,
        ),
        shapes=[rule("x", top, _("top {top:.0%}", top=top))],
    )

    def set_top(click: Gesture) -> dict[str, float]:
        return {"top": min(max(round(click.x, 2), 0.01), 1.0)}

    return Chart(drawn, 1.3, on_click=set_top)


def folds_chart(contest: Contest) -> Chart:
    traces = []
    for place, (name, areas) in enumerate(contest.verdict.scores.items()):
        at = np.column_stack([place + np.linspace(-0.2, 0.2, len(areas)), areas])
        traces.append(dots(at, {"color": COLOURS[name], "size": 10}, hoverinfo="y"))
        traces.append(curve([place - 0.3, place + 0.3], [areas.mean()] * 2, INK, hoverinfo="y"))
    across = named_axis([*MODELS.values(), _("Baseline")])
    note = _("A dot for each fold, and their mean")
    return Chart(figure(traces, _("ROC AUC"), note, xaxis=across, yaxis=axis(_("ROC AUC"))))


def tuning_board(study: Study) -> Board:
    contest, top = Contest(study), study.settings["top"]
    rows = []
    for name, each in contest.tuned.items():
        settings = each.search.settings(each.search.best)
        best = _("; ").join(brief_settings(settings, ALGORITHMS[name].params))
        rows.append([str(MODELS[name]), best, score_text(each), f"{each.lift(top):.2f}"])
    rows.append([_("Baseline"), _("the same score for every row"), "0.500", "1.00"])
    header = [_("Model"), _("Best settings"), _("ROC AUC"), _("Lift, top {top:.0%}", top=top)]
    sentence = _(
        "Each point is a mean over {folds} folds of the training rows, with the preparation fitted anew in each. "
        "The best of many settings scores a little too high, so the test rows are kept for a final check. "
        "± is the standard deviation over the folds.",
        folds=study.settings["folds"],
    )
    charts = [search_chart(name, each) for name, each in contest.tuned.items()]
    return Board(charts, sentence=sentence, tables=[Table(header, rows)], height=320)


def search_chart(model: str, tuned: Tuned) -> Chart:
    (name, values), (__, stages) = tuned.search.grid.items()
    traces: list[dict[str, Any]] = [
        curve(stages, means, colour(place + 3), safe(value), mode="lines+markers")
        for place, (value, means) in enumerate(zip(values, tuned.search.means, strict=True))
    ]
    traces.append(ring_dots(np.array([[stages[tuned.search.best[1]], tuned.auc]])))
    axes = {"xaxis": axis(ALGORITHMS[model].unit), "yaxis": axis(_("Cross-validated AUC"))}
    label = next(each.label for each in ALGORITHMS[model].params if each.name == name)
    note = _("Lines: {setting}", setting=plain_label(name, label))
    return Chart(figure(traces, str(MODELS[model]), note, **axes))


def by_segment_board(study: Study) -> Board:
    contest, scene = Contest(study), study.segments
    train = contest.data.train
    labels = scene.fit.labels[np.searchsorted(study.data.rows, contest.data.rows[train])]
    sizes = np.bincount(labels, minlength=scene.fit.count)
    hits = np.bincount(labels, contest.y[train], scene.fit.count)
    rows = [
        [name, f"{size:,}", percent(hit / size if size else None)]
        for name, size, hit in zip(scene.names, sizes, hits, strict=True)
    ]
    best = int((hits / np.maximum(sizes, 1)).argmax())
    sentence = _(
        "Among the training rows, {outcome} is commonest in “{segment}”: {share}, against {usual} in all.",
        outcome=contest.outcome,
        segment=scene.name(best),
        share=rows[best][2],
        usual=percent(hits.sum() / sizes.sum()),
    )
    table = Table([_("Segment"), _("Training rows"), contest.outcome], rows, [(best, 2)])
    return Board(sentence=sentence, tables=[table])
