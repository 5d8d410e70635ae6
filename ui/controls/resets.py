"""Tells a visitor when one change has undone a choice that they made elsewhere."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.params import Param, Settings
from algorithms.text import _, listed
from ui.charts.text import clipped
from ui.controls.links import Link, Tokens
from ui.controls.markdown import plain


@dataclass(frozen=True)
class Chosen:
    """A value that the visitor set, and that was in use."""

    source: Hashable
    context: Hashable
    stored: Tokens  # as the link's memory holds it
    used: Tokens  # the part of it that fitted the data


def source_of(settings: Settings) -> Hashable:
    """The dataset and file. When these change, settings are reset without a notice."""
    return settings.get("dataset"), settings.get("file")


class Resets:
    def __init__(self, link: Link, notices: DeltaGenerator) -> None:
        self.link, self.notices = link, notices
        self.chosen: dict[str, Chosen] = st.session_state.setdefault(f"_chosen_{link.page}", {})
        self.lost: list[str] = []
        self.place: DeltaGenerator | None = None

    def check(self, param: Param, context: Hashable, settings: Settings) -> None:
        """Compare a setting's value with the choice that was in use when it was last read."""
        slot, source = self.link.slot(param.name), source_of(settings)
        value, before = settings[param.name], self.chosen.pop(param.name, None)
        used = param.tokens(value)
        if context in slot and value != param.default:
            self.chosen[param.name] = Chosen(source, context, slot[context], used)
        # A choice that the visitor or a link has replaced is not lost.
        if before and before.source == source and slot.get(before.context) is before.stored:
            gone = [token for token in before.used if token and token not in used]
            if gone and param.label:
                self.tell(param.label, gone)

    def forget(self, name: str) -> None:
        self.chosen.pop(name, None)

    def tell(self, label: object, tokens: Sequence[str]) -> None:
        self.lost.append(f"{label} = {clipped(str(listed(tokens, 5)), 80)}")
        self.place = self.place or self.notices.empty()
        notice = _(
            "After that change, these choices of yours no longer apply: {choices}.",
            choices=_("; ").join(self.lost),
        )
        self.place.info(plain(notice), icon=":material/restart_alt:")
