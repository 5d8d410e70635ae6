"""The rules lab's declaration."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.params import Param, Settings, algorithm_choice
from algorithms.rules import Rules, TooManyError, mine, suggest
from algorithms.rules.supports import supports_for
from algorithms.text import _, catalogue
from algorithms.work import Array
from datasets import BUILT_IN
from datasets.baskets import Reading, from_long
from ui.algorithm import Display
from ui.charts.board import Board, Figure
from ui.charts.marks import figure
from ui.charts.wire import encode
from ui.controls.links import DATA_SETTINGS
from ui.controls.panel import Panel
from ui.data.choose import load_dataset
from ui.export.results import Export
from ui.lab import Lab
from ui.labs.rules import algorithms as declared
from ui.labs.rules.data import SHAPING, add_baskets, item_options
from ui.labs.rules.exercises import EXERCISES
from ui.labs.rules.export import export_of, notes_of
from ui.labs.rules.figures import apriori_replay, fpgrowth_replay
from ui.labs.rules.figures.detail import rule_table
from ui.labs.rules.figures.overview import overview
from ui.labs.rules.figures.scatter import rule_dots
from ui.labs.rules.scene import Scene, refusal
from ui.labs.rules.tabs import TABS
from ui.runtime.cache import cached
from ui.runtime.workers import compute


@cached
def encoded_table(rules: Rules, members: Array, language: object) -> str:
    """The report's table. Rules are row numbers, so the itemsets in those rows are in the key."""
    return encode([Board(tables=[rule_table(rules)])])


def offer_remedy(panel: Panel, error: TooManyError) -> None:
    """Draw a button that applies the setting which stays within the limit."""
    (name, value), *__ = error.changes.items()
    label = _("Use a minimum support of {value:g}", value=value)
    if name == "max_length":
        label = _("Use a maximum length of {value}", value=value)
    st.button(label, key="remedy", type="primary", on_click=panel.set, args=(error.changes,))


class RulesLab(Lab[Reading, Scene]):
    name = family = "rules"
    dataset = "baskets"
    algorithms = declared.ALGORITHMS
    display = Display[Scene](
        lambda scene: overview(scene.mined, scene.settings), lambda scene: TABS
    )
    displays = {
        "apriori": replace(display, replay=lambda scene: apriori_replay.replay(scene.mined)),
        "fpgrowth": replace(display, replay=lambda scene: fpgrowth_replay.replay(scene.mined)),
    }
    exercises = EXERCISES
    data_settings = DATA_SETTINGS | set(SHAPING)
    applies = False

    def follows(self, slider: str) -> bool:
        return slider not in self.data_settings  # only the sidebar reads the baskets

    def data(self, settings: Settings) -> Any:
        if "reading" in settings:
            return settings["reading"]
        return Reading(from_long(load_dataset(settings).frame, "basket", "item"), str)

    def points(self, data: Reading) -> Any:
        return data.baskets.holds

    def params(self, name: str, data: Reading) -> Sequence[Param]:
        usual, lowest = compute(suggest, data.baskets), supports_for(len(data.baskets))[0]
        items = {"options": item_options(data.baskets)}
        changes: dict[str, dict[str, Any]] = {
            "min_support": {"low": lowest, "default": usual["min_support"]},
            "min_confidence": {"default": usual["min_confidence"]},
            **{each.name: items for each in (declared.WITH_ITEMS, *declared.SIDES)},
        }
        return [
            replace(each, **changes.get(each.name, {})) for each in self.algorithms[name].params
        ]

    def inputs(self, data: Reading) -> tuple[Any, ...]:
        return (data.baskets,)

    def scene(self, data: Reading, settings: Settings, result: Any) -> Scene:
        return Scene(data, settings, result)

    def notes(self, scene: Scene) -> Sequence[object]:
        return notes_of(scene.data, scene.mined)

    def export(self, scene: Scene) -> Export:
        return export_of(scene.data, scene.mined, scene.settings)

    def preview(self) -> Figure:
        first_rows = BUILT_IN["baskets"].load().frame[:7000]
        rules = mine(from_long(first_rows, "basket", "item"), 0.025, 3, min_confidence=0.3).rules
        assert rules is not None
        return figure([rule_dots(rules.take(slice(0, None, len(rules) // 280 + 1)))], "")

    def add_data(self, panel: Panel, dataset: str, predict: bool) -> Reading:
        return add_baskets(panel)

    def add_sidebar(self, panel: Panel) -> Reading:
        top, below = st.container(), st.container()
        with top:
            data = add_baskets(panel, below)
            titles = {name: each.title for name, each in self.algorithms.items()}
            panel.add_all(self.params(panel.add(algorithm_choice(titles)), data))
        return data

    def read_settings(self, panel: Panel, data: Reading) -> None:
        panel.read(declared.RULE)
        try:
            mined = self.fit(data, panel.values).mined
        except TooManyError as error:
            offer_remedy(panel, error)
            raise
        if mined.rules is None:
            with panel.notices:
                offer_remedy(panel, refusal(mined))

    def show_notes(self, panel: Panel, scene: Scene) -> None:
        super().show_notes(panel, scene)
        if rules := scene.mined.rules:
            # The page's table of rules is a widget, so the report gets a board in its place.
            content = encoded_table(rules, rules.itemsets.members, catalogue.get())
            panel.shown["rule_table"] = {"content": content}


LAB = RulesLab()
