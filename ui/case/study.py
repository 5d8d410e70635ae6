"""The study up to its segments and their rules. Each part is worked out when it is first needed."""

from dataclasses import dataclass, replace
from typing import Any

from algorithms.case.choices import suggested_k
from algorithms.case.contrast import Contrast, contrast
from algorithms.clustering import kmeans
from algorithms.clustering.choosing import Sweep, sweep_of
from algorithms.params import Settings
from algorithms.text import UserError, _
from algorithms.work import Array, cached_property
from datasets import Dataset, Prepared, Recipe
from ui.case.names import default_names
from ui.case.purchases import Purchases, grocer, own_purchases, segment_of_each_basket
from ui.charts.view import view_of
from ui.data.choose import prepared
from ui.labs.clustering.scene import Scene, paints_for
from ui.labs.reduction import scene as reduction
from ui.runtime.workers import compute


class SkippedError(UserError):
    """The data has nothing for this chapter. The message says why."""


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
        if not (bought := grocer() if self.is_grocer else own_purchases(self.dataset)):
            raise SkippedError(_("No row has both an order and an item."))
        return bought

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
