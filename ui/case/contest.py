"""The last chapter's models. They reuse the earlier chapters' settings, but none of their fits."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.case.choices import suggested_count, suggested_k
from algorithms.case.ranking import Tuned, judge, segmenter, tune, with_segments
from algorithms.clustering import kmeans
from algorithms.clustering.choosing import sweep_of
from algorithms.compare.verdict import Verdict
from algorithms.params import Settings
from algorithms.prediction.family import Model
from algorithms.prediction.metrics import baseline_accuracy
from algorithms.prediction.search import Fold
from algorithms.text import N_, UserError, _
from algorithms.work import Array, Work, cached_property
from datasets import Dataset, Prepared, Recipe
from ui.case.study import SkippedError, Study
from ui.compare.families import ALGORITHMS
from ui.controls.panel import pick
from ui.data.choose import prepared
from ui.labs.reduction.scene import scene_of
from ui.runtime.cache import cached
from ui.runtime.workers import compute

MODELS = {"samme": N_("AdaBoost"), "mlp": N_("Network")}
MODEL_SETTINGS = (
    *("positive", "inputs", "counts", "model"),
    *("folds", "n_estimators", "max_depth", "epochs"),
)
RATES, WIDTHS = (0.1, 0.3, 1.0), ("4", "8", "16")
NETWORK_RATE = 0.003
MOST_CELLS = 5_000_000  # over all folds
fitted_segmenter = cached(segmenter)


def split_data(dataset: Dataset, recipe: Recipe, settings: Settings) -> Prepared:
    """The rows with a target, split, and prepared from the training rows alone."""
    if not (target := settings["target"]):
        raise SkippedError(
            _(
                "There is no column to predict. If the table has one, choose it as the Target in the sidebar."
            )
        )
    if dataset.task_of(target) != "classes":
        raise SkippedError(
            _(
                "This chapter predicts a class, but “{column}” holds amounts. "
                "Choose another Target, or predict it in the Boosting lab.",
                column=target,
            )
        )
    split = pick(settings, ["test_size", "split_seed"])
    return prepared(dataset, replace(recipe, target=target, task="classes", **split))


@cached
def training_k(data: Prepared, seed: int) -> int:
    return compute(suggested_k, compute(sweep_of, kmeans.fit, data.X[data.train], {"seed": seed}))


@cached
def folds_of(
    data: Prepared, count: int, positive: int, segmenting: tuple[int, ...]
) -> Work[list[Fold]]:
    if count * len(data.train) * len(data.names) > MOST_CELLS:
        raise UserError(
            _(
                "The table is too large: training rows × columns × folds must not exceed {most:,}. "
                "Use fewer folds, features or rows.",
                most=MOST_CELLS,
            )
        )
    folds: list[Fold] = []
    for X, y, X_valid, y_valid in data.folds(count):
        yield len(folds) / count
        if segmenting:
            found = segmenter(X, *segmenting)
            X, X_valid = with_segments(X, found), with_segments(X_valid, found)
        folds.append((X, (y == positive).astype(int), X_valid, (y_valid == positive).astype(int)))
    return folds


@dataclass(frozen=True, eq=False)
class Contest:
    study: Study

    @property
    def settings(self) -> Settings:
        return self.study.settings

    def split(self, components: int) -> Prepared:
        recipe = replace(self.study.recipe, reduce_to=components)
        return split_data(self.study.dataset, recipe, self.settings)

    @cached_property
    def counts(self) -> dict[str, int]:
        """The numbers of components and segments in the models' inputs, where these are used."""
        inputs = self.settings.get("inputs", "columns")
        names = {"columns": (), "components": ("n_components",), "segments": ("n_components", "k")}
        if inputs == "columns" or self.settings["counts"] == "stages":
            return pick(self.settings, names[inputs])
        # Chapters 2 and 3 show all rows, so their suggestions depend on the test rows.
        fit = scene_of(self.split(0), {"algorithm": "pca"}).fit
        counts = {"n_components": min(suggested_count(fit), len(fit.values))}
        if inputs == "segments":
            counts["k"] = training_k(self.split(counts["n_components"]), self.settings["seed"])
        return counts

    @cached_property
    def data(self) -> Prepared:
        reducing = self.settings.get("inputs") == "components"
        return self.split(self.counts["n_components"] if reducing else 0)

    @property
    def positive(self) -> int:
        return self.data.classes.index(self.settings["positive"])

    @property
    def outcome(self) -> str:
        return f"{self.settings['target']} = {self.settings['positive']}"

    @cached_property
    def y(self) -> Array:
        return np.asarray(self.data.y == self.positive, dtype=int)

    @property
    def segmenting(self) -> tuple[int, ...]:
        """The arguments of `segmenter`, or none if the segment is not an input."""
        return (*self.counts.values(), self.settings["seed"]) if "k" in self.counts else ()

    @cached_property
    def tuned(self) -> dict[str, Tuned]:
        data, settings = self.data, self.settings
        if (rarer := np.bincount(self.y[data.train], minlength=2).min()) < settings["folds"]:
            raise UserError(
                _(
                    "Each of the {folds} folds needs rows with and without “{name}”, but the rarer kind has "
                    "only {count} training rows. Use fewer folds, or choose another class.",
                    folds=settings["folds"],
                    name=settings["positive"],
                    count=rarer,
                )
            )
        folds = folds_of(data, settings["folds"], self.positive, self.segmenting)
        trees = pick(settings, ["n_estimators", "max_depth", "seed"])
        layers = pick(settings, ["epochs", "seed"]) | {"learning_rate": NETWORK_RATE}

        def search(name: str, params: Settings, **tried: Any) -> Tuned:
            algorithm = ALGORITHMS[name]
            return compute(tune, algorithm.fit, str(algorithm.path), folds, params, tried)

        return {
            "samme": search("samme", trees, learning_rate=RATES),
            "mlp": search("mlp", layers, hidden_layer_sizes=WIDTHS),
        }

    @property
    def verdict(self) -> Verdict:
        """The comparison by ROC AUC."""
        areas = {name: each.judged[:, 0] for name, each in self.tuned.items()}
        return Verdict(areas | {"baseline": np.full(self.settings["folds"], 0.5)})

    @property
    def ranked(self) -> list[str]:
        return [name for name in self.verdict.ranking if name in self.tuned]

    @property
    def baseline_accuracy(self) -> float | None:
        return baseline_accuracy(self.y, self.data.train, self.data.test)

    @property
    def chosen(self) -> str:
        """The model that is tested and applied."""
        return self.ranked[0] if self.settings["model"] == "best" else str(self.settings["model"])

    def inputs(self, X: Array) -> Array:
        if not self.segmenting:
            return X
        return with_segments(X, fitted_segmenter(self.data.X[self.data.train], *self.segmenting))

    @cached_property
    def model(self) -> Model:
        best, train = self.tuned[self.chosen], self.data.train
        X, y = self.inputs(self.data.X[train]), self.y[train]
        model: Model = compute(ALGORITHMS[self.chosen].fit, X, y, 2, **best.params)
        return model

    def scores(self, X: Array) -> Array:
        """A score for each row of X, which `data` has prepared. A higher one means the class is likelier."""
        return self.model.output(self.inputs(X))[:, 1]

    @property
    def testable(self) -> bool:
        return len(np.unique(self.y[self.data.test])) == 2

    @cached_property
    def tested(self) -> Any:
        """The test rows' AUC and gains, or None until the visitor asks for the test score."""
        if not (self.settings["reveal"] and self.testable):
            return None
        return judge(self.y[self.data.test], self.scores(self.data.X[self.data.test]))
