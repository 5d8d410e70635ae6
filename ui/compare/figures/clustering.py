"""Clusterings side by side."""

from collections.abc import Callable
from itertools import combinations

from algorithms.text import _
from ui.charts.board import Board, Table, number
from ui.charts.text import fixed
from ui.compare.comparison import Comparison, settings_of
from ui.labs.clustering.measures import agreement, all_scores
from ui.labs.clustering.scene import points_chart


def two_decimals(score: float | None) -> str:
    return fixed(score, 2)


def pair_scores(comparison: Comparison) -> dict[str, float | None]:
    """The ARI of each pair of clusterings. Noise counts as one more cluster."""
    return {
        f"{one.letter}-{other.letter}": agreement(one.output + 1, other.output, "ari")
        for one, other in combinations(comparison.entries, 2)
    }


def overview(comparison: Comparison) -> Board:
    entries, truth = comparison.entries, comparison.entries[0].scene.truth
    columns: dict[str, tuple[str, Callable[[float | None], str]]] = {
        "n_clusters": (_("Clusters"), number),
        "n_noise": (_("Noise"), number),
        "silhouette": (_("Silhouette"), two_decimals),
        "calinski_harabasz": (_("Calinski-Harabasz"), number),
    }
    main, label = "silhouette", _("Silhouette")
    sentence = _(
        "The silhouette favours round clusters and leaves noise out, so it cannot pick a winner."
    )
    if truth is not None:
        main, label = "ari", _("ARI")
        columns["ari"] = label, two_decimals
        sentence = _(
            "ARI is 1 for the true labels and about 0 for chance; the silhouette favours round clusters."
        )
    header = [_("Configuration"), _("Settings"), *(name for name, __ in columns.values())]
    rows, numbers = [], []
    for each in entries:
        found = all_scores(comparison.data.X, truth, each.scene.fit)
        cells = [write(found[name]) for name, (__, write) in columns.items()]
        rows.append([each.name, settings_of(each, entries), *cells, each.time])
        numbers.append((f"{each.letter.upper()} · {label}", two_decimals(found[main])))
    return Board(
        [each.chart(points_chart(each.scene).figure) for each in entries],
        [*numbers, comparison.disputed()],
        f"{comparison.dispute()} {sentence}",
        tables=[Table([*header, _("Fit time")], rows)],
        height=comparison.height,
    )
