"""The study up to its segments and their rules. Each part is worked out when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from algorithms.case.choices import suggested_k
from algorithms.case.contrast import Contrast, contrast, segments_of
from algorithms.clustering import kmeans
from algorithms.clustering.choosing import Sweep, sweep_of
from algorithms.params import Settings
from algorithms.rules import Baskets
from algorithms.source import embed
from algorithms.text import UserError, _
from algorithms.work import Array, cached_property
from datasets import BUILT_IN, Dataset, Prepared, Recipe
from datasets.baskets import from_long
from datasets.baskets.result import check_entries
from datasets.reshaping.reshaped import basket_lines
from ui.charts.view import view_of
from ui.data.choose import prepared
from ui.labs.clustering.figures.quality import moments
from ui.labs.clustering.scene import Scene, paints_for
from ui.labs.clustering.segments import plain_names
from ui.labs.reduction import scene as reduction
from ui.runtime.cache import cached
from ui.runtime.workers import compute


class SkippedError(UserError):
    """The data has nothing for this chapter. The message says why."""


@dataclass(frozen=True, eq=False)
class Purchases:
    """The baskets of the table's rows."""

    key: str
    lines: pd.DataFrame  # with the columns "basket", "item" and `owner`
    baskets: Baskets
    owner: str
    table_column: str  # the column of the table that holds the owners
    write_code: Callable[[], str]  # defines `lines`


@dataclass(frozen=True, eq=False)
class Study:
    dataset: Dataset
    settings: Settings

    @property
    def is_grocer(self) -> bool:
        return self.settings["dataset"] == "households" and not self.dataset.per

    @property
    def has_baskets(self) -> bool:
        steps = self.dataset.reshaping and self.dataset.reshaping.steps
        return self.is_grocer or bool(steps and steps.per and steps.per_order and steps.per_item)

    @property
    def row_noun(self) -> str:
        return _("households") if self.is_grocer else _("rows")

    @cached_property
    def recipe(self) -> Recipe:
        """The preparation of the features. Only the last chapter sees the target."""
        settings = self.settings
        features = tuple(name for name in settings["features"] if name != settings["target"])
        log = tuple(name for name in settings["log"] if name in features)
        return Recipe(features, scale=settings["scale"], missing=settings["missing"], log=log)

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

    @property
    def suggested_k(self) -> int:
        return compute(suggested_k, self.sweep)

    @cached_property
    def segments(self) -> Scene[Any]:
        params = {name: self.settings[name] for name in ("k", "seed")}
        fit = compute(kmeans.fit, self.reduced.X, **params)
        view = view_of(self.reduced, {"view": "columns", "x": "PC1", "y": "PC2"})
        # Colours come from the columns before PCA, so they stay when n_components changes.
        paints = paints_for(self.data.X, fit)
        names = [
            self.settings.get(f"name_{each}", "").strip()[:40] or usual
            for each, usual in enumerate(default_names(self.data, fit.labels))
        ]
        return Scene(self.reduced, view, {"algorithm": "kmeans"}, params, fit, paints, names)

    @property
    def profiled(self) -> Scene[Any]:
        """The segments in the prepared columns, which are easier to read than components."""
        return replace(self.segments, data=self.data)

    @cached_property
    def purchases(self) -> Purchases:
        if not self.has_baskets:
            raise SkippedError(
                _(
                    "Rules need baskets. Grocery households comes with them. So does a file of "
                    "transactions, once it has one row per customer, an Order and an Item under "
                    "“Reshape the table”."
                )
            )
        return grocer() if self.is_grocer else own_purchases(self.dataset)

    @cached_property
    def basket_segments(self) -> Array:
        return segment_of_each_basket(self.purchases, self.data, self.segments.fit.labels)

    @cached_property
    def contrasts(self) -> list[Contrast | None]:
        segments, k = self.basket_segments, self.segments.fit.count
        thresholds = self.settings["min_support"], self.settings["min_confidence"]
        baskets = self.purchases.baskets
        return [compute(contrast, baskets, segments, k, each, *thresholds) for each in range(k)]

    @property
    def distinctive(self) -> dict[int, Contrast]:
        """The contrasts of the segments that some rule sets apart."""
        return {at: each for at, each in enumerate(self.contrasts) if each and len(each.apart)}


@cached
def grocer() -> Purchases:
    lines = BUILT_IN["baskets"].load()
    baskets = from_long(lines.frame, "basket", "item")
    return Purchases(
        lines.key,
        lines.frame,
        baskets,
        "household",
        "household",
        lambda: lines.code.replace("\nframe = ", "\nlines = "),
    )


@cached
def own_purchases(dataset: Dataset) -> Purchases:
    """The baskets in the rows that the dataset summarises."""
    assert dataset.reshaping
    steps = dataset.reshaping.steps
    columns = steps.per, steps.per_order or "", steps.per_item or "", list(steps.per_amount or ())
    lines = basket_lines(dataset.reshaping.lines, *columns)
    if lines.empty:
        raise SkippedError(_("No row has both an order and an item."))
    baskets = from_long(lines, "basket", "item")
    check_entries(baskets.holds.nnz, len(baskets.items))
    call = f"lines = basket_lines(lines, {', '.join(map(repr, columns))})\n"
    return Purchases(
        dataset.key, lines, baskets, "owner", steps.per, lambda: embed(basket_lines) + call
    )


@cached
def segment_of_each_basket(bought: Purchases, data: Prepared, labels: Array) -> Array:
    owners = data.dataset.frame[bought.table_column].iloc[data.rows]
    return segments_of(bought.baskets, bought.lines, pd.Series(labels, owners), bought.owner)


def default_names(data: Prepared, labels: Array) -> list[str]:
    """A different name for each segment. Built-in data has short ones, which suit a projector."""
    own = data.dataset.uploaded or data.dataset.per
    names = plain_names(data, labels) if own else short_names(data, labels)
    return [name or _("Segment {n}", n=each) for each, name in enumerate(names)]


def short_names(data: Prepared, labels: Array) -> list[str]:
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
