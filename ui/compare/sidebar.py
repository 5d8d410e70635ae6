"""The data, and two to four configurations whose settings are their labs' own behind a letter."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.network.settings import shape_of
from algorithms.params import Choice, Param, Settings
from algorithms.text import N_
from datasets import Prepared
from datasets.baskets import Reading
from ui.compare.families import ALGORITHMS, FAMILIES, FAMILY_OF, LETTERS, params_of, rule_params
from ui.controls.links import DATA_SETTINGS, FROM_LINK
from ui.controls.panel import Panel
from ui.data.choose import add_data
from ui.labs.rules.data import add_baskets
from ui.prediction.search import FOLDS
from ui.prediction.tabs import suited

FAMILY = Choice(
    "family",
    N_("Compare"),
    N_("Only results of one kind can be set side by side."),
    "clustering",
    {token: family.title for token, family in FAMILIES.items()},
)
SHARED = DATA_SETTINGS | {"file", "origin", *shape_of(0)}


def own(settings: Settings, letter: str) -> dict[str, Any]:
    """One configuration's settings, without their letter."""
    return {name[2:]: value for name, value in settings.items() if name.startswith(f"{letter}.")}


def configurations(settings: Settings) -> dict[str, dict[str, Any]]:
    return {each: own(settings, each) for each in LETTERS if settings.get(f"{each}.algorithm")}


def behind_letter(param: Param, letter: str) -> Param:
    def local(settings: Settings) -> Settings:
        return {**settings, **own(settings, letter)}

    suit = param.suit
    tied = [name if name in SHARED else f"{letter}.{name}" for name in param.resets_with]
    return replace(
        param,
        name=f"{letter}.{param.name}",
        when=lambda settings: param.when(local(settings)),
        suit=(lambda X, settings: suit(X, local(settings))) if suit else None,
        resets_with=(FAMILY.name, *tied),
    )


def algorithm_param(panel: Panel, letter: str, offered: Mapping[str, Any]) -> Choice:
    titles = {name: each.title for name, each in offered.items()}
    name, label = f"{letter}.algorithm", N_("Algorithm {letter}", letter=letter.upper())
    tied = (FAMILY.name, "task") if panel["family"] == "prediction" else (FAMILY.name,)
    if letter not in "ab":
        about = N_("Choose one to add it to the comparison, or None to take it out.")
        return Choice(name, label, about, "", {"": N_("None"), **titles}, resets_with=tied)
    taken = panel["a.algorithm"] if letter == "b" else None
    first = next(
        each for each in FAMILIES[panel["family"]].first if each in titles and each != taken
    )
    # As a suggestion, B's default stays where it is when A changes.
    return Choice(
        name,
        label,
        N_("The method to run on the data. Its own settings follow below."),
        first,
        titles,
        suit=lambda X, settings: {"default": first},
        resets_with=tied,
    )


def add_family(panel: Panel) -> str:
    """A link need not name the family: its first algorithm does."""
    linked = [panel.link.slot(f"{each}.algorithm").get(FROM_LINK, [""])[-1] for each in LETTERS]
    if known := [FAMILY_OF[name] for name in linked if name in FAMILY_OF]:
        panel.link.slot(FAMILY.name).setdefault(FROM_LINK, known[:1])
    return str(panel.add(FAMILY))


def add_configurations(
    panel: Panel,
    offered: Mapping[str, Any],
    params: Callable[[str, str], list[Param]],
    X: Any = None,
) -> None:
    """`params` gives the settings for a letter and its algorithm."""
    for letter, place in zip(LETTERS, st.tabs(list(LETTERS.upper())), strict=True):
        with place:
            if name := panel.add(algorithm_param(panel, letter, offered)):
                panel.add_all([behind_letter(each, letter) for each in params(letter, name)], X)


def add_rule_sidebar(panel: Panel) -> Reading:
    reading = add_baskets(panel)
    add_configurations(
        panel,
        FAMILIES["rules"].algorithms,
        lambda letter, name: rule_params(name, reading.baskets, letter == "b"),
    )
    return reading


def add_sidebar(panel: Panel) -> Prepared:
    token = panel["family"]
    offered, predict = FAMILIES[token].algorithms, token == "prediction"
    if token == "reduction":
        # If one of them needs a target and a split, all get the same.
        chosen = [panel.read(algorithm_param(panel, each, offered)) for each in LETTERS]
        predict = any(ALGORITHMS[name].supervised for name in chosen if name)
    data = add_data(panel, FAMILIES[token].dataset, predict)
    panel.values |= shape_of(len(data.names))
    if token == "prediction":
        offered = suited(offered, data)
    add_configurations(panel, offered, lambda letter, name: params_of(name, data), data.X)
    if token == "prediction":
        panel.add(replace(FOLDS, default=5))
    return data
