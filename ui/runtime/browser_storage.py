"""Named texts that the visitor's own browser keeps from one visit to the next."""

import secrets
from dataclasses import dataclass, field

import streamlit as st

from ui.controls.panel import Panel
from ui.runtime.components import component

MOST_CHARACTERS = 5_000_000  # about what a browser's local storage holds


@dataclass
class Storage:
    """The session's copy. Each item is written on its own, so two tabs keep each other's work."""

    items: dict[str, str] = field(default_factory=dict)
    loaded: bool = False  # the browser has said what it holds
    changes: dict[str, tuple[int, str]] = field(default_factory=dict)  # with their serial numbers
    serial: int = 0
    session: str = field(default_factory=lambda: secrets.token_hex(8))

    def get(self, name: str) -> str:
        return self.items.get(name, "")

    def set(self, name: str, text: str) -> None:
        """An empty text removes the item."""
        if text != self.get(name):
            self.serial += 1
            self.items[name], self.changes[name] = text, (self.serial, text)

    def receive(self, report: object) -> None:
        """Take what the browser holds, and keep the changes that had not reached it yet."""
        match report:
            case {"session": self.session, "serial": int(serial), "items": dict(items)}:
                texts = {name: text for name, text in items.items() if isinstance(text, str)}
                if sum(map(len, [*texts, *texts.values()])) > MOST_CHARACTERS:
                    texts = {}
                self.changes = {n: each for n, each in self.changes.items() if each[0] > serial}
                self.items = texts | {name: text for name, (__, text) in self.changes.items()}
                self.loaded = True


def storage() -> Storage:
    kept: Storage = st.session_state.setdefault("_storage", Storage())
    return kept


def synchronise(panel: Panel, must_load: bool = False) -> None:
    """Send the changes to the browser. It answers, which runs the page again, only if it has news.

    With `must_load`, it answers the first time even if it holds nothing.
    """
    kept = storage()

    def receive() -> None:
        panel.link.memory.touched = True
        kept.receive(st.session_state["storage"].get("report"))

    data = {"session": kept.session, "changes": kept.changes, "asks": must_load and not kept.loaded}
    with panel.places["corner"]:
        component("storage", ["storage.js"])(key="storage", data=data, on_report_change=receive)
