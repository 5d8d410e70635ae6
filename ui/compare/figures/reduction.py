"""Reductions side by side."""

from typing import Any

from algorithms.reduction.family import Linear
from algorithms.text import _
from ui.charts.board import Board, Table, percent
from ui.charts.text import fixed
from ui.compare.comparison import Comparison, settings_of
from ui.labs.reduction.figures.scores import scores_chart
from ui.labs.reduction.scene import Scene


def kept_text(scene: Scene[Any]) -> str:
    """How much the components keep, and of what."""
    if not scene.fit.has_shares:
        return "—"
    if scene.algorithm.tasks:
        return _("{kept} of the separation", kept=percent(scene.kept))
    if isinstance(scene.fit, Linear):
        return _("{kept} of the variance", kept=percent(scene.kept))
    return _("{kept} of the kernel's variance", kept=percent(scene.kept))


def overview(comparison: Comparison) -> Board:
    charts, numbers, rows = [], [], []
    for each in comparison.entries:
        scene, trust = each.scene, fixed(each.metrics["trustworthiness"], 3)
        drawn = scores_chart(scene, "").figure
        # Each algorithm's axes have their own units, so only its own charts zoom together.
        charts.append(each.chart(drawn, linked=scene.algorithm.name))
        numbers.append((f"{each.letter.upper()} · {_('Trustworthiness')}", trust))
        settings = settings_of(each, comparison.entries)
        rows.append([each.name, settings, str(scene.count), kept_text(scene), trust, each.time])
    header = [_("Configuration"), _("Settings"), _("Components"), _("Kept")]
    sentence = _(
        "Trustworthiness is 1 where every point's neighbours after the reduction were its neighbours before."
    )
    return Board(
        charts,
        [*numbers, comparison.disputed()],
        f"{comparison.dispute()} {sentence}",
        tables=[Table([*header, _("Trustworthiness"), _("Fit time")], rows)],
        height=comparison.height,
    )
