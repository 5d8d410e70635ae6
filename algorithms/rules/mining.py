"""Mining at the lowest support that the limits allow, so that any higher one only filters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.params import Settings
from algorithms.rules.apriori import MOST_ITEMSETS, apriori, most_joins
from algorithms.rules.baskets import Baskets
from algorithms.rules.fpgrowth import fp_growth
from algorithms.rules.itemsets import Itemsets, min_count
from algorithms.rules.rules import Rules, Wanted, list_rules, tally
from algorithms.rules.supports import supports_for
from algorithms.text import N_, Phrase, UserError
from algorithms.work import Array, Reuse, afresh

# The smaller limit is tried first: it is much quicker, and covers the supports that most people use.
LIMITS = (15_000, MOST_ITEMSETS)
FIRST_LIMIT = 3_000  # for miners other than Apriori, which are several times slower
MOST_RULES = 200_000
# Each takes the baskets, the lowest count and the most items, and gives itemsets and its work.
MINERS: dict[str, Callable[..., Any]] = {"apriori": apriori, "fpgrowth": fp_growth}


class TooManyError(UserError):
    """Mining reached a limit. `changes` holds settings that stay within it."""

    def __init__(self, cause: Phrase, changes: Settings) -> None:
        super().__init__(cause, changes)
        self.cause, self.changes = cause, changes

    def __str__(self) -> str:
        if "min_support" in self.changes:
            remedy = N_("A minimum support of {value:g} works.", value=self.changes["min_support"])
        else:
            remedy = N_("A maximum length of {value} works.", value=self.changes["max_length"])
        return f"{self.cause} {remedy}"


@dataclass(frozen=True, eq=False)
class Mined:
    path: Itemsets  # complete down to its floor, which may be far below `count`
    count: int  # the minimum support, in baskets
    wanted: Wanted
    rows: Array  # the itemsets of `path` that pass
    tallies: Array  # the wanted rules of each itemset of `path`
    rules: Rules | None  # None if there are too many to list

    @property
    def metrics(self) -> dict[str, int]:
        return {
            "n_baskets": len(self.path.baskets),
            "n_items": len(self.path.baskets.items),
            "min_count": self.count,
            "n_itemsets": len(self.rows),
            "n_rules": int(self.tallies[self.rows].sum()),
        }

    def curves(self) -> tuple[Array, Array, Array]:
        """The slider's supports from the floor up, and the itemsets and rules at each."""
        n, kind = len(self.path.baskets), self.wanted.itemsets
        stops = [stop for stop in supports_for(n) if min_count(stop, n) >= self.path.floor]
        counts = np.array([min_count(stop, n) for stop in stops], int)
        totals = self.path.totals(counts, kind), self.path.totals(counts, kind, self.tallies)
        return np.array(stops), *totals

    def remedy(self, reuse: Reuse = afresh) -> Settings:
        """The smallest change of settings that lets every rule be listed."""
        stops, __, rules = self.curves()
        higher = stops >= self.count / len(self.path.baskets)
        if len(working := stops[higher & (rules <= MOST_RULES)]):
            return {"min_support": float(working[0])}
        for length in (3, 2):
            path = reuse(apriori, self.path.baskets, self.count, length)[0]
            if path.floor == self.count and reuse(tally, path, self.wanted).sum() <= MOST_RULES:
                return {"max_length": length}
        return {"max_length": 1}

    def refusal(self, reuse: Reuse = afresh) -> TooManyError:
        """Why the rules are not listed."""
        cause = N_(
            "The {count:,} rules were counted but are not listed: the limit is {most:,}.",
            count=self.metrics["n_rules"],
            most=MOST_RULES,
        )
        return TooManyError(cause, self.remedy(reuse))


def check_items(baskets: Baskets) -> None:
    if not baskets.items:
        raise UserError(
            N_(
                "No basket holds an item. Check the data and how it is read, or leave out fewer items."
            )
        )


def mine(
    baskets: Baskets,
    min_support: float,
    max_length: int = 0,
    algorithm: str = "apriori",
    reuse: Reuse = afresh,
    **filters: Any,
) -> Mined:
    """The itemsets and rules. `filters` are the fields of Wanted. May raise TooManyError."""
    check_items(baskets)
    count, wanted = min_count(min_support, len(baskets)), Wanted(**filters)
    for limit in LIMITS if algorithm == "apriori" else (FIRST_LIMIT, *LIMITS):
        path = reuse(apriori, baskets, 1, max_length, limit)[0]
        if path.floor <= count:
            break
    rows, tallies = path.rows(count, wanted.itemsets), reuse(tally, path, wanted)
    mined = Mined(path, count, wanted, rows, tallies, None)
    if path.floor > count:
        cause = N_(
            "Mining stopped at its limit of {itemsets:,} itemsets, or {joins:,} candidates in one level.",
            itemsets=MOST_ITEMSETS,
            joins=most_joins(baskets, MOST_ITEMSETS),
        )
        raise TooManyError(cause, mined.remedy(reuse))
    if algorithm != "apriori":
        # Only Apriori can tell in advance that there will be too many itemsets, so others use its floor.
        path = reuse(MINERS[algorithm], baskets, path.floor, max_length)[0]
    listed = tallies[rows].sum() <= MOST_RULES
    rules = reuse(list_rules, path, rows[tallies[rows] > 0], wanted) if listed else None
    return replace(mined, path=path, rules=rules)
