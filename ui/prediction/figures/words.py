"""How explanations name a model's output and a column's values."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from algorithms.text import _, shown
from datasets import Prepared
from datasets.preparation.pipeline import label
from ui.charts.board import number, percent
from ui.charts.marks import named_axis
from ui.charts.text import clipped
from ui.prediction.scene import Scene


def quoted(name: object) -> str:
    return _("“{name}”", name=clipped(str(name), 30))


def class_text(scene: Scene[Any], code: float) -> str:
    """A class with its column, since "1" or "yes" means nothing alone."""
    target = clipped(scene.data.recipe.target or "", 24)
    return f"{target} = {clipped(scene.label(code), 20)}"


def output_name(scene: Scene[Any], code: int) -> str:
    if not scene.n_classes:
        return _("predicted {target}", target=clipped(scene.data.recipe.target or "", 30))
    if scene.model.calibrated:
        return _("probability of “{name}”", name=class_text(scene, code))
    return _("score for “{name}”", name=class_text(scene, code))


def is_probability(scene: Scene[Any]) -> bool:
    return bool(scene.n_classes and scene.model.calibrated)


def output_text(scene: Scene[Any], value: float) -> str:
    if is_probability(scene):
        return percent(value)
    return f"{value:.3f}" if scene.n_classes else number(value)


def output_ticks(scene: Scene[Any]) -> dict[str, str]:
    return {"tickformat": ".1~%"} if is_probability(scene) else {}


def names_down(names: Sequence[str]) -> dict[str, Any]:
    """The y axis of horizontal bars, with the first name at the top."""
    return named_axis(names, range=[len(names) - 0.5, -0.5], automargin=True, ticklabelstandoff=4)


def value_text(data: Prepared, name: str, value: Any) -> str:
    if pd.isna(value):
        return _("missing")
    if name in data.plan.categories:
        return clipped(label(value), 20)
    # Without a thousands separator, which would disfigure a year.
    return number(float(value), 5).replace(",", "")


def rows_note(used: int, total: int, rows: str) -> str:
    if used < total:
        return _("a sample of {used:,} of the {total:,} {rows}", used=used, total=total, rows=rows)
    return _("{total:,} {rows}", total=total, rows=rows)


def capitalised(text: str) -> str:
    text = shown(text)  # with a capital, a name could no longer be translated
    return text[:1].upper() + text[1:]
