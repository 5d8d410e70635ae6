"""Settings and their values in the words of their controls, for readers who never see a link."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from algorithms.params import Choice, Param, Settings
from algorithms.text import _, listed, shown
from ui.charts.board import number
from ui.charts.text import clipped

MOST_LISTED = 60
UNLIMITED_AT_ZERO = ("max_depth", "max_length")


def plain_label(name: str, label: object) -> str:
    """The label without the scikit-learn name that it may show. With no label, the name in words."""
    text = str(label or name.replace("_", " ").capitalize())
    return re.sub(rf"(?:[,，] ?|(?<=[一-鿿]) ){re.escape(name)}\b", "", text)


def written(value: Any, param: Param | None = None, digits: int = 7) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return str(listed((written(each, param, digits) for each in value), MOST_LISTED)) or "—"
    if isinstance(param, Choice) and value in param.options:
        return shown(str(param.options[value]))
    if isinstance(value, bool | np.bool_):
        return _("Yes") if value else _("No")
    if value is None or isinstance(value, float | np.floating):
        return number(None if value is None else float(value), digits)
    return f"{value:,}" if isinstance(value, int | np.integer) else str(value)


def brief_settings(values: Settings, declared: Iterable[Param]) -> list[str]:
    """Each setting as "Tree depth: 3", short enough for a table's cell."""
    params, texts = {each.name: each for each in declared}, []
    for name, value in values.items():
        param = params.get(name)
        label = re.sub(r" ?[(（].*[)）]$", "", plain_label(name, param and param.label))
        text = "∞" if name in UNLIMITED_AT_ZERO and value == 0 else written(value, param)
        texts.append(_("{name}: {value}", name=label, value=clipped(text, 24)))
    return texts
