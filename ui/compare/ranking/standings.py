"""A ranking as far as it has got: the models that are scored, refused or still waiting."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from algorithms.compare.verdict import ROUNDING, Verdict
from algorithms.params import Settings
from algorithms.prediction.search import Search
from algorithms.work import cached_property
from ui.algorithm import Algorithm
from ui.compare.baseline import BASELINE
from ui.prediction.scene import Scene


@dataclass(frozen=True, eq=False)
class Ranking:
    baseline: Scene[Any]  # it knows the data, the measure and how to write a score
    folds: int
    models: Mapping[str, tuple[Algorithm, Settings]]  # the baseline is among them
    searches: Mapping[str, Search]
    waiting: Mapping[str, float]  # in order, each with the seconds that its next turn may take
    refusals: Mapping[str, object] = field(default_factory=dict)  # each with its reason

    @property
    def key(self) -> tuple[str, int]:
        return self.baseline.data.key, self.folds

    @cached_property
    def verdict(self) -> Verdict:
        # Ties keep the order of `models`, and not the order in which they happened to finish.
        done = [name for name in self.models if name in self.searches]
        diverged = [name for name in done if self.searches[name].diverged]
        return Verdict({name: self.searches[name].scores for name in done}, diverged)

    @property
    def scored(self) -> list[str]:
        """The models that have a score, the best first."""
        return [name for name in self.verdict.ranking if self.verdict.stands(name)]

    @property
    def order(self) -> list[str]:
        return list(dict.fromkeys([*self.scored, *self.models]))

    @property
    def titles(self) -> dict[str, str]:
        """The title of every model but the baseline."""
        models = self.models.items()
        return {name: str(each.title) for name, (each, __) in models if name != BASELINE.name}

    def status(self, name: str) -> str:
        if name in self.waiting:
            return "waiting"
        if name in self.refusals:
            return "refused"
        return "scored" if self.verdict.stands(name) else "diverged"

    def rank(self, name: str) -> int | None:
        """Counted from 1. Models with the same score share a rank."""
        if name not in self.scored:
            return None
        return 1 + sum(self.verdict.lead(other, name) > ROUNDING for other in self.scored)
