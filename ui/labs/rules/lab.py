"""The lab's thresholds, and the way from settings to a result."""

from dataclasses import fields, replace

import streamlit as st

from algorithms.params import Settings, Text, algorithm_choice
from algorithms.rules import Baskets, Mined, TooManyError, mine, suggest
from algorithms.rules.itemsets import min_count
from algorithms.rules.rules import Wanted
from algorithms.text import _
from ui.controls.panel import Panel, pick
from ui.labs.rules import settings as params
from ui.labs.rules.data import item_options

FILTERS = [each.name for each in fields(Wanted)]
HYPERPARAMETERS = ["min_support", "max_length", *FILTERS]
RULE = Text("rule", "", "", "", resets_with=params.TIED)


def add_thresholds(panel: Panel, baskets: Baskets) -> None:
    panel.add(algorithm_choice(params.ALGORITHMS, "apriori"))
    usual, lowest = suggest(baskets), params.supports_for(len(baskets))[0]
    support = panel.add(replace(params.MIN_SUPPORT, low=lowest, default=usual["min_support"]))
    st.caption(
        _(
            "At least {count:,} of the {total:,} baskets",
            count=min_count(support, len(baskets)),
            total=len(baskets),
        )
    )
    confidence = replace(params.MIN_CONFIDENCE, default=usual["min_confidence"])
    sides = [replace(side, options=item_options(baskets)) for side in params.SIDES]
    panel.add_all(
        [confidence, params.MIN_LIFT, params.MAX_LENGTH, *sides, params.KIND, params.HIDE_REDUNDANT]
    )
    panel.read(RULE)


def mined_for(baskets: Baskets, settings: Settings) -> Mined:
    return mine(baskets, **pick(settings, ["algorithm", *HYPERPARAMETERS]))


def offer(panel: Panel, error: TooManyError) -> None:
    """A button that takes the value that works."""
    (name, value), *__ = error.changes.items()
    label = _("Use a minimum support of {value:g}", value=value)
    if name == "max_length":
        label = _("Use a maximum length of {value}", value=value)
    st.button(label, key="remedy", type="primary", on_click=panel.set, args=(error.changes,))
