"""What can be compared with what, and the settings of each algorithm as its own lab declares them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from algorithms import boosting, clustering, network, reduction
from algorithms.params import Param
from algorithms.reduction.family import KEEP, SHARE, count_param
from algorithms.rules import Baskets, suggest
from algorithms.text import N_, Phrase
from datasets import Prepared
from ui.labs.reduction.scene import check_classes
from ui.labs.rules import settings as rules
from ui.labs.rules.data import item_options

LETTERS = "abcd"


@dataclass(frozen=True)
class Family:
    title: Phrase
    labs: Mapping[str, Mapping[str, Any]]  # each lab's algorithms
    dataset: str
    first: tuple[str, ...]  # the algorithms that A and B start with, the likeliest first

    @property
    def algorithms(self) -> dict[str, Any]:
        return {name: each for lab in self.labs.values() for name, each in lab.items()}


@dataclass(frozen=True)
class Miner:
    title: Phrase
    params: tuple[Param, ...] = (
        *(rules.MIN_SUPPORT, rules.MIN_CONFIDENCE, rules.MIN_LIFT, rules.MAX_LENGTH),
        *(*rules.SIDES, rules.KIND, rules.HIDE_REDUNDANT),
    )


FAMILIES = {
    "clustering": Family(
        N_("Clusterings"), {"clustering": clustering.ALGORITHMS}, "moons", ("kmeans", "dbscan")
    ),
    "prediction": Family(
        N_("Predictions"),
        {"boosting": boosting.ALGORITHMS, "network": network.ALGORITHMS},
        "spirals",
        ("samme", "r2", "forest"),
    ),
    "reduction": Family(
        N_("Reductions"), {"reduction": reduction.ALGORITHMS}, "iris", ("pca", "kernel-pca")
    ),
    "rules": Family(
        N_("Rules"),
        {"rules": {name: Miner(title) for name, title in rules.ALGORITHMS.items()}},
        "baskets",
        ("apriori", "fpgrowth"),
    ),
}
FAMILY_OF = {name: token for token, family in FAMILIES.items() for name in family.algorithms}
LAB_OF = {
    name: lab
    for family in FAMILIES.values()
    for lab, names in family.labs.items()
    for name in names
}
ALGORITHMS = {name: FAMILIES[token].algorithms[name] for name, token in FAMILY_OF.items()}


def rule_params(name: str, baskets: Baskets, stricter: bool) -> list[Param]:
    """Both miners find the same rules, so a `stricter` start gives something to compare."""
    usual, supports = suggest(baskets), rules.supports_for(len(baskets))
    higher = next((each for each in supports if each >= 1.5 * usual["min_support"]), 1.0)
    changes: dict[str, dict[str, Any]] = {
        "min_support": {
            "low": supports[0],
            "default": higher if stricter else usual["min_support"],
        },
        "min_confidence": {"default": usual["min_confidence"]},
        **{side.name: {"options": item_options(baskets)} for side in rules.SIDES},
    }
    return [replace(each, **changes.get(each.name, {})) for each in ALGORITHMS[name].params]


def params_of(name: str, data: Prepared) -> list[Param]:
    algorithm = ALGORITHMS[name]
    if FAMILY_OF[name] != "reduction":
        k = data.dataset.clusters or min(3, len(data.X))
        return [replace(each, default=k) if each.name == "k" else each for each in algorithm.params]
    if algorithm.supervised:
        check_classes(data)
    # All start with the same count, or the one that keeps more would seem the better method.
    count = count_param(algorithm.most(data.X, data.y))
    if name != "pca":
        return [count, *algorithm.params]
    return [
        KEEP,
        replace(count, when=lambda settings: settings["keep"] == "count"),
        replace(SHARE, when=lambda settings: settings["keep"] == "share"),
        *algorithm.params,
    ]
