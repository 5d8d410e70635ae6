"""The lesson that a visitor is writing. Their browser keeps it, and nobody else can see it."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from numbers import Real
from pathlib import PurePath
from typing import Any
from urllib.parse import urlencode

import streamlit as st
import tomli_w

from algorithms.params import Choice, Flag, Names, Number
from algorithms.text import _
from ui.controls.links import Tokens
from ui.controls.panel import Panel
from ui.data.course_files import PREFIX
from ui.data.upload_store import Upload
from ui.page.navigation import FILES
from ui.runtime.browser_storage import storage
from ui.teaching.lesson_format import NOT_OF_A_STEP, Lesson, lesson_of, read_content, settings_of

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
            link = link_of(settings_of(link) | {"dataset": [PREFIX + PurePath(self.file).stem]})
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


def link_of(settings: Mapping[str, Tokens]) -> str:
    return urlencode(settings, doseq=True, safe=",:")


def draft_of(file: bytes) -> Draft:
    """A lesson file as a draft, in which each step has its whole link."""
    keys = read_content(file)
    lab, link, steps = keys.pop("lab", ""), keys.pop("link", ""), []
    for step in keys.pop("steps", ()):
        kind = "challenge" if "goal" in step else "prediction" if "ask" in step else "view"
        whole = link_of(settings_of(link, step.pop("link", "")))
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


@dataclass(frozen=True)
class View:
    """What a step's lab offers, so that the writer can choose from lists."""

    labels: dict[str, str] = field(default_factory=dict)  # of its controls
    sliders: dict[str, list[Any]] = field(default_factory=dict)  # low, high, step, log
    options: dict[str, dict[str, str]] = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)

    def values_of(self, control: str) -> dict[str, str]:
        """The tokens that a control can take, with their labels. Empty if they are not known."""
        if control not in self.sliders:
            return self.options.get(control, {})
        low, high, step, log = self.sliders[control]
        stops = Number(control, "", "", low, low, high, step, log=log).stops()
        return {f"{stop:.12g}": f"{stop:.12g}" for stop in stops}


def view_item(lab: str, settings: Mapping[str, Tokens]) -> str:
    return f"view/{hashlib.sha256(f'{lab}?{link_of(settings)}'.encode()).hexdigest()[:12]}"


def view_of(step: DraftStep) -> View:
    try:
        return View(**json.loads(storage().get(view_item(step.lab, settings_of(step.link)))))
    except (ValueError, TypeError):
        return View()


def options_of(param: Choice | Flag) -> dict[str, str]:
    if isinstance(param, Flag):
        return {"true": _("On"), "false": _("Off")}
    return {token: str(label) for token, label in param.options.items()}


def remember_view(panel: Panel, settings: Mapping[str, Tokens]) -> None:
    """Keep what the lab offers with these settings, unless that is known already."""
    if storage().get(item := view_item(panel.link.page, settings)):
        return
    metrics = panel.export().metrics if panel.export else {}
    view = View(metrics={n: float(v) for n, v in metrics.items() if isinstance(v, Real)})
    for name in panel.controls:
        param = panel.params[name]
        view.labels[name] = str(param.label) or name
        if isinstance(param, Number):
            view.sliders[name] = [param.low, param.high, param.step, param.log]
        elif isinstance(param, Choice | Flag) and not isinstance(param, Names):
            view.options[name] = options_of(param)
    if "step" in settings:
        view.labels["step"] = _("Step by step")
    storage().set(item, json.dumps(asdict(view), ensure_ascii=False, default=float))


def current_view(panel: Panel) -> tuple[dict[str, Tokens], Upload | None]:
    """The settings on screen, as a step holds them, and the upload if they use one."""
    in_use = panel.link.in_use.items()
    settings = {name: tokens for name, tokens in in_use if tokens and name not in NOT_OF_A_STEP}
    return settings, st.session_state["_upload"] if settings.get("dataset") == ["upload"] else None


def add_view(panel: Panel) -> None:
    """Go to the editor with this view. It adds the step once the browser has given it the draft."""
    settings, upload = current_view(panel)
    remember_view(panel, settings)
    file = upload.name if upload else ""
    st.session_state["_new_step"] = DraftStep(panel.link.page, link_of(settings), file=file)
    storage().loaded = False  # another tab may have changed the draft
    st.switch_page(FILES["write"])
