"""The names that segments have until the visitor types others."""

import numpy as np

from algorithms.clustering import kmeans
from algorithms.text import _
from algorithms.work import Array
from datasets import Prepared
from ui.labs.clustering.figures.quality import moments
from ui.labs.clustering.segments import plain_names


def default_names(data: Prepared, labels: Array) -> list[str]:
    """A different name for each segment. Built-in data has short ones, which suit a projector."""
    own = data.dataset.uploaded or data.dataset.per
    names = plain_names(data, labels) if own else trait_names(data, labels)
    return [name or _("Segment {n}", n=each) for each, name in enumerate(names)]


def trait_names(data: Prepared, labels: Array) -> list[str]:
    """A name for each segment, from the column in which it is furthest from the mean, if any."""
    middle, spread = moments(data.X)
    unusual = (kmeans.means(data.X, labels, labels.max() + 1) - middle) / np.where(
        spread > 0, spread, 1
    )

    def trait(column: int, high: bool) -> str:
        name = data.names[column][:30]
        if column >= len(data.plan.numbers):
            return name if high else name.replace(" = ", " ≠ ")
        values = data.dataset.frame[data.names[column]].dropna().unique()
        if len(values) == 2:  # a code, which is neither high nor low
            return f"{name} = {(max if high else min)(values):g}"
        return _("High {column}", column=name) if high else _("Low {column}", column=name)

    names: dict[int, str] = {}
    for place in np.argsort(-np.abs(unusual), axis=None, kind="stable").tolist():
        segment, column = divmod(place, unusual.shape[1])
        if segment not in names and abs(unusual[segment, column]) > 0.25:
            name = trait(column, unusual[segment, column] > 0)
            names |= {} if name in names.values() else {segment: name}
    return [names.get(each, "") for each in range(len(unusual))]
