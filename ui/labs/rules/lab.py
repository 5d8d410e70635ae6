"""The rules lab's declaration."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.params import Param, Settings, algorithm_choice
from algorithms.rules import TooManyError, mine, suggest
from algorithms.rules.itemsets import min_count
from algorithms.rules.supports import supports_for
from algorithms.text import _
from datasets import BUILT_IN
from datasets.baskets import Reading, from_long
from ui.algorithm import Display
from ui.charts.board import Board, Figure
from ui.charts.marks import figure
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
from ui.labs.rules.figures.overview import overview, rule_dots
from ui.labs.rules.scene import Scene
from ui.labs.rules.tabs import TABS
from ui.runtime.workers import compute


def first_view(scene: Scene) -> Board:
    return overview(scene.mined, scene.settings, "dragging" not in scene.settings)


def offer(panel: Panel, error: TooManyError) -> None:
    """A button that takes the value that works."""
    (name, value), *__ = error.changes.items()
    label = _("Use a minimum support of {value:g}", value=value)
    if name == "max_length":
        label = _("Use a maximum length of {value}", value=value)
    st.button(label, key="remedy", type="primary", on_click=panel.set, args=(error.changes,))


class RulesLab(Lab[Reading, Scene]):
    name = family = "rules"
    dataset = "baskets"
    algorithms = declared.ALGORITHMS
    display = Display(first_view, lambda scene: TABS)
    displays = {
        "apriori": Display(
            first_view, lambda scene: TABS, lambda scene: apriori_replay.replay(scene.mined)
        ),
        "fpgrowth": Display(
            first_view, lambda scene: TABS, lambda scene: fpgrowth_replay.replay(scene.mined)
        ),
    }
    exercises = EXERCISES
    data_settings = DATA_SETTINGS | set(SHAPING)
    applies = False

    def data(self, settings: Settings) -> Any:
        if "reading" in settings:
            return settings["reading"]
        return Reading(from_long(load_dataset(settings).frame, "basket", "item"), str)

    def points(self, data: Reading) -> Any:
        return data.baskets.holds

    def params(self, name: str, data: Reading) -> Sequence[Param]:
        usual, lowest = compute(suggest, data.baskets), supports_for(len(data.baskets))[0]
        changes: dict[str, dict[str, Any]] = {
            "min_support": {"low": lowest, "default": usual["min_support"]},
            "min_confidence": {"default": usual["min_confidence"]},
            **{side.name: {"options": item_options(data.baskets)} for side in declared.SIDES},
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
        panel.values["reading"] = reading = add_baskets(panel)
        return reading

    def add_sidebar(self, panel: Panel) -> Reading:
        data = self.add_data(panel, self.dataset, False)
        name = panel.add(
            algorithm_choice({key: each.title for key, each in self.algorithms.items()})
        )
        support, *others = self.params(name, data)
        total = len(data.baskets)
        count = min_count(panel.add(support), total)
        st.caption(_("At least {count:,} of the {total:,} baskets", count=count, total=total))
        panel.add_all(others)
        return data

    def read_settings(self, panel: Panel, data: Reading) -> None:
        panel.read(declared.RULE)
        try:
            mined = self.fit(data, panel.values).mined
        except TooManyError as error:
            offer(panel, error)
            raise
        if mined.rules is None:
            with panel.notices:
                offer(panel, mined.refusal(compute))


LAB = RulesLab()
