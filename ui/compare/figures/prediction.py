"""Predicting models side by side, and what cross-validation says about them."""

from typing import Any

import numpy as np

from algorithms.compare.verdict import ROUNDING, Verdict
from algorithms.text import N_, _
from ui.charts.board import Board, Chart, Table, number
from ui.charts.marks import ACCENT, GREY, axis, dots, figure, key, named_axis
from ui.charts.text import dotted, fixed
from ui.compare.baseline import BASELINE
from ui.compare.comparison import Comparison, Entry, settings_of
from ui.prediction.figures.boundary import boundary
from ui.prediction.figures.findings import joined, rarity
from ui.prediction.scene import WORST_SHOWN, Scene

DRAWN_SPAN = 2  # an R² has no lower bound, and one terrible fold would flatten the rest
NONE_BEATS_BASELINE = N_(
    "No winner: none beats the baseline, which ignores the features, by more than the spread between folds."
)


def short_name(entry: Entry) -> str:
    return str(entry.title) if entry.letter == BASELINE.name else entry.letter.upper()


def mean_and_spread(scene: Scene[Any], verdict: Verdict, name: str) -> str:
    mean = verdict.mean(name)
    values = [mean] if mean < WORST_SHOWN else [mean, verdict.spread(name)]
    return " ± ".join(map(scene.score_text, values))


def with_spread(comparison: Comparison, entry: Entry) -> str:
    if entry in comparison.diverged:
        return _("Diverged")
    if not (verdict := comparison.verdict):
        return "—"
    return mean_and_spread(entry.scene, verdict, entry.letter)


def outcome(comparison: Comparison) -> str:
    if not (verdict := comparison.verdict):
        return _("No winner, as there is no cross-validation. {reason}", reason=comparison.obstacle)
    best, second = verdict.ranking[:2]
    if not any(verdict.beats(each.letter, BASELINE.name) for each in comparison.entries):
        return str(NONE_BEATS_BASELINE)
    names = {each.letter: each.name for each in comparison.entries}
    names[BASELINE.name] = _("the baseline")
    rival = (verdict.close or [second])[0]

    def text(difference: float) -> str:
        if comparison.data.classes:
            return _("{points:.1f} percentage points", points=100 * difference)
        return fixed(difference, 3) if difference < -WORST_SHOWN else number(difference, 3)

    words = {"best": names[best], "rival": names[rival], "lead": text(verdict.lead(best, rival))}
    words["spread"] = text(verdict.spread(best, rival))
    if not verdict.winner and verdict.lead(best, rival) <= ROUNDING:
        return _("No winner: {best} and {rival} tie in cross-validation.", **words)
    if not verdict.winner:
        return _(
            "No winner: in cross-validation {best} and {rival} differ by {lead}, within the spread of {spread}.",
            **words,
        )
    if not verdict.leads_by_spread(best, rival):
        return _(
            "{best} wins: in cross-validation even its worst fold is clearly above the best fold of {rival}. "
            "The test rows played no part.",
            **words,
        )
    return _(
        "{best} wins: in cross-validation it leads {rival} by {lead}, more than the spread of {spread}. "
        "The test rows played no part.",
        **words,
    )


def failing(comparison: Comparison, entry: Entry) -> str:
    """A sentence if the model diverged or does not beat the baseline."""
    verdict, scene = comparison.verdict, entry.scene
    if entry in comparison.diverged:
        return _("{name} diverged, so it loses. Lower its learning rate.", name=entry.name)
    if verdict and verdict.lead(entry.letter, BASELINE.name) <= ROUNDING:
        return _("{name} does not beat the baseline in cross-validation.", name=short_name(entry))
    assert comparison.baseline
    own, least = (s.score(s.judged, s.balanced) for s in (scene, comparison.baseline.scene))
    if own <= least + ROUNDING:
        return _(
            "{name} does not beat the baseline on the {rows}.",
            name=short_name(entry),
            rows=scene.judged_name,
        )
    return ""


def finding(comparison: Comparison) -> str:
    scene = comparison.entries[0].scene
    measure = scene.balanced and _(
        "Models are compared by balanced accuracy, the mean recall of the classes."
    )
    failures = [failing(comparison, each) for each in comparison.entries]
    return joined(outcome(comparison), *failures, rarity(scene), measure, *comparison.fold_notes)


def folds_chart(comparison: Comparison, width: float = 1) -> Chart:
    verdict, entries = comparison.verdict, comparison.contestants
    assert verdict
    places = np.flatnonzero([verdict.stands(each.letter) for each in entries])
    letters = [entries[place].letter for place in places]
    scores = np.array([verdict.scores[letter] for letter in letters])
    across = places[:, None] + np.linspace(-0.3, -0.12, scores.shape[1])
    means = np.column_stack([places + 0.05, np.maximum(scores.mean(axis=1), WORST_SHOWN)])
    bars = {"array": [min(verdict.spread(each), -WORST_SHOWN) for each in letters], "color": ACCENT}
    folds = np.column_stack([across.ravel(), np.maximum(scores.ravel(), WORST_SHOWN)])
    traces = [
        dots(folds, {"color": GREY}, hoverinfo="y"),
        dots(means, {"color": ACCENT, "size": 10, "symbol": "square"}, error_y=bars, hoverinfo="y"),
        key(_("One fold"), GREY),
        key(_("Mean ± spread"), ACCENT, "square"),
    ]
    up, note = axis(_("R²")), _("{count} folds of the training rows", count=scores.shape[1])
    if comparison.data.classes:
        title = _("Balanced accuracy") if entries[0].scene.balanced else _("Accuracy")
        up = axis(title, tickformat=".1~%")
    elif scores.min() < (lowest := scores.max() - DRAWN_SPAN):
        up["range"], note = [lowest, scores.max() + 0.1], dotted(note, _("the worst are cut off"))
    names = map(short_name, entries)
    diverged = [place for place, each in enumerate(entries) if each in comparison.diverged]
    label = {"text": _("Diverged"), "y": 0.5, "yref": "paper", "textangle": -90, "showarrow": False}
    drawn = figure(
        traces,
        _("Cross-validation"),
        note,
        xaxis=named_axis(names, range=[-0.6, len(entries) - 0.5]),
        yaxis=up,
        annotations=[label | {"x": place} for place in diverged],
    )
    return Chart(drawn, width)


def folds_board(comparison: Comparison) -> Board:
    if not (verdict := comparison.verdict):
        return Board(sentence=finding(comparison))
    rows = [
        [
            short_name(each),
            *(each.scene.score_text(score) for score in verdict.scores[each.letter]),
            with_spread(comparison, each),
        ]
        for each in comparison.contestants
    ]
    folds = [_("Fold {n}", n=n) for n in range(1, len(rows[0]) - 1)]
    sentence = _(
        "Every model gets the same folds, and the preparation is refitted in each. The spread is the standard "
        "deviation of the folds' scores. A winner must lead every other by more than the larger of their two spreads, "
        "or have its worst fold above the other's best by more than its own spread."
    )
    table = Table([_("Configuration"), *folds, _("Mean ± spread")], rows)
    return Board([folds_chart(comparison)], sentence=sentence, tables=[table], height=320)


def table_scores(entry: Entry) -> list[tuple[str, str]]:
    scene = entry.scene
    if not scene.balanced:
        return list(scene.scores())
    return list(scene.headline()[:-1])  # the baseline has a row of its own


def overview(comparison: Comparison) -> Board:
    entries, verdict = comparison.entries, comparison.verdict
    charts = [each.chart(boundary(each.scene)) for each in entries]
    if verdict and len(entries) < 4:
        charts.append(folds_chart(comparison, 0.85))
    guess = _("always the commonest class") if comparison.data.classes else _("always the mean")
    rows = []
    for each in comparison.contestants:
        own = (
            [each.name, settings_of(each, entries)] if each in entries else [str(each.title), guess]
        )
        scores = [value for __, value in table_scores(each)]
        rows.append([*own, with_spread(comparison, each), *scores, each.time])
    header = [_("Configuration"), _("Settings"), entries[0].scene.cv_name]
    header += [*(name for name, __ in table_scores(entries[0])), _("Fit time")]
    won = [(i, 2) for i, each in enumerate(entries) if verdict and verdict.winner == each.letter]
    numbers = [
        (_("{name}, cross-validated", name=short_name(each)), with_spread(comparison, each))
        for each in comparison.contestants
    ]
    table = Table(header, rows, won)
    return Board(charts, numbers, finding(comparison), tables=[table], height=comparison.height)
