"""The study up to its segments and their rules. Each part is worked out when it is first needed."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from algorithms.case.choices import suggested_k
from algorithms.case.contrast import Contrast, contrast, segments_of
from algorithms.clustering import kmeans
from algorithms.clustering.choosing import Sweep, sweep_of
from algorithms.clustering.kmeans import means
from algorithms.params import Settings
from algorithms.rules import Baskets
from algorithms.text import UserError, _
from algorithms.work import Array, cached_property
from datasets import BUILT_IN, Dataset, Prepared, Recipe
from datasets.baskets import from_long
from ui.charts.marks import Trace, key
from ui.charts.view import view_of
from ui.data.choose import prepared
from ui.labs.clustering.figures.quality import moments
from ui.labs.clustering.scene import LEGEND_CLUSTERS, Scene, paints_for
from ui.labs.reduction import scene as reduction
from ui.runtime.cache import cached
from ui.runtime.workers import compute

contrast_of, default_k = partial(compute, contrast), partial(compute, suggested_k)


class SkippedError(UserError):
    """The data has nothing for this chapter. The message says why."""


class Segments(Scene[Any]):
    def legend(self) -> list[Trace]:
        """Segments have longer names than the lab's clusters."""
        listed = range(self.fit.count if self.fit.count <= LEGEND_CLUSTERS else 0)
        return [key(self.name(each), self.colour(each)) for each in listed]


@dataclass(frozen=True, eq=False)
class Study:
    dataset: Dataset
    settings: Settings

    @property
    def is_grocer(self) -> bool:
        return bool(self.settings["dataset"] == "households")

    @property
    def things(self) -> str:
        return _("households") if self.is_grocer else _("rows")

    @cached_property
    def recipe(self) -> Recipe:
        """The preparation of the features. Only the last chapter sees the target."""
        chosen = self.settings
        features = tuple(name for name in chosen["features"] if name != chosen["target"])
        log = tuple(name for name in chosen["log"] if name in features)
        return Recipe(features, scale=chosen["scale"], missing=chosen["missing"], log=log)

    @cached_property
    def data(self) -> Prepared:
        return prepared(self.dataset, self.recipe)

    @cached_property
    def reduction(self) -> reduction.Scene[Any]:
        count = self.settings.get("n_components", 2)
        return reduction.scene_of(self.data, {"algorithm": "pca", "n_components": count})

    @cached_property
    def reduced(self) -> Prepared:
        return prepared(self.dataset, replace(self.recipe, reduce_to=self.reduction.count))

    @property
    def sweep(self) -> Sweep:
        params = {"k": self.settings.get("k", 0), "seed": self.settings["seed"]}
        return compute(sweep_of, kmeans.fit, self.reduced.X, params)

    @cached_property
    def segments(self) -> Segments:
        params = {name: self.settings[name] for name in ("k", "seed")}
        fit = compute(kmeans.fit, self.reduced.X, **params)
        view = view_of(self.reduced, {"view": "columns", "x": "PC1", "y": "PC2"})
        # Colours come from the columns before PCA, so they stay when n_components changes.
        paints = paints_for(self.data.X, fit)
        names = [
            self.settings.get(f"name_{each}", "").strip()[:40] or usual
            for each, usual in enumerate(default_names(self.data, fit.labels))
        ]
        return Segments(self.reduced, view, {"algorithm": "kmeans"}, params, fit, paints, names)

    @cached_property
    def basket_segments(self) -> Array:
        if not self.is_grocer:
            raise SkippedError(
                _(
                    "Rules need baskets, and only Grocery households comes with them. "
                    "To find rules in a file of your own, open the Rules lab."
                )
            )
        return segment_of_each_basket(self.data, self.segments.fit.labels)

    @cached_property
    def contrasts(self) -> list[Contrast | None]:
        segments, k = self.basket_segments, self.segments.fit.count
        thresholds = self.settings["min_support"], self.settings["min_confidence"]
        return [contrast_of(grocer()[1], segments, k, each, *thresholds) for each in range(k)]


@cached
def grocer() -> tuple[Dataset, Baskets]:
    lines = BUILT_IN["baskets"].load()
    return lines, from_long(lines.frame, "basket", "item")


@cached
def segment_of_each_basket(data: Prepared, labels: Array) -> Array:
    lines, baskets = grocer()
    households = data.dataset.frame["household"].iloc[data.rows]
    return segments_of(baskets, lines.frame, pd.Series(labels, households))


def default_names(data: Prepared, labels: Array) -> list[str]:
    """A different name for each segment, from the column in which it is furthest from the mean."""
    middle, spread = moments(data.X)
    unusual = (means(data.X, labels, labels.max() + 1) - middle) / np.where(spread > 0, spread, 1)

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
    return [names.get(each) or _("Segment {n}", n=each) for each in range(len(unusual))]
