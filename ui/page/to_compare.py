"""The Compare button, which adds a lab's configuration to those on the compare page."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from algorithms.params import Settings
from algorithms.text import _
from ui.controls.links import DATA_SETTINGS, Tokens
from ui.controls.panel import Panel, pick
from ui.lab import Lab
from ui.page.navigation import FILES


@dataclass(frozen=True)
class StoredSetting:
    tokens: Tokens
    data: dict[str, object]  # the data settings that give the value its meaning


def comparison_key(panel: Panel, family: str) -> tuple[str, object]:
    """Configurations can be compared only if they have the same key."""
    return family, panel["task"] if family == "prediction" else None


def stored_setting(panel: Panel, name: str) -> StoredSetting:
    param = panel.params[name]
    tied = {each: panel.values.get(each) for each in param.resets_with if each in SHARED}
    return StoredSetting(param.tokens(panel[name]), tied)


def remember(panel: Panel) -> None:
    """Store the compare page's configurations, so that a lab can add one to them."""
    kept = [
        {name: stored_setting(panel, f"{letter}.{name}") for name in names}
        for letter, names in configurations(panel.values).items()
    ]
    shared = {"folds": panel.link.in_use["folds"]} if "folds" in panel.values else {}
    st.session_state.setdefault("_compared", {})[comparison_key(panel, panel["family"])] = (
        kept,
        shared,
    )
    if st.session_state.pop("_pushed_out", False):
        st.toast(_("Compare holds four configurations, so the oldest made room."))


def query_with(panel: Panel, lab: Lab[Any, Any]) -> dict[str, Tokens]:
    """The link to the comparison that also holds this lab's setting, on this lab's data."""
    kept, shared = st.session_state.get("_compared", {}).get(
        comparison_key(panel, lab.family), ([], {})
    )
    # A value such as eps means nothing on other data, so there it goes back to its default.
    held = [
        {
            setting: value.tokens
            for setting, value in each.items()
            if all(panel.values.get(tie, was) == was for tie, was in value.data.items())
        }
        for each in kept
    ]
    names = ["algorithm", *lab.chosen(lab.data(panel.values), panel.values)]
    sent = {each: stored_setting(panel, each).tokens for each in names if each in panel.params}
    held += [sent] * (sent not in held)
    st.session_state["_pushed_out"] = len(held) > len(LETTERS)
    query = pick(panel.link.in_use, sorted(lab.data_settings)) | shared
    for letter, each in zip(LETTERS, held[-len(LETTERS) :], strict=False):
        query |= {f"{letter}.{setting}": tokens for setting, tokens in each.items()}
    return {setting: tokens for setting, tokens in query.items() if tokens}


def send_button(panel: Panel, lab: Lab[Any, Any]) -> None:
    about = _("Send to Compare: adds this setting to those already there, on this data.")
    if st.button(_("Compare"), key="send_to_compare", help=about):
        st.switch_page(FILES["compare"], query_params=query_with(panel, lab))


SHARED = DATA_SETTINGS | {"file", "origin"}


def own(settings: Settings, letter: str) -> dict[str, Any]:
    """One configuration's settings, without their letter."""
    return {name[2:]: value for name, value in settings.items() if name.startswith(f"{letter}.")}


def configurations(settings: Settings) -> dict[str, dict[str, Any]]:
    return {each: own(settings, each) for each in LETTERS if settings.get(f"{each}.algorithm")}


LETTERS = "abcd"
