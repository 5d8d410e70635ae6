"""The rules lab's algorithms and their settings."""

from dataclasses import dataclass, fields
from functools import partial

from algorithms.params import Choice, Choices, Flag, Number, Text
from algorithms.rules import mine
from algorithms.rules.mining import MINERS
from algorithms.rules.rules import Wanted
from algorithms.rules.supports import SUPPORTS
from algorithms.text import N_, Phrase
from ui.algorithm import Algorithm, by_name
from ui.labs.rules.script import code_of

TIED = ("origin",)  # what the baskets were made from


@dataclass(frozen=True)
class Support(Number):
    """A log slider with round values, and finer steps near 1, where dense data needs them."""

    def stops(self) -> list[float]:
        return [stop for stop in SUPPORTS if stop >= self.low]


MIN_SUPPORT = Support(
    "min_support",
    N_("Minimum support"),
    N_(
        "The share of all baskets that must hold every item of a rule. Raise it to keep only the common rules."
    ),
    default=0.01,
    low=0.0001,
    high=1.0,
    step=0.01,
    log=True,
    lookup=True,
    limits=(1e-9, 1),
    resets_with=TIED,
)
MIN_CONFIDENCE = Number(
    "min_confidence",
    N_("Minimum confidence"),
    N_(
        "How often a rule must be right: the share of baskets with its left side that also hold its right side."
    ),
    default=0.5,
    low=0.0,
    high=1.0,
    step=0.01,
    lookup=True,
    resets_with=TIED,
)
MIN_LIFT = Number(
    "min_lift",
    N_("Minimum lift"),
    N_(
        "How many times likelier the left side must make the right side. Above 1, only rules that beat chance are left."
    ),
    default=0.0,
    low=0.0,
    high=10.0,
    step=0.1,
    lookup=True,
    limits=(0, 1e6),
    resets_with=TIED,
)
MAX_LENGTH = Number(
    "max_length",
    N_("Maximum length (0: none)"),
    N_("The most items in an itemset, and so in a rule. Higher allows longer rules."),
    default=0,
    low=0,
    high=10,
    limits=(0, 100),
    folded=True,
    resets_with=TIED,
)
WITH_ITEMS = Choices(
    "with_items",
    N_("Rules with this product"),
    N_(
        "Keeps the rules that have this item on either side. If you choose several, a rule needs them all."
    ),
    (),
    {},
    resets_with=TIED,
)
SIDES = [
    Choices(name, label, about, (), {}, folded=True, resets_with=TIED)
    for name, label, about in [
        (
            "if_items",
            N_("Required on the left"),
            N_("Keeps the rules that have all these items after “if”."),
        ),
        (
            "then_items",
            N_("Required on the right"),
            N_("Keeps the rules that have all these items after “then”."),
        ),
    ]
]
KIND = Choice(
    "itemsets",
    N_("Itemsets"),
    N_("Closed: no larger itemset has the same count. Maximal: no larger itemset is frequent."),
    "all",
    {"all": N_("All frequent"), "closed": N_("Closed only"), "maximal": N_("Maximal only")},
    folded=True,
)
HIDE_REDUNDANT = Flag(
    "hide_redundant",
    N_("Hide redundant rules"),
    N_("Hides a rule if one with fewer items on the left, and the same right, is as confident."),
    False,
    folded=True,
)

FILTERS = [each.name for each in fields(Wanted)]
HYPERPARAMETERS = ["min_support", "max_length", *FILTERS]
RULE = Text("rule", "", "", "", resets_with=TIED)


PARAMS = (
    MIN_SUPPORT,
    MIN_CONFIDENCE,
    MIN_LIFT,
    WITH_ITEMS,
    MAX_LENGTH,
    *SIDES,
    KIND,
    HIDE_REDUNDANT,
)


def miner(name: str, title: Phrase) -> Algorithm:
    return Algorithm(
        name, title, PARAMS, partial(mine, algorithm=name), partial(code_of, MINERS[name])
    )


ALGORITHMS = by_name(miner("apriori", N_("Apriori")), miner("fpgrowth", N_("FP-growth")))
