"""Cross-validation, and a grid search that fits each path once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from algorithms.params import Settings
from algorithms.prediction.family import Fit
from algorithms.prediction.metrics import score
from algorithms.text import N_, Phrase, UserError
from algorithms.work import Array, Reuse, Work, afresh, part

Fold = tuple[Array, Array, Array, Array]  # X and y to fit, X and y to validate
Folds = Callable[[int], Iterable[Fold]]  # such as Prepared.folds


@dataclass(frozen=True, eq=False)
class Search:
    grid: Mapping[str, Sequence[Any]]
    # An axis for each name in the grid, then one for the folds. NaN where there is no score.
    scores: Array
    notes: tuple[Phrase, ...] = ()
    diverged: Array | np.bool_ = np.False_  # for each cell, whether it did in any fold

    @property
    def means(self) -> Array:
        """NaN for a cell that diverged, as its score means nothing."""
        return np.where(self.diverged, np.nan, self.scores.mean(axis=-1))

    @property
    def best(self) -> tuple[int, ...]:
        """The cell with the highest mean; of equals, the first."""
        means = np.nan_to_num(self.means, nan=-np.inf)
        return tuple(map(int, np.unravel_index(means.argmax(), means.shape)))

    def settings(self, cell: Sequence[int]) -> dict[str, Any]:
        return {name: self.grid[name][i] for name, i in zip(self.grid, cell, strict=True)}


def path_scores(
    fit: Fit, fold: Fold, n_classes: int, params: Settings, stages: Sequence[int | None]
) -> Work[list[tuple[float, float, bool]]]:
    """At each stage, one fold's validation score, its balanced accuracy, and whether it diverged."""
    X, y, X_valid, y_valid = fold
    model = yield from part(fit(X, y, n_classes, **params), 0, 1)
    predictions = model.predictions(X_valid, [model.reached(stage) for stage in stages])
    return [
        (
            score(y_valid, each, n_classes),
            score(y_valid, each, n_classes, balanced=True) if n_classes else np.nan,
            model.diverged(model.stages if stage is None else stage),
        )
        for stage, each in zip(stages, predictions, strict=True)
    ]


def grid_search(
    fit: Fit,
    path: str | None,
    folds: Folds,
    count: int,
    n_classes: int,
    params: Settings,
    grid: Mapping[str, Sequence[Any]],
    balanced: bool = False,
    reuse: Reuse = afresh,
) -> Work[Search]:
    """Accuracy, balanced accuracy or R2 on `count` folds for each combination, with `params` held.

    `path` names the param that counts stages: one fit serves all its values.
    """
    grid = {name: sorted(v) if name == path else list(v) for name, v in grid.items()}
    stages = grid.get(path or "", [])
    others = {name: values for name, values in grid.items() if name != path}
    longest = {path: stages[-1]} if path and stages else {}
    cells = list(product(*(range(len(values)) for values in others.values())))
    results = np.full([*map(len, grid.values()), count, 3], np.nan)
    scored, failure = np.ones(count, bool), None
    for index, fold in enumerate(folds(count)):
        scored[index] = not balanced or np.ptp(fold[3]) > 0
        for done, cell in enumerate(cells):
            at = dict(zip(others, cell, strict=True))
            tried = {**params, **longest, **{name: grid[name][i] for name, i in at.items()}}
            place: Any = (*(at.get(name, slice(None)) for name in grid), index)
            yield (index + done / len(cells)) / count
            try:
                scored_at = stages or [tried.get(path or "")]
                found = reuse(path_scores, fit, fold, n_classes, tried, scored_at)
                results[place] = found if stages else found[0]
            except UserError as error:
                failure = error
    if scored.sum() < 2:
        raise UserError(N_("Too few folds hold a row of the rare class. It needs more rows."))
    scores, diverged = results[..., scored, int(balanced)], (results[..., 2] == 1).any(axis=-1)
    if np.isnan(scores.mean(axis=-1)).all():
        raise failure or UserError(
            N_("The target does not vary within a fold, so R² is undefined. Use fewer folds.")
        )
    notes = [N_("Blank cells could not be fitted. {reason}", reason=failure)] if failure else []
    if not scored.all():
        notes.append(N_("Folds without a row of the rare class are left out."))
    return Search(grid, scores, tuple(notes), diverged)
