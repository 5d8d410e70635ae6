"""The data and two to four configurations. Each has its lab's settings, prefixed with a letter."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.params import Choice, Number, Param, Settings, algorithm_choice
from algorithms.text import N_
from ui.compare.families import FAMILIES, FIVE_FOLDS, LAB_OF, algorithms_of, params_of
from ui.controls.links import FROM_LINK
from ui.controls.panel import Panel
from ui.page.to_compare import LETTERS, SHARED, own

FAMILY = Choice(
    "family",
    N_("Compare"),
    N_("Only results of one kind can be set side by side."),
    "clustering",
    {token: family.title for token, family in FAMILIES.items()},
)


def with_letter(param: Param, letter: str) -> Param:
    def local(settings: Settings) -> Settings:
        return {**settings, **own(settings, letter)}

    adapt, label = param.adapt_to_data, param.label
    # In Present and on a phone, sliders of several configurations appear together.
    if isinstance(param, Number):
        label = N_("{letter} · {label}", letter=letter.upper(), label=label)
    tied = [name if name in SHARED else f"{letter}.{name}" for name in param.resets_with]
    return replace(
        param,
        name=f"{letter}.{param.name}",
        label=label,
        when=lambda settings: param.when(local(settings)),
        adapt_to_data=(lambda X, settings: adapt(X, local(settings))) if adapt else None,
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
    choice = replace(algorithm_choice(titles, first), name=name, label=label, resets_with=tied)
    # A default from `adapt_to_data` is remembered, so B does not change when A does.
    return replace(choice, adapt_to_data=lambda X, settings: {"default": first})


def add_family(panel: Panel) -> str:
    """Draw the choice of family. If a link names none, it is that of the link's first algorithm."""
    linked = [panel.link.slot(f"{each}.algorithm").get(FROM_LINK, [""])[-1] for each in LETTERS]
    if known := [LAB_OF[name].family for name in linked if name in LAB_OF]:
        panel.link.slot(FAMILY.name).setdefault(FROM_LINK, known[:1])
    return str(panel.add(FAMILY))


def add_sidebar(panel: Panel) -> Any:
    """Draw the data and the configurations, and return the data."""
    family, offered = FAMILIES[panel["family"]], algorithms_of(panel["family"])
    needs_target = [bool(each.tasks) for each in offered.values()]
    if any(needs_target) and not all(needs_target):
        # If one of those chosen needs a target and a split, all get the same.
        chosen = [panel.read(algorithm_param(panel, each, offered)) for each in LETTERS]
        needs_target = [bool(offered[name].tasks) for name in chosen if name]
    lab = LAB_OF[family.first[0]]
    data = lab.add_data(panel, family.dataset, any(needs_target))
    offered = {name: each for name, each in offered.items() if name in LAB_OF[name].offered(data)}
    places = st.tabs(list(LETTERS.upper()), key="configurations")
    for letter, place in zip(LETTERS, places, strict=True):
        with place:
            if name := panel.add(algorithm_param(panel, letter, offered)):
                params = [with_letter(each, letter) for each in params_of(name, data, letter)]
                panel.add_all(params, lab.points(data))
    if panel["family"] == "prediction":
        panel.add(FIVE_FOLDS)
    return data
