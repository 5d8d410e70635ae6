"""Predicting models side by side, and what cross-validation says about them."""

import numpy as np

from algorithms.compare.baseline import BASELINE
from algorithms.text import _
from ui.figures.board import Board, Chart, Table
from ui.figures.compare.scene import Comparison, Entry, settings_of
from ui.figures.marks import ACCENT, GREY, axis, dots, figure, key, named_axis
from ui.figures.prediction.boundary import boundary


def score_name(comparison: Comparison) -> str:
    return _("Cross-validation accuracy") if comparison.data.classes else _("Cross-validation R²")


def short_name(entry: Entry) -> str:
    return str(entry.title) if entry.letter == BASELINE.name else entry.letter.upper()


def with_spread(comparison: Comparison, entry: Entry) -> str:
    if not (verdict := comparison.verdict):
        return "—"
    values = verdict.mean(entry.letter), verdict.spread(entry.letter)
    return " ± ".join(entry.scene.score_text(value) for value in values)


def reading(comparison: Comparison) -> str:
    if not (verdict := comparison.verdict):
        return _("No winner, as there is no cross-validation. {reason}", reason=comparison.obstacle)
    best, second = verdict.ranking[:2]
    if not any(verdict.beats(each.letter, BASELINE.name) for each in comparison.entries):
        return _(
            "No winner: none beats the baseline, which ignores the features, by more than the spread between folds."
        )
    names = {each.letter: each.name for each in comparison.entries}
    names[BASELINE.name] = _("the baseline")
    rival = (verdict.close or [second])[0]

    def text(difference: float) -> str:
        if comparison.data.classes:
            return _("{points:.1f} points", points=100 * difference)
        return str(comparison.entries[0].scene.score_text(difference))

    words = {"best": names[best], "rival": names[rival], "lead": text(verdict.lead(best, rival))}
    words["spread"] = text(verdict.spread(best, rival))
    if verdict.winner:
        return _(
            "{best} wins: in cross-validation it leads {rival} by {lead}, more than the spread of {spread}. "
            "The test rows played no part.",
            **words,
        )
    return _(
        "No winner: in cross-validation {best} and {rival} differ by {lead}, within the spread of {spread}.",
        **words,
    )


def folds_chart(comparison: Comparison, width: float = 1) -> Chart:
    verdict, entries = comparison.verdict, comparison.contestants
    assert verdict
    scores = np.array([verdict.scores[each.letter] for each in entries])
    places = np.arange(len(entries))
    across = places[:, None] + np.linspace(-0.3, -0.12, scores.shape[1])
    means = np.column_stack([places + 0.05, [verdict.mean(each.letter) for each in entries]])
    bars = {"array": [verdict.spread(each.letter) for each in entries], "color": ACCENT}
    traces = [
        dots(np.column_stack([across.ravel(), scores.ravel()]), {"color": GREY}, hoverinfo="y"),
        dots(means, {"color": ACCENT, "size": 10, "symbol": "square"}, error_y=bars, hoverinfo="y"),
        key(_("One fold"), GREY),
        key(_("Mean ± spread"), ACCENT, "square"),
    ]
    classes = bool(comparison.data.classes)
    drawn = figure(
        traces,
        _("Cross-validation"),
        _("{count} folds of the training rows", count=scores.shape[1]),
        xaxis=named_axis(map(short_name, entries), range=[-0.6, len(entries) - 0.5]),
        yaxis=axis(_("Accuracy") if classes else _("R²"), tickformat=".0%" if classes else ""),
    )
    return Chart(drawn, width)


def folds_board(comparison: Comparison) -> Board:
    if not (verdict := comparison.verdict):
        return Board(sentence=reading(comparison))
    rows = [
        [
            short_name(each),
            *(each.scene.score_text(score) for score in verdict.scores[each.letter]),
            with_spread(comparison, each),
        ]
        for each in comparison.contestants
    ]
    folds = [_("Fold {n}", n=n) for n in range(1, len(rows[0]) - 1)]
    said = _(
        "Every model gets the same folds, and the preparation is refitted in each. The spread is the standard "
        "deviation of the folds' scores. A winner must lead every other by more than the larger of their two spreads."
    )
    table = Table([_("Configuration"), *folds, _("Mean ± spread")], rows)
    return Board([folds_chart(comparison)], sentence=said, tables=[table], height=320)


def overview(comparison: Comparison) -> Board:
    entries, verdict = comparison.entries, comparison.verdict
    charts = [each.chart(boundary(each.scene)) for each in entries]
    if verdict and len(entries) < 4:
        charts.append(folds_chart(comparison, 0.85))
    sides = comparison.data.train, comparison.data.test
    dummy = _("always the commonest class") if comparison.data.classes else _("always the mean")
    rows = [
        [
            *(
                [each.name, settings_of(each, comparison.entries)]
                if each in entries
                else [str(each.title), dummy]
            ),
            with_spread(comparison, each),
            *(each.scene.score_text(each.scene.score(rows)) for rows in sides),
            each.time,
        ]
        for each in comparison.contestants
    ]
    header = [_("Configuration"), _("Settings"), score_name(comparison)]
    header += [*entries[0].scene.score_names(), _("Fit time")]
    won = [(i, 2) for i, each in enumerate(entries) if verdict and verdict.winner == each.letter]
    numbers = [
        (_("{name}, cross-validated", name=short_name(each)), with_spread(comparison, each))
        for each in comparison.contestants
    ]
    table = Table(header, rows, won)
    return Board(charts, numbers, reading(comparison), tables=[table], height=comparison.height)
