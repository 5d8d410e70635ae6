"""The lesson that a visitor is writing. Their browser keeps it, and nobody else can see it."""

import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import PurePath
from typing import Any

import streamlit as st
import tomli_w

from algorithms.text import _
from ui.controls.panel import Panel
from ui.data.course_files import PREFIX
from ui.page.navigation import FILES
from ui.runtime.browser_storage import storage
from ui.teaching.lab_view import current_view, remember_view
from ui.teaching.lesson_format import Lesson, lesson_of, query_of, read_content, settings_of

PREVIEW = "~draft"  # its name in a link
TASK_KEYS = ("move", "task", "explain", "before", "after")
# The keys of each kind of step, in the order in which they are written.
KEYS = {
    "view": ("say", "move", "before"),
    "prediction": ("say", "ask", "choices", "why", "answer", *TASK_KEYS),
    "challenge": ("say", "goal", "solving_ends", *TASK_KEYS),
}


@dataclass
class DraftStep:
    lab: str
    link: str
    kind: str = "view"
    # Those of another kind stay, so that a change of kind loses no text.
    keys: dict[str, Any] = field(default_factory=dict)
    file: str = ""  # the name of the upload that the view shows
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    def content(self, in_folder: bool) -> dict[str, Any]:
        """Its table in the lesson file. In a folder, an upload has become a file of the course."""
        keys, link = dict(self.keys), self.link
        if self.file and in_folder:
            link = query_of(settings_of(link) | {"dataset": [PREFIX + PurePath(self.file).stem]})
        if self.kind == "view":
            keys["move"] = keys.get("move", "").partition("=")[0]
        count = len(keys.get("choices", ()))
        why = [*keys.get("why", ()), *[""] * count][:count]
        why = [text * (number != keys.get("answer")) for number, text in enumerate(why, 1)]
        keys["why"] = why if any(why) else []
        stated = {key: keys[key] for key in KEYS[self.kind] if keys.get(key)}
        # An empty question or goal still marks the kind, so that it is reported as missing.
        kind: dict[str, Any] = {"prediction": {"ask": ""}, "challenge": {"goal": {}}}
        return {"lab": self.lab, "link": link, **kind.get(self.kind, {}), **stated}


@dataclass
class Draft:
    keys: dict[str, Any] = field(default_factory=dict)  # title, about, part and recap
    steps: list[DraftStep] = field(default_factory=list)

    def content(self, in_folder: bool) -> dict[str, Any]:
        stated = {key: value for key, value in self.keys.items() if value}
        steps = [step.content(in_folder) for step in self.steps]
        return {"title": _("My lesson"), **stated, "steps": steps}

    def toml(self) -> str:
        return tomli_w.dumps(self.content(in_folder=True))

    def lesson(self) -> Lesson:
        """The lesson to preview. Raises UserError at its first fault."""
        return lesson_of(PREVIEW, self.content(in_folder=False))


def draft_of(file: bytes) -> Draft:
    """A lesson file as a draft, in which each step has its whole link."""
    keys = read_content(file)
    lab, link, steps = keys.pop("lab", ""), keys.pop("link", ""), []
    for step in keys.pop("steps", ()):
        kind = "challenge" if "goal" in step else "prediction" if "ask" in step else "view"
        whole = query_of(settings_of(link, step.pop("link", "")))
        steps.append(DraftStep(step.pop("lab", lab), whole, kind, step))
    return Draft(keys, steps)


def load_draft() -> Draft:
    try:
        kept = json.loads(storage().get("draft"))
        draft = Draft(kept["keys"], [DraftStep(**step) for step in kept["steps"]])
        draft.toml()
    except (ValueError, LookupError, TypeError, AttributeError):
        return Draft()
    return draft


def save_draft(draft: Draft) -> None:
    storage().set("draft", json.dumps(asdict(draft), ensure_ascii=False))


def add_view(panel: Panel) -> None:
    """Go to the editor with this view. It adds the step once the browser has given it the draft."""
    settings, upload = current_view(panel)
    remember_view(panel, settings)
    file = upload.name if upload else ""
    st.session_state["_new_step"] = DraftStep(panel.link.page, query_of(settings), file=file)
    storage().loaded = False  # another tab may have changed the draft
    st.switch_page(FILES["write"])
