"""Frequent itemsets and association rules."""

from algorithms.rules.baskets import Baskets, from_lists
from algorithms.rules.defaults import suggest
from algorithms.rules.mining import Mined, TooManyError, mine
from algorithms.rules.rules import Rules, recommend

__all__ = [
    "Baskets",
    "Mined",
    "Rules",
    "TooManyError",
    "from_lists",
    "mine",
    "recommend",
    "suggest",
]
