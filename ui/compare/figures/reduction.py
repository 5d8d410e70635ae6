"""Reductions side by side."""

from algorithms.text import _
from ui.charts.board import Board, Table, percent
from ui.compare.comparison import Comparison, settings_of
from ui.compare.figures.clustering import rounded
from ui.labs.reduction.figures.scores import scores_chart


def overview(comparison: Comparison) -> Board:
    charts, numbers, rows = [], [], []
    wholes = {
        "pca": _("of the variance"),
        "kernel-pca": _("of the kernel's variance"),
        "lda": _("of the separation"),
    }
    for each in comparison.entries:
        scene, trust = each.scene, rounded(each.metrics["trustworthiness"])
        name = scene.settings["algorithm"]
        drawn = scores_chart(scene, "").figure
        # Each algorithm's axes have their own units, so a range means nothing to another.
        charts.append(each.chart(drawn, linked=name))
        numbers.append((f"{each.letter.upper()} · {_('Trustworthiness')}", trust))
        kept = (
            f"{percent(scene.kept)} {wholes.get(name, wholes['pca'])}"
            if scene.fit.has_shares
            else "—"
        )
        settings = settings_of(each, comparison.entries)
        rows.append([each.name, settings, str(scene.count), kept, trust, each.time])
    header = [_("Configuration"), _("Settings"), _("Components"), _("Kept")]
    said = _(
        "Trustworthiness is 1 where every point's neighbours after the reduction were its neighbours before."
    )
    return Board(
        charts,
        [*numbers, comparison.disputed()],
        f"{comparison.dispute()} {said}",
        tables=[Table([*header, _("Trustworthiness"), _("Fit time")], rows)],
        height=comparison.height,
    )
