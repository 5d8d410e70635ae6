"""The thresholds with which the lab opens."""

import numpy as np

from algorithms.rules.apriori import apriori
from algorithms.rules.baskets import Baskets
from algorithms.rules.itemsets import Itemsets, min_count
from algorithms.rules.mining import LIMITS, MOST_RULES, Mined, check_items
from algorithms.rules.rules import Rules, Wanted, beyond_chance, list_rules, tally
from algorithms.work import Reuse, afresh

CONFIDENCES = (0.5, 0.3, 0.1, 0.0)
MANY_RULES, FEW_RULES, LEADING = 150, 20, 3
FEW_BASKETS = 50  # with fewer, hardly any rule could be told from chance

Thresholds = tuple[float, float]  # a support and a confidence
Stops = list[tuple[float, int]]  # supports from the highest down, each with its number of rules


def suggest(baskets: Baskets, reuse: Reuse = afresh) -> dict[str, float]:
    """Thresholds that give enough rules to look at, led by rules that are beyond chance."""
    check_items(baskets)
    path = reuse(apriori, baskets, 1, 0, LIMITS[0])[0]
    choose = most_rules if len(baskets) < FEW_BASKETS else sound_rules
    support, confidence = choose(path, reuse) or commonest_rules(path, reuse)
    return {"min_support": support, "min_confidence": confidence}


def sound_rules(path: Itemsets, reuse: Reuse) -> Thresholds | None:
    """The highest confidence and lowest support at which the most leading rules are beyond chance."""
    best, most, n = None, 0, len(path.baskets)
    for confidence in CONFIDENCES:
        if not (stops := stops_of(path, confidence, 2 if n < 500 else 5, MANY_RULES, reuse)):
            continue
        rules = reuse(list_rules, path, path.rows(min_count(stops[-1][0], n)), Wanted(confidence))
        for support, __ in reversed(stops):
            if (sound := sound_leaders(rules, min_count(support, n))) > most:
                best, most = (support, confidence), sound
            if most == LEADING:
                return best
    return best


def most_rules(path: Itemsets, reuse: Reuse) -> Thresholds | None:
    """The highest confidence that gives a fair number of rules, each in more than one basket."""
    best, most = None, 0
    for confidence in CONFIDENCES:
        for support, count in stops_of(path, confidence, 2, MANY_RULES, reuse)[-1:]:
            if count > most:
                best, most = (support, confidence), count
        if most >= min(FEW_RULES, len(path.baskets)):
            break
    return best


def commonest_rules(path: Itemsets, reuse: Reuse) -> Thresholds:
    """If no rule stands out, the commonest are those that chance distorts least."""
    stops = stops_of(path, 0.0, 2, FEW_RULES, reuse) or stops_of(path, 0.0, 1, FEW_RULES, reuse)
    return (stops[-1][0], 0.0) if stops else (1.0, 0.5)


def stops_of(path: Itemsets, confidence: float, least: int, enough: int, reuse: Reuse) -> Stops:
    """The supports of at least so many baskets that each add rules, until there are `enough`."""
    wanted, n, found = Wanted(confidence), len(path.baskets), Stops()
    stops, __, rules = Mined(
        path, 1, wanted, path.rows(1), reuse(tally, path, wanted), None
    ).curves()
    for stop, count in zip(stops[::-1].tolist(), rules[::-1].tolist(), strict=True):
        before = found[-1][1] if found else 0
        if (
            before < min(count, enough, 2 * n)
            and count <= MOST_RULES
            and min_count(stop, n) >= least
        ):
            found.append((stop, count))
    return found


def sound_leaders(rules: Rules, count: int) -> int:
    """How many rules that are beyond chance lead those in so many baskets, up to LEADING."""
    leaders = np.flatnonzero(rules.measures["count"] >= count)[:LEADING].tolist()
    return next(
        (at for at, rule in enumerate(leaders) if not beyond_chance(rules, rule)), len(leaders)
    )
