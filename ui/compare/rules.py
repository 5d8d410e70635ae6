"""Rule settings on the same baskets: their comparison, the rules that they disagree on and the exports."""

import numpy as np
import pandas as pd
import streamlit as st

from algorithms.compare.rules import overlap
from algorithms.params import Settings
from algorithms.rules.mining import MINERS
from algorithms.source import function
from algorithms.text import _
from algorithms.work import Array
from datasets.baskets import Reading
from ui.compare.conclusion import of_rules
from ui.compare.export import lettered
from ui.compare.figures.rules import RuleComparison
from ui.compare.fitting import Fitted, entries_of
from ui.controls.panel import Panel, pick
from ui.export.downloads import download_rows, rows_shown
from ui.export.results import Export
from ui.labs.rules import export as lab
from ui.labs.rules.data import SHAPING
from ui.labs.rules.lab import LAB
from ui.labs.rules.tabs import show_frame
from ui.runtime.workers import compute, compute_timed


def timed_mining(reading: Reading, shared: Settings, name: str, params: Settings) -> Fitted:
    mined = LAB.fit(reading, {"algorithm": name, **params}).mined
    if mined.rules is None:
        raise mined.refusal(compute)
    # The lab mines below the chosen support to serve its slider, so time a separate run.
    seconds = compute_timed(MINERS[name], reading.baskets, mined.count, params["max_length"])[1]
    return mined, seconds, mined.rows, {}


def comparison_for(reading: Reading, settings: Settings) -> RuleComparison:
    entries = entries_of(reading, settings, timed_mining)
    return RuleComparison(entries, overlap([each.scene.rules for each in entries]))


def rule_frame(comparison: RuleComparison, disputed: bool, most: int | None = None) -> pd.DataFrame:
    """Each rule once, the highest lift first, and which configurations list it."""
    entries, found = comparison.entries, comparison.overlap
    places: Array = found.places[found.disputed] if disputed else found.places
    first, parts = (places >= 0).argmax(axis=1), []
    for column, each in enumerate(entries):
        own, rules = places[first == column], each.scene.rules
        own = own[np.argsort(-rules.measures["lift"][own[:, column]], kind="stable")[:most]]
        frame = rules.take(own[:, column]).frame()
        for place, other in enumerate(entries):
            frame.insert(place, f"{other.letter}.listed", own[:, place] >= 0)
        parts.append(frame.assign(disagree=(own < 0).any(axis=1)))
    whole = pd.concat([part for part in parts if len(part)] or parts[:1])
    return whole.sort_values("lift", ascending=False, kind="stable", ignore_index=True)[:most]


def show_disputes(panel: Panel, comparison: RuleComparison) -> None:
    st.caption(_("These rules are listed by some configurations and not by others."))
    if total := int(comparison.overlap.disputed.sum()):
        first = rule_frame(comparison, True, rows_shown(12))
        first = first.drop(columns=["leverage", "conviction", "disagree"])
        letters = {f"{each.letter}.listed": each.letter.upper() for each in comparison.entries}
        show_frame(first.rename(columns=letters), total)
        download_rows(lambda: rule_frame(comparison, True), "disputed")


def notes_of(reading: Reading, comparison: RuleComparison) -> list[object]:
    notes = (note for each in comparison.entries for note in lab.notes_of(reading, each.scene))
    return list({str(note): note for note in notes}.values())


def export_of(reading: Reading, comparison: RuleComparison, settings: Settings) -> Export:
    entries = comparison.entries

    def code() -> str:
        start, functions, calls = reading.write_code(), "", "rules, metrics = {}, {}\n"
        for each in entries:
            body = each.algorithm.code(reading, each.scene, each.settings).removeprefix(start)
            letter = each.letter
            functions += function(f"mine_{letter}", "baskets", body, "rules, metrics")
            calls += f"rules[{letter!r}], metrics[{letter!r}] = mine_{letter}(baskets)\n"
        return start + functions + calls

    extra = {
        "family": "rules",
        "baskets": pick(settings, SHAPING),
        "fit_seconds": {each.letter: each.seconds for each in entries},
        "n_disagreeing_rules": comparison.overlap.disputed.sum(),
    }
    return Export(
        "compare",
        lettered({each.letter: each.settings for each in entries}),
        {each.letter: each.scene.metrics for each in entries},
        lambda: rule_frame(comparison, False),
        code,
        [*reading.method, *notes_of(reading, comparison)],
        extra,
        conclusion=lambda: of_rules(comparison),
    )
