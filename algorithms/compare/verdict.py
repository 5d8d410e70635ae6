"""Who wins a cross-validation, if anyone does."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from algorithms.work import Array

ROUNDING = 1e-12


@np.errstate(over="ignore", invalid="ignore")
def fold_summary(scores: np.ndarray, prefix: str = "cv") -> dict:
    """The folds' scores, their mean and their sample standard deviation."""
    found = {"scores": list(scores), "mean": np.mean(scores), "sd": np.std(scores, ddof=1)}
    return {f"{prefix}_{name}": value for name, value in found.items()}


@dataclass(frozen=True, eq=False)
class Verdict:
    scores: Mapping[str, Array]  # by contestant, on the same folds
    diverged: Collection[str] = ()

    def stands(self, name: str) -> bool:
        """Whether it can win: it did not diverge, and has a score in every fold."""
        return name not in self.diverged and bool(np.isfinite(self.scores[name]).all())

    def mean(self, name: str) -> float:
        return float(fold_summary(self.scores[name])["cv_mean"])

    def spread(self, *names: str) -> float:
        """The standard deviation of the folds' scores; of several contestants, the largest."""
        return max(float(fold_summary(self.scores[name])["cv_sd"]) for name in names)

    def lead(self, name: str, over: str) -> float:
        return self.mean(name) - self.mean(over)

    def leads_by_spread(self, name: str, other: str) -> bool:
        return self.lead(name, other) > self.spread(name, other) + ROUNDING

    def beats(self, name: str, other: str) -> bool:
        if not (self.stands(name) and self.stands(other)):
            return self.stands(name)
        # One terrible fold makes a spread huge, which must not save a model that is never close.
        never_close = (
            self.scores[name].min() - self.scores[other].max() > self.spread(name) + ROUNDING
        )
        return bool(never_close) or self.leads_by_spread(name, other)

    @property
    def ranking(self) -> list[str]:
        return sorted(
            self.scores, key=lambda name: -self.mean(name) if self.stands(name) else np.inf
        )

    @property
    def close(self) -> list[str]:
        """The contestants that the one with the best mean does not clearly beat."""
        best, *others = self.ranking
        return [other for other in others if not self.beats(best, other)]

    @property
    def winner(self) -> str | None:
        return None if self.close else self.ranking[0]
