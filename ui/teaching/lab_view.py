"""What a lab has on screen, noted so that a lesson's editor or a class can use it on another page."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from numbers import Real
from typing import Any

import streamlit as st

from algorithms.params import Choice, Flag, Names, Number
from algorithms.text import _
from ui.controls.links import Tokens
from ui.controls.panel import Panel
from ui.data.upload_store import Upload
from ui.runtime.browser_storage import storage
from ui.teaching.lesson_format import NOT_OF_A_STEP, query_of, settings_of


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
    """The name under which the browser's storage holds a view."""
    return f"view/{hashlib.sha256(f'{lab}?{query_of(settings)}'.encode()).hexdigest()[:12]}"


def view_of(lab: str, link: str) -> View:
    try:
        return View(**json.loads(storage().get(view_item(lab, settings_of(link)))))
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
