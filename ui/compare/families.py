"""What can be compared with what. The algorithms and their settings come from the labs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from algorithms.params import Number, Param
from algorithms.text import N_, Phrase
from ui.algorithm import Algorithm
from ui.lab import Lab
from ui.page.navigation import labs
from ui.prediction.search import FOLDS


@dataclass(frozen=True)
class Family:
    title: Phrase
    dataset: str
    first: tuple[str, ...]  # A and B start with the first two of these that suit the data


FAMILIES = {
    "clustering": Family(N_("Clusterings"), "moons", ("kmeans", "dbscan")),
    "prediction": Family(N_("Predictions"), "spirals", ("samme", "r2", "forest")),
    "reduction": Family(N_("Reductions"), "iris", ("pca", "kernel-pca")),
    "rules": Family(N_("Rules"), "baskets", ("apriori", "fpgrowth")),
}
FIVE_FOLDS = replace(FOLDS, default=5)
# An algorithm that two labs offer has the defaults of the later one.
LAB_OF: dict[str, Lab[Any, Any]] = {name: lab for lab in labs().values() for name in lab.algorithms}
ALGORITHMS = {name: lab.algorithms[name] for name, lab in LAB_OF.items()}


def algorithms_of(family: str) -> Mapping[str, Algorithm]:
    return {name: each for name, each in ALGORITHMS.items() if LAB_OF[name].family == family}


def params_of(name: str, data: Any, letter: str) -> list[Param]:
    """Its lab's params, with the two defaults that would make a poor comparison changed."""
    params = list(LAB_OF[name].params(name, data))
    for place, each in enumerate(params):
        if isinstance(each, Number) and each.name == "n_components" and each.whole:
            # The one that kept more components would seem the better method.
            params[place] = replace(each, default=min(2, each.default))
        elif isinstance(each, Number) and each.name == "min_support" and letter == "b":
            # At the same support, both miners find the same rules.
            higher = (stop for stop in each.stops() if stop >= 1.5 * each.default)
            params[place] = replace(each, default=next(higher, 1.0))
    return params
